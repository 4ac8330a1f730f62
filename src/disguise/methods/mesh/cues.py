"""Signs of expression that the mesh network misses, each read from the picture as one number.

The network reads a grimace as a smile, and hardly moves the inner brows. Only these few numbers
reach the render, never the pattern of the subject's own creases.
"""

from functools import cache

import cv2
import numpy as np

from disguise.video.picture import Picture

# Creases are contrasts, the brows' drop below the mesh's is in face widths, rows of teeth are
# shares of the mouth's opening, and the light on them runs from 0 to 1.
CUES = FURROW, LINES, BROW_DROP, UPPER_TEETH, LOWER_TEETH, TEETH_LIGHT = range(6)
TEETH_CUES = [UPPER_TEETH, LOWER_TEETH, TEETH_LIGHT]
ALONG, ACROSS = 24, 6
# A strip runs from one pair of mesh points, at 0, towards another, at 1, between the last two.
STRIPS = np.array(
    [
        (107, 55, 336, 285, 0.12, 0.88),  # between the brows
        (109, 338, 107, 336, 0.15, 0.75),  # forehead
        (107, 66, 55, 65, -1, 1),  # inner brows
        (336, 296, 285, 295, -1, 1),
        (82, 312, 87, 317, 0, 1),  # between the lips
    ]
)
BROW_HEIGHT = 0.055  # face widths from 0 to 1 of a brow's strip


def sampled(image: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The image at each of an array of points."""
    where = places.reshape(1, -1, 2).astype(np.float32)
    found = cv2.remap(image, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return found.reshape(places.shape[:-1] + image.shape[2:]).astype(np.float32)


def read_cues(picture: Picture, points: np.ndarray) -> np.ndarray:
    corners, weights, steps = _strips()
    profiles = sampled(picture.y, weights @ points[corners, :2]).reshape(-1, ALONG, ACROSS)
    light = (profiles[4].mean(axis=-1).max() - 16) / 219  # from video's range
    profiles = profiles / (profiles[:2].mean() + 1)
    halves = profiles[:2].reshape(2, ALONG, 2, -1).mean(axis=-1)
    creases = np.sqrt(np.square(_ripple() @ halves).mean(axis=(1, 2)))

    profiles = profiles.mean(axis=-1)
    edges = (profiles[2:4, :-4] - profiles[2:4, 4:]).clip(min=0) ** 4 + 1e-6
    drop = np.mean((edges * steps[2:4, 2:-2]).sum(axis=1) / edges.sum(axis=1)) * BROW_HEIGHT
    teeth = ((profiles[4] - 0.42) / 0.25).clip(0, 1).reshape(2, -1).mean(axis=1) / 2
    return np.array([*creases, drop, *teeth, light])


@cache
def _strips() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each strip's mesh points, the mix of them for each sample, and its steps along."""
    steps = np.linspace(STRIPS[:, 4], STRIPS[:, 5], ALONG).T
    along, across = steps[..., None], np.linspace(0, 1, ACROSS)
    weights = [one * other for one in (1 - along, along) for other in (1 - across, across)]
    return STRIPS[:, :4].astype(int), np.stack(weights, axis=-1).reshape(len(STRIPS), -1, 4), steps


@cache
def _ripple() -> np.ndarray:
    """A matrix that takes grain and smooth shading out of a profile, and leaves the creases."""
    steps = np.linspace(-1, 1, ALONG)
    shading = np.vander(steps, 4)
    soften = np.exp(-np.square((steps[:, None] - steps) / 0.12))
    soften /= soften.sum(axis=1, keepdims=True)
    return soften @ (np.eye(ALONG) - shading @ np.linalg.pinv(shading))
