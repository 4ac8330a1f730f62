"""The one renderer. Whatever goes wrong with a face, that face is covered."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from disguise.ahead import ahead
from disguise.boxes import CORNERS
from disguise.methods.base import CannotDisguise, Face, Method
from disguise.methods.solid import Solid, cover_box
from disguise.runtime import log, progress
from disguise.video.decode import Video
from disguise.video.picture import Picture


class Outcome(NamedTuple):
    action: str
    reason: str = ""  # why the method failed
    doubt: str = ""  # why what it drew may be wrong


def disguise_face(method: Method, picture: Picture, face: Face) -> Outcome:
    """Apply a method, or the cover."""
    try:
        doubt = method.apply(picture, face)
    except CannotDisguise as refusal:
        reason = str(refusal)
    except Exception as error:
        reason = f"error: {type(error).__name__}"
        log.warning("Frame %d is covered after an error: %r", face.frame, error)
    else:
        return Outcome(method.action, doubt=doubt or "")
    Solid().apply(picture, face)
    return Outcome(Solid.action, reason)


class Renderer:
    """Applies a face table (see `annotation.resolve`) to frames, in any order."""

    def __init__(
        self, faces: pd.DataFrame, method: Method, landmarks: np.ndarray | None = None
    ) -> None:
        # The subject goes first in each frame, so that no swap is drawn over a cover.
        self._faces = faces.iloc[np.lexsort([faces["role"] != "subject", faces["frame"]])]
        self._method, self._landmarks = method, landmarks
        self._frames = self._faces["frame"].to_numpy()
        self._numbers = self._faces[[*CORNERS, "roll", "margin"]].to_numpy(float)
        self._roles = self._faces["role"].astype("category").tolist()
        self._unplaced = (self._faces["source"] == "unplaced").to_numpy()
        self._outcomes = np.full((len(faces), len(Outcome._fields)), None, dtype=object)

    def draw(self, number: int, picture: Picture) -> Picture:
        for row in range(*np.searchsorted(self._frames, np.array([number, number + 1], np.int32))):
            self._outcomes[row] = self._draw_row(row, number, picture)
        return picture

    def _draw_row(self, row: int, number: int, picture: Picture) -> Outcome:
        role, box, (roll, margin) = self._roles[row], self._numbers[row, :4], self._numbers[row, 4:]
        if role == "show":
            return Outcome("shown")
        if role == "region" or self._unplaced[row]:
            cover_box(picture, box)
            return Outcome(Solid.action, "" if role == "region" else "present, but with no box")
        if role != "subject":
            return disguise_face(Solid(), picture, Face(box, roll, margin))
        landmarks = None if self._landmarks is None else np.array(self._landmarks[number])
        return disguise_face(self._method, picture, Face(box, roll, margin, landmarks, number))

    def pictures(self, video: Video, frames: range | None = None) -> Iterator[tuple[int, Picture]]:
        frames = range(len(video.index)) if frames is None else frames
        for number, picture in progress(ahead(video.pictures(frames)), len(frames)):
            yield number, self.draw(number, picture)

    def table(self) -> pd.DataFrame:
        """What was done to each face of the frames drawn so far."""
        table = self._faces[["frame", *CORNERS, "role", "source"]]
        outcomes = dict(zip(Outcome._fields, self._outcomes.T, strict=True))
        table = table.assign(**outcomes).dropna(subset="action")
        table = table.astype(dict.fromkeys(CORNERS, float)).round(1)
        table.attrs = self._faces.attrs
        return table
