"""Run a detector on part of a picture: a region to search, or a levelled crop around one face."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from disguise.models.crops import crop_matrix, shrunk
from disguise.video.picture import Picture

CLOSE = (64, 38)  # a crop's side and the face's height in it
WIDE = (128, 34)
FINE = (128, 56)  # dearer, and surer of a face whose veil was taken away
SIDE_MULTIPLE = 32
MAX_TILE, TILE_OVERLAP = 1280, 128
MAX_SIZE_RATIO = 1.7
CANDIDATE_SCORE = 0.15  # worth a closer look
# The detector was trained on well-lit faces. These are the most gain for a dim picture as a whole,
# and for a dark face in it, and the grey level to which such a face is raised.
MAX_GAIN, SHADOW_GAIN, FACE_LEVEL = 4, 8, 110
SMALL = 42  # pixels
# A small, dark face shows best when it is raised further, and smoothed by this many of its pixels.
SMALL_GAIN, SMALL_LEVEL, GRAIN = 16, 170, 0.55
# Below this grey level a sensor's grain drowns a face of any size, so it is smoothed further: by
# this many of its own pixels, and at least this many of the crop's.
DROWNED, DROWNED_GRAIN, LEAST_SMOOTHING = 28, 0.77, 1.0
SHADOW_SMOOTHING = 0.8  # pixels, for a region that is brightened
MIRROR_BELOW = 36  # grey level: the score of a darker face is partly luck, so it gets two chances


@dataclass(frozen=True)
class Sighting:
    """A face in its own frame of reference, which stays the same however it rolls."""

    centre: complex
    width: float
    height: float
    roll: float
    score: float
    vouched: bool = False  # by another network than the detector

    @property
    def size(self) -> float:
        return max(self.width, self.height)

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def is_small(self) -> bool:
        return self.size < SMALL

    @property
    def box(self) -> np.ndarray:
        """Around the face's ellipse."""
        cos, sin = math.cos(self.roll), math.sin(self.roll)
        x, y = self.centre.real, self.centre.imag
        half_width = math.hypot(self.width * cos, self.height * sin) / 2
        half_height = math.hypot(self.width * sin, self.height * cos) / 2
        return np.array([x - half_width, y - half_height, x + half_width, y + half_height])

    def other_turns(self) -> list[Sighting]:
        """The same place at the three other right angles."""
        return [replace(self, roll=self.roll + turn * math.pi / 2) for turn in (1, 2, 3)]

    def holds(self, other: Sighting) -> bool:
        """Whether `other` is this face again, or a part of it."""
        # The witness can take a nose for a mouth, and so find a face again half a face away.
        near = abs(other.centre - self.centre) < (0.7 if other.vouched else 0.35) * self.size
        return near and other.size < MAX_SIZE_RATIO * self.size


