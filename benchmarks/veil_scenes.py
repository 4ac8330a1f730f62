"""Seeded scenes in which a pattern lies over a face that a person still sees well."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import product

import cv2
import numpy as np
from scenes import FACE, HAIR, HEAD, HEIGHT, SPRITE, WIDTH, Scene, fidgeting

COLUMNS, ROWS = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in (WIDTH, HEIGHT)))
SHADE, SUN = 0.35, 1.3
GREYS = (30, 130, 235)
Veil = Callable[[np.ndarray], np.ndarray]


def sunlit(waves: np.ndarray) -> np.ndarray:
    return (0.8 + 1.5 * waves).clip(SHADE, SUN)[..., None]


@dataclass
class Blinds(Scene):
    """The stripes break at the head's outline and bend over it, as it is nearer than the wall."""

    phases: np.ndarray = field(kw_only=True)
    step: float = 0  # radians at the outline, and further at the nose
    bend: float = 0

    def stage(self, image: np.ndarray, number: int) -> np.ndarray:
        centre, size = self.actors[0].pose(number)
        width, height = np.float32(HEAD[1]) * abs(size) / FACE / 2
        out = np.hypot((COLUMNS - centre.real) / width, (ROWS - centre.imag) / height)
        shift = (out < 1) * (self.step + self.bend * np.sqrt((1 - out**2).clip(0)))
        light = sunlit(np.sin((self.phases + shift).astype(np.float32)))
        return cv2.convertScaleAbs(super().stage(image, number) * light)


def _seen_through(passed: np.ndarray, added: np.ndarray | float = 0) -> Veil:
    return lambda image: cv2.convertScaleAbs(image * passed + added)


def _in_front(shape: np.ndarray, level: float) -> Veil:
    alpha = cv2.GaussianBlur(shape.astype(np.float32), None, 0.7)[..., None]
    return _seen_through(1 - alpha, alpha * np.float32(level))


def _threads(size: float, angle: float, rng: np.random.Generator) -> np.ndarray:
    along, across = (COLUMNS * np.cos(a) + ROWS * np.sin(a) for a in (angle, angle + np.pi / 2))
    mesh, thread = max(6, size * rng.uniform(0.1, 0.3)), rng.uniform(1, 2)
    return (along % mesh < thread) | (across % mesh < thread)


def slats(size: float, rng: np.random.Generator) -> np.ndarray:
    """The phase of the light at each pixel."""
    return (ROWS + rng.uniform(-1, 1) * COLUMNS) * 2 * np.pi / (size * rng.uniform(0.3, 1))


def any_veil(seed: int, size: float) -> Veil:
    """Sun through blinds, or a net, over the whole of a scene with faces of this size."""
    rng = np.random.default_rng([seed, 2])
    if seed % 2:
        return _seen_through(sunlit(np.sin(slats(size, rng))))
    return _in_front(_threads(size, rng.uniform(0, np.pi / 2), rng), rng.choice(GREYS))


def _caption(place: complex, scale: float) -> np.ndarray:
    """A recorder's clock and camera name, on two lines across a place."""
    letters = np.zeros((HEIGHT, WIDTH), np.uint8)
    for line in (0, 1):
        corner = round(place.real - 250 * scale), round(place.imag + 35 * scale * line)
        cv2.putText(letters, "2026-03-14 10:42:07 CAMERA 2", corner, 0, scale, 1, 2)
    return letters


def comb_forward(sprites: list[np.ndarray], rng: np.random.Generator) -> None:
    for across, sway, length in rng.uniform((-0.4, -0.12, 0), (0.4, 0.12, 0.6), (20, 3)):
        strand = SPRITE / 2 + FACE * np.array([[0.6 * across, -0.6], [across + sway, length]])
        for sprite in sprites:
            cv2.line(sprite, *strand.astype(int), HAIR, 2, cv2.LINE_AA)


def put_on_glasses(sprites: list[np.ndarray], colour: list[int]) -> None:
    """A child's thick, bright frames, with a lamp's glare in both lenses."""
    for sprite, x in product(sprites, (93, 147)):
        cv2.circle(sprite, (x, 108), 25, colour, 7, cv2.LINE_AA)
        cv2.ellipse(sprite, ((x + 4, 102), (30, 18), 30), (250, 250, 250), -1, cv2.LINE_AA)


def make_veil_scene(seed: int, people: list[list[np.ndarray]]) -> tuple[str, Scene]:
    """The seed picks the kind in rotation, and the person, places and patterns at random."""
    rng = np.random.default_rng(seed)
    sprites = [sprite.copy() for sprite in people[rng.integers(len(people))]]
    size = 35 * 6 ** rng.random()
    child = fidgeting(sprites, size, rng)
    grey, angle = rng.choice(GREYS), rng.uniform(0, np.pi / 2)

    def behind(shape: np.ndarray, level: float = grey) -> Scene:
        return Scene([child], veil=_in_front(shape, level))

    def blinds() -> Scene:
        phases = slats(size, rng)
        return Blinds([child], phases=phases, step=rng.uniform(0, 6), bend=rng.uniform(-3, 3))

    def leaves() -> Scene:
        spots = rng.normal(size=ROWS.shape).astype(np.float32)
        spots = cv2.GaussianBlur(spots, None, size * rng.uniform(0.06, 0.15))
        return Scene([child], veil=_seen_through(sunlit(spots / spots.std())))

    def strands() -> Scene:
        comb_forward(sprites, rng)
        return Scene([child])

    def glasses() -> Scene:
        put_on_glasses(sprites, rng.integers(20, 245, 3).tolist())
        return Scene([child])

    kinds: dict[str, Callable[[], Scene]] = {
        "sun through blinds": blinds,
        "sun through leaves": leaves,
        "a playpen's net": lambda: behind(_threads(size, angle, rng)),
        "a cot's bars": lambda: behind(COLUMNS / (size * rng.uniform(0.35, 0.6)) % 1 < 0.3),
        "strands of hair": strands,
        "glasses with glare": glasses,
        "a recorder's clock": lambda: behind(_caption(child.places[0], rng.uniform(0.6, 1)), 255),
    }
    name = list(kinds)[seed % len(kinds)]
    return name, kinds[name]()
