"""Where a picture shows something new. It runs on every frame, so it works on a small copy."""

from functools import reduce

import cv2
import numpy as np

from disguise.boxes import areas, grown, intersection, padded
from disguise.tracking.flicker import relit
from disguise.video.picture import Picture

SHRINK = 4
QUIET_FRAMES = 4
CHROMA_GAIN = 2  # skin differs from a wall of the same brightness by few levels of colour
LEVELS = (5, 14)  # the least change that counts, in a dim picture and in a contrasty one
# Dark skin differs from a dark wall by few levels, so those are spread over the whole range.
SPREAD = np.interp(np.arange(256), [16, 56, 235], [0, 80, 255]).astype(np.uint8)
SHADOW = int(SPREAD[60])  # below it the detector needs a brighter view
GLOOM = int(SPREAD[50])  # below it a face may differ from its wall by less than a lit room's noise
INSET = 0.1  # of a face's box: its outline against the wall is much the same for everyone
MOST_CONTRAST = 0.2  # of a face's level. More comes from shadows on it, which would drown a change
GRAIN = 2  # levels of contrast that a flat patch is taken to have


def _square(side: int) -> np.ndarray:
    return np.ones((side, side), np.uint8)


def thumbnail(picture: Picture) -> np.ndarray:
    size = max(1, picture.width // SHRINK), max(1, picture.height // SHRINK)
    # Two halvings are six times quicker than one quartering.
    half = cv2.resize(picture.y, (2 * size[0], 2 * size[1]), interpolation=cv2.INTER_AREA)
    planes = (half, picture.u, picture.v)
    y, u, v = (cv2.resize(plane, size, interpolation=cv2.INTER_AREA) for plane in planes)
    u, v = (cv2.addWeighted(c, CHROMA_GAIN, c, 0, 128 * (1 - CHROMA_GAIN)) for c in (u, v))
    return cv2.merge([cv2.LUT(y, SPREAD), u, v])


def cells(box: np.ndarray) -> tuple[slice, slice]:
    """The part of a thumbnail under a box."""
    x1, y1, x2, y2 = (max(0, round(value / SHRINK)) for value in box[:4].tolist())
    return np.s_[y1:y2, x1:x2]


def face_change(box: np.ndarray, small: np.ndarray, before: np.ndarray | None) -> float:
    """How much the pixels of a face differ from an earlier thumbnail's, over their contrast."""
    middle = (*cells(padded(box[:4], -INSET)), 0)
    if before is None or not small[middle].size:
        return 0
    face = small[middle]
    contrast = min(face.std(), MOST_CONTRAST * face.mean())
    return float(cv2.absdiff(face, before[middle]).mean() / (contrast + GRAIN))


def _beyond(difference: np.ndarray, level: int) -> np.ndarray:
    return cv2.bitwise_not(cv2.inRange(difference, (0, 0, 0), (level, level, level)))


def _darker(small: np.ndarray, level: int) -> np.ndarray:
    return cv2.compare(cv2.extractChannel(small, 0), level, cv2.CMP_LT)


def _unexplained(new: np.ndarray, olds: list[np.ndarray], reach: int) -> np.ndarray:
    """How far each colour is from all in `olds` within `reach`: what no shift accounts for."""
    near = _square(2 * reach + 1)
    most, least = cv2.dilate(reduce(cv2.max, olds), near), cv2.erode(reduce(cv2.min, olds), near)
    return cv2.max(cv2.subtract(new, most), cv2.subtract(least, new))


def _solid(mask: np.ndarray, side: int) -> np.ndarray:
    """Drop noise, and the slivers that moving edges leave."""
    return cv2.compare(cv2.blur(mask, (side, side)), 255 * 0.6, cv2.CMP_GT)


class _Stillness:
    """Counts for how many frames nothing has moved near each cell."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._frames = np.full(shape, QUIET_FRAMES, np.uint8)

    def broken_by(self, moved: np.ndarray) -> np.ndarray:
        """The part of a frame's movement that comes after a calm."""
        woken = moved & cv2.compare(self._frames, QUIET_FRAMES, cv2.CMP_GE)
        stirred = cv2.dilate(_solid(moved, 2), _square(7))
        self._frames = cv2.subtract(cv2.add(self._frames, 1), stirred)
        return woken


class Changes:
    """Remembers what each cell showed in the last frame, and when last searched at each turn."""

    def __init__(self, first: np.ndarray, turns: int) -> None:
        self._previous = self._current = first
        self._searched = [first.copy() for _ in range(turns)]
        self._woken = self._gloom = np.zeros(first.shape[:2], np.uint8)
        # Counted apart, so that grain in a shadow cannot hide a clear change there.
        self._clear, self._faint = (_Stillness(first.shape[:2]) for _ in range(2))
        self._level = LEVELS[0]

    def advance(self, small: np.ndarray) -> None:
        self._previous, self._current = self._current, small
        self._level = int(np.clip(small[::4, ::4, 0].std() / 4, *LEVELS))
        self._gloom = _darker(small, GLOOM)

    def _faint_in_gloom(self, difference: np.ndarray) -> np.ndarray:
        """A dark corner is judged as a dim picture, however well the rest is lit."""
        return self._gloom & _beyond(difference, LEVELS[0])

    def sudden(self) -> np.ndarray:
        """What appeared in this very frame, and may be gone in the next. Call once a frame."""
        olds = [self._previous, *relit(self._previous, self._current)]
        difference = reduce(cv2.min, (cv2.absdiff(self._current, old) for old in olds))
        clear, faint = _beyond(difference, self._level), self._faint_in_gloom(difference)
        # Amid movement most differences are shifts; where all was still, any difference is news.
        self._woken = self._clear.broken_by(clear) | self._faint.broken_by(clear | faint)
        unexplained = _unexplained(self._current, olds, 3)
        return _solid(self._woken | _beyond(unexplained, self._level), 4)

    def arrivals(self) -> np.ndarray:
        """The part of the last `sudden` that is as large as a small face, where all was still."""
        return _solid(self._woken, 6)

    def gradual(self, turn: int) -> np.ndarray:
        """What has changed since it was last searched at this turn."""
        old = self._searched[turn]
        difference = _unexplained(self._current, [old, *relit(old, self._current)], 1)
        return _solid(_beyond(difference, self._level) | self._faint_in_gloom(difference), 3)

    def shadows(self, mask: np.ndarray | None = None) -> np.ndarray:
        """Dark patches that could hold a face: those within a mask, or else all."""
        if mask is not None and not cv2.countNonZero(mask):
            return mask
        dark = _solid(_darker(self._current, SHADOW), 5)
        return dark if mask is None else dark & mask

    def mark_searched(self, box: np.ndarray, turn: int) -> None:
        self._searched[turn][cells(box)] = self._current[cells(box)]

    def mark_unsearched(self, box: np.ndarray) -> None:
        for searched in self._searched:
            searched[cells(box)] = 0  # a colour that no picture has


def regions(mask: np.ndarray, context: int) -> list[np.ndarray]:
    """Boxes around a mask's patches, joined wherever one search costs less than two."""
    if not cv2.countNonZero(mask):
        return []
    contours, _ = cv2.findContours(
        cv2.dilate(mask, _square(3)), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    waiting = [
        grown(np.array([x, y, x + width, y + height]) * SHRINK, context)
        for x, y, width, height in map(cv2.boundingRect, contours)
    ]
    done = np.zeros((0, 4), int)
    while waiting:
        box = waiting.pop()
        joined = np.hstack([np.minimum(done, box)[:, :2], np.maximum(done, box)[:, 2:]])
        waste = areas(joined) - areas(done) - areas(box) - intersection(done, box) / 2
        if len(done) and waste.min() <= 0:
            waiting.append(joined[waste.argmin()])
            done = np.delete(done, waste.argmin(), axis=0)
        else:
            done = np.vstack([done, box])
    return list(grown(done, -context))
