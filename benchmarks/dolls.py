"""Seeded faces of dolls, which detectors take for people more or less often."""

import cv2
import numpy as np
from scenes import FACE, FEATURES, SPRITE

SKINS = (170, 195, 235), (120, 155, 205), (70, 100, 150), (95, 140, 180)
WHITE, DARK, LIPS = (240, 240, 240), (30, 25, 25), (80, 80, 185)


def doll(rng: np.random.Generator, people: list[list[np.ndarray]]) -> np.ndarray:
    """A head like those of `people`: between a painted one and the average of them all."""
    average, lifelike = np.mean([person[0] for person in people], axis=0), rng.random()
    return (lifelike * average + (1 - lifelike) * _painted(rng)).astype(np.uint8)


def _painted(rng: np.random.Generator) -> np.ndarray:
    skin, hair = np.array(SKINS[rng.integers(len(SKINS))]), rng.uniform(20, 150) * np.r_[5, 8, 10]
    image = np.full((SPRITE, SPRITE, 3), hair / 10, np.float32)

    def oval(centre: complex, width: float, height: float, colour: np.ndarray | tuple) -> None:
        """In face heights, from the middle of the face."""
        place = SPRITE / 2 + FACE * np.array([centre.real, centre.imag])
        shape = place.tolist(), (FACE * width, FACE * height), 0
        cv2.ellipse(image, shape, np.array(colour, float).tolist(), cv2.FILLED)

    eye, (*eyes, mouth) = rng.uniform(0.13, 0.22), FEATURES
    oval(0.08j, rng.uniform(0.85, 1), 1.15, skin)
    oval(0.1j, 0.14, 0.07, 0.75 * skin)
    for side in eyes:
        oval(side, 1.4 * eye, eye, 0.8 * skin)
    image = cv2.GaussianBlur(image, None, 3)
    for side in eyes:
        oval(side - 0.8j * eye, eye, 0.025, hair / 20)
        oval(side, eye, 0.6 * eye, WHITE)
        oval(side, 0.6 * eye, 0.6 * eye, DARK)
    oval(mouth, rng.uniform(0.14, 0.3), rng.uniform(0.05, 0.1), LIPS)
    rows, columns = np.indices(image.shape[:2]) / SPRITE - 0.5
    roundness = 1 - rng.uniform(0.5, 2) * ((columns - 0.05) ** 2 + rows**2 / 2)
    return cv2.GaussianBlur(image, None, 1) * roundness[..., None]
