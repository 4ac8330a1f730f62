"""Seeded scenes that move real face clips along known paths, so every frame's truth is known."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
from footage import room

from disguise.boxes import centres, sizes
from disguise.models.centerface import CenterFace
from disguise.models.crops import crop_matrix
from disguise.tracking.detectors import main_faces
from disguise.video.stills import stills

WIDTH, HEIGHT, RATE, FRAMES = 960, 540, 60, 240
SPRITE, FACE = 240, 140  # the side of a cut-out head, and the height of the face in it
HEAD = (120, 112), (150, 200)  # the middle and the axes of the part of it that is drawn
FRAMES_A_SPRITE = 4
FEATURES = np.array([-0.17 - 0.1j, 0.17 - 0.1j, 0.25j])  # eyes and mouth, in face heights
HAND, HAIR = (125, 150, 200), (25, 30, 45)
SHUTTER = np.linspace(-0.25, 0.25, 5)  # moments within a frame, for motion blur
MIDDLE = complex(WIDTH, HEIGHT) / 2


def heads(source: Path, count: int = 40) -> list[np.ndarray]:
    """Levelled heads from a clip or a folder of photos."""
    return [
        picture.warp(
            crop_matrix(centres(face), sizes(face)[1] * SPRITE / FACE, face[5], SPRITE), SPRITE
        )
        for picture, face in main_faces(stills(source, count), CenterFace(0.5), 256)
    ]


def in_picture(points: np.ndarray) -> np.ndarray:
    return points[((points >= 0) & (points < (WIDTH, HEIGHT))).all(axis=1)]


@dataclass
class Actor:
    """Moves through key poses. `heights` are the face's, in pixels; `rolls` are in degrees."""

    sprites: list[np.ndarray]
    frames: list[float]
    places: list[complex]
    heights: list[float]
    rolls: list[float] = field(default_factory=lambda: [0])
    crossed_by: tuple[int, int, int] | None = None  # the colour of a hand, or of hair
    light: float = 1
    opacity: float = 1
    in_view: tuple[int, ...] = (0, 1, 2)  # those of FEATURES that nothing worn hides

    def pose(self, time: float) -> tuple[complex, complex]:
        """The face's centre, and its height and roll as one complex factor."""
        place, height, roll = (
            np.interp(time, self.frames, np.resize(keys, len(self.frames)))
            for keys in (self.places, self.heights, self.rolls)
        )
        return complex(place), complex(height * np.exp(1j * np.radians(roll)))

    def present(self, number: int) -> bool:
        return self.frames[0] <= number <= self.frames[-1]

    def draw(self, image: np.ndarray, number: int) -> None:
        sprites = self.sprites + self.sprites[::-1]
        sprite = sprites[number // FRAMES_A_SPRITE % len(sprites)].copy()
        if self.crossed_by:
            x = int(SPRITE / 2 + 80 * np.sin(number / 14))
            for finger in range(-2, 2):
                ends = (x + 16 * finger, 95 + 5 * abs(finger)), (x + 12 * finger, SPRITE)
                cv2.line(sprite, *ends, self.crossed_by, 13, cv2.LINE_AA)
        outline = cv2.ellipse(np.zeros(sprite.shape[:2], "f4"), (*HEAD, 0), 1, -1)
        alpha = cv2.GaussianBlur(outline, None, 3)[..., None] * self.opacity
        centre, size = self.pose(number)
        layer = np.dstack([sprite * alpha * self.light, alpha])
        layer = cv2.GaussianBlur(layer, None, 0.35 * FACE / abs(size))
        reach = int(abs(size)) + 40
        left, top = (max(0, int(value) - reach) for value in (centre.real, centre.imag))
        view = image[top : top + 2 * reach, left : left + 2 * reach]
        if view.size:
            total = np.zeros((*view.shape[:2], 4), np.float32)
            for moment in SHUTTER:
                centre, size = self.pose(number + moment)
                turn = size / FACE
                shift = centre - turn * complex(SPRITE, SPRITE) / 2 - complex(left, top)
                matrix = [[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]]
                total += cv2.warpAffine(layer, np.array(matrix), view.shape[1::-1]) / len(SHUTTER)
            view[:] = np.minimum(view * (1 - total[..., 3:]) + total[..., :3], 255)


def fidgeting(sprites: list[np.ndarray], height: float, rng: np.random.Generator) -> Actor:
    """It moves by about its own height every half second, and rests about half of the time."""
    keys = np.linspace(0, FRAMES - 1, 9).tolist()
    steps = rng.normal(0, height, (len(keys), 2)) * (rng.random((len(keys), 1)) < 0.5)
    inside = 60, (WIDTH - 60, HEIGHT - 60)
    places = (rng.uniform(*inside) + steps.cumsum(axis=0)).clip(*inside) @ [1, 1j]
    return Actor(sprites, keys, places.tolist(), [height], rng.normal(0, 15, len(keys)).tolist())


@dataclass
class Scene:
    actors: list[Actor]
    light: float = 1
    backdrop: Callable[[int], np.ndarray] | None = field(default=None, kw_only=True)  # by frame
    veil: Callable[[np.ndarray], np.ndarray] = field(default=np.asarray, kw_only=True)

    def everyone(self) -> list[Actor]:
        return self.actors

    def images(self, seed: int) -> Iterator[np.ndarray]:
        rng = np.random.default_rng(seed)
        wall = room(rng, WIDTH, HEIGHT)
        grain = rng.normal(0, 3, (2 * HEIGHT, WIDTH, 3)).round().astype(np.int16)
        for number in range(FRAMES):
            empty = self.backdrop(number) if self.backdrop else wall.copy()
            image = self.veil(self.stage(empty, number))
            noise = grain[rng.integers(HEIGHT) :][:HEIGHT]
            yield cv2.addWeighted(image, self.light, noise, 1, 0, dtype=cv2.CV_8U)

    def stage(self, image: np.ndarray, number: int) -> np.ndarray:
        """Put the people into a picture of the empty room."""
        for actor in self.actors:
            if actor.present(number):
                actor.draw(image, number)
        return image

    def quality(self) -> dict[str, str]:
        return {"crf": "18"}

    def write(self, path: Path, seed: int) -> Path:
        with av.open(str(path), "w") as output:
            options = {"preset": "veryfast", "g": str(RATE)} | self.quality()
            stream = output.add_stream("libx264", Fraction(RATE), options)
            stream.cctx.width, stream.cctx.height = WIDTH, HEIGHT
            for image in self.images(seed):
                output.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="bgr24")))
            output.mux(stream.encode(None))
        return path

    def view(self, number: int) -> str | None:
        """How well the subject can be seen, for the scenes that vary it."""
        return None

    def faces(self, number: int) -> Iterator[tuple[np.ndarray, float]]:
        """For each face, where its eyes and mouth are within the picture, and its height."""
        for actor in self.actors:
            if actor.present(number):
                centre, size = actor.pose(number)
                points = (centre + FEATURES[[*actor.in_view]] * size).view(float).reshape(-1, 2)
                yield in_picture(points), abs(size)


