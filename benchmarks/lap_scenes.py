"""Seeded scenes in which a small subject is held close to a larger adult, whose face is shown."""

from dataclasses import replace

import numpy as np
from hiding_scenes import back_of_a_head
from meeting_scenes import LAST, Meeting
from scenes import MIDDLE, Actor

KINDS = (
    "on the lap",
    "cheek to cheek",
    "turns round on the lap",
    "looks over the shoulder",
    "is lifted before the adult",
)
DOWN = np.pi / 2


def make_lap_scene(seed: int, casts: list[list[list[np.ndarray]]]) -> tuple[str, Meeting]:
    """The subject's face is 45 to 85% as high as the adult's, and is never far from it."""
    rng, kind = np.random.default_rng(seed), KINDS[seed % len(KINDS)]
    people = casts[rng.integers(len(casts))]
    large, small = (people[n] for n in rng.choice(len(people), 2, replace=False))
    size = rng.uniform(65, 130)
    height, roll = size * rng.uniform(0.45, 0.85), rng.normal(0, 20)

    def somewhere(least: float, most: float, angle: float, spread: float = 0.4) -> complex:
        return size * rng.uniform(least, most) * np.exp(1j * rng.normal(angle, spread))

    keys = np.linspace(0, LAST, 7)
    sway = [MIDDLE + somewhere(0, 0.25, 0, np.pi) for _ in keys]
    adult = Actor(large, keys.tolist(), sway, [size], rng.normal(0, 8, len(keys)).tolist())

    def held(times: list[float], offsets: list[complex]) -> Actor:
        frames = np.union1d(times, keys[(keys > times[0]) & (keys < times[-1])])
        places = np.interp(frames, keys, sway) + np.interp(frames, times, offsets)
        return Actor(small, frames.tolist(), places.tolist(), [height], [roll])

    when, stay = int(rng.integers(40, 100)), int(rng.integers(20, 90))
    lap, side = somewhere(0.45, 0.85, DOWN), somewhere(0.5, 0.75, rng.choice([0, np.pi]))
    there_and_back = [0, when - 20, when, when + stay, when + stay + 20, LAST]
    if kind == "turns round on the lap":
        child, hair = held([when, when + stay], [lap] * 2), [back_of_a_head(rng)]
        spans = [0, when - 1], [when + stay + 1, LAST]
        turned_away = [replace(held(span, [lap] * 2), sprites=hair) for span in spans]
        return kind, Meeting([adult, *turned_away, child], subject=[child])
    if kind == "looks over the shoulder":
        child = held(there_and_back, np.repeat([0, side, 0], 2).tolist())
        return kind, Meeting([child, adult], subject=[child])
    if kind == "is lifted before the adult":
        low, high = somewhere(1, 1.4, DOWN), somewhere(0.1, 0.45, DOWN, 1)
        child = held(there_and_back, np.repeat([low, high, low], 2).tolist())
    else:
        child = held([0, LAST], [lap if kind == "on the lap" else side] * 2)
    return kind, Meeting([adult, child], subject=[child])
