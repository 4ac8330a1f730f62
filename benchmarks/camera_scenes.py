"""Seeded scenes from a camera that moves all the time, in a room that is larger than its view."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import cv2
import numpy as np
from footage import room
from scenes import (
    FEATURES,
    FRAMES,
    HEIGHT,
    MIDDLE,
    RATE,
    SHUTTER,
    WIDTH,
    Actor,
    Scene,
    fidgeting,
    in_picture,
)

TIMES = np.arange(-1, FRAMES + 1)


@dataclass
class Filmed(Scene):
    """At each of TIMES, the camera has an aim in the room, and a zoom and roll as one factor."""

    wall: np.ndarray = field(kw_only=True)
    aims: np.ndarray = field(kw_only=True)
    turns: np.ndarray = field(kw_only=True)

    def _camera(self, time: float) -> tuple[complex, complex]:
        """The factor and the shift that take a place in the room into the picture."""
        aim, turn = (np.interp(time, TIMES, keys) for keys in (self.aims, self.turns))
        return turn, MIDDLE - turn * aim

    def stage(self, image: np.ndarray, number: int) -> np.ndarray:
        whole, total = super().stage(self.wall.copy(), number), np.zeros(image.shape, np.float32)
        for turn, shift in map(self._camera, number + SHUTTER[::2]):
            matrix = [[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]]
            total += cv2.warpAffine(whole, np.array(matrix), (WIDTH, HEIGHT))
        return cv2.convertScaleAbs(total, alpha=1 / len(SHUTTER[::2]))

    def faces(self, number: int) -> Iterator[tuple[np.ndarray, float]]:
        turn, shift = self._camera(number)
        for actor in self.actors:
            if actor.present(number):
                centre, size = actor.pose(number)
                points = (centre + FEATURES * size) * turn + shift
                yield in_picture(points.view(float).reshape(-1, 2)), abs(size * turn)


def _wobble(rng: np.random.Generator, slowest: float, fastest: float) -> np.ndarray:
    """Three waves between two frequencies in hertz, with a height of about 1."""
    rates, phases = rng.uniform((slowest, 0), (fastest, 1), (3, 2)).T
    return np.sin(2 * np.pi * (TIMES[:, None] * rates / RATE + phases)).mean(axis=1) * 1.5


def make_camera_scene(seed: int, people: list[list[np.ndarray]]) -> tuple[str, Scene]:
    """The seed picks the kind in rotation, and the people, places and times at random."""
    rng = np.random.default_rng(seed)
    one, other = (people[n] for n in rng.choice(len(people), 2, replace=False))
    middle, share = 2 * MIDDLE, np.linspace(-1, 1, len(TIMES)) * rng.choice([-1, 1])

    def near(aim: complex) -> complex:
        return aim + rng.uniform(-0.35, 0.35, 2) @ [WIDTH, 1j * HEIGHT]

    def sway(pixels: float, *hertz: float) -> np.ndarray:
        return pixels * (_wobble(rng, *hertz) + 1j * _wobble(rng, *hertz))

    kinds = {
        "held in the hand": (sway(25, 0.2, 1) + sway(2, 4, 9), 0.015j * _wobble(rng, 0.2, 1.5)),
        "carried about": (
            sway(90, 0.1, 0.5) + sway(10, 1.5, 3),
            0.05j * _wobble(rng, 0.3, 2) + 0.15 * _wobble(rng, 0.1, 0.3),
        ),
        "panned": (share * rng.uniform(150, 450), 0 * share),
        "zoomed": (share * 30j, share * rng.uniform(0.15, 0.35)),
    }
    name = list(kinds)[seed % len(kinds)]
    aims, turns = middle + kinds[name][0], np.exp(kinds[name][1] + 0j)
    child = fidgeting(one, rng.uniform(40, 110), rng)
    child.places = [place + MIDDLE for place in child.places]
    sleeper = Actor(other, [0, FRAMES - 1], [near(aims[-1])], [45], [rng.uniform(-180, 180)])
    glimpses = [
        Actor(one, [frame], [near(aims[frame])], [rng.uniform(40, 110)], [rng.uniform(-180, 180)])
        for frame in range(35, FRAMES, 55)
    ]
    wall = room(rng, 2 * WIDTH, 2 * HEIGHT)
    return name, Filmed([sleeper, *glimpses, child], wall=wall, aims=aims, turns=turns)
