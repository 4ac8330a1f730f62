"""The audit's checks that see every frame of the original and of the encoded output."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from disguise.boxes import areas, grown, intersection, iou, padded
from disguise.methods.base import Face
from disguise.methods.solid import cover_extent
from disguise.models.recognisers import ChipCutter, DlibResnet
from disguise.settings import Detection
from disguise.tracking.changes import Changes, cells, regions, thumbnail
from disguise.tracking.detectors import DETECTORS, least_score
from disguise.tracking.looking import Looker, Sighting
from disguise.tracking.veils import unveiled
from disguise.video.index import VideoIndex
from disguise.video.picture import Picture
from disguise.video.stretch import displayed, stretch_of

INNER = -0.18  # the corners of a box hold background, which a swap leaves as it is
MIN_CONTRAST = 1.5  # grey levels; a flatter patch shows nothing
ENCODING_ERROR, MATCH_SHARE = 0.8, 0.17  # grey levels, and a share of the patch's contrast
TICK_SECONDS, SWEEP_SECONDS = 0.2, 1.0
BLOCK_SWEEPS = 6
TURNS = (0, 1, 3, 2, 0.5, 3.5, 1.5, 2.5)  # right angles: MTCNN misses a face half way between two
UPRIGHT, ROLLED = 0, range(1, len(TURNS))
Place = tuple[np.ndarray, int, int]  # a box to search, which of TURNS, and the gain
CONTEXT = 32
SHADOW_GAIN = 6  # MTCNN misses more in a brighter view
FAINT, FAINT_SIZE = 0.85, 64  # this share of the threshold will do for a face under so many pixels
EXPLAINED = 0.6  # of a detected face, that must lie in a cover
SAME_FACE = 0.35  # intersection over union with an expected face: less may be a child on its lap
LIKENESS_SECONDS = 0.5
REAL_EVERY = 4  # of the samples
REAL, DISGUISED, LABELLED = "real", "disguised", "labelled"
BOX_PADDING = 0.25  # so that a finding can become a cover as it is


@dataclass(frozen=True)
class Pace:
    """How many frames lie between two looks of each kind."""

    tick: int
    sweep: int
    likeness: int

    @classmethod
    def of(cls, index: VideoIndex) -> Pace:
        return cls(*map(index.frames_in, (TICK_SECONDS, SWEEP_SECONDS, LIKENESS_SECONDS)))

    @property
    def block(self) -> int:
        """The checks start afresh at its multiples, with an upright search of the whole picture."""
        return self.sweep * BLOCK_SWEEPS


@dataclass(frozen=True)
class Hit:
    frame: int
    box: np.ndarray
    strength: float


def unchanged_share(original: Picture, output: Picture, box: np.ndarray) -> float:
    """How many of the four halves of a box (top, bottom, left, right) still match the input."""
    region = original.region(padded(box, INNER)) or original.region(box)
    if region is None:
        return 0
    # Smoothing takes out the grain, which the encoder does not keep.
    before, after = (
        cv2.blur(picture.planes(region)[0].astype(np.float32), (3, 3))
        for picture in (original, output)
    )
    row, column = (max(1, side // 2) for side in before.shape)
    matches = 0
    for half in (np.s_[:row], np.s_[-row:], np.s_[:, :column], np.s_[:, -column:]):
        contrast = float(before[half].std())
        error = float(np.sqrt(np.square(after[half] - before[half]).mean()))
        matches += contrast > MIN_CONTRAST and error < ENCODING_ERROR + MATCH_SHARE * contrast
    return matches / 4


class SecondOpinion:
    """Searches the output with another detector: what changed, and all of it once a second."""

    def __init__(self, detector: Detection, index: VideoIndex) -> None:
        self._threshold = least_score(detector)
        entry = DETECTORS[detector.detector]
        self._looker = Looker((entry.load_for_audit or entry.load)(FAINT * self._threshold))
        self._whole_face = entry.whole_face
        self._pace, self._last = Pace.of(index), len(index) - 1
        self._stretch = np.tile(stretch_of(index), 2)
        self._whole = (self._stretch * [0, 0, index.width, index.height]).round().astype(int)
        self._watched: list[Place] = []

    def look(
        self,
        number: int,
        output: Picture,
        covered: Sequence[np.ndarray],
        expected: Sequence[Face] = (),
    ) -> list[Hit]:
        """Frames come in order, from the first of a block.

        `covered` has the boxes that were filled. An `expected` face is shown or may be swapped.
        Nothing hides what is beside it, so it explains only itself and its parts.
        """
        covers = self._displayed(covered)
        boxes = self._in_view(self._displayed([face.box for face in expected]))
        extents = self._displayed([cover_extent(face) for face in expected])
        output, hits = displayed(output), list[Hit]()
        places = self._places(number, thumbnail(output), np.vstack([covers, boxes]))
        for place, turn, gain in places:
            views = [(output, [place])]
            if gain == 1 and number % self._pace.tick == 0:
                views += unveiled(output, place)
            for face in self._faces(views, TURNS[turn], gain):
                if face.score < self._threshold and face.size >= FAINT_SIZE:
                    continue
                inside = self._in_view(face.box)
                is_same = iou(boxes, inside) >= SAME_FACE
                itself = extents[is_same | (face.score < self._whole_face)]
                others = np.vstack([covers, itself, *(hit.box for hit in hits)])
                if not (intersection(others, inside) >= EXPLAINED * areas(inside)).any():
                    hits.append(Hit(number, face.box, face.score))
                    self._watched.append((padded(face.box, 0.7), turn, gain))
        return [replace(hit, box=hit.box / self._stretch) for hit in hits]

    def _displayed(self, boxes: Sequence[np.ndarray]) -> np.ndarray:
        return np.reshape(boxes, (-1, 4)) * self._stretch

    def _in_view(self, boxes: np.ndarray) -> np.ndarray:
        return boxes.clip(0, np.tile(self._whole[2:], 2))

    def _faces(
        self, views: list[tuple[Picture, list[np.ndarray]]], turn: float, gain: int
    ) -> Iterator[Sighting]:
        for picture, boxes in views:
            for box in boxes:
                yield from self._looker.within(picture, box, 1, turn, gain)

    def _places(self, number: int, small: np.ndarray, accounted: np.ndarray) -> list[Place]:
        if number % self._pace.block == 0:
            self._changes, self._watched = Changes(small, len(TURNS)), []
        self._changes.advance(small)
        masks, places = {UPRIGHT: self._changes.sudden()}, list[Place]()
        if (arrivals := self._changes.arrivals()).any():
            masks |= dict.fromkeys(ROLLED, arrivals)
        if number % self._pace.tick == 0:
            places, self._watched = self._watched[-8:], []
        for turn in self._due(number):
            masks[turn] = masks.get(turn, 0) | self._changes.gradual(turn)
        for turn, mask in masks.items():
            for box in accounted:
                mask[cells(box)] = 0
            for box in regions(mask, CONTEXT):
                self._changes.mark_searched(box, turn)
                places.append((grown(box, CONTEXT), turn, 1))
            places += self._in_shadow(mask, turn)
        if number % self._pace.sweep == 0:
            pair, second = divmod(number // self._pace.sweep, 2)
            turn = ROLLED[pair % len(ROLLED)] if second else UPRIGHT
            places += [(self._whole, turn, 1), *self._in_shadow(None, turn)]
        return places

    def _in_shadow(self, mask: np.ndarray | None, turn: int) -> list[Place]:
        boxes = regions(self._changes.shadows(mask), CONTEXT)
        return [(grown(box, CONTEXT), turn, SHADOW_GAIN) for box in boxes]

    def _due(self, number: int) -> list[int]:
        """The turns at which gradual changes are searched in this frame."""
        if number == self._last or (number + 1) % self._pace.block == 0:  # they are then forgotten
            return [UPRIGHT, *ROLLED]
        tick, rest = divmod(number, self._pace.tick)
        rolled = [ROLLED[(2 * tick + step) % len(ROLLED)] for step in (0, 1)]
        return [] if rest else [UPRIGHT, *rolled]


class Likeness:
    """Embeds samples of the disguised face, and fewer of the real one."""

    def __init__(self, index: VideoIndex) -> None:
        self._pace = Pace.of(index)
        self._cut, self._recognise = ChipCutter(), DlibResnet()
        self._sampled: dict[str, tuple[int, int]] = {}

    def look(self, original: Picture, output: Picture, face: Face) -> dict[str, np.ndarray]:
        """The embeddings that are due: the first chance in each stretch of a block is taken."""
        block, offset = divmod(face.frame, self._pace.block)
        due = {}
        for kind, picture, every in ((REAL, original, REAL_EVERY), (DISGUISED, output, 1)):
            stretch = block, offset // (every * self._pace.likeness)
            if self._sampled.get(kind) != stretch:
                self._sampled[kind] = stretch
                due[kind] = self.embed(picture, face)
        return due

    def embed(self, picture: Picture, face: Face) -> np.ndarray:
        return self._recognise([self._cut(picture, face.box, face.roll)])[0]
