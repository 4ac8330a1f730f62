"""Seeded scenes with several difficulties at once, as a child on the floor gives them."""

from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

import cv2
import numpy as np
from scenes import FRAMES, FRAMES_A_SPRITE, HAIR, HAND, HEIGHT, WIDTH, Actor, Scene, heads

TILTS, PANS = (-30, 0, 30), range(-90, 91, 30)
Poses = dict[tuple[int, int], np.ndarray]  # one person's head, by tilt and pan
HEIGHTS = (26, 90)  # of a face, in pixels: it is about three quarters as wide


def posed_heads(person: Path) -> Poses:
    return {
        (tilt, pan): head
        for tilt, pan in product(TILTS, PANS)
        for head in heads(person / f"series1_tilt{tilt:+d}_pan{pan:+d}.jpg")
    }


@dataclass
class Dressed(Actor):
    """A head on a striped shirt, so that it is never the only thing that moves."""

    shirt: tuple[list[int], list[int]] = ([0, 0, 0], [0, 0, 0])

    def draw(self, image: np.ndarray, number: int) -> None:
        centre, size = self.pose(number)
        for stripe in range(8):
            corners = np.array([-0.8, 0.8, 0.8 + 0.3j, -0.8 + 0.3j]) + (0.6 + 0.3 * stripe) * 1j
            points = (centre + corners * size).view(float).reshape(-1, 2).astype(np.int32)
            cv2.fillConvexPoly(image, points, self.shirt[stripe % 2], cv2.LINE_AA)
        super().draw(image, number)


@dataclass
class Turning(Scene):
    pans: list[int] = field(default_factory=list)  # of each sprite

    def view(self, number: int) -> str:
        return f"turned by {abs(self.pans[number // FRAMES_A_SPRITE])}°"


def _looking_around(poses: Poses, rng: np.random.Generator) -> list[tuple[int, int]]:
    """Each pose is held for up to two seconds, and the next is at most 30° from it each way."""
    known, shown = np.array(list(poses)), list[tuple[int, int]]()
    pose = rng.choice(known)
    while len(shown) * FRAMES_A_SPRITE < FRAMES:
        shown += [tuple(pose.tolist())] * round(2 ** rng.uniform(1, 5))
        pose = rng.choice(known[np.abs(known - pose).max(axis=1) <= 30])
    return shown


def make_mixed_scene(seed: int, people: list[Poses]) -> tuple[str, Scene]:
    """The kind is the face's size. Every other difficulty is drawn on its own."""
    rng = np.random.default_rng(seed)
    size = np.exp(rng.uniform(*np.log(HEIGHTS)))
    keys = [0, *np.sort(rng.choice(range(8, FRAMES - 8, 8), 7, replace=False)), FRAMES - 1]
    # It rests between about half of the keys.
    steps = rng.normal(0, 1.2 * size, (len(keys), 2)) * (rng.random((len(keys), 1)) < 0.5)
    inside = 60, (WIDTH - 60, HEIGHT - 60)
    places = (rng.uniform(*inside) + steps.cumsum(axis=0)).clip(*inside) @ [1, 1j]
    if rng.random() < 0.4:  # it comes in from the nearer side
        places[0] += (WIDTH + 60 if places[0].real > WIDTH / 2 else -60) - places[0].real
    lying = rng.uniform(-180, 180) if rng.random() < 0.3 else 0
    poses = people[rng.integers(len(people))]
    shown = _looking_around(poses, rng)
    child = Dressed(
        [poses[pose] for pose in shown],
        keys,
        places.tolist(),
        (size * rng.uniform(1, 1.15, len(keys))).tolist(),
        (lying + rng.normal(0, 15, len(keys))).tolist(),
        crossed_by=[HAND, HAIR, None][rng.choice(3, p=[0.15, 0.15, 0.7])],
        light=rng.choice([1, rng.uniform(0.35, 0.7)]),
        shirt=tuple(rng.integers(20, 230, (2, 3)).tolist()),
    )
    light = rng.choice([1, 1, rng.uniform(0.3, 0.6)])
    kind = "under 40 px high" if size < 40 else "40 to 60 px" if size < 60 else "over 60 px"
    return kind, Turning([child], light, [pan for _, pan in shown])
