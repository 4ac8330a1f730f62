"""The interface between the renderer and a method."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from disguise.boxes import grown
from disguise.video.picture import Picture


@dataclass(frozen=True)
class Face:
    box: np.ndarray
    roll: float = 0.0
    margin: float = 0.0  # pixels that the face may reach beyond its box
    landmarks: np.ndarray | None = None  # this frame's row of the method's landmark file
    frame: int = 0

    @property
    def reach(self) -> np.ndarray:
        return grown(self.box, self.margin)


class CannotDisguise(Exception):
    """Raised with a short reason. The renderer then covers the face."""


class Method(Protocol):
    action: str  # what the per-frame table calls a success

    def apply(self, picture: Picture, face: Face) -> str | None:
        """Disguise the face in place, keeping no state between calls.

        May return a short reason why a coder should doubt what was drawn.
        """
