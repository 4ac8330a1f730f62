"""Recognise a part of a face from one earlier view of it, where a detector needs most of it."""

import math
from itertools import product

import cv2
import numpy as np

FACE = 36  # pixels: the longer side of a face in the crops that are compared
PATCH, STRIDE = 11, 4
INSIDE = 0.68  # of the box's ellipse, for a patch's middle: beyond it lies the room
SHARE = 0.12  # of the patches, that must be found
FINE, COARSE = 0.7, 2  # pixels: the detail that is compared
FAINT = 0.03  # in logs: fainter detail may be grain, and is not raised
MIN_DETAIL = 0.15
MIN_BEND = 0.2  # its weaker gradients against its stronger: any table has a straight edge
MAX_HUE, MAX_LEVEL = 0.15, 0.5  # in logs. What hides a face also casts a shadow on it


def _detail(crop: np.ndarray) -> np.ndarray:
    """With its contrast evened out, so that no one strong edge can pass for a face."""
    grey = np.log(cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY).astype(np.float32) + 8)
    detail = cv2.GaussianBlur(grey, None, FINE) - cv2.GaussianBlur(grey, None, COARSE)
    return detail / np.sqrt(cv2.GaussianBlur(detail * detail, None, COARSE) + FAINT**2)


def _colours(crop: np.ndarray) -> np.ndarray:
    """For the patch with each top left corner: its level and its two hues, in their limits."""
    means = cv2.blur(crop.astype(np.float32), (PATCH, PATCH), anchor=(0, 0))
    blue, green, red = cv2.split(np.log(means[: 1 - PATCH, : 1 - PATCH] + 8))
    return np.stack([green / MAX_LEVEL, (red - green) / MAX_HUE, (blue - green) / MAX_HUE])


def _is_bent(patch: np.ndarray) -> bool:
    slopes = np.reshape(np.gradient(patch), (2, -1))
    weaker, stronger = np.linalg.eigvalsh(slopes @ slopes.T)
    return weaker >= MIN_BEND * stronger


class Patches:
    """Overlapping squares of a face. `size` is that of its box, in the middle of a square crop."""

    def __init__(self, crop: np.ndarray, size: np.ndarray) -> None:
        detail, colours, middle = _detail(crop), _colours(crop), (len(crop) - PATCH) // 2
        size = size.clip(1, FACE)  # so that no patch is sought outside a crop
        steps = range(-(FACE // STRIDE) * STRIDE, FACE, STRIDE)
        offsets = [o for o in product(steps, steps) if math.hypot(*(o / size)) <= INSIDE / 2]
        self._needed = max(3, round(SHARE * len(offsets)))
        detailed = []
        for x, y in offsets:
            patch = detail[middle + y :, middle + x :][:PATCH, :PATCH]
            if patch.std() >= MIN_DETAIL:
                colour = colours[:, middle + y, middle + x, None, None]
                detailed.append((x, y, patch.copy(), colour.copy()))
        bent = [each for each in detailed if _is_bent(each[2])]
        # Behind strands of hair a face is all straight lines, which are better than nothing.
        self._patches = bent if len(bent) >= self._needed else detailed

    def find(self, crop: np.ndarray, reach: int) -> tuple[float, np.ndarray]:
        """How well the best patches agree on one shift from the crop's middle, and that shift."""
        if len(self._patches) < self._needed:
            return 0, np.zeros(2)
        detail, colours = _detail(crop), _colours(crop)
        corner, span, likeness = (len(crop) - PATCH) // 2 - reach, 2 * reach + 1, []
        for x, y, patch, colour in self._patches:
            area = detail[corner + y :, corner + x :][: span + PATCH - 1, : span + PATCH - 1]
            there = colours[:, corner + y :, corner + x :][:, :span, :span]
            alike = cv2.matchTemplate(area, patch, cv2.TM_CCOEFF_NORMED)
            alike *= np.abs(there - colour).max(axis=0) < 1
            likeness.append(cv2.dilate(alike, None))  # a face bends and turns a little
        best = np.sort(likeness, axis=0)[-self._needed :].mean(axis=0)
        _, score, _, place = cv2.minMaxLoc(best)
        return score, np.array(place) - reach
