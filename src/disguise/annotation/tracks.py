"""What a person labels: each stored face, and each stretch of a chain that has no label yet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from disguise.annotation.format import Annotation, Interval, Label, LabelledFace
from disguise.annotation.keyboxes import as_key_boxes, key_rows
from disguise.annotation.labels import MIN_OVERLAP, box_table, closest
from disguise.boxes import CORNERS, interpolate
from disguise.errors import DisguiseError

SIGHTING = ["frame", *CORNERS, "score"]


@dataclass(frozen=True, eq=False)
class Track:
    face: LabelledFace  # its label is the default one until `decided`
    decided: bool
    sightings: np.ndarray  # SIGHTING rows, without the frames in which a chain was interpolated
    chain: int  # the chain that it mostly follows, or -1 if it is no longer detected
    proposed: bool = False

    @property
    def first(self) -> int:
        return self.face.boxes[0][0]

    @property
    def last(self) -> int:
        return self.face.boxes[-1][0]

    def labelled(self, label: Label) -> Track:
        return replace(self, face=self.face.model_copy(update={"label": label}), decided=True)

    def split(self, frame: int) -> tuple[Track, Track]:
        """The part before `frame`, and the rest. That is someone else, so it is covered."""
        if not self.first < frame <= self.last:
            raise DisguiseError(f"Frame {frame} is not inside this chain.")
        rest = self._part(frame, self.last).labelled("other: cover")
        return self._part(self.first, frame - 1), rest

    def released(self, stretch: Interval) -> list[Track]:
        """Its parts before, in and after a stretch, if it has any there. That part is covered."""
        first, last = max(stretch.first, self.first), min(stretch.last, self.last)
        if first > last:
            return []
        around = ((self.first, first - 1), (last + 1, self.last))
        kept = [self._part(start, end) for start, end in around if start <= end]
        return [*kept, self._part(first, last).labelled("other: cover")]

    def _part(self, first: int, last: int) -> Track:
        keys = np.array(self.face.boxes)
        frames = np.unique(keys[:, 0].clip(first, last))
        boxes = as_key_boxes(frames, interpolate(frames, keys[:, 0], keys[:, 1:]))
        seen = self.sightings[:, 0]
        return replace(
            self,
            face=LabelledFace(label=self.face.label, boxes=boxes),
            sightings=self.sightings[(seen >= first) & (seen <= last)],
        )


def make_tracks(
    chains: pd.DataFrame, annotation: Annotation, proposal: Sequence[int]
) -> list[Track]:
    chains = chains.sort_values(["chain", "frame"], ignore_index=True)
    stored = box_table(face.every_frame() for face in annotation.faces)
    pairs = closest(chains, stored, max(MIN_OVERLAP.values()))
    followed = np.full(len(stored), -1)
    followed[pairs["right"]] = pairs["left"]
    return [
        *_stored_tracks(annotation.faces, stored, followed, chains),
        *_open_tracks(chains.drop(pairs["left"]), set(proposal)),
    ]


def subject_tracks(tracks: Sequence[Track]) -> list[Track]:
    """As in `resolve`, the proposal holds until a person names the subject."""
    named = [track for track in tracks if track.face.label == "subject"]
    return named or [track for track in tracks if track.proposed and not track.decided]


def _stored_tracks(
    faces: list[LabelledFace], stored: pd.DataFrame, followed: np.ndarray, chains: pd.DataFrame
) -> Iterator[Track]:
    """`followed` has the row of `chains` under each stored box, or -1."""
    under = chains.reindex(followed)
    sightings = stored.assign(score=under["score"].fillna(1).to_numpy())[SIGHTING].to_numpy()
    seen, numbers = (under["source"] != "interpolated").to_numpy(), under["chain"].to_numpy()
    start = 0
    for face in faces:
        rows = slice(start, start := start + face.boxes[-1][0] - face.boxes[0][0] + 1)
        found = numbers[rows][followed[rows] >= 0].astype(int)
        chain = int(np.bincount(found).argmax()) if len(found) else -1
        yield Track(face, True, sightings[rows][seen[rows]], chain)


def _open_tracks(chains: pd.DataFrame, proposal: set[int]) -> Iterator[Track]:
    frames, numbers = chains["frame"].to_numpy(), chains["chain"].to_numpy()
    values, seen = chains[SIGHTING].to_numpy(), (chains["source"] == "detected").to_numpy()
    boxes = values[:, 1:5]
    starts = np.flatnonzero((np.diff(numbers, prepend=-1) != 0) | (np.diff(frames, prepend=0) != 1))
    keep = key_rows(boxes, starts)
    for start, stop in zip(starts, [*starts[1:], len(frames)], strict=False):
        keys = start + np.flatnonzero(keep[start:stop])
        face = LabelledFace(label="other: cover", boxes=as_key_boxes(frames[keys], boxes[keys]))
        chain = int(numbers[start])
        yield Track(face, False, values[start:stop][seen[start:stop]], chain, chain in proposal)
