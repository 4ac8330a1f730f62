"""A camera that moves, in a room that is larger than its view, and seeded scenes filmed with it."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from footage import room
from scenes import FRAMES, HEIGHT, MIDDLE, RATE, SHUTTER, WIDTH, Actor, Scene, fidgeting

TIMES = np.arange(-1, FRAMES + 1)
Course = tuple[np.ndarray, np.ndarray]  # at each of TIMES: the aim, and the log of zoom and roll


@dataclass
class Camera:
    """At rest it aims at the middle of the wall, and shows the actors where a scene has them."""

    course: Course
    wall: np.ndarray

    def _pose(self, time: float | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The factor and the shift that take a place in the scene into the picture."""
        aim, log = (np.interp(time, TIMES, keys + 0j) for keys in self.course)
        return np.exp(log), MIDDLE - np.exp(log) * (MIDDLE + aim)

    def view(self, number: int) -> np.ndarray:
        total = np.zeros((HEIGHT, WIDTH, 3), np.float32)
        for turn, shift in map(self._pose, number + SHUTTER[::2]):
            shift = shift - turn * MIDDLE
            matrix = [[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]]
            total += cv2.warpAffine(self.wall, np.array(matrix), (WIDTH, HEIGHT))
        return cv2.convertScaleAbs(total, alpha=1 / len(SHUTTER[::2]))

    def film(self, scene: Scene) -> None:
        """Each actor's path becomes its path in the picture, so the scene's truth still holds."""
        scene.backdrop = self.view
        for actor in scene.everyone():
            times = np.unique(TIMES.clip(actor.frames[0], actor.frames[-1]))
            (places, sizes), (turn, shift) = (
                np.array([*map(actor.pose, times)]).T,
                self._pose(times),
            )
            actor.frames, actor.places = times.tolist(), (places * turn + shift).tolist()
            actor.heights = np.abs(sizes * turn).tolist()
            actor.rolls = np.degrees(np.unwrap(np.angle(sizes * turn))).tolist()


def _wobble(rng: np.random.Generator, slowest: float, fastest: float) -> np.ndarray:
    """Three waves between two frequencies in hertz, with a height of about 1."""
    rates, phases = rng.uniform((slowest, 0), (fastest, 1), (3, 2)).T
    return np.sin(2 * np.pi * (TIMES[:, None] * rates / RATE + phases)).mean(axis=1) * 1.5


def _ceaseless(rng: np.random.Generator) -> dict[str, Course]:
    share = np.linspace(-1, 1, len(TIMES)) * rng.choice([-1, 1])

    def sway(pixels: float, *hertz: float) -> np.ndarray:
        return pixels * (_wobble(rng, *hertz) + 1j * _wobble(rng, *hertz))

    return {
        "held in the hand": (sway(25, 0.2, 1) + sway(2, 4, 9), 0.015j * _wobble(rng, 0.2, 1.5)),
        "carried about": (
            sway(90, 0.1, 0.5) + sway(10, 1.5, 3),
            0.05j * _wobble(rng, 0.3, 2) + 0.15 * _wobble(rng, 0.1, 0.3),
        ),
        "panned": (share * rng.uniform(150, 450), 0 * share),
        "zoomed": (share * 30j, share * rng.uniform(0.15, 0.35)),
    }


def _reframed(rng: np.random.Generator) -> Course:
    """A camera on a tripod is aimed afresh once, in a twentieth of a second to one second."""
    start, length = rng.uniform(0.3, 0.7) * FRAMES, rng.uniform(0.05, 1) * RATE
    share = ((TIMES - start) / length + 0.5).clip(0, 1)
    share = share**2 * (3 - 2 * share) - 0.5
    return share * rng.uniform(60, 250) * np.exp(1j * rng.uniform(0, 2 * np.pi)), 0 * share


def with_a_moving_camera(
    make: Callable[..., tuple[str, Scene]],
) -> Callable[..., tuple[str, Scene]]:
    """The same scenes. Half are reframed once, and in the others the camera never rests."""

    def filmed(seed: int, *cast: object) -> tuple[str, Scene]:
        (kind, scene), rng = make(seed, *cast), np.random.default_rng([seed, 1])
        courses = [*_ceaseless(rng).values(), *[_reframed(rng)] * 4]
        Camera(courses[seed % len(courses)], room(rng, 2 * WIDTH, 2 * HEIGHT)).film(scene)
        return kind, scene

    return filmed


def make_camera_scene(seed: int, people: list[list[np.ndarray]]) -> tuple[str, Scene]:
    """The seed picks the kind in rotation, and the people, places and times at random."""
    rng = np.random.default_rng(seed)
    one, other = (people[n] for n in rng.choice(len(people), 2, replace=False))
    kinds = _ceaseless(rng)
    name = list(kinds)[seed % len(kinds)]

    def in_view(time: int) -> complex:
        return MIDDLE + kinds[name][0][time] + rng.uniform(-0.35, 0.35, 2) @ [WIDTH, 1j * HEIGHT]

    child = fidgeting(one, rng.uniform(40, 110), rng)
    sleeper = Actor(other, [0, FRAMES - 1], [in_view(-1)], [45], [rng.uniform(-180, 180)])
    glimpses = [
        Actor(one, [frame], [in_view(frame)], [rng.uniform(40, 110)], [rng.uniform(-180, 180)])
        for frame in range(35, FRAMES, 55)
    ]
    scene = Scene([sleeper, *glimpses, child])
    Camera(kinds[name], room(rng, 2 * WIDTH, 2 * HEIGHT)).film(scene)
    return name, scene
