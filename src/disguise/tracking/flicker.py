"""Tell a change of light from a change in the room.

Mains lamps lay moving bands over a picture, and a camera keeps adjusting its exposure. Either would
have all of every frame searched, at fifty times the cost.
"""

from collections.abc import Iterator

import cv2
import numpy as np

DARK = np.array([0, 128, 128], np.float32)  # in a thumbnail
STEADY, BAND = 4, 9  # the light must differ by so many levels over so many lines: grain does not
MAX_GAIN = 1.35  # a greater change may bring a face out of the dark, or out of the glare
STRIDE, FLOOR = 8, 4  # cells between the samples of a line, and levels added to steady a ratio


def relit(old: np.ndarray, new: np.ndarray) -> Iterator[np.ndarray]:
    """An old thumbnail in a new one's light, if that differs.

    Bands follow the sensor's rows, which are the columns of a camera that was held upright.
    """
    for axis, lines in enumerate((np.s_[::STRIDE, :, 0], np.s_[:, ::STRIDE, 0])):
        before, after = (small[lines].astype(np.float32) + FLOOR for small in (old, new))
        if np.abs(cv2.blur(_middle(after - before, axis), (BAND, BAND))).max() > STEADY:
            gains = _middle(after / before, axis).clip(1 / MAX_GAIN, MAX_GAIN)[..., None]
            gains = np.broadcast_to(gains, old.shape)
            yield cv2.convertScaleAbs(np.maximum((old - DARK) * gains + DARK, 0))


def _middle(values: np.ndarray, axis: int) -> np.ndarray:
    """The median, at a fraction of `np.median`'s cost for so few values."""
    return np.sort(values, axis).take([values.shape[axis] // 2], axis)
