"""Filters that measure a pattern over a picture, and that take it away."""

from collections.abc import Iterable

import cv2
import numpy as np

WINDOW, STRIPE_WINDOW = 48, 96  # pixels over which a pattern must hold
DIM = 40  # grey levels added to a contrast's divisor, so that grain in a shadow is no pattern
THIN = np.ones((5, 5), np.uint8)
# Dark lines get the smaller disc, since eyes and lips are dark lines too.
BRIGHT_DISC, DARK_DISC = (cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (n, n)) for n in (7, 5))
SOFTENING = 1.2  # pixels: a disc leaves blocks
ALONG_STRIPE, ACROSS_STRAND = range(-12, 13, 3), range(-2, 3)  # pixels
FLOOR, EVEN_LEVEL = 8, 140  # grey levels: added before a log, and the mean along any stripe


def stripe_contrast(grey: np.ndarray) -> np.ndarray:
    return cv2.magnitude(*_slopes(grey, STRIPE_WINDOW))


def bright_line_contrast(grey: np.ndarray) -> np.ndarray:
    return _mean(cv2.morphologyEx(grey, cv2.MORPH_TOPHAT, THIN)) / (_mean(grey) + DIM)


def dark_line_contrast(grey: np.ndarray) -> np.ndarray:
    return _mean(cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, THIN)) / (_mean(grey) + DIM)


def without_stripes(image: np.ndarray) -> np.ndarray:
    """The light is much the same along a stripe, and a face is not."""
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    light = np.exp(_shifted(_log(grey), _across(grey) + np.pi / 2, ALONG_STRIPE).mean(axis=0))
    return cv2.convertScaleAbs((image + np.float32(FLOOR)) * EVEN_LEVEL / light[..., None])


def without_bright_lines(image: np.ndarray) -> np.ndarray:
    return cv2.morphologyEx(image, cv2.MORPH_OPEN, BRIGHT_DISC)


def without_dark_lines(image: np.ndarray) -> np.ndarray:
    return cv2.GaussianBlur(cv2.morphologyEx(image, cv2.MORPH_CLOSE, DARK_DISC), None, SOFTENING)


def without_strands(image: np.ndarray) -> np.ndarray:
    """Only the dark lines that run the commonest way, so eyes and lips across them stay."""
    angle = _across(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY))
    between = _shifted(image, angle, ACROSS_STRAND).max(axis=0)
    return cv2.convertScaleAbs(_shifted(between, angle, ACROSS_STRAND).mean(0, np.float32))


def _mean(values: np.ndarray, side: int = WINDOW) -> np.ndarray:
    return cv2.boxFilter(values, cv2.CV_32F, (side, side))


def _log(grey: np.ndarray) -> np.ndarray:
    return cv2.log(grey.astype(np.float32) + FLOOR)


def _slopes(grey: np.ndarray, window: int) -> tuple[np.ndarray, np.ndarray]:
    """The mean slope of the light's log, at twice its angle: a stripe's two edges then add up."""
    small = _log(cv2.pyrDown(grey))
    x, y = (cv2.Sobel(small, -1, dx, dy, scale=1 / 16) for dx, dy in ((1, 0), (0, 1)))
    length = cv2.magnitude(x, y) + 1e-4
    cos, sin = (_mean(part / length, window // 2) for part in (x * x - y * y, 2 * x * y))
    return cv2.resize(cos, grey.shape[::-1]), cv2.resize(sin, grey.shape[::-1])


def _across(grey: np.ndarray) -> np.ndarray:
    """At each pixel, the angle that crosses the lines around it."""
    return cv2.phase(*_slopes(grey, WINDOW)) / 2


def _shifted(image: np.ndarray, angle: np.ndarray, steps: Iterable[int]) -> np.ndarray:
    """For each step, what lies so far from each pixel at that pixel's angle."""
    (rows, columns), right, down = np.indices(angle.shape, np.float32), np.cos(angle), np.sin(angle)
    places = ((columns + step * right, rows + step * down) for step in steps)
    return np.stack(
        [cv2.remap(image, x, y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE) for x, y in places]
    )
