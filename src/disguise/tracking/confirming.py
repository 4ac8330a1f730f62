"""Decide by closer looks which hits of a search are faces."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from disguise.tracking.following import SURE, best_roll
from disguise.tracking.looking import CANDIDATE_SCORE, CLOSE, Looker, Sighting
from disguise.tracking.witness import Witness
from disguise.video.picture import Picture

KEPT_SHARE = 0.6  # of the threshold, for a face that is already known
CONFIRMED = 0.1  # above the threshold, for a face that only a closer look shows


class Hit(NamedTuple):
    face: Sighting
    is_plain: bool = False  # seen upright, and not brightened


class Confirmer:
    def __init__(
        self, looker: Looker, witness: Witness, threshold: float, view: tuple[int, int] = CLOSE
    ) -> None:
        self._view = view
        self._looker, self._witness, self._threshold = looker, witness, threshold

    def is_candidate(self, face: Sighting) -> bool:
        """Whether the detector looks again. A fainter hit goes to the witness alone."""
        return face.is_small or face.score >= min(CANDIDATE_SCORE, self._threshold * KEPT_SHARE)

    def faces(
        self, picture: Picture, hits: list[Hit], is_known: Callable[[Sighting], bool]
    ) -> Iterator[Sighting]:
        """The clearest first, so that a face is known by the time of its other hits."""
        refuted: list[Sighting] = []
        for face, is_plain in sorted(hits, key=lambda hit: -hit.face.score):
            trusted = is_plain and face.score >= self._threshold
            tried = any(_same_guess(other, face) for other in refuted)
            if is_known(face) or (tried and not trusted):
                continue
            is_candidate = self.is_candidate(face)
            found = self._closer(picture, face, trusted) if is_candidate else None
            if found := found or self._vouched(picture, face):
                yield found
            elif is_candidate:
                refuted.append(face)

    def _around(self, picture: Picture, face: Sighting) -> Sighting | None:
        return self._looker.around(picture, face, self._view)

    def _closer(self, picture: Picture, face: Sighting, trusted: bool) -> Sighting | None:
        closer = self._around(picture, face)
        if closer and face.is_small and closer.score < self._threshold:
            # A faint hit misjudges the size and the roll, which the first look has now corrected.
            again = self._around(picture, closer)
            if again and again.score > closer.score:
                closer = again
        if closer and closer.score >= self._threshold:
            needed = self._threshold + (0 if trusted or closer.score >= SURE else CONFIRMED)
            closer = self._around(picture, closer) or closer
            if closer.score >= needed:
                return best_roll(self._looker, picture, closer)
        # What a plain search of the frame would report stays, unless a closer look shows nothing.
        plausible = closer and closer.score >= self._threshold * KEPT_SHARE
        return face if trusted and (plausible or face.score >= SURE - 0.1) else None

    def _vouched(self, picture: Picture, face: Sighting) -> Sighting | None:
        vouched = self._witness(picture, face)
        return vouched if vouched and vouched.score >= self._threshold else None


def _same_guess(refuted: Sighting, face: Sighting) -> bool:
    """Whether a closer look at `face` would show the network the same crop again."""
    alike = abs(refuted.roll - face.roll) < 0.7 and 0.87 < face.size / refuted.size < 1.15
    return alike and refuted.holds(face)