def make_scene(
    seed: int, frontal: list[list[np.ndarray]], turning: list[list[np.ndarray]]
) -> tuple[str, Scene]:
    """The seed picks the kind in rotation, and the people, places and times at random."""
    rng = np.random.default_rng(seed)
    one, other = (frontal[n] for n in rng.choice(len(frontal), 2, replace=False))

    def anywhere(count: int = 1) -> list[complex]:
        return (rng.uniform(90, (WIDTH - 90, HEIGHT - 90), (count, 2)) @ [1, 1j]).tolist()

    def outside() -> complex:
        return complex(rng.choice([-90, WIDTH + 90]), rng.uniform(90, HEIGHT - 90))

    last, start = FRAMES - 1, int(rng.integers(20, 60))
    size, side = rng.uniform(60, 110), int(rng.choice([-1, 1]))
    adult = Actor(other, [0, last], [anywhere()[0]], [100])
    drift, spin = anywhere(2), side * 360
    across = HAND if side > 0 else HAIR
    keys = np.linspace(0, last, 13).tolist()
    dart = [start, start + 12, start + 90, start + 102]
    edge = complex(WIDTH * (side > 0), rng.uniform(150, 400))
    kinds: dict[str, Callable[[], Scene]] = {
        "darts in and out": lambda: Scene(
            [adult, Actor(one, dart, [outside(), drift[0], drift[0] + 30, outside()], [size])]
        ),
        "rolls over": lambda: Scene([Actor(one, [0, last], drift, [size], [100, 100 + spin])]),
        "shrinks to 20 px": lambda: Scene(
            [adult, Actor(one, [0, 120, last], [*drift, drift[1] + 40], [size, 26, 26], [0, 0, 60])]
        ),
        "half out of frame": lambda: Scene(
            [Actor(one, [0, 60, 180, last], [edge - side * 200, edge, edge + 60j], [size])]
        ),
        "dim light": lambda: Scene([adult, Actor(one, [0, last], drift, [size], [-30, 30])], 0.25),
        "hand or hair": lambda: Scene([Actor(one, [0, last], drift, [size], [0], across)]),
        "profile": lambda: Scene(
            [Actor(turning[rng.integers(len(turning))], [0, last], drift, [size])]
        ),
        "crossing": lambda: Scene(
            [
                Actor(sprites, [0, last], [MIDDLE + way * 350, MIDDLE - way * 350 + 15j], [size])
                for sprites, way in ((one, 1), (other, -1))
            ]
        ),
        "restless": lambda: Scene(
            [Actor(one, keys, anywhere(13), rng.uniform(40, 110, 13), rng.uniform(-70, 70, 13))]
        ),
        "one frame": lambda: Scene(
            [adult]
            + [
                Actor(one, [n], anywhere(), [rng.uniform(30, 110)], [rng.uniform(-180, 180)])
                for n in range(start, last, 45)
            ]
        ),
    }
    name = list(kinds)[seed % len(kinds)]
    return name, kinds[name]()
