"""Rank a gallery for each probe, by cosine."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb

import numpy as np


@dataclass(frozen=True)
class Gallery:
    vectors: np.ndarray  # of unit length
    people: np.ndarray  # who is in each, as a number

    @classmethod
    def of(cls, each_person: Sequence[np.ndarray]) -> Gallery:
        """Person n has the nth array of vectors."""
        people = np.repeat(np.arange(len(each_person)), [len(own) for own in each_person])
        return cls(np.concatenate(each_person), people)

    @property
    def identities(self) -> int:
        return len(np.unique(self.people))

    def chance(self, person: int, k: int) -> float:
        """How often a random order has one of the person's images among its first k."""
        size, own = len(self.people), int((self.people == person).sum())
        return 1 - comb(size - own, k) / comb(size, k) if k <= size else 1.0

    def chance_rank(self, person: int) -> float:
        return (len(self.people) + 1) / (int((self.people == person).sum()) + 1)


@dataclass(frozen=True)
class Ranking:
    """One row for each probe."""

    image: np.ndarray  # the place, from 1, of the first image of the right person
    identity: np.ndarray  # the place of the right person, each counted by their nearest image
    genuine: np.ndarray  # the right person's score
    impostors: np.ndarray  # every other person's


def rank(probes: np.ndarray, person: int, gallery: Gallery, random: np.random.Generator) -> Ranking:
    """Rank the gallery, in which each person's images lie together, for probes of `person`."""
    scores = probes.astype(float) @ gallery.vectors.T.astype(float)
    # Identical covers tie, and the gallery's order must not decide who wins.
    scores += random.uniform(0, 1e-12, scores.shape)
    starts = np.flatnonzero(np.diff(gallery.people, prepend=-1))
    nearest, is_own = np.maximum.reduceat(scores, starts, axis=1), gallery.people[starts] == person
    genuine, impostors = nearest[:, is_own], nearest[:, ~is_own]
    return Ranking(
        image=1 + (scores > genuine).sum(axis=1),
        identity=1 + (impostors > genuine).sum(axis=1),
        genuine=genuine[:, 0],
        impostors=impostors.astype(np.float32),
    )
