"""Seeded scenes in which most of a face is behind something for seconds, and the rest shows."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import cv2
import numpy as np
from footage import room
from leaks import PATCH
from scenes import FACE, FRAMES, HEAD, HEIGHT, SPRITE, WIDTH, Actor, Scene

KINDS = ("behind a face", "behind a head seen from the back", "behind a toy")


@dataclass
class Screened(Scene):
    """`front` passes before the actors. It must be hidden too if it `is_face`."""

    front: Actor = field(kw_only=True)
    is_face: bool = False

    def everyone(self) -> list[Actor]:
        return [*self.actors, self.front]

    def stage(self, image: np.ndarray, number: int) -> np.ndarray:
        self.front.draw(super().stage(image, number), number)
        return image

    def view(self, number: int) -> str | None:
        if self.is_face:  # either face may be taken for the subject
            return None
        return f"{3 - len(next(self.faces(number))[0])} of eyes and mouth hidden"

    def faces(self, number: int) -> Iterator[tuple[np.ndarray, float]]:
        for points, height in super().faces(number):
            yield not_behind(self.front, number, points, height), height
        if self.is_face:
            yield from Scene([self.front]).faces(number)


def not_behind(front: Actor, number: int, points: np.ndarray, height: float) -> np.ndarray:
    """An eye or a mouth is hidden once `front` touches the square that the judge compares."""
    centre, size = front.pose(number)
    middle, axes = (np.array(each) / FACE for each in HEAD)
    local = ((points @ [1, 1j] - centre) / size).view(float).reshape(-1, 2)
    reach = axes / 2 + PATCH * height / abs(size)
    return points[np.linalg.norm((local + SPRITE / 2 / FACE - middle) / reach, axis=1) > 1]


def back_of_a_head(rng: np.random.Generator) -> np.ndarray:
    strands = cv2.GaussianBlur(rng.normal(0, 60, (SPRITE, SPRITE)), None, 1.5, sigmaY=12)
    colour = rng.uniform(25, 110) * np.array([0.6, 0.8, 1])
    return (colour + 3 * strands[..., None]).clip(0, 255).astype(np.uint8)


def make_hiding_scene(seed: int, people: list[list[np.ndarray]]) -> tuple[str, Scene]:
    """Something comes before the face and stays to the end, or the same in reverse."""
    rng, kind = np.random.default_rng(seed), KINDS[seed % len(KINDS)]
    one, other = (people[n] for n in rng.choice(len(people), 2, replace=False))
    size, seat = rng.uniform(40, 110), rng.uniform(170, (WIDTH - 170, HEIGHT - 170)) @ [1, 1j]
    keys = np.linspace(0, FRAMES - 1, 7).tolist()
    child_sway, front_sway = rng.normal(0, 0.05 * size, (2, len(keys), 2)) @ [1, 1j]
    child = Actor(one, keys, (seat + child_sway).tolist(), [size], rng.normal(0, 6, 7).tolist())

    front_size, way = size * rng.uniform(1.1, 1.6), np.exp(1j * rng.uniform(0, 2 * np.pi))
    half_width, half_height = np.array(HEAD[1]) / FACE / 2 * front_size
    to_its_edge = 1 / np.hypot(way.real / half_width, way.imag / half_height)
    places = seat + front_sway + way * (to_its_edge - size * rng.uniform(0, 0.15))
    places[:2] += way * size * np.array([1.6, 1.2])
    things = other, [back_of_a_head(rng)], [room(rng, 720, 720)[::3, ::3]]
    sprites = dict(zip(KINDS, things, strict=True))
    front = Actor(sprites[kind], keys, places[:: rng.choice([-1, 1])].tolist(), [front_size])
    return kind, Screened([child], front=front, is_face=kind == KINDS[0])
