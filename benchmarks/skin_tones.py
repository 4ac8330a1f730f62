"""How many faces are missed, by the lightness of their skin and the light on them.

python benchmarks/skin_tones.py DATA_FOLDER WORK_FOLDER

Each group of people gets the same places, sizes, rolls and rooms. Tune with --first-seed 0.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from public_study_clips import write_clip
from scenes import HEIGHT, Actor, Scene, heads
from still_faces import HEIGHTS, SEATS, is_found

from disguise.boxes import centres
from disguise.files import atomic
from disguise.release.audit_checks import SecondOpinion
from disguise.settings import Detection
from disguise.tracking.detectors import detect
from disguise.video.decode import Video

GROUP, FRAMES, ENTRY = 12, 12, 3
# The light on the faces, on the wall behind them, and the camera's exposure.
LIGHTS = {
    "even": (1, 1, 1),
    "dim room": (1, 1, 0.3),
    "in shade": (0.35, 1, 1),
    "against a window": (0.2, 1, 1.4),
    "dark corner": (0.35, 0.15, 1),
}
LIT_ROWS = HEIGHT // 18
GRAIN = 3  # grey levels


@dataclass
class Shaded(Scene):
    """Strips along the top and the bottom stay lit, so the picture keeps its contrast."""

    wall: float = 1
    grain: float = 0

    def images(self, seed: int) -> Iterator[np.ndarray]:
        rng = np.random.default_rng(seed)
        for image in islice(super().images(seed), FRAMES):
            noise = rng.normal(0, self.grain, (*image.shape[:2], 1))
            yield (image + noise).round().clip(0, 255).astype(np.uint8)

    def stage(self, image: np.ndarray, number: int) -> np.ndarray:
        image[LIT_ROWS:-LIT_ROWS] = image[LIT_ROWS:-LIT_ROWS] * self.wall
        return super().stage(image, number)


def lightness(head: np.ndarray) -> float:
    """CIE L* across the cheeks and the nose."""
    return float(np.median(cv2.cvtColor(head[105:145, 80:160], cv2.COLOR_BGR2Lab)[..., 0]) / 2.55)


def without_backdrop(head: np.ndarray) -> np.ndarray:
    """The studio's white wall would outline a head, and make it easy to notice."""
    white = (head.min(axis=2) > 150) & (np.ptp(head, axis=2) < 20)
    white[60:170, 85:155] = False
    white = cv2.dilate(white.astype(np.uint8), np.ones((3, 3), np.uint8))
    return np.where(white[..., None], np.uint8(80), head)


def route(
    seat: complex, moving: int, rng: np.random.Generator
) -> tuple[list[float], list[complex]]:
    """An actor's key frames and places: it appears and crosses its seat, or is there and still."""
    place, step = seat + complex(*rng.uniform(-10, 10, 2)), complex(*rng.uniform(-25, 25, 2))
    return [ENTRY * moving, FRAMES - 1], [place - step * moving, place + step * moving]


def make_scene(seed: int, people: list[np.ndarray], light: str, grain: float) -> Shaded:
    """With an odd seed the faces appear and move. With an even one they never do."""
    rng, moving = np.random.default_rng(seed), seed % 2
    on_faces, wall, exposure = LIGHTS[light]
    actors = []
    for seat in SEATS:
        frames, places = route(seat, moving, rng)
        actors.append(
            Actor(
                [people[rng.integers(len(people))]],
                frames,
                places,
                [rng.choice(HEIGHTS)],
                [rng.uniform(-1, 1) * rng.choice([20, 180])],
                light=on_faces,
            )
        )
    return Shaded(actors, exposure, wall, grain)


def film(scene: Shaded, seed: int, video: Path) -> None:
    if scene.grain:
        with atomic(video) as scratch:
            scene.write(scratch, seed)
    else:  # this encoder smooths the scene's own grain away
        write_clip(list(scene.images(seed)), video)


def searched(video: Video, actors: list[Actor]) -> list[bool]:
    """Whether detection holds each face in all of its frames."""
    detections = detect(video, Detection())
    return [is_found(actor, detections) for actor in actors]


def audited(video: Video, actors: list[Actor]) -> list[bool]:
    """Whether the audit would report each face at all, had detection missed every one."""
    second = SecondOpinion(Detection().second_opinion(), video.index)
    hits = [hit for number, picture in video.pictures() for hit in second.look(number, picture, [])]
    return [
        any(
            abs(complex(*centres(hit.box)) - actor.pose(hit.frame)[0]) < actor.heights[0] / 2
            for hit in hits
        )
        for actor in actors
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--first-seed", type=int, default=2000)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--audit", action="store_true", help="measure the audit's second detector")
    parser.add_argument("--grain", action="store_true", help="add grain, and keep it in the files")
    given = parser.parse_args()
    photos = sorted(given.data.glob("london/*/neutral.jpg"))
    people = sorted((without_backdrop(heads(photo)[0]) for photo in photos), key=lightness)
    groups = {"darkest": people[:GROUP], "lightest": people[-GROUP:]}
    for name, group in groups.items():
        print(f"{name}: L* {lightness(group[0]):.0f} to {lightness(group[-1]):.0f}")

    rows = []
    seeds = range(given.first_seed, given.first_seed + given.seeds)
    if given.audit:  # it may take 14 s to search a still place at every turn
        seeds = range(seeds.start | 1, seeds.stop, 2)
    for seed, group, light in product(seeds, groups, LIGHTS):
        scene = make_scene(seed, groups[group], light, GRAIN * given.grain)
        video = given.work / f"{seed} {group} {light}{' grain' * given.grain}.mp4"
        if not video.exists():
            film(scene, seed, video)
        found = (audited if given.audit else searched)(Video.open(video), scene.actors)
        kind = "moving" if seed % 2 else "still"
        rows += [
            (group, light, kind, actor.heights[0], not seen)
            for actor, seen in zip(scene.actors, found, strict=True)
        ]
    table = pd.DataFrame(rows, columns=["group", "light", "kind", "height", "missed"])
    print(f"Missed, of {len(seeds) * len(SEATS)} for each group and light:")
    print(table.pivot_table("missed", "light", ["group", "kind"], "sum", sort=False).to_string())
    print(table.pivot_table("missed", "group", "height", "sum").to_string())


if __name__ == "__main__":
    main()
