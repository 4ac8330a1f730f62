"""Box geometry. A box is (x1, y1, x2, y2) in upright stored pixels; arrays hold one per row."""

import numpy as np

CORNERS = ["x1", "y1", "x2", "y2"]


def sizes(boxes: np.ndarray) -> np.ndarray:
    return boxes[..., 2:4] - boxes[..., :2]


def centres(boxes: np.ndarray) -> np.ndarray:
    return (boxes[..., :2] + boxes[..., 2:4]) / 2


def areas(boxes: np.ndarray) -> np.ndarray:
    return sizes(boxes).prod(axis=-1)


def around(points: np.ndarray) -> np.ndarray:
    flat = points[..., :2].mT.copy()  # NumPy is far quicker along the last axis
    return np.concatenate([flat.min(axis=-1), flat.max(axis=-1)], axis=-1)


def padded(boxes: np.ndarray, share: float | np.ndarray) -> np.ndarray:
    """Grow each side outwards by `share` of the box's size."""
    margin = sizes(boxes) * share
    return np.concatenate([boxes[..., :2] - margin, boxes[..., 2:4] + margin], axis=-1)


def grown(boxes: np.ndarray, pixels: float | np.ndarray) -> np.ndarray:
    return boxes + np.array([-1, -1, 1, 1]) * pixels


def squared(boxes: np.ndarray) -> np.ndarray:
    half = sizes(boxes).max(axis=-1, keepdims=True) / 2
    return np.concatenate([centres(boxes) - half, centres(boxes) + half], axis=-1)


def intersection(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    sides = np.minimum(a[..., 2:4], b[..., 2:4]) - np.maximum(a[..., :2], b[..., :2])
    return sides.clip(min=0).prod(axis=-1)


def iou(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Intersection over union, with NumPy broadcasting."""
    shared = intersection(a, b)
    return shared / np.maximum(areas(a) + areas(b) - shared, 1e-9)


def suppress(found: np.ndarray, overlap: float, nested: bool = False) -> np.ndarray:
    """Indices of the best of each cluster of rows (x1, y1, x2, y2, score, ...).

    With `nested`, overlap is measured against the smaller box instead of the union.
    """
    waiting = np.argsort(-found[:, 4], kind="stable")
    kept = []
    while len(waiting):
        best, rest = found[waiting[0]], found[waiting[1:]]
        kept.append(waiting[0])
        if nested:
            shared = intersection(best, rest) / np.minimum(areas(best), areas(rest)).clip(1e-9)
        else:
            shared = iou(best, rest)
        waiting = waiting[1:][shared <= overlap]
    return np.array(kept, dtype=int)


def interpolate(frames: np.ndarray, key_frames: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Rows at `frames`: linear between key frames, and held before the first and after the last."""
    return np.stack([np.interp(frames, key_frames, column) for column in keys.T], axis=-1)


def runs(frames: np.ndarray, max_step: int = 1) -> list[tuple[int, int]]:
    """The first and last frame of each stretch of consecutive frames."""
    ordered = np.unique(frames)
    parts = np.split(ordered, np.flatnonzero(np.diff(ordered) > max_step) + 1)
    return [(int(part[0]), int(part[-1])) for part in parts if len(part)]


def spread(count: int, wanted: int) -> np.ndarray:
    """Up to `wanted` evenly spaced positions among `count`, away from both ends."""
    wanted = min(count, wanted)
    return ((np.arange(wanted) + 0.5) * count / max(wanted, 1)).astype(int)
