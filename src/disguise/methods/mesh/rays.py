"""Outlines and colours as one value for each of a ring of rays from the middle of a face."""

from functools import cache, lru_cache

import cv2
import numpy as np

from disguise.methods.mesh.cues import sampled

RAYS, FINE_RAYS = 128, 1024


@cache
def _directions() -> tuple[np.ndarray, np.ndarray]:
    """Unit vectors, and for each pair how far along one ray the other's unit tangent lies."""
    angles = np.arange(RAYS) * 2 * np.pi / RAYS
    directions = np.column_stack([np.cos(angles), np.sin(angles)]).astype(np.float32)
    return directions, 1 / np.maximum(directions @ directions.T, 1e-3)


def outline(points: np.ndarray, padding: float = 0) -> np.ndarray:
    """The distance along each ray to the padded convex hull of points around the origin."""
    directions, stretch = _directions()
    hull = cv2.convexHull(np.ascontiguousarray(points, np.float32))[:, 0]
    extents = (hull @ directions.T).max(axis=0) + np.float32(padding)
    return (extents[:, None] * stretch).min(axis=0).astype(float)


def ray_ends(lengths: np.ndarray) -> np.ndarray:
    return _directions()[0] * lengths[:, None]


def facing(direction: np.ndarray) -> np.ndarray:
    """For each ray, 1 if it points along a unit vector, falling to 0 at a right angle."""
    return (_directions()[0] @ direction).clip(min=0)


def around_the_rim(values: np.ndarray, sigma: float) -> np.ndarray:
    """A row for each ray, averaged with those of the rays within about `sigma`."""
    return _neighbours(sigma) @ values


@cache
def _neighbours(sigma: float) -> np.ndarray:
    directions = _directions()[0]
    weights = np.exp((directions @ directions.T - 1) * (RAYS / 2 / np.pi / sigma) ** 2)
    weights[weights < 1e-9] = 0  # products with subnormal numbers are slow
    return weights / weights.sum(axis=1, keepdims=True)


@lru_cache(4)
def _polar(radius: int) -> tuple[np.ndarray, np.ndarray]:
    """The distance and the fine ray of each pixel of a square, from its centre."""
    steps = np.arange(-radius, radius + 1, dtype=np.float32)
    distance, angle = cv2.cartToPolar(*np.meshgrid(steps, steps))
    return distance, (angle * (FINE_RAYS / 2 / np.pi)).astype(np.intp)


class Rays:
    """Polar coordinates, about a whole pixel, for every `step`th pixel of a patch."""

    def __init__(self, centre: np.ndarray, width: int, height: int, step: int = 1) -> None:
        self._centre, (x, y) = centre, centre.astype(int).tolist()
        radius = (max(x, y, width - x, height - y) // 64 + 1) * 64
        left, top = radius - x, radius - y
        patch = np.s_[top + step // 2 : top + height : step, left + step // 2 : left + width : step]
        self.distance, self._ray = (table[patch].copy() for table in _polar(radius))

    def spread(self, values: np.ndarray) -> np.ndarray:
        """An image from a value, or a row of them, for each ray."""
        table = np.concatenate([values, values[:2]]).astype(np.float32)[None]
        step = FINE_RAYS // RAYS
        fine = cv2.resize(table, (table.shape[1] * step, 1))[0, step // 2 :]
        return fine.take(self._ray, axis=0)

    def colours(self, image: np.ndarray, lengths: np.ndarray, unknown: np.ndarray) -> np.ndarray:
        """The image at the end of each ray. A ray that ends outside it gets `unknown`."""
        ends = self._centre + ray_ends(lengths)
        inside = ((ends >= 0) & (ends <= np.array(image.shape[1::-1]) - 1)).all(axis=1)
        return np.where(inside[:, None], sampled(image, ends), unknown)
