"""The face that is drawn: a shape, and its skin at rest and smiling."""

from dataclasses import dataclass

import cv2
import numpy as np

from disguise.methods.mesh.geometry import DATA, SKIN, template

SIDE = 320  # of a texture
DEFAULT = "medium"  # one face for everybody says nothing about who is behind it


@dataclass(frozen=True)
class Character:
    shape: np.ndarray
    textures: np.ndarray  # 2 × SIDE × SIDE, BGR: at rest, and with a full smile

    @classmethod
    def shipped(cls, name: str = DEFAULT) -> Character:
        pair = cv2.imdecode(np.fromfile(DATA / f"{name}.jpg", np.uint8), cv2.IMREAD_COLOR)
        return cls(np.load(DATA / f"{name}.npy"), pair.reshape(2, SIDE, SIDE, 3))

    @property
    def skin(self) -> np.ndarray:
        return skin_colour(self.textures[0])


def skin_colour(texture: np.ndarray) -> np.ndarray:
    x, y = (template().layout[SKIN.ravel()] * SIDE).astype(int).T
    return np.median(texture[y, x], axis=0)
