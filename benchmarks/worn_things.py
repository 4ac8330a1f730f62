"""How many faces are missed, by what they wear or hold. The things are drawn.

python benchmarks/worn_things.py DATA_FOLDER WORK_FOLDER

Tune with --first-seed 0.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from play_scenes import WORN, Painter
from scenes import HAIR, SPRITE, Actor, heads
from skin_tones import Shaded, audited, film, route, searched
from still_faces import SEATS
from veil_scenes import comb_forward, put_on_glasses

from disguise.video.decode import Video

HEIGHTS = (32, 40, 55, 80)
Dresser = Callable[[np.ndarray, list[int], np.random.Generator], object]


def _ear_defenders(sprite: np.ndarray, colour: list[int]) -> None:
    cv2.ellipse(sprite, (120, 105), (66, 80), 0, 180, 360, colour, 13, cv2.LINE_AA)
    for x in (54, 186):
        cv2.ellipse(sprite, ((x, 118), (42, 74), 0), colour, -1, cv2.LINE_AA)


def _helmet(sprite: np.ndarray, colour: list[int]) -> None:
    cv2.ellipse(sprite, ((120, 122), (150, 180), 0), colour, 26, cv2.LINE_AA)
    cv2.rectangle(sprite, (40, 0), (200, 84), colour, -1)


def _dummy(sprite: np.ndarray, colour: list[int]) -> None:
    cv2.ellipse(sprite, ((120, 156), (66, 42), 0), colour, -1, cv2.LINE_AA)
    cv2.circle(sprite, (120, 166), 14, (240, 240, 240), 4, cv2.LINE_AA)


def _eye_patch(sprite: np.ndarray, colour: list[int]) -> None:
    cv2.ellipse(sprite, ((146, 106), (54, 42), 0), colour, -1, cv2.LINE_AA)


def _cap(sprite: np.ndarray, colour: list[int], rng: np.random.Generator) -> None:
    """Its peak shades the eyes."""
    edge, peak = rng.uniform(88, 104), [0.7 * level for level in colour]
    cv2.ellipse(sprite, ((120, 52), (170, 100), 0), colour, -1, cv2.LINE_AA)
    cv2.ellipse(sprite, ((120, edge - 22), (150, 44), 0), peak, -1, cv2.LINE_AA)
    shade = np.interp(np.arange(SPRITE) - edge, [-5, 0, 18, 34], [1, 0.4, 0.5, 1])
    sprite[:] = sprite * shade[:, None, None]


def _fringe(sprite: np.ndarray, _: list[int], rng: np.random.Generator) -> None:
    edge, hair = rng.uniform(100, 120), np.array(HAIR) * rng.uniform(0.6, 4)
    for x in rng.uniform(50, 190, 260):
        root, tip = (int(60 + x / 2), 15), (int(x), int(edge + rng.normal(0, 6)))
        cv2.line(sprite, root, tip, (hair * rng.uniform(0.6, 1.3)).tolist(), 2, cv2.LINE_AA)


def _fixed(paint: Painter) -> Dresser:
    return lambda sprite, colour, _: paint(sprite, colour)


THINGS: dict[str, Dresser] = {
    "nothing": lambda *_: None,
    "ear defenders": _fixed(_ear_defenders),
    "a cap": _cap,
    "a fringe over the eyes": _fringe,
    "a dummy": _fixed(_dummy),
    "an eye patch": _fixed(_eye_patch),
    "a helmet": _fixed(_helmet),
    "glasses with glare": lambda sprite, colour, _: put_on_glasses([sprite], colour),
    "strands of hair": lambda sprite, _, rng: comb_forward([sprite], rng),
} | {name: _fixed(paint) for name, (paint, _) in WORN.items()}


def make_scene(seed: int, people: list[np.ndarray]) -> tuple[list[str], Shaded]:
    """With an odd seed the faces appear and move. With an even one they never do."""
    rng, moving = np.random.default_rng(seed), seed % 2
    things = [list(THINGS)[(seed // 2 + n) % len(THINGS)] for n in range(len(SEATS))]
    actors = []
    for seat, thing in zip(SEATS, things, strict=True):
        sprite = people[rng.integers(len(people))].copy()
        THINGS[thing](sprite, rng.integers(30, 230, 3).tolist(), rng)
        frames, places = route(seat, moving, rng)
        roll = rng.uniform(-1, 1) * rng.choice([25, 180])
        actors.append(Actor([sprite], frames, places, [rng.choice(HEIGHTS)], [roll]))
    return things, Shaded(actors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--first-seed", type=int, default=1120)
    parser.add_argument("--seeds", type=int, default=112)
    given = parser.parse_args()
    patterns = "london/*/smiling.jpg", "grid/*/1.*", "head-poses/*/series1_tilt+0_pan+30.jpg"
    people = [heads(source, 1)[0] for each in patterns for source in sorted(given.data.glob(each))]

    rows = []
    for seed in range(given.first_seed, given.first_seed + given.seeds):
        (things, scene), path = make_scene(seed, people), given.work / f"{seed}.mp4"
        if not path.exists():
            film(scene, seed, path)
        video = Video.open(path)
        missed = ~np.array(searched(video, scene.actors))
        unreported = missed & ~np.array(audited(video, scene.actors)) if missed.any() else missed
        kind, heights = "moving" if seed % 2 else "still", [a.heights[0] for a in scene.actors]
        rows += [(kind, *row) for row in zip(things, heights, missed, unreported, strict=True)]
    table = pd.DataFrame(rows, columns=["kind", "thing", "height", "missed", "by the audit too"])
    print(f"Of {len(table)} faces, {len(table) // len(THINGS)} with each thing:")
    counted = ["missed", "by the audit too"]
    print(table.pivot_table(counted, "thing", "kind", "sum", margins=True, sort=False).to_string())
    print(table.groupby("height")[counted].sum().to_string())


if __name__ == "__main__":
    main()
