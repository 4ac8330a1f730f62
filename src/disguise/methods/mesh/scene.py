"""Measure light, sharpness and grain. These few numbers are all that the render takes of colour."""

import cv2
import numpy as np

from disguise.boxes import around
from disguise.methods.mesh.cues import sampled
from disguise.methods.mesh.geometry import LOWER_LIDS, SKIN, UPPER_LIDS, template
from disguise.video.picture import Picture

MAX_SIDE_LIGHT = 1.0
MAX_CAST = 0.06


def light_on_face(samples: np.ndarray) -> np.ndarray:
    """From the colours at SKIN: the skin's BGR, and how its log rises across the face.

    Faces are about symmetric, so a difference between the two sides belongs to the light.
    """
    left, right = np.log(samples.sum(axis=-1))
    slopes = np.sort((right - left) / (2 * template().shape[SKIN[1], 0]))
    middle = np.sort(samples.reshape(-1, 3), axis=0)[SKIN.size // 4 : -SKIN.size // 4]
    return np.append(middle.mean(axis=0), slopes[3:-3].mean().clip(-MAX_SIDE_LIGHT, MAX_SIDE_LIGHT))


def scene_facts(picture: Picture, points: np.ndarray) -> np.ndarray:
    """The room's white as BGR and its black, the eyes' white, blur in pixels and grain."""
    region = picture.region(around(points))
    patch = picture.planes(region)[0].astype(np.float32) if region else np.zeros((2, 2), np.float32)
    levels = [*_white_and_black(picture), _eye_white(picture, points)]
    return np.array([*levels, _blur(patch), _grain(patch)])


def _eye_white(picture: Picture, points: np.ndarray) -> float:
    lower, upper = points[LOWER_LIDS, :2], points[UPPER_LIDS, :2]
    luma = sampled(picture.y, np.linspace(lower, upper, 7)[2:-1])
    return float(np.quantile(luma, 0.95) - 16) * 255 / 219  # from video's range to BGR's


def _white_and_black(picture: Picture) -> np.ndarray:
    small = [cv2.resize(p, (64, 36)) for p in (picture.y, picture.u, picture.v)]
    colours = Picture(small[0], small[1], small[2], picture.colorspace).bgr().reshape(-1, 3) + 1.0
    white = colours[np.argsort(colours.max(axis=1))[-len(colours) // 10 :]].mean(axis=0)
    # A strong cast is more likely a painted wall than a coloured lamp.
    cast = white / white.mean() - 1
    cast *= np.exp(-np.square(np.abs(cast).max() / (2 * MAX_CAST)))
    return np.append(white.max() * (1 + cast), np.quantile(colours.mean(axis=1), 0.005))


def _blur(patch: np.ndarray) -> float:
    """Blurring an edge once more flattens it by less, the more blurred it already was."""

    def steepest(sigma: float) -> float:
        soft = cv2.GaussianBlur(patch, None, sigma)
        slopes = cv2.magnitude(
            cv2.Sobel(soft, -1, 1, 0, ksize=1), cv2.Sobel(soft, -1, 0, 1, ksize=1)
        )
        return float(np.quantile(slopes, 0.998)) + 1e-3

    fine, coarse = 0.7, 1.5
    ratio = max((steepest(fine) / steepest(coarse)) ** 2, 1.05)
    return float(np.sqrt(max(0, (coarse**2 - ratio * fine**2) / (ratio - 1))))


def _grain(patch: np.ndarray) -> float:
    """The filter cancels smooth shading and straight edges, and has a gain of 6 on noise."""
    kernel = np.array([1, -2, 1], np.float32)
    return float(np.median(np.abs(cv2.sepFilter2D(patch, -1, kernel, kernel))) / 0.6745 / 6)
