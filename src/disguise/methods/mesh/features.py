"""Eyes and the inside of the mouth. They slide behind the skin, so no texture can carry them."""

import math
from collections.abc import Callable

import cv2
import numpy as np

from disguise.methods.mesh.geometry import (
    DOWN,
    EYE_OUTLINES,
    IRISES,
    LOWER_LIP,
    MOUTH_OUTLINE,
    UPPER_LIP,
    eye_widths,
    face_width,
    posed,
)
from disguise.methods.mesh.rig import Look

SPRITE = 96
IRIS_RADIUS = 0.225  # eye widths
# BGR, under the light of the characters' photographs.
WHITE, IRIS, PUPIL, SHADOW = (170, 174, 190), (30, 41, 60), (6, 6, 8), (26, 28, 38)
TEETH, THROAT, TONGUE = (196, 212, 232), (12, 12, 32), (72, 72, 140)
FINE_PIXELS = 300  # a face is drawn at least this wide here, and then shrunk
SUBPIXEL_BITS = 4
# The thickness of the lashes at each point of an eye's outline, in eye widths. Up is negative.
LASHES = np.array([0, 15, 12, 8, 5, 3, 0, 0, 0, -25, -45, -65, -80, -90, -90, -80]) / 1000
LASHES_SHUT, LASHES_OPEN = 0.75, 0.4  # their opacity: the two rows overlap in a closed eye
LID_SHADOW, LID_SHADOW_HEIGHT = 0.45, 0.06  # its depth, and its height in eye widths
TEETH_BLUR = 1.15  # blur dims small teeth, both as filmed and as drawn
TONGUE_DEPTH = 0.11  # face widths below the upper lip: lips just parted show only darkness
MAX_TOOTH, BITE_GAP = 0.062, 0.007  # face widths


def _ramp(values: np.ndarray, start: float, end: float) -> np.ndarray:
    return ((values - start) / (end - start)).clip(0, 1)[..., None]


def _mixed(under: np.ndarray | tuple, over: np.ndarray | tuple, share: np.ndarray) -> np.ndarray:
    return np.asarray(under) * (1 - share) + np.asarray(over) * share


def _grid() -> tuple[np.ndarray, ...]:
    return np.meshgrid(*[np.arange(SPRITE) * 2 / SPRITE - 1] * 2)


def _eyeball() -> np.ndarray:
    """Four iris radii to each side."""
    x, y = _grid()
    radius = 4 * np.hypot(x, y)
    image = _mixed(PUPIL, IRIS, _ramp(radius, 0.35, 0.5) - 0.6 * _ramp(radius, 0.75, 0.95))
    image = _mixed(image, WHITE * (1 - 0.25 * _ramp(radius, 1.4, 3)), _ramp(radius, 0.92, 1.1))
    glint = _ramp(4 * np.hypot(x - 0.04, y + 0.05), 0.2, 0.08)
    return _mixed(image, WHITE, 0.7 * glint)


def _teeth(lower: bool) -> np.ndarray:
    x, _ = _grid()
    between = np.abs(np.sin(np.arcsin(x) * (22 if lower else 16))) ** 0.3
    shade = (1 - 1.1 * x**2).clip(0.15) * (0.8 + 0.2 * between) * (0.85 if lower else 1)
    return TEETH * shade[..., None]


def _biting_edge(lower: bool) -> np.ndarray:
    """The mask of a row of teeth whose edge runs through the sprite's middle."""
    x, y = _grid()
    return (y + 0.3 * x**2 > 0 if lower else y + 0.05 * x**2 < 0).astype(np.uint8)


class _Opening:
    """A hole in the skin, drawn finely enough for its edge to move by less than a pixel."""

    def __init__(self, canvas: np.ndarray, extent: np.ndarray, pose: np.ndarray) -> None:
        self._zoom = max(2, math.ceil(FINE_PIXELS / face_width(pose)))
        xs, ys, _ = posed(extent, pose).T.tolist()
        x1, y1, x2, y2 = (
            max(0, int(edge)) for edge in (min(xs), min(ys), max(xs) + 2, max(ys) + 2)
        )
        self.pixels = canvas[y1:y2, x1:x2]
        self._size = self.pixels.shape[1] * self._zoom, self.pixels.shape[0] * self._zoom
        self._linear = pose[:2, :3].T * self._zoom
        self._origin = (pose[:2, 3] - (x1, y1) + 0.5) * self._zoom - 0.5

    def mask(self, outline: np.ndarray) -> np.ndarray:
        corners = ((outline @ self._linear + self._origin) * 2**SUBPIXEL_BITS).astype(np.int32)
        blank = np.zeros(self._size[::-1], np.uint8)
        return cv2.fillPoly(blank, [corners], 255, shift=SUBPIXEL_BITS)

    def sprite(self, image: np.ndarray, centre: np.ndarray, reach: float) -> np.ndarray:
        """`reach` is from the sprite's centre to its sides."""
        x, y = (self._linear[:2] * reach).tolist()
        middle, texel = (centre @ self._linear + self._origin).tolist(), 2 / SPRITE
        matrix = np.array([[x[n] * texel, y[n] * texel, middle[n] - x[n] - y[n]] for n in (0, 1)])
        return cv2.warpAffine(image, matrix, self._size, borderMode=cv2.BORDER_REPLICATE)

    def show(self, image: np.ndarray, hole: np.ndarray, opacity: float) -> None:
        """Draw a BGRA image through a mask."""
        shown = cv2.bitwise_and(image, image, mask=hole)
        shown = cv2.resize(shown, self.pixels.shape[1::-1], interpolation=cv2.INTER_AREA)
        shown = shown * np.float32(opacity)
        self.pixels *= cv2.cvtColor(1 - shown[..., 3] / 255, cv2.COLOR_GRAY2BGR)
        self.pixels += cv2.cvtColor(shown, cv2.COLOR_BGRA2BGR)


