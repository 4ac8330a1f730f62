"""Square pixels for the networks that read a face. Camcorders often store a squeezed picture."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

import cv2
import numpy as np

from disguise.video.decode import Video
from disguise.video.index import VideoIndex
from disguise.video.picture import Picture


def stretch_of(stored: Picture | VideoIndex) -> np.ndarray:
    """By how much `displayed` widens and heightens. Neither side shrinks, so no detail is lost."""
    size, aspect = np.array([stored.width, stored.height]), float(stored.pixel_aspect)
    if aspect == 1:
        return np.ones(2)
    return np.round(size * np.maximum([aspect, 1 / aspect], 1) / 2) * 2 / size


def stretched(boxes: np.ndarray, rolls: Any, stretch: np.ndarray) -> tuple[np.ndarray, Any]:
    """A roll is that of the line from the eyes to the mouth."""
    x, y = stretch
    return boxes * np.tile(stretch, 2), np.arctan2(x * np.sin(rolls), y * np.cos(rolls))


def displayed(picture: Picture) -> Picture:
    """As a player shows it. With square pixels, that is the picture itself and no copy."""
    if picture.pixel_aspect == 1:
        return picture
    across, down = stretch_of(picture).tolist()
    y, u, v = (cv2.resize(p, None, None, across, down) for p in (picture.y, picture.u, picture.v))
    return Picture(y, u, v, picture.colorspace)


def displayed_face(
    picture: Picture, box: np.ndarray, roll: float
) -> tuple[Picture, np.ndarray, float]:
    return displayed(picture), *stretched(box[:4], roll, stretch_of(picture))


class DisplayedVideo(Video):
    def __init__(self, stored: Video) -> None:
        index = stored.index
        width, height = map(round, stretch_of(index) * (index.width, index.height))
        index = replace(index, width=width, height=height, pixel_aspect=Fraction(1))
        super().__init__(stored.path, index)
        self._stored = stored

    def pictures(self, *args: Any, **options: Any) -> Iterator[tuple[int, Picture]]:
        return ((n, displayed(picture)) for n, picture in self._stored.pictures(*args, **options))