class Looker:
    def __init__(self, network: Callable[[np.ndarray], np.ndarray]) -> None:
        self._network = network

    def around(
        self, picture: Picture, expected: Sighting, view: tuple[int, int] = CLOSE
    ) -> Sighting | None:
        """The face of about the expected size that is nearest to the expected place."""
        side, height = view
        centre = np.array([expected.centre.real, expected.centre.imag])
        length = expected.size * side / height
        matrix = crop_matrix(centre, length, expected.roll, side)
        # A mirror makes a whole face of one that the edge of the picture cuts in half.
        cut = min(*centre, *(np.array([picture.width, picture.height]) - centre)) < length / 3
        borders = [cv2.BORDER_REPLICATE, cv2.BORDER_REFLECT][: 1 + bool(cut)]
        crops = [picture.warp(matrix, side, border) for border in borders]
        alike = [
            face
            for crop in crops
            for face in self._in_crop(crop, height, expected, matrix)
            if 1 / MAX_SIZE_RATIO < face.size / expected.size < MAX_SIZE_RATIO
            and _in_view(face, picture)
        ]
        return max(
            alike,
            key=lambda face: (
                face.score >= CANDIDATE_SCORE,  # a fainter hit counts only if there is no other
                face.score - abs(face.centre - expected.centre) / expected.size / 2,
            ),
            default=None,
        )

    def within(
        self, picture: Picture, box: np.ndarray, shrink: int, turn: float, gain: float = 1
    ) -> list[Sighting]:
        """Faces in a box, seen `shrink` times smaller and turned by `turn` right angles."""
        found = []
        for left, right in _spans(box[0], box[2], picture.width, shrink):
            for top, bottom in _spans(box[1], box[3], picture.height, shrink):
                image = shrunk(picture.bgr((left, top, right, bottom)), shrink)
                if gain > 1:
                    image = cv2.GaussianBlur(image.astype(np.float32), None, SHADOW_SMOOTHING)
                image = _turned(cv2.convertScaleAbs(image, alpha=gain), turn)
                middle = np.array([left + right, top + bottom]) / 2
                matrix = crop_matrix(middle, shrink, turn * np.pi / 2, 1)
                matrix[:, 2] += np.array(image.shape[1::-1]) / 2 - 0.5
                below, beside = (-side % SIDE_MULTIPLE for side in image.shape[:2])
                image = cv2.copyMakeBorder(image, 0, below, 0, beside, cv2.BORDER_REFLECT)
                found += self._faces(image, matrix)
        return [face for face in found if _in_view(face, picture)]

    def in_square(
        self, picture: Picture, middle: np.ndarray, length: int, turn: int, side: int
    ) -> list[Sighting]:
        """Faces in `length` pixels of the picture, for a network that takes exactly `side`."""
        matrix = crop_matrix(middle, length, turn * np.pi / 2, side)
        found = self._faces(picture.warp(matrix, side), matrix)
        return [face for face in found if _in_view(face, picture)]

    def _in_crop(
        self, crop: np.ndarray, height: int, expected: Sighting, matrix: np.ndarray
    ) -> list[Sighting]:
        middle = slice(round(len(crop) / 2 - 0.3 * height), round(len(crop) / 2 + 0.3 * height))
        level = max(1, crop[middle, middle].mean())
        crop = _exposed(crop, level, height, expected)
        found = self._faces(crop, matrix)
        return found + self._faces(crop, matrix, mirrored=True) if level < MIRROR_BELOW else found

    def _in_mirror(self, image: np.ndarray) -> np.ndarray:
        found = self._network(cv2.flip(image, 1))
        found[:, [0, 2]] = image.shape[1] - found[:, [2, 0]]
        found[:, 5] *= -1
        return found

    def _faces(
        self, image: np.ndarray, matrix: np.ndarray, mirrored: bool = False
    ) -> list[Sighting]:
        """`matrix` maps the picture onto the image."""
        if (brightest := int(image.max())) < 160:
            image = cv2.convertScaleAbs(image, alpha=min(MAX_GAIN, 200 / max(brightest, 1)))
        back, shift = 1 / complex(*matrix[:, 0]), complex(*matrix[:, 2])
        scale, turn = abs(back), math.atan2(back.imag, back.real)
        found = self._in_mirror(image) if mirrored else self._network(image)
        return [
            Sighting(
                (complex(x1 + x2, y1 + y2) / 2 - shift) * back,
                (x2 - x1) * scale,
                (y2 - y1) * scale,
                math.remainder(roll + turn, math.tau),
                score,
            )
            for x1, y1, x2, y2, score, roll in found.tolist()
        ]


def _exposed(crop: np.ndarray, level: float, height: int, face: Sighting) -> np.ndarray:
    """For the grey level of the face in its middle, however bright the wall behind it."""
    if level >= FACE_LEVEL:
        return crop
    zoom = height / face.size
    if level < DROWNED:
        sigma = max(LEAST_SMOOTHING, DROWNED_GRAIN * zoom)
    elif face.is_small:
        sigma = GRAIN * zoom
    else:
        return cv2.convertScaleAbs(crop, alpha=min(SHADOW_GAIN, FACE_LEVEL / level))
    smooth = cv2.GaussianBlur(crop, None, sigma)
    return cv2.convertScaleAbs(smooth, alpha=min(SMALL_GAIN, SMALL_LEVEL / level))


def _turned(image: np.ndarray, turn: float) -> np.ndarray:
    """About its centre, on a canvas that holds all of it."""
    if turn == int(turn):
        return np.ascontiguousarray(np.rot90(image, int(turn)))
    size = np.array(image.shape[1::-1])
    matrix = crop_matrix((size - 1) / 2, 1, turn * np.pi / 2, 1)
    canvas = np.ceil(np.abs(matrix[:, :2]) @ size).astype(int)
    matrix[:, 2] += canvas / 2 - 1
    return cv2.warpAffine(image, matrix, canvas.tolist())


def _in_view(face: Sighting, picture: Picture) -> bool:
    """Past the edge a crop shows the border repeated or mirrored, which can pass for a face."""
    x, y, slack = face.centre.real, face.centre.imag, face.size / 4
    return -slack < x < picture.width + slack and -slack < y < picture.height + slack


def _spans(start: float, stop: float, limit: int, shrink: int) -> Iterator[tuple[int, int]]:
    """Even stretches of one axis, grown to lengths that the network takes without padding."""
    step, longest = SIDE_MULTIPLE * shrink, MAX_TILE * shrink
    start, stop = max(0, start), min(limit, stop)
    length = math.ceil((stop - start) / step) * step
    first = int(max(0, min((start + stop - length) / 2, limit - length))) // 2 * 2
    last = min(limit, first + length)
    while last - first > longest:
        yield first, first + longest
        first += longest - TILE_OVERLAP
    yield first, last
