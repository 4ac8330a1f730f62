"""`annotations/{session}.json`: a person's work, stored as frames and boxes."""

import json
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from disguise.boxes import interpolate
from disguise.errors import DisguiseError
from disguise.files import digest, write_text
from disguise.video.index import VideoIndex

FORMAT_VERSION = 1
MAX_BYTES = 200_000_000

Label = Literal["subject", "other: cover", "other: show", "not a face"]
# What an audit can find, worst first.
Kind = Literal["unchanged face", "subject shown", "unexpected face", "still recognisable"]
Frame = Annotated[int, Field(ge=0)]
Pixel = Annotated[float, Field(ge=-1e5, le=1e5)]
KeyBox = tuple[Frame, Pixel, Pixel, Pixel, Pixel]


def _well_formed(boxes: list[KeyBox]) -> list[KeyBox]:
    for frame, x1, y1, x2, y2 in boxes:
        if x1 >= x2 or y1 >= y2:
            raise ValueError(f"the box in frame {frame} needs x1 < x2 and y1 < y2")
    ordered = sorted(boxes)
    for box, following in pairwise(ordered):
        if box[0] == following[0]:
            raise ValueError(f"frame {box[0]} has two boxes")
    return ordered


KeyBoxes = Annotated[list[KeyBox], AfterValidator(_well_formed)]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class VideoIdentity(Part):
    fingerprint: str
    frames: int = Field(ge=1)
    width: int = Field(ge=1)
    height: int = Field(ge=1)

    @classmethod
    def of(cls, index: VideoIndex) -> Self:
        return cls(
            fingerprint=index.fingerprint, frames=len(index), width=index.width, height=index.height
        )


class Interval(Part):
    """Frames `first` to `last`, both included."""

    first: Frame
    last: Frame

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.first > self.last:
            raise ValueError(f"the interval from {self.first} to {self.last} runs backwards")
        return self


class LabelledFace(Part):
    """A face from its first key box to its last, moving linearly between them."""

    label: Label
    boxes: KeyBoxes = Field(min_length=1)

    def every_frame(self) -> tuple[np.ndarray, np.ndarray]:
        return _between(self.boxes[0][0], self.boxes[-1][0], self.boxes)


class Cover(Interval):
    """A region to cover. One key box makes it fixed; several make it move."""

    boxes: KeyBoxes = Field(min_length=1)

    def every_frame(self) -> tuple[np.ndarray, np.ndarray]:
        return _between(self.first, self.last, self.boxes)


class Dismissal(Cover):
    """An audit's finding, as it was when a person saw that it shows no face."""

    method: str
    kind: Kind


def _between(first: int, last: int, boxes: list[KeyBox]) -> tuple[np.ndarray, np.ndarray]:
    frames, keys = np.arange(first, last + 1), np.array(boxes)
    return frames, interpolate(frames, keys[:, 0], keys[:, 1:])


class Annotation(Part):
    format_version: Literal[1]
    video: VideoIdentity
    reviewed: bool = False
    seconds_spent: float = Field(0, ge=0)
    presence: list[Interval] = []
    faces: list[LabelledFace] = []
    added_boxes: KeyBoxes = []
    covers: list[Cover] = []
    mutes: list[Interval] = []
    checked: list[Interval] = []
    dismissals: list[Dismissal] = []

    @model_validator(mode="after")
    def _inside_the_video(self) -> Self:
        intervals = (*self.presence, *self.covers, *self.mutes, *self.checked, *self.dismissals)
        ends = [interval.last for interval in intervals]
        lists = [self.added_boxes, *(p.boxes for p in self.faces), *(p.boxes for p in self.covers)]
        last = max(ends + [boxes[-1][0] for boxes in lists if boxes], default=0)
        if last >= self.video.frames:
            raise ValueError(f"frame {last} is past the video's last, {self.video.frames - 1}")
        return self

    @classmethod
    def blank(cls, index: VideoIndex) -> Self:
        return cls(format_version=1, video=VideoIdentity.of(index), seconds_spent=0)

    @property
    def names_the_subject(self) -> bool:
        """Whether a person said who the subject is. Until then the workflow's proposal holds."""
        return any(face.label == "subject" for face in self.faces)

    def save(self, path: Path) -> None:
        write_text(path, self.model_dump_json())


def content_digest(annotation: Annotation | None) -> str:
    """Changes with all that can change a video, and not with the time spent or the review mark."""
    if annotation is None:
        return digest("{}")
    unused = {"format_version", "video", "reviewed", "seconds_spent", "checked", "dismissals"}
    return digest(annotation.model_dump_json(exclude=unused, exclude_defaults=True))


def read_annotation(path: Path, fingerprint: str | None = None) -> Annotation | None:
    """The annotation, or None without a file. One that cannot be trusted is refused by name."""
    if not path.exists():
        return None
    if path.stat().st_size > MAX_BYTES:
        raise DisguiseError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB.")
    annotation = _parse(path, path.read_bytes())
    if fingerprint not in (None, annotation.video.fingerprint):
        raise DisguiseError(
            f"{path} was made for another video. Put that video back, or move the file away."
        )
    return annotation


def annotation_for(path: Path, index: VideoIndex) -> Annotation:
    """The stored annotation of this video, or a blank one."""
    annotation = read_annotation(path, index.fingerprint) or Annotation.blank(index)
    if annotation.video != VideoIdentity.of(index):
        raise DisguiseError(f"{path} gives another size or frame count than its video has.")
    return annotation


@lru_cache(maxsize=2)
def _parse(path: Path, content: bytes) -> Annotation:
    cure = "It was left untouched: restore it from a backup, or move it away to start again."
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise DisguiseError(f"{path} is damaged ({error}). {cure}") from error
    version = document.get("format_version") if isinstance(document, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise DisguiseError(
            f"{path} is from a newer version (format {version}; this one reads {FORMAT_VERSION}). "
            "Upgrade Digital Disguise."
        )
    try:
        return Annotation.model_validate(document)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"])) or "the file"
        raise DisguiseError(f"{path} is damaged ({where}: {problem['msg']}). {cure}") from error
