"""A flat cover: a method of its own, and what every other method falls back on."""

import numpy as np

from disguise.boxes import padded, sizes, squared
from disguise.methods.base import Face
from disguise.video.picture import Picture

GREY = 110
PADDING = 0.2
MIN_PADDING_PIXELS = 4


def cover_box(picture: Picture, box: np.ndarray) -> None:
    if region := picture.region(box):
        picture.fill(region, GREY)


def cover_extent(face: Face) -> np.ndarray:
    return cover_extents(face.reach, np.asarray(face.roll))


def cover_extents(reaches: np.ndarray, rolls: np.ndarray) -> np.ndarray:
    """Wide enough for a face that is rolled, or that its box cuts short."""
    boxes = np.where(np.abs(np.sin(rolls))[..., None] > 0.3, squared(reaches), reaches)
    return padded(boxes, np.maximum(PADDING, MIN_PADDING_PIXELS / sizes(boxes)))


class Solid:
    action = "covered"

    def apply(self, picture: Picture, face: Face) -> None:
        cover_box(picture, cover_extent(face))
