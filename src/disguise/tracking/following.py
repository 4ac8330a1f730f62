"""Follow one known face from frame to frame, in either direction of time."""

import math
from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from disguise.boxes import padded
from disguise.tracking.changes import cells
from disguise.tracking.looking import CLOSE, FINE, WIDE, Looker, Sighting
from disguise.tracking.veils import shrink_for, unveiled
from disguise.video.picture import Picture

Judge = Callable[[Picture, Sighting], Sighting | None]  # asked when the detector sees no face
SURE = 0.6
VEILED = 0.35  # below this score, a view without a veil is tried, and must reach it
UNCHANGED = 0.09  # of the face's contrast: about a fiftieth of its width in movement
EAGER_RETRIES = 2
RETRY_EVERY = 4
SCORE_NOISE = 0.15  # between two crops of one face
CLOSER_LOOKS = 2  # each crop is as large as the part that the last one showed


def best_roll(looker: Looker, picture: Picture, face: Sighting) -> Sighting:
    """A face that lies down or hangs upside down also passes, weakly, for an upright one."""
    others = [other for guess in face.other_turns() if (other := looker.around(picture, guess))]
    best = max(others, key=lambda other: other.score, default=face)
    return best if best.score >= max(SURE, face.score + 0.1) else face


class Follower:
    def __init__(
        self, looker: Looker, judge: Judge, face: Sighting, small: np.ndarray, least: float
    ) -> None:
        """`small` is the thumbnail in which the face was seen, and `least` a score."""
        self.face, self.missed, self.judge = face, 0, judge
        self._looker, self._least_score = looker, least
        self._velocity = 0j
        self._patch = self._under_face(small).copy()
        self._doubtful = 0

    def look(self, picture: Picture, small: np.ndarray) -> Sighting | None:
        """Where the face is in the next picture, which is given with its thumbnail."""
        if not self.missed and self._unchanged(small):
            return self.face
        due = self.missed <= EAGER_RETRIES or self.missed % RETRY_EVERY == 0
        return self._find(picture) if due else None

    def surprise(self, found: Sighting | None) -> float:
        """How far `found` is from where the face was expected, in face sizes."""
        if found is None:
            return math.inf
        return abs(found.centre - self._expected().centre) / self.face.size

    def accept(self, found: Sighting | None, small: np.ndarray) -> None:
        if found is None:
            self.missed += 1
            return
        self._velocity = (found.centre - self.face.centre) / (self.missed + 1)
        if found is not self.face:
            self.face, self.missed = found, 0
            self._patch = self._under_face(small).copy()

    def _expected(self) -> Sighting:
        ahead = self._velocity * min(self.missed + 1, EAGER_RETRIES + 1)
        return replace(self.face, centre=self.face.centre + ahead)

    def _under_face(self, small: np.ndarray) -> np.ndarray:
        return small[cells(padded(self.face.box, 0.1))][..., 0]

    def _unchanged(self, small: np.ndarray) -> bool:
        if not self._patch.size:
            return False
        difference = cv2.absdiff(self._under_face(small), self._patch)
        return bool(difference.mean() < UNCHANGED * self._patch.std())

    def _whole_face(
        self, picture: Picture, place: Sighting, view: tuple[int, int]
    ) -> Sighting | None:
        """A face that the crop cuts gets a box around that part alone, and may still score well."""
        face = self._looker.around(picture, place, view)
        if face is None or face.score < self._least_score:
            return face
        side, height = view
        if abs(face.centre - place.centre) + face.size / 2 < place.size * side / height / 2:
            return face
        for _ in range(CLOSER_LOOKS):
            again = self._looker.around(picture, face)
            least = max(self._least_score, min(face.score, SURE) - SCORE_NOISE)
            if again is None or again.score < least or again.area <= face.area:
                break
            face = again
        return face

    def _best_look(self, picture: Picture, second_view: tuple[int, int]) -> Sighting | None:
        expected, found = self._expected(), None
        places = [(expected, CLOSE), (expected, second_view)]
        if abs(expected.centre - self.face.centre) > self.face.size / 2:
            places.append((self.face, CLOSE))  # it may have stopped dead
        for place, view in places:
            other = self._whole_face(picture, place, view)
            # A wider look may show a neighbour, so it must be clearly the better.
            if other and (found is None or other.score > found.score + 0.1):
                found = other
            if found and found.score >= np.clip(
                self.face.score - SCORE_NOISE, self._least_score, SURE
            ):
                break
        return found if found and found.score >= self._least_score else None

    def _best_unveiled(self, picture: Picture, place: Sighting) -> tuple[Sighting, Picture] | None:
        views = unveiled(picture, place.box, shrink_for(place.size))
        looks = ((self._best_look(cleared, FINE), cleared) for cleared, _ in views)
        good = [(face, cleared) for face, cleared in looks if face and face.score >= VEILED]
        return max(good, key=lambda look: look[0].score, default=None)

    def _best_guess(self, picture: Picture) -> tuple[Sighting | None, Picture]:
        """With the picture in which it was seen, which may be without a veil."""
        expected, found = self._expected(), self._best_look(picture, WIDE)
        # A weak hit on a face that needed the judge is often a part of it, and would lead astray.
        judge_first = self.face.vouched and (found is None or found.score < SURE)
        if judge_first and (vouched := self.judge(picture, expected)):
            return vouched, picture
        if found is None or found.score < VEILED:
            found, picture = self._best_unveiled(picture, expected) or (found, picture)
        return found or (None if judge_first else self.judge(picture, expected)), picture

    def _find(self, picture: Picture) -> Sighting | None:
        found, picture = self._best_guess(picture)
        if found is None:
            return None
        self._doubtful = self._doubtful + 1 if found.score < SURE else 0
        if self._doubtful % (4 * RETRY_EVERY) == RETRY_EVERY:
            found = best_roll(self._looker, picture, found)
        return found
