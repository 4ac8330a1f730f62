"""Square, levelled crops: the input of every network that looks at one face."""

import cv2
import numpy as np

from disguise.boxes import centres, sizes


def crop_matrix(centre: np.ndarray, length: float, roll: float, side: int) -> np.ndarray:
    """Map a square of `length` pixels, rolled clockwise by `roll`, onto an upright crop."""
    cos, sin = np.cos(roll), np.sin(roll)
    linear = np.array([[cos, sin], [-sin, cos]]) * side / length
    return np.column_stack([linear, side / 2 - linear @ centre])


def box_matrix(box: np.ndarray, roll: float, margin: float, side: int) -> np.ndarray:
    """As `crop_matrix`, for a square `margin` times the box's longer side."""
    return crop_matrix(centres(box), float(sizes(box).max()) * margin, roll, side)


def transformed(points: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    return points[..., :2] @ matrix[:, :2].T + matrix[:, 2]


def restored(points: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """Crop points back in the picture. A third column, depth, is scaled to match."""
    flat = (points[:, :2] - matrix[:, 2]) @ np.linalg.inv(matrix[:, :2]).T
    return np.column_stack([flat, points[:, 2:] / np.hypot(*matrix[0, :2])])


def shrunk(image: np.ndarray, times: int) -> np.ndarray:
    size = [max(1, side // times) for side in image.shape[1::-1]]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)
