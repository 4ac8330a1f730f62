"""A second judge for a face that the detector doubts, such as one in a hood or in harsh light.

The detector leans on a head's outline and its surroundings. The mesh network reads the features,
and is hardly ever sure of anything but a face.
"""

import cmath
from dataclasses import replace

import numpy as np

from disguise.boxes import around, centres, sizes
from disguise.models.face_mesh import FaceMesh, mesh_roll
from disguise.tracking.looking import MAX_SIZE_RATIO, Sighting
from disguise.video.picture import Picture

HOPELESS_LOGIT, SURE_LOGIT = -3, 7
LOOKS, SETTLED = 4, 0.05  # it looks again at what it found, until that moves by so few face sizes
SCORE = 0.5  # as the detector scores a face that is clear, but that it may not find again
# The detector's box against the mesh's extent: its width, and how much higher it sits, in heights.
WIDTH, LIFT = 0.97, 0.04


class Witness:
    """For one thread."""

    def __init__(self) -> None:
        self._mesh = FaceMesh()

    def __call__(self, picture: Picture, guess: Sighting) -> Sighting | None:
        """The face of about that size and place, if there surely is one."""
        face = guess
        for _ in range(LOOKS):
            points, presence = self._mesh.once(picture, face.box, face.roll)
            if presence < HOPELESS_LOGIT:
                return None
            before, face = face, _sighting(points)
            # It is also sure of a face that is half out of its crop, and then misplaces it.
            if np.abs(face.box - before.box).max() < SETTLED * face.size:
                is_alike = guess.holds(face) and guess.size < MAX_SIZE_RATIO * face.size
                return replace(face, vouched=True) if is_alike and presence >= SURE_LOGIT else None
        return None


def _sighting(points: np.ndarray) -> Sighting:
    roll = mesh_roll(points)
    turn = cmath.exp(1j * roll)
    level = (points[:, :2] @ [1, 1j] / turn).view(float).reshape(-1, 2)
    (x, y), (width, height) = centres(around(level)).tolist(), sizes(around(level)).tolist()
    return Sighting(complex(x, y - LIFT * height) * turn, WIDTH * width, height, roll, SCORE)
