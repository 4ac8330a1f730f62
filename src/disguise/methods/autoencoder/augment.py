"""Training pairs: a distorted input, and the clean target with its masks."""

from dataclasses import dataclass

import cv2
import numpy as np

from disguise.methods.autoencoder.geometry import mirrored, training_masks
from disguise.models.crops import transformed

FLIP_CHANCE = 0.4


@dataclass(frozen=True)
class Augmentation:
    degrees: float
    shift: float  # of the side
    scale: float
    warp: float  # standard deviation of a grid node's jitter, in cells
    moves_target: bool


PAPER = Augmentation(degrees=10, shift=0.05, scale=0.05, warp=0.13, moves_target=True)
# A target that stays put spares a small decoder from learning every rotation of the face.
LIGHT = Augmentation(degrees=3, shift=0.015, scale=0.03, warp=0.03, moves_target=False)


def training_target(image: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Side × side × 6, in 0-1: BGR and the three masks."""
    return np.dstack([image.astype(np.float32) / 255, training_masks(points, len(image))])


def training_pair(
    image: np.ndarray, points: np.ndarray, flip: bool, how: Augmentation, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    side = len(image)
    if flip:
        image, points = cv2.flip(image, 1), mirrored(points, side)
    turn, zoom, *shift = rng.uniform(-1, 1, 4) * [how.degrees, how.scale, how.shift, how.shift]
    matrix = cv2.getRotationMatrix2D((side / 2, side / 2), turn, 1 + zoom)
    matrix[:, 2] += np.array(shift) * side
    moved = cv2.warpAffine(
        image, matrix, (side, side), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    if how.moves_target:
        image, points = moved, transformed(points, matrix)
    return _warped(moved, how.warp, rng).astype(np.float32) / 255, training_target(image, points)


def _warped(image: np.ndarray, strength: float, rng: np.random.Generator) -> np.ndarray:
    """Jitter the inner nodes of a grid of 2, 4 or 8 cells a side."""
    side, cells = len(image), int(rng.choice([2, 4, 8]))
    jitter = np.zeros((2, cells + 1, cells + 1))
    jitter[:, 1:-1, 1:-1] = rng.normal(0, strength * side / cells, (2, cells - 1, cells - 1))
    tents = (1 - np.abs(np.linspace(0, cells, side)[:, None] - np.arange(cells + 1))).clip(min=0)
    y, x = (np.indices((side, side)) + tents @ jitter @ tents.T).astype(np.float32)
    return cv2.remap(image, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
