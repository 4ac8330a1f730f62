"""Seeded scenes with what a child wears, holds or plays with in an assessment."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import cv2
import numpy as np
from leaks import PATCH
from scenes import FRAMES, HAND, SPRITE, Scene, fidgeting

EYES, MOUTH, ALL = (0, 1), (2,), (0, 1, 2)
Painter = Callable[[np.ndarray, list[int]], object]  # draws on a sprite, in a colour


def _mask(sprite: np.ndarray, colour: list[int]) -> None:
    outline = [(62, 128), (120, 120), (178, 128), (165, 175), (120, 200), (75, 175)]
    cv2.fillPoly(sprite, [np.array(outline)], colour, cv2.LINE_AA)


def _sunglasses(sprite: np.ndarray, colour: list[int]) -> None:
    for x in (94, 146):
        cv2.ellipse(sprite, ((x, 107), (48, 38), 0), (20, 20, 20), -1, cv2.LINE_AA)
        cv2.ellipse(sprite, ((x, 107), (48, 38), 0), colour, 4, cv2.LINE_AA)


def _hood(sprite: np.ndarray, colour: list[int]) -> None:
    cv2.ellipse(sprite, ((120, 130), (190, 180), 0), colour, 90, cv2.LINE_AA)


def _cup(sprite: np.ndarray, colour: list[int]) -> None:
    cv2.ellipse(sprite, ((120, 170), (90, 92), 0), colour, -1, cv2.LINE_AA)
    cv2.ellipse(sprite, ((160, 195), (70, 50), 40), HAND, -1, cv2.LINE_AA)


def _hands_over_eyes(sprite: np.ndarray, _: list[int]) -> None:
    for side in (-1, 1):
        for finger in range(4):
            tip, wrist = (120 + side * (10 + 13 * finger), 72), (120 + side * 62, 150)
            cv2.line(sprite, tip, wrist, [0.75 * level for level in HAND], 17, cv2.LINE_AA)
            cv2.line(sprite, tip, wrist, HAND, 13, cv2.LINE_AA)


# What is worn, and which of FEATURES stay in view.
WORN: dict[str, tuple[Painter, tuple[int, ...]]] = {
    "a mask": (_mask, EYES),
    "sunglasses": (_sunglasses, MOUTH),
    "a hood": (_hood, ALL),
    "a cup": (_cup, EYES),
    "hands over the eyes": (_hands_over_eyes, MOUTH),
}


@dataclass
class Peekaboo(Scene):
    """A cloth is held up. Its top edge is `depths` face heights below the face's middle."""

    frames: list[float] = field(default_factory=list)
    depths: list[float] = field(default_factory=list)
    colour: list[int] = field(default_factory=list)

    def _corner(self, number: int) -> tuple[complex, float]:
        centre, size = self.actors[0].pose(number)
        depth = np.interp(number, self.frames, self.depths)
        return centre + complex(-1.5, depth) * abs(size), 3 * abs(size)

    def stage(self, image: np.ndarray, number: int) -> np.ndarray:
        corner, side = self._corner(number)
        area = np.array([corner.real, corner.imag, side, side]).astype(int)
        return cv2.rectangle(super().stage(image, number), area, self.colour, -1)

    def faces(self, number: int) -> Iterator[tuple[np.ndarray, float]]:
        for points, height in super().faces(number):
            yield points[points[:, 1] + PATCH * height < self._corner(number)[0].imag], height


@dataclass
class Bubbles(Scene):
    """Each has a row: its first place, its drift in a frame, and its radius."""

    bubbles: np.ndarray = field(kw_only=True)

    def stage(self, image: np.ndarray, number: int) -> np.ndarray:
        film = super().stage(image, number).copy()
        for x, y, across, down, radius in self.bubbles:
            middle = round(x + across * number), round(y + down * number)
            cv2.circle(film, middle, round(radius), (255, 225, 245), 2, cv2.LINE_AA)
            cv2.circle(film, np.subtract(middle, round(radius / 2)), 3, (255, 255, 255), -1)
        return cv2.addWeighted(image, 0.3, film, 0.7, 0)


def make_play_scene(seed: int, people: list[list[np.ndarray]]) -> tuple[str, Scene]:
    """The seed picks the kind in rotation, and the person, places and times at random."""
    rng = np.random.default_rng(seed)
    kinds = [*WORN, "peekaboo", "bubbles"]
    kind, colour = kinds[seed % len(kinds)], rng.integers(30, 230, 3).tolist()
    sprites = [sprite.copy() for sprite in people[rng.integers(len(people))]]
    child = fidgeting(sprites, rng.uniform(35, 110), rng)
    if kind == "peekaboo":
        # The cloth drops for a moment, or only as far as the nose, and goes up again.
        frames = rng.integers([20, 3, 2, 3], [50, 12, 20, 12], (4, 4)).cumsum().tolist()
        depths = np.outer(rng.choice([1.1, 2], 4), [0, 1, 1, 0]).ravel() - 1
        return kind, Peekaboo([child], frames=frames, depths=depths.tolist(), colour=colour)
    if kind == "bubbles":
        middle = np.mean(child.places)
        low, high = [-SPRITE, -SPRITE, -1, -0.5, 4], [SPRITE, SPRITE, 1, 1, 25]
        bubbles = rng.uniform(low, high, (FRAMES, 5))
        bubbles[:, :2] += middle.real, middle.imag
        return kind, Bubbles([child], bubbles=bubbles)
    paint, child.in_view = WORN[kind]
    for sprite in sprites:
        paint(sprite, colour)
    return kind, Scene([child])