class Features:
    def __init__(self, light: Callable[[np.ndarray], np.ndarray]) -> None:
        """`light` turns BGR colours under studio light into the room's."""

        def lit(colours: np.ndarray) -> np.ndarray:
            opaque = np.full((*colours.shape[:2], 1), 255)
            return np.dstack([light(colours), opaque]).clip(0, 255).astype(np.uint8)

        self._eyeball, self._throat = lit(_eyeball()), lit(_throat())
        self._shadow = lit(np.array([[SHADOW]]))[0, 0]
        self._teeth = [lit(_teeth(lower)) for lower in (True, False)]
        self._teeth_light = max(1, self._teeth[1][..., 1].max()) / 255
        self._gums = [_biting_edge(lower) for lower in (True, False)]

    def draw_eye(self, canvas: np.ndarray, shape: np.ndarray, pose: np.ndarray, side: int) -> None:
        outline, size = shape[EYE_OUTLINES[side]], eye_widths(shape)[side]
        rim = outline + LASHES[:, None] * (size * DOWN)
        opening = _Opening(canvas, rim, pose)
        if not opening.pixels.size:
            return
        ball = opening.sprite(self._eyeball, shape[IRISES[side]], 4 * IRIS_RADIUS * size)
        height = (outline[4, 1] - outline[12, 1]) / size
        lashes = self._shadow * np.interp(height, [0.05, 0.2], [LASHES_SHUT, LASHES_OPEN])
        image = _filled(ball, lashes)
        if height > 0.02:
            hole = opening.mask(outline)
            cv2.copyTo(self._shaded(ball, LID_SHADOW), hole, image)
            cv2.copyTo(ball, hole & opening.mask(outline + LID_SHADOW_HEIGHT * size * DOWN), image)
        opening.show(image, opening.mask(rim), 1)

    def draw_mouth(
        self, canvas: np.ndarray, look: Look, pose: np.ndarray, cues: np.ndarray
    ) -> None:
        """`cues` are the frame's `TEETH_CUES`."""
        shape, gap, teeth = look.shape, look.gap, cues[:2]
        opening = _Opening(canvas, shape[MOUTH_OUTLINE], pose)
        if not opening.pixels.size or gap <= 0:
            return
        upper, lower = shape[UPPER_LIP[4]], shape[LOWER_LIP[4]]
        top, bottom = teeth * (lower[1] - upper[1])
        # Teeth that meet in the middle of the opening are the upper row: it overlaps the lower.
        overlap = np.clip((teeth.sum() - 0.75) / 0.2, 0, 1) * bottom * 0.75
        bite = upper + DOWN * min(MAX_TOOTH, top + overlap)
        jaw = lower - DOWN * min(MAX_TOOTH * 0.7, bottom, lower[1] - bite[1] - BITE_GAP)
        reach = 0.65 * np.ptp(shape[MOUTH_OUTLINE, 0])
        image = opening.sprite(self._throat, upper + DOWN * max(gap, TONGUE_DEPTH), reach)
        for row, edge, centre in zip(self._teeth, self._gums, (jaw, bite), strict=True):
            cv2.copyTo(
                opening.sprite(row, centre, reach), opening.sprite(edge, centre, reach), image
            )
        # Teeth drawn brighter than they were turn speech into a grin. Between lips just parted,
        # what was measured is mostly lip.
        light = np.clip(TEETH_BLUR * cues[2] / self._teeth_light, 0.4, 1)
        light *= np.interp(gap, [0.01, 0.04], [0.5, 1])
        image = self._shaded(image, 1 - light)
        opening.show(image, opening.mask(shape[MOUTH_OUTLINE]), min(1, gap / 0.012))

    def _shaded(self, image: np.ndarray, depth: float) -> np.ndarray:
        return cv2.addWeighted(image, 1 - depth, _filled(image, self._shadow), depth, 0)


def _filled(like: np.ndarray, colour: np.ndarray) -> np.ndarray:
    """A BGRA image of one colour, written a whole pixel at a time."""
    pixel = colour.astype(np.uint8).view(np.uint32)[0]
    return np.full((*like.shape[:2], 1), pixel).view(np.uint8)


def _throat() -> np.ndarray:
    x, y = _grid()
    return _mixed(THROAT, TONGUE, _ramp(np.hypot(x / 0.6, y / 0.3), 1, 0.3))
