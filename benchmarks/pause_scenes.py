"""Seeded scenes in which a pause, or a swing of the camera, puts one face where another was."""

import numpy as np
from meeting_scenes import LAST, Meeting
from scenes import MIDDLE, WIDTH, Actor

KINDS = (
    "they change seats",
    "they change seats and sway",
    "one of them is replaced",
    "the camera swings to the other",
)
MOST_SHIFT = 0.15  # face heights


def make_pause_scene(seed: int, casts: list[list[list[np.ndarray]]]) -> tuple[str, Meeting]:
    """Both people are from one of the `casts`, and their faces are about equally large."""
    rng, kind = np.random.default_rng(seed), KINDS[seed % len(KINDS)]
    people = casts[rng.integers(len(casts))]
    sprites = [people[n] for n in rng.choice(len(people), 2, replace=False)]
    size, when = rng.uniform(30, 90), int(rng.integers(70, 170))
    heights, rolls = size * rng.uniform(1, 1.1, 2), rng.normal(0, 8, 2)

    def within(reach: float) -> complex:
        return size * rng.uniform(0, reach) * np.exp(2j * np.pi * rng.random())

    keys = np.linspace(0, LAST, 9)
    sway = 0.4 if kind == "they change seats and sway" else 0.03
    seats = [[MIDDLE + side * size + within(sway) for _ in keys] for side in (-1.5, 1.5)]

    def seated(who: int, seat: int, first: int, last: int) -> Actor:
        frames = [first, *keys[(keys > first) & (keys < last)], last]
        places = np.interp(frames, keys, seats[seat]) + within(MOST_SHIFT / 2)
        return Actor(sprites[who], frames, places.tolist(), [heights[who]], [rolls[seat]])

    people_in = [
        [seated(who, who, 0, when), seated(who, 1 - who, when + 1, LAST)] for who in (0, 1)
    ]
    if kind == "one of them is replaced":  # so they are never seen together
        people_in = [people_in[0][:1], people_in[1][1:]]
    if kind == "the camera swings to the other":
        way = rng.choice([-1, 1]) * rng.uniform(0.6, 1) * WIDTH
        frames, swing = [0, when, when + int(rng.integers(6, 30)), LAST], np.array([0, 0, way, way])
        starts = MIDDLE, MIDDLE - way + within(0.5)
        people_in = [
            [Actor(sprites[who], frames, (starts[who] + swing).tolist(), [heights[who]])]
            for who in (0, 1)
        ]
    return kind, Meeting([*people_in[0], *people_in[1]], subject=people_in[rng.integers(2)])
