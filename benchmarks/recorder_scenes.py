"""Seeded scenes as the fixed cameras and the lamps of an observation room give them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from scenes import FRAMES, HEIGHT, MIDDLE, WIDTH, Actor, Scene, fidgeting, in_picture
from veil_scenes import slats, sunlit

BULGE = 0.4  # of a wide lens: how much further out its corners see


@dataclass
class Starved(Scene):
    """A surveillance recorder's bit rate."""

    def quality(self) -> dict[str, str]:
        return {"b": "120k"}


@dataclass
class Repeated(Scene):
    """A slow camera: each of its pictures fills `hold` frames."""

    hold: int = 1

    def stage(self, image: np.ndarray, number: int) -> np.ndarray:
        return super().stage(image, number - number % self.hold)

    def faces(self, number: int) -> Iterator[tuple[np.ndarray, float]]:
        return super().faces(number - number % self.hold)


class Combed(Scene):
    """Interlaced, with no flag that says so: every other row is two frames late."""

    def stage(self, image: np.ndarray, number: int) -> np.ndarray:
        late = super().stage(image.copy(), max(0, number - 2))
        image = super().stage(image, number)
        image[1::2] = late[1::2]
        return image


class WideLens(Scene):
    @cached_property
    def _sources(self) -> np.ndarray:
        """Where each pixel looks, in the picture of a plain lens."""
        rays = np.add.outer(1j * np.arange(HEIGHT), np.arange(WIDTH)) - MIDDLE
        return MIDDLE + rays * (0.8 + BULGE * np.abs(rays / MIDDLE) ** 2)

    def stage(self, image: np.ndarray, number: int) -> np.ndarray:
        x, y = (part.astype(np.float32) for part in (self._sources.real, self._sources.imag))
        return cv2.remap(super().stage(image, number), x, y, cv2.INTER_LINEAR)

    def faces(self, number: int) -> Iterator[tuple[np.ndarray, float]]:
        for points, height in super().faces(number):
            misses = np.abs(self._sources.ravel() - (points @ [1, 1j])[:, None])
            rows, columns = np.divmod(misses.argmin(axis=1), WIDTH)
            yield np.column_stack([columns, rows])[misses.min(axis=1) < 2], 0.8 * height


@dataclass
class Squeezed(Scene):
    """Pixels that are not square, as when a recorder keeps one field or half of each row."""

    shares: tuple[float, float] = (1, 1)  # of the width and the height

    def stage(self, image: np.ndarray, number: int) -> np.ndarray:
        x, y = self.shares
        small = cv2.resize(super().stage(image, number), None, None, x, y, cv2.INTER_AREA)
        image = np.zeros_like(image)
        image[: small.shape[0], : small.shape[1]] = small
        return image

    def faces(self, number: int) -> Iterator[tuple[np.ndarray, float]]:
        for points, height in super().faces(number):
            yield points * self.shares, height * min(self.shares)


class SplitScreen(Scene):
    """Two cameras side by side. Each has half of the room in view, so a face can be cut off."""

    def stage(self, image: np.ndarray, number: int) -> np.ndarray:
        view = super().stage(image, number)[:, WIDTH // 4 : -WIDTH // 4]
        return np.hstack([view, cv2.flip(view, 1)])

    def faces(self, number: int) -> Iterator[tuple[np.ndarray, float]]:
        for points, height in super().faces(number):
            left = points[np.abs(points[:, 0] - MIDDLE.real) < WIDTH / 4] - (WIDTH / 4, 0)
            yield left, height
            yield in_picture(left * (-1, 1) + (WIDTH - 1, 0)), height


@dataclass
class Lit(Scene):
    """`gains` gives the light on each pixel, row or colour of a frame."""

    gains: Callable[[int], np.ndarray] = np.ones_like

    def stage(self, image: np.ndarray, number: int) -> np.ndarray:
        return cv2.convertScaleAbs(super().stage(image, number) * self.gains(number))


def make_recorder_scene(seed: int, people: list[list[np.ndarray]]) -> tuple[str, Scene]:
    """The seed picks the kind in rotation, and the people, places and times at random."""
    rng = np.random.default_rng(seed)
    one, other = (people[n] for n in rng.choice(len(people), 2, replace=False))
    seat = rng.uniform(90, (WIDTH - 90, HEIGHT - 90)) @ [1, 1j]
    adult, size = Actor(other, [0, FRAMES - 1], [seat], [100]), rng.uniform(35, 110)
    both = [adult, fidgeting(one, size, rng)]
    large = [adult, fidgeting(one, size + 25, rng)]  # so that it stays over 20 px when squeezed
    rows = np.arange(HEIGHT, dtype=np.float32)[:, None, None]
    shadows = sunlit(np.sin(slats(size, rng)))
    lamp = rng.permutation([1, rng.uniform(0.1, 0.8), 0.1]).astype(np.float32)
    depth, band, beat = rng.uniform((0.05, 40, 0.2), (0.15, 200, 3))
    places = rng.uniform(90, (WIDTH - 90, HEIGHT - 90), (4, 2)) @ [1, 1j]
    glimpses = [
        Actor(one, [frame], [place], [rng.uniform(30, 110)], [rng.uniform(-180, 180)])
        for frame, place in zip(range(35, FRAMES, 55), places, strict=True)
    ]
    kinds: dict[str, Callable[[], Scene]] = {
        "a thin bit rate": lambda: Starved(both),
        "few pictures a second": lambda: Repeated(both, hold=int(rng.integers(4, 13))),
        "combed": lambda: Combed(both),
        "a wide lens": lambda: WideLens(large),
        "squeezed": lambda: Squeezed(large, shares=tuple(rng.permutation([0.5, 1]))),
        "split screen": lambda: SplitScreen(both),
        "flickering lamps": lambda: Lit(
            both + glimpses, gains=lambda n: 1 + depth * np.sin(rows / band + beat * n)
        ),
        "sun through blinds": lambda: Lit(both, gains=lambda _: shadows),
        "coloured lamps": lambda: Lit(both, gains=lambda _: lamp),
    }
    name = list(kinds)[seed % len(kinds)]
    return name, kinds[name]()
