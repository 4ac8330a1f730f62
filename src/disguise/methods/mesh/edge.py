"""Where the drawn face meets the picture.

The real face is first wiped out to beyond its edge, with colours from around it. The character is
then free to have its own outline, and a soft one, with nothing of the subject underneath.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from disguise.methods.mesh.geometry import face_width
from disguise.methods.mesh.rays import Rays, around_the_rim, facing

FEATHER, FOREHEAD_FEATHER = 0.04, 0.16  # face widths
SHADING_DEPTH = 0.12  # face widths over which the rim takes on the skin beyond it
STREAK_DEPTH = 0.05  # face widths over which a lock of hair fades into its neighbours
HAIRLINE = 1.5  # pixels that the wipe reaches further upwards
SKIN_HUE, SKIN_LEVEL = 0.25, 0.7  # in logs: a colour this near the drawn skin's is skin too


@dataclass(frozen=True)
class Edge:
    centre: np.ndarray  # a whole pixel of the patch
    wiped: np.ndarray  # along each ray, how far the real face is wiped
    own: np.ndarray  # and how far the character reaches
    pose: np.ndarray

    def blended(
        self, character: np.ndarray, patch: np.ndarray, skin: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The image and alpha to lay on a patch, which is read only beyond the wiped area."""
        width, size = float(face_width(self.pose)), (patch.shape[1], patch.shape[0])
        rays, coarse = Rays(self.centre, *size), Rays(self.centre, *size, min(3, *size))
        beyond = rays.colours(patch, self.wiped + 2, skin)
        rim = rays.colours(character, self.own - FEATHER * width, skin)
        depth = (coarse.spread(self.own) - coarse.distance).clip(min=0) / (SHADING_DEPTH * width)
        gain = np.exp(coarse.spread(_shading(rim, beyond)) * np.exp(-depth)[..., None])
        character = character * cv2.resize(gain, size)

        up = -self.pose[:2, 1] / np.linalg.norm(self.pose[:2, 1])
        feather = width * (FEATHER + (FOREHEAD_FEATHER - FEATHER) * facing(up) ** 3)
        opacity = ((rays.spread(self.own) - rays.distance) / rays.spread(feather)).clip(0, 1)
        opacity *= opacity * (3 - 2 * opacity)
        # Just under a hairline, real skin that is lighter than the sample would show as a line.
        inside = (rays.spread(self.wiped + 2 + HAIRLINE * facing(up)) - rays.distance).clip(min=0)
        alpha = 1 - (1 - opacity) * (1 - (inside / 2).clip(max=1))
        backdrop = _backdrop(rays, beyond, rim, facing(up), inside / width)
        return cv2.blendLinear(character, backdrop, opacity, alpha - opacity), alpha


def _backdrop(
    rays: Rays, beyond: np.ndarray, rim: np.ndarray, upward: np.ndarray, depth: np.ndarray
) -> np.ndarray:
    """Colours carried inwards. They spread sideways on the forehead, or hair would streak it."""
    sharp = around_the_rim(beyond, 0.7)
    # Half of it is the drawn skin, or the hair's shadow would lie as a band across the forehead.
    spread = (around_the_rim(beyond, 5) + rim) / 2
    soft = sharp + (spread - sharp) * upward[:, None] ** 2
    nearness = cv2.exp(depth / -STREAK_DEPTH)
    return cv2.blendLinear(rays.spread(sharp), rays.spread(soft), nearness, 1 - nearness)


def _shading(drawn: np.ndarray, real: np.ndarray) -> np.ndarray:
    """For each ray, the log gain that takes the drawn rim to the real skin beyond it, if any."""
    ratio = np.log((real + 8) / (drawn.clip(min=0) + 8))
    level = ratio.mean(axis=1, keepdims=True)
    hue = np.square(ratio - level).sum(axis=1, keepdims=True)
    is_skin = np.exp(-hue / SKIN_HUE**2 - (level / SKIN_LEVEL) ** 4)
    return around_the_rim(ratio * is_skin, 3)
