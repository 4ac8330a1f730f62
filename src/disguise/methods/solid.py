"""A flat cover: a method of its own, and what every other method falls back on."""

import numpy as np
import pandas as pd

from disguise.boxes import CORNERS, grown, padded, sizes, squared
from disguise.methods.base import Face
from disguise.video.picture import Picture

GREY = 110
PADDING = 0.2
MIN_PADDING_PIXELS = 4
FILLED_ROLES = ("cover", "region")  # whatever the method


def cover_box(picture: Picture, box: np.ndarray) -> None:
    if region := picture.region(box):
        picture.fill(region, GREY)


def cover_extent(face: Face) -> np.ndarray:
    return cover_extents(face.reach, np.asarray(face.roll))


def cover_extents(reaches: np.ndarray, rolls: np.ndarray) -> np.ndarray:
    """Wide enough for a face that is rolled, or that its box cuts short."""
    boxes = np.where(np.abs(np.sin(rolls))[..., None] > 0.3, squared(reaches), reaches)
    return padded(boxes, np.maximum(PADDING, MIN_PADDING_PIXELS / sizes(boxes)))


def filled_boxes(rows: pd.DataFrame) -> np.ndarray:
    """What a cover fills for each row of a face table. A drawn one is filled as it was drawn."""
    boxes, rolls, margins = (rows[each].to_numpy(float) for each in (CORNERS, "roll", ["margin"]))
    is_drawn = (rows[["role"]] == "region").to_numpy()
    return np.where(is_drawn, boxes, cover_extents(grown(boxes, margins), rolls))


class Solid:
    action = "covered"

    def apply(self, picture: Picture, face: Face) -> None:
        cover_box(picture, cover_extent(face))
