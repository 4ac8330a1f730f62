"""Trace a moving face that the network has lost, by its colours alone."""

from dataclasses import replace

import cv2
import numpy as np

from disguise.boxes import grown
from disguise.tracking.changes import SHRINK, cells
from disguise.tracking.looking import Sighting

REACH = 2.5  # face sizes a frame
LEAST_STEP = 0.1  # face sizes: less may be the grid of the thumbnail
MOST_STALLS = 3  # frames in a row without a step, as when a child turns back
BLUR = 0.12  # face sizes
MAX_ERROR = 30  # levels
GROWTH = 1.3


class Smear:
    """It starts where a face was last seen, and goes on in either direction of time."""

    def __init__(self, face: Sighting, small: np.ndarray) -> None:
        self._face, self._before, self._stalls = face, small, 0
        self._sigma = max(0.5, BLUR * face.size / SHRINK)
        self._colours = small[cells(face.box)]
        if self._colours.size:
            self._colours = self._blurred(self._colours)

    @property
    def is_live(self) -> bool:
        return self._stalls <= MOST_STALLS

    def trace(self, small: np.ndarray) -> Sighting | None:
        """A place nearby that now looks more like the face than like itself at the last step."""
        self._stalls += 1
        face, (height, width) = self._face, self._colours.shape[:2]
        rows, columns = window = cells(grown(face.box, REACH * face.size))
        if not 0 < height <= small[window].shape[0] or not 0 < width <= small[window].shape[1]:
            return None
        now, before = self._blurred(small[window]), self._blurred(self._before[window])
        unlike = cv2.matchTemplate(now, self._colours, cv2.TM_SQDIFF) / self._colours.size
        changed = cv2.blur(np.square(now - before).mean(axis=2), (width, height), anchor=(0, 0))
        changed = changed[: unlike.shape[0], : unlike.shape[1]]
        y, x = np.unravel_index(
            np.argmin(unlike - np.minimum(changed, unlike.min() * 4)), unlike.shape
        )
        centre = complex(columns.start + x + width / 2, rows.start + y + height / 2) * SHRINK
        is_step = abs(centre - face.centre) >= LEAST_STEP * face.size
        if not is_step or unlike[y, x] > min(changed[y, x], MAX_ERROR**2):
            return None
        self._face, self._before, self._stalls = replace(face, centre=centre), small, 0
        return Sighting(centre, GROWTH * face.size, GROWTH * face.size, 0, 0)

    def _blurred(self, patch: np.ndarray) -> np.ndarray:
        return cv2.GaussianBlur(patch.astype(np.float32), None, self._sigma)
