"""How the camera moved, so that a cover can keep a hidden face's place in the room.

A step takes a point z of one frame to z × exp(step[0]) + step[1] in the next, in displayed pixels.
A camera at rest has steps of zero.
"""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from disguise.boxes import centres, sizes
from disguise.tracking.changes import SHRINK
from disguise.video.index import VideoIndex
from disguise.video.stretch import stretch_of

MARKS, MARKS_ACROSS = 120, 16  # corners to follow. They are kept apart, so few lie on one person
LEAST_MARKS = 6
NEIGHBOURS = np.mgrid[-1:2, -1:2].reshape(2, -1).T  # a corner itself may lie beside its edges
STIRRED_LEVELS, STIRRED_SHARE = 10, 0.3  # fewer marks than this change while the camera rests
AT_REST, AGREEING = 0.2, 0.7  # pixels of a thumbnail
RESTING_SHARE = 0.25  # of the marks that agree. Fewer at rest may be a burned-in clock
LEAST_SPREAD = 0.5  # of the picture's width: what moves as one in less may be a person
NOTICEABLE = 0.1  # of a box's size: a cover's padding takes up less


def no_steps(index: VideoIndex) -> np.ndarray:
    return np.zeros((len(index), 2), np.complex64)


class CameraWatch:
    """Fills in `steps` from thumbnails. It starts afresh every `period` frames."""

    def __init__(self, steps: np.ndarray, period: int) -> None:
        self._steps, self._period = steps, period
        self._last: tuple[int, np.ndarray] | None = None
        self._block = -1
        self._levels: np.ndarray

    def see(self, number: int, small: np.ndarray) -> None:
        last, self._last = self._last, (number, small)
        if last is None:
            return
        if number // self._period != self._block:
            self._block = number // self._period
            self._mark(last[1])
        # Against the marked picture and not the last, or a slow pan would never show.
        changed = np.abs(small[self._cells].astype(int) - self._levels).max(axis=1) > STIRRED_LEVELS
        if changed.sum() >= STIRRED_SHARE * len(changed):
            if (step := self._step(cv2.extractChannel(small, 0))) is None:
                self._levels = small[self._cells]
            else:
                self._steps[last[0] + 1 : number + 1] = step / (number - last[0])
                self._mark(small)

    def _mark(self, small: np.ndarray) -> None:
        self._grey = grey = cv2.extractChannel(small, 0)
        found = cv2.goodFeaturesToTrack(grey, MARKS, 0.01, grey.shape[1] / MARKS_ACROSS)
        self._marks = np.zeros((0, 2), np.float32) if found is None else found.reshape(-1, 2)
        near = (self._marks.astype(int)[:, None] + NEIGHBOURS).clip(0, np.flip(grey.shape) - 1)
        columns, rows = near[..., 0], near[..., 1]
        self._cells, self._levels = (rows, columns, 0), grey[rows, columns]

    def _step(self, grey: np.ndarray) -> np.ndarray | None:
        """None while the marks hold their places, and zeros if they are lost."""
        if len(self._marks) < LEAST_MARKS:
            return np.zeros(2)
        moved, _, _ = cv2.calcOpticalFlowPyrLK(self._grey, grey, self._marks, None, maxLevel=4)
        matrix, agree = cv2.estimateAffinePartial2D(self._marks, moved, None, cv2.RANSAC, AGREEING)
        agreeing = self._marks[agree.ravel() > 0] if matrix is not None else self._marks[:0]
        resting = (np.linalg.norm(moved - self._marks, axis=1) < AT_REST).sum()
        if resting > RESTING_SHARE * len(agreeing):
            return None if resting >= LEAST_MARKS else np.zeros(2)
        if len(agreeing) < LEAST_MARKS or np.ptp(agreeing[:, 0]) < LEAST_SPREAD * grey.shape[1]:
            return np.zeros(2)
        return np.array([np.log(complex(*matrix[:, 0])), complex(*matrix[:, 2]) * SHRINK])


@dataclass(frozen=True)
class Camera:
    steps: np.ndarray
    index: VideoIndex

    @classmethod
    def at_rest(cls, index: VideoIndex) -> Camera:
        return cls(no_steps(index), index)

    @classmethod
    def load(cls, path: Path, index: VideoIndex) -> Camera:
        return cls(np.load(path), index)

    def paths(self, box: np.ndarray, start: int, stop: int) -> list[np.ndarray]:
        """Where a box may be in each frame from `start` to `stop`, which may be the earlier.

        The first path keeps its place in the picture, since the steps may be wrong, and a camera
        may follow a face. If the camera moved, a second keeps its place in the room.
        """
        held = np.broadcast_to(box, (abs(stop - start) + 1, 4))
        steps = self.steps[min(start, stop) + 1 : max(start, stop) + 1].astype(complex)
        if not steps.any():
            return [held]
        turns, shifts = np.exp(steps[:, 0]), steps[:, 1]
        if stop < start:
            turns, shifts = 1 / turns[::-1], -(shifts / turns)[::-1]
        stretch, factors = stretch_of(self.index), np.cumprod(turns)
        places = factors * (centres(box) * stretch @ [1, 1j] + np.cumsum(shifts / factors))
        middles = places.view(float).reshape(-1, 2) / stretch
        halves = np.outer(np.abs(factors), sizes(box) / 2)
        carried = np.vstack(
            [box, np.hstack([middles - halves, middles + halves])], dtype=np.float32
        )
        is_apart = np.abs(carried - box).max() > NOTICEABLE * sizes(box).max()
        return [held, carried] if is_apart else [held]
