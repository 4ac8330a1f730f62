"""Seeded scenes with what a camera's automation or a video editor does to a recording."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import cv2
import numpy as np
from scenes import FRAMES, HEIGHT, MIDDLE, WIDTH, Actor, Scene, in_picture

LEAST_SHARE = 0.1  # of the picture: a fainter face does not count
MOST_BLUR = 0.06  # face heights
MOST_ZOOM = 3


@dataclass
class Effect(Scene):
    """Its strength runs through `strengths`, from 0 to 1, at the key `frames`."""

    frames: list[int] = field(default_factory=list)
    strengths: list[float] = field(default_factory=list)

    def strength(self, number: int) -> float:
        return float(np.interp(number, self.frames, self.strengths))


@dataclass
class Faded(Effect):
    grey: int = 0

    def stage(self, image: np.ndarray, number: int) -> np.ndarray:
        share = self.strength(number)
        image = super().stage(image, number)
        return cv2.convertScaleAbs(image, alpha=1 - share, beta=share * self.grey)

    def faces(self, number: int) -> Iterator[tuple[np.ndarray, float]]:
        if self.strength(number) <= 1 - LEAST_SHARE:
            yield from super().faces(number)


@dataclass
class Dissolved(Effect):
    """Into another shot, which shows the room upside down."""

    other: Scene = field(kw_only=True)

    def shares(self, number: int, columns: np.ndarray) -> np.ndarray:
        """Of the other shot."""
        return np.full(len(columns), self.strength(number))

    def stage(self, image: np.ndarray, number: int) -> np.ndarray:
        other = self.other.stage(cv2.flip(image, -1), number)
        shares = np.tile(self.shares(number, np.arange(WIDTH)).astype(np.float32), (HEIGHT, 1))
        return cv2.blendLinear(super().stage(image, number), other, 1 - shares, shares)

    def faces(self, number: int) -> Iterator[tuple[np.ndarray, float]]:
        for faces, absent in ((super().faces(number), 1), (self.other.faces(number), 0)):
            for points, height in faces:
                shares = np.abs(self.shares(number, points[:, 0]) - absent)
                yield points[shares >= LEAST_SHARE], height


class Wiped(Dissolved):
    def shares(self, number: int, columns: np.ndarray) -> np.ndarray:
        return (columns < WIDTH * self.strength(number)).astype(float)


class Unfocused(Effect):
    def stage(self, image: np.ndarray, number: int) -> np.ndarray:
        sigma = self.strength(number) * MOST_BLUR * self.actors[-1].heights[0]
        image = super().stage(image, number)
        return cv2.GaussianBlur(image, None, sigma) if sigma else image


class Zoomed(Effect):
    def _matrix(self, number: int) -> np.ndarray:
        zoom = MOST_ZOOM ** self.strength(number)
        return cv2.getRotationMatrix2D((MIDDLE.real, MIDDLE.imag), 0, zoom)

    def stage(self, image: np.ndarray, number: int) -> np.ndarray:
        return cv2.warpAffine(super().stage(image, number), self._matrix(number), (WIDTH, HEIGHT))

    def faces(self, number: int) -> Iterator[tuple[np.ndarray, float]]:
        matrix = self._matrix(number)
        for points, height in super().faces(number):
            yield in_picture(points @ matrix[:, :2].T + matrix[:, 2]), height * matrix[0, 0]


def make_edit_scene(seed: int, people: list[list[np.ndarray]]) -> tuple[str, Scene]:
    """The seed picks the kind in rotation, and the people, places and times at random."""
    rng = np.random.default_rng(seed)
    cast = [people[n] for n in rng.choice(len(people), 2, replace=False)]
    last, start, length = FRAMES - 1, int(rng.integers(40, 80)), int(rng.integers(30, 120))

    def shot() -> list[Actor]:
        """One person sits, and the other shifts by up to twice their face's height."""
        seats = MIDDLE + np.array([-1, 1]) * complex(rng.uniform(110, 300), rng.uniform(-90, 90))
        heights, actors = rng.uniform(40, 110, 2), []
        for sprites, seat, height, way in zip(cast, seats, heights, (0.2, 2), strict=True):
            moved = way * height * rng.random() * np.exp(2j * np.pi * rng.random())
            rolls = rng.normal(0, 12, 2).tolist()
            actors.append(Actor(sprites, [0, last], [seat, seat + moved], [height], rolls))
        return actors

    def once(frames: int = length) -> dict:
        return {"frames": [start, start + frames], "strengths": [0, 1]}

    def and_back(frames: int, held: int = 0) -> dict:
        keys = np.cumsum([start, frames, held, frames]).tolist()
        return {"frames": keys, "strengths": [0, 1, 1, 0]}

    ends = {"frames": [0, length, last - length, last], "strengths": [1, 0, 0, 1]}
    kinds: dict[str, Callable[[], Scene]] = {
        "fades from and to black": lambda: Faded(shot(), **ends),
        "fades from and to white": lambda: Faded(shot(), **ends, grey=255),
        "dissolves": lambda: Dissolved(shot(), **once(), other=Scene(shot())),
        "wipes": lambda: Wiped(shot(), **once(), other=Scene(shot())),
        "cuts to another camera": lambda: Dissolved(shot(), **once(1), other=Scene(shot())),
        "shows another camera briefly": lambda: Dissolved(
            shot(), **and_back(1, int(rng.integers(0, 6))), other=Scene(shot())
        ),
        "the focus hunts": lambda: Unfocused(shot(), **and_back(20, length)),
        "zooms in and out": lambda: Zoomed(shot(), **and_back(length // 2, 20)),
    }
    name = list(kinds)[seed % len(kinds)]
    return name, kinds[name]()
