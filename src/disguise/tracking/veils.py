"""Patterns that hide a face from a detector but not from a person, and views without them.

Sun through blinds, a playpen's net, bubbles, strands of hair and a recorder's clock are such veils.
Taking one away also takes detail from a face, so the plain picture always comes first.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import cv2
import numpy as np

from disguise.boxes import centres, grown, intersection, sizes
from disguise.models.crops import shrunk
from disguise.tracking import clearing
from disguise.tracking.changes import SHRINK, regions
from disguise.video.picture import Picture, Region

Filter = Callable[[np.ndarray], np.ndarray]
REACH = 16  # pixels around a region that bear on it
CONTEXT = 24  # pixels: a face in a veil may reach out of it
FACE_SIZE = 80  # pixels: a larger face is made about this small to look for a veil
AROUND = 48  # pixels to each side of a face's middle
FAINT = 0.7  # of a veil's least contrast: this much can already mislead a recogniser


class Veil(NamedTuple):
    contrast: Filter  # around each pixel of a grey image
    least: float  # a few per cent of an ordinary picture have this much
    clearers: list[Filter]


VEILS = (
    Veil(clearing.stripe_contrast, 0.04, [clearing.without_stripes]),
    Veil(clearing.bright_line_contrast, 0.048, [clearing.without_bright_lines]),
    Veil(
        clearing.dark_line_contrast, 0.065, [clearing.without_strands, clearing.without_dark_lines]
    ),
)


@dataclass
class _Cleared(Picture):
    """Only what is asked for in colour is cleared. The planes stay as they are."""

    clear: Filter = field(kw_only=True)
    shrink: int = 1

    def bgr(self, region: Region | None = None) -> np.ndarray:
        x1, y1, x2, y2 = region = region or (0, 0, self.width, self.height)
        wider = self.region(grown(np.array(region), REACH * self.shrink)) or region
        image = super().bgr(wider)
        cleared = cv2.resize(self.clear(shrunk(image, self.shrink)), image.shape[1::-1])
        return cleared[y1 - wider[1] : y2 - wider[1], x1 - wider[0] : x2 - wider[0]]


def shrink_for(face_size: float) -> int:
    return max(1, round(face_size / FACE_SIZE))


def is_veiled(picture: Picture, box: np.ndarray) -> bool:
    """Whether a pattern lies over a face and around it. A small face's own lines do not count."""
    shrink = shrink_for(sizes(box).max())
    if not (region := picture.region(grown(np.tile(centres(box), 2), AROUND * shrink))):
        return False
    grey = shrunk(picture.planes(region)[0], shrink)
    return any(veil.contrast(grey).mean() > FAINT * veil.least for veil in VEILS)


def unveiled(
    picture: Picture, box: np.ndarray, shrink: int = 1
) -> Iterator[tuple[Picture, list[np.ndarray]]]:
    """For each veil in a box: the picture without it, and the places to search there.

    Veils are sought in a copy that is `shrink` times smaller, for a face that is large.
    """
    if not (region := picture.region(grown(box, REACH * shrink))):
        return
    grey, corner = shrunk(picture.planes(region)[0], shrink), np.tile(region[:2], 2)
    planes = picture.y, picture.u, picture.v
    for veil in VEILS:
        mask = cv2.compare(veil.contrast(grey), veil.least, cv2.CMP_GT)[::SHRINK, ::SHRINK]
        parts = (corner + part * shrink for part in regions(mask, CONTEXT))
        if places := [grown(part, CONTEXT * shrink) for part in parts if intersection(part, box)]:
            for clear in veil.clearers:
                yield _Cleared(*planes, picture.colorspace, clear=clear, shrink=shrink), places
