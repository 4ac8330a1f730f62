"""A second search, for faces under a fringe, in a hood or behind glasses with glare.

CenterFace often gives such a face no hit at all, so that the witness is never asked. BlazeFace
needs less of a face, but is never sure, so the mesh network has a say too.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import product

import cv2
import numpy as np

from disguise.boxes import grown, padded
from disguise.models.blazeface import BlazeFace
from disguise.models.face_mesh import FaceMesh
from disguise.tracking.looking import Looker, Sighting
from disguise.tracking.veils import is_veiled
from disguise.video.picture import Picture

TILE, OVERLAP, RIM = 256, 64, 16  # pixels: a face may reach so far out of what changed
# In pixels. CenterFace finds a larger face, and BlazeFace would add the prints on shirts.
SMALLEST, LARGEST = 18, 100
CHANGED_SCORE = 0.27  # worth a closer look in what changed, which will have more chances
CONTEXT = 2  # a closer look's side, in faces
LOOKS, REACH = 2, 0.5  # the first look centres the second, within so many face sizes
MESH_WEIGHT = 1 / 16  # evidence is the near network's logit, and this share of the mesh network's
NEW, NEW_SMALL, KNOWN = 1, 0.6, 0  # the evidence needed: a small face cannot show as much
SCORE = 0.4  # below a clear face's: it is less sure, and must last longer to be trusted
# BlazeFace takes a few bubbles for a face, so this much of a box must be the hue of skin or hair.
SKIN_SHARE, RED_OVER_GREEN, GREEN_OVER_BLUE = 0.25, (1.1, 2), (0.95, 2)


class Scout:
    """For one thread."""

    def __init__(self) -> None:
        far, near = BlazeFace("blazeface_far"), BlazeFace("blazeface_near")
        self._far, self._near, self._mesh = Looker(far), Looker(near), FaceMesh()
        self._side, self._view = far.side, (near.side, near.side // CONTEXT)

    def faces(
        self,
        picture: Picture,
        boxes: list[np.ndarray] | None,
        turns: Iterable[int],
        is_known: Callable[[Sighting], bool],
    ) -> Iterator[Sighting]:
        """The clearest first, so that its other hits are known. Without boxes, everywhere."""
        least = 0 if boxes is None else CHANGED_SCORE
        boxes = [np.array([0, 0, picture.width, picture.height])] if boxes is None else boxes
        hits = [
            hit
            for middle, turn in product(tiles(boxes, picture.width, picture.height), turns)
            for hit in self._far.in_square(picture, middle, TILE, turn, self._side)
            if hit.score >= least and hit.size < LARGEST
        ]
        for hit in sorted(hits, key=lambda hit: -hit.score):
            if is_known(hit) or is_veiled(picture, hit.box):  # as by a cloud of bubbles
                continue
            evidence, face = self._weigh(picture, hit)
            if face.size > SMALLEST and evidence >= (NEW_SMALL if face.is_small else NEW):
                # A face also passes, more weakly, for one that is upside down.
                others = [self._weigh(picture, guess) for guess in face.other_turns()]
                yield max((evidence, face), *others, key=lambda look: look[0])[1]

    def closer(self, picture: Picture, guess: Sighting) -> Sighting | None:
        """A face that is known to have been at about that size and place."""
        evidence, face = self._weigh(picture, guess)
        return face if evidence >= KNOWN else None

    def _weigh(self, picture: Picture, guess: Sighting) -> tuple[float, Sighting]:
        face = guess
        for _ in range(LOOKS):
            found = self._near.around(picture, face, self._view)
            if found is None or abs(found.centre - guess.centre) > REACH * guess.size:
                return -math.inf, guess
            face = found
        if _skin_share(picture, face) < SKIN_SHARE:
            return -math.inf, guess
        _, presence = self._mesh.once(picture, face.box, face.roll)
        evidence = math.log(face.score / max(1 - face.score, 1e-6)) + MESH_WEIGHT * presence
        return evidence, replace(face, score=SCORE, vouched=True)


def _skin_share(picture: Picture, face: Sighting) -> float:
    region = picture.region(padded(face.box, -0.1))
    if region is None:
        return 0
    blue, green, red = cv2.blur(picture.bgr(region).astype(np.float32), (3, 3)).T + 0.5
    hues = (red / green, RED_OVER_GREEN), (green / blue, GREEN_OVER_BLUE)
    return float(np.all([(low < hue) & (hue < high) for hue, (low, high) in hues], axis=0).mean())


def tiles(boxes: Iterable[np.ndarray], width: int, height: int) -> list[np.ndarray]:
    """The middles of squares of TILE pixels that hold the boxes, as far as they are in view."""
    middles: list[np.ndarray] = []
    for box in boxes:
        start, stop = grown(box, RIM).reshape(2, 2).clip(0, (width, height))
        if not any(np.abs([start, stop] - middle).max() <= TILE / 2 for middle in middles):
            middles += map(
                np.array, product(*map(_middles, start, stop, (width, height), strict=True))
            )
    return middles


def _middles(start: float, stop: float, limit: int) -> np.ndarray:
    spare = max(0, stop - start - TILE)
    offsets = np.linspace(-spare / 2, spare / 2, 1 + math.ceil(spare / (TILE - OVERLAP)))
    inset = min(TILE, limit) / 2
    return ((start + stop) / 2 + offsets).clip(inset, limit - inset)
