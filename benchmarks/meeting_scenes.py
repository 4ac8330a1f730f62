"""Seeded scenes in which the subject and an adult, whose face is shown, are easily mixed up."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from dolls import doll
from hiding_scenes import back_of_a_head, not_behind
from scenes import FRAMES, MIDDLE, Actor, Scene

from disguise.annotation.format import Annotation, Label
from disguise.annotation.tracks import make_tracks
from disguise.boxes import centres
from disguise.video.index import VideoIndex

KINDS = (
    "they pass",
    "they meet and turn back",
    "they stay together, and part",
    "one takes the other's place",
    "the recording is paused",
    "the adult stops half in front",
    "the adult turns round in front",
)
LAST = FRAMES - 1
MIRROR = 80 + 270j  # its middle
FRONT_BIAS = 0.2  # face heights: a box on two faces shows the one in front


@dataclass
class Meeting(Scene):
    """The actors are listed from the back. Only the subject's face must be hidden."""

    subject: list[Actor] = field(kw_only=True)
    others: Label = "other: show"
    reflections: list[Actor] = field(default_factory=list)

    def _is_subject(self, actor: Actor) -> bool:
        return any(actor is own for own in self.subject)

    def _present(self, number: int) -> list[Actor]:
        return [actor for actor in self.actors if actor.present(number)]

    def faces(self, number: int) -> Iterator[tuple[np.ndarray, float]]:
        present = self._present(number)
        for layer, actor in enumerate(present):
            if self._is_subject(actor):
                points, height = next(Scene([actor]).faces(number))
                for front in present[layer + 1 :]:
                    points = not_behind(front, number, points, height)
                yield points, height

    def shows_subject(self, number: int, box: np.ndarray) -> bool | None:
        """Whose face a person would see in a box, if anyone's."""
        centre, seen = centres(box) @ [1, 1j], {}
        for layer, actor in enumerate(self._present(number)):
            place, size = actor.pose(number)
            if (apart := abs((centre - place) / size)) < 0.7:
                seen[apart - FRONT_BIAS * layer] = self._is_subject(actor)
        return seen[min(seen)] if seen else None

    def labelled(self, chains: pd.DataFrame, index: VideoIndex) -> Annotation:
        """Each chain gets the label of whoever it mostly shows. None is split or corrected."""
        blank, faces = Annotation.blank(index), []
        for track in make_tracks(chains, blank, []):
            votes = [self.shows_subject(int(row[0]), row[1:5]) for row in track.sightings]
            if votes.count(True) >= max(1, votes.count(False)):
                faces.append(track.labelled("subject").face)
            elif False in votes:
                faces.append(track.labelled(self.others).face)
        return blank.model_copy(update={"faces": faces})

    def with_a_doll(self, seed: int, people: list[list[np.ndarray]]) -> Meeting:
        """In the place of each face of the adult."""
        head = [doll(np.random.default_rng(seed), people)]
        actors = [
            actor
            if self._is_subject(actor) or len(actor.sprites) == 1
            else replace(actor, sprites=head)
            for actor in self.actors
        ]
        return replace(self, actors=actors, others="not a face")

    def with_a_mirror(self, seed: int) -> Meeting:
        """The reflection is smaller and darker, and is labelled like the adult."""
        scale, light = np.random.default_rng(seed).uniform((0.6, 0.5), 0.9)
        reflections = [
            replace(
                actor,
                # Reversed in time, since a mirror shows another side of a turning head.
                sprites=[sprite[:, ::-1] for sprite in actor.sprites[::-1]],
                places=[MIRROR - (place - MIDDLE).conjugate() / 8 for place in actor.places],
                heights=[scale * height for height in actor.heights],
                light=light,
            )
            for actor in self.subject
        ]
        return replace(self, actors=[*reflections, *self.actors], reflections=reflections)


def make_meeting_scene(seed: int, casts: list[list[list[np.ndarray]]]) -> tuple[str, Meeting]:
    """Both people are from one of the `casts`, so that no camera's colours tell them apart."""
    rng, kind = np.random.default_rng(seed), KINDS[seed % len(KINDS)]
    people = casts[rng.integers(len(casts))]
    sprites = [people[n] for n in rng.choice(len(people), 2, replace=False)]
    size = rng.uniform(40, 90)
    heights = rng.permutation([size, size * rng.uniform(1, 1.4)])

    def somewhere(least: float, most: float, angle: float | None = None) -> complex:
        angle = rng.uniform(0, 2 * np.pi) if angle is None else angle + rng.normal(0, 0.3)
        return size * rng.uniform(least, most) * np.exp(1j * angle)

    def actor(who: int, frames: list[float], places: list[complex]) -> Actor:
        rolls = rng.normal(0, 8, len(frames)).tolist()
        return Actor(sprites[who], frames, [MIDDLE + p for p in places], [heights[who]], rolls)

    when, way, near = int(rng.integers(70, 150)), rng.uniform(0, 2 * np.pi), somewhere(0, 0.6)
    sides = [somewhere(1.2, 2.2, way), somewhere(1.2, 2.2, way + np.pi)]
    if kind == "the recording is paused":  # they have changed seats when it goes on
        people_in = [
            [
                actor(who, [0, when], [sides[who], sides[who] + somewhere(0, 0.2)]),
                actor(who, [when + 1, LAST], [sides[1 - who] + somewhere(0, 0.6)]),
            ]
            for who in (0, 1)
        ]
    elif kind == "one takes the other's place":  # each is turned away for a while
        people_in = [
            [actor(0, [0, when], [sides[0], 0j])],
            [
                actor(1, [0, 60], [sides[1]]),
                actor(1, [when + int(rng.integers(1, 45)), LAST], [near, sides[1]]),
            ],
        ]
    elif kind.startswith("the adult"):  # right before the subject at first, then a little aside
        heights.sort()
        aside, near = somewhere(0.5, 0.7) * heights[1] / size, near / 3
        frames, places = [0, 30, 60, 90, 120, LAST], np.repeat([sides[1], near, aside], 2).tolist()
        child, adult = actor(0, [0, LAST], [0j, somewhere(0, 0.1)]), [actor(1, frames, places)]
        if kind == "the adult turns round in front":
            turned = replace(actor(1, [31, 60, 75], places[1:4]), sprites=[back_of_a_head(rng)])
            adult = [actor(1, [0, 30], places[:2]), turned, actor(1, [76, *frames[3:]], places[2:])]
        return kind, Meeting([child, *adult], subject=[child])
    else:
        stay = int(rng.integers(20, 70)) if kind == "they stay together, and part" else 1
        ends = {"they pass": sides[::-1], "they meet and turn back": sides}.get(kind)
        ends = ends or [end := somewhere(1.2, 2.2), -end]
        walk = int(rng.integers(10, 60))
        frames = [0, when - walk, when, when + stay, min(when + stay + walk, LAST - 1), LAST]
        people_in = [
            [actor(who, frames, [sides[who]] * 2 + [who * near] * 2 + [ends[who]] * 2)]
            for who in (0, 1)
        ]
    return kind, Meeting([*people_in[0], *people_in[1]], subject=people_in[rng.integers(2)])
