"""Seeded scenes in which the room, the light or the camera makes a face hard to find."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import cv2
import numpy as np
from scenes import FRAMES, HEIGHT, MIDDLE, SHUTTER, WIDTH, Actor, Scene, in_picture

TABLE = (70, 110, 150)


@dataclass
class Knocked(Scene):
    """The camera swings through `offsets`, in pixels, at the key `frames`."""

    frames: list[float] = field(default_factory=list)
    offsets: list[complex] = field(default_factory=list)

    def _offset(self, time: float) -> np.ndarray:
        return np.array([np.interp(time, self.frames, self.offsets)]).view(float)

    def stage(self, image: np.ndarray, number: int) -> np.ndarray:
        image = super().stage(image, number)
        shifts = (np.column_stack([np.eye(2), self._offset(number + m)]) for m in SHUTTER)
        views = [cv2.warpAffine(image, s, (WIDTH, HEIGHT), borderValue=TABLE) for s in shifts]
        return np.mean(views, axis=0, dtype=np.float32).astype(np.uint8)

    def faces(self, number: int) -> Iterator[tuple[np.ndarray, float]]:
        for points, height in super().faces(number):
            yield in_picture(points + self._offset(number)), height


@dataclass
class Switched(Scene):
    """The lamp is off in the frames of `dark`."""

    dark: range = range(0)

    def stage(self, image: np.ndarray, number: int) -> np.ndarray:
        gain = 0.12 if number in self.dark else 1
        return cv2.convertScaleAbs(super().stage(image, number), alpha=gain)


class Monochrome(Scene):
    def stage(self, image: np.ndarray, number: int) -> np.ndarray:
        grey = cv2.cvtColor(super().stage(image, number), cv2.COLOR_BGR2GRAY)
        return cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)


@dataclass
class BehindTable(Scene):
    """Everything below the row `top` is hidden."""

    top: int = HEIGHT

    def stage(self, image: np.ndarray, number: int) -> np.ndarray:
        image = super().stage(image, number)
        image[self.top :] = TABLE
        return image

    def faces(self, number: int) -> Iterator[tuple[np.ndarray, float]]:
        for points, height in super().faces(number):
            yield points[points[:, 1] < self.top], height


def make_room_scene(seed: int, people: list[list[np.ndarray]]) -> tuple[str, Scene]:
    """The seed picks the kind in rotation, and the people, places and times at random."""
    rng = np.random.default_rng(seed)
    one, other = (people[n] for n in rng.choice(len(people), 2, replace=False))
    last, start = FRAMES - 1, int(rng.integers(20, 60))
    size, side = rng.uniform(50, 110), int(rng.choice([-1, 1]))
    here, there, seat = (rng.uniform(90, (WIDTH - 90, HEIGHT - 90), (3, 2)) @ [1, 1j]).tolist()
    adult = Actor(other, [0, last], [seat], [100])

    def walker(**look: float) -> Actor:
        return Actor(one, [0, last], [here, there], [size], [-15, 15], **look)

    close, lens = rng.uniform(400, 800), MIDDLE + complex(*rng.uniform(-120, 120, 2))
    past = [lens + way * side * (WIDTH / 2 + close) for way in (-1, 1)]
    swings = [0, *(rng.uniform(-140, 140, (4, 2)) @ [1, 1j]), 0]
    top, rising = int(rng.uniform(250, 400)), [0, start, start + 40, start + 130, start + 160]
    # The eyes clear the table by a little, and the nose and mouth stay behind it.
    depths = np.array([1, 1, -0.02, -0.02, 1]) * size
    kinds: dict[str, Callable[[], Scene]] = {
        "comes up to the lens": lambda: Scene(
            [Actor(one, [0, 90, 150, last], [here, lens, lens + 40, there], [size, close, close])]
        ),
        "passes the lens": lambda: Scene(
            [adult, Actor(one, [start, start + rng.integers(40, 120)], past, [close], [-10, 10])]
        ),
        "against a window": lambda: Scene([walker(light=rng.uniform(0.1, 0.25))], 1.4),
        "overexposed": lambda: Scene([walker(light=rng.uniform(1.8, 2.6))]),
        "reflected in glass": lambda: Scene([adult, walker(opacity=rng.uniform(0.4, 0.6))]),
        "camera knocked": lambda: Knocked(
            [adult, walker()], frames=[start + 7 * n for n in range(6)], offsets=swings
        ),
        "camera pans": lambda: Knocked(
            [adult, walker()], frames=[start, start + 50], offsets=[side * WIDTH + 0j, 0]
        ),
        "lamp switched": lambda: Switched([adult, walker()], dark=range(start, start + 100)),
        "monochrome": lambda: Monochrome([adult, walker()]),
        "peeks over a table": lambda: BehindTable(
            [Actor(one, rising, (here.real + 1j * (top + depths)).tolist(), [size])], top=top
        ),
    }
    name = list(kinds)[seed % len(kinds)]
    return name, kinds[name]()
