"""A triangle rasteriser made of whole-array steps: OpenCV has none that maps textures."""

import numpy as np


def _counting(counts: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    """Runs of consecutive integers, each from its first, one after another."""
    ends = counts.cumsum()
    return np.arange(ends[-1]) + np.repeat(firsts - ends + counts, counts)


def _top_down(corners: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Each column's three points by height. One sort of all the points serves every triangle."""
    order = y.argsort()
    ranks = order.argsort().take(corners)
    top, bottom = ranks.min(axis=0), ranks.max(axis=0)
    return order.take(np.array([top, ranks.sum(axis=0) - top - bottom, bottom]))


def texture_map(
    points: np.ndarray, layout: np.ndarray, triangles: np.ndarray, width: int, height: int
) -> np.ndarray:
    """For each pixel, where `layout` puts the nearest surface: a map for `cv2.remap`.

    `points` are 3D, with pixel centres at whole numbers. A pixel under no triangle gets -1.
    """
    x, y, depth = np.ascontiguousarray(points.T, np.float32)
    corners = np.ascontiguousarray(triangles.T, np.intp)
    corners = corners.take(np.argsort(-depth.take(corners).sum(axis=0)), axis=1)  # far ones first
    corners = _top_down(corners, y)
    (x0, x1, x2), (y0, y1, y2) = x.take(corners), y.take(corners)

    # A texture position is one complex number, affine in x and y within each triangle.
    at0, at1, at2 = np.ascontiguousarray(layout, np.float32).view(np.complex64).take(corners)
    area = (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0)
    area[np.abs(area) < 1e-4] = np.inf
    along_x = ((at1 - at0) * (y2 - y0) - (at2 - at0) * (y1 - y0)) / area
    along_y = ((at2 - at0) * (x1 - x0) - (at1 - at0) * (x2 - x0)) / area
    origin = at0 - along_x * x0 - along_y * y0

    # Each triangle is cut at its middle corner, so that each half lies between two edges.
    xs, ys = np.stack([x0, x1], axis=1).ravel(), np.stack([y0, y1], axis=1).ravel()
    xe, ye = np.stack([x1, x2], axis=1).ravel(), np.stack([y1, y2], axis=1).ravel()
    long_slope = np.repeat((x2 - x0) / np.maximum(y2 - y0, 1e-3), 2)
    long_start = np.repeat(x0, 2) + (ys - np.repeat(y0, 2)) * long_slope
    short_slope = (xe - xs) / np.maximum(ye - ys, 1e-3)
    top, bottom = np.ceil([ys, ye]).clip(0, height).astype(np.intp)
    rows = _counting(bottom - top, top)
    if not len(rows):
        return np.full((height, width, 2), -1, np.float32)
    half = np.repeat(np.arange(len(top)), bottom - top)
    down = rows.astype(np.float32) - ys[half]
    one, other = long_start[half] + down * long_slope[half], xs[half] + down * short_slope[half]
    # The slack closes cracks that rounding would open between neighbours.
    left = np.ceil(np.minimum(one, other) - 1e-2).clip(0, width).astype(np.intp)
    right = np.ceil(np.maximum(one, other) + 1e-2).clip(0, width).astype(np.intp)

    nearest = np.zeros((height, width), np.intp)
    pixels = _counting(right - left, rows * width + left)
    np.maximum.at(nearest.ravel(), pixels, np.repeat(half // 2 + 1, right - left))
    found = np.append(np.complex64(-1 - 1j), origin).take(nearest)
    found += np.append(np.complex64(0), along_x).take(nearest) * np.arange(width, dtype="f4")
    found += (
        np.append(np.complex64(0), along_y).take(nearest) * np.arange(height, dtype="f4")[:, None]
    )
    return found.view(np.float32).reshape(height, width, 2)
