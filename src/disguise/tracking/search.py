"""Find every face of a video while searching little of it.

A block of frames starts with a search of the whole picture at four turns. After that, known faces
are followed on small crops, and only what changed is searched: at once if it appeared suddenly,
else at the next tick. A new face is also followed backwards, and a lost one is traced as a smear,
with a score of 0. Blocks share nothing, so they run side by side.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy as np

from disguise.boxes import grown, padded
from disguise.models.centerface import CenterFace
from disguise.runtime import progress, threads
from disguise.tracking.camera import CameraWatch
from disguise.tracking.changes import Changes, cells, face_change, regions, thumbnail
from disguise.tracking.confirming import KEPT_SHARE, Confirmer, Hit
from disguise.tracking.detectors import BLOCK_SECONDS, COLUMNS
from disguise.tracking.following import EAGER_RETRIES, SURE, Follower, Judge
from disguise.tracking.looking import FINE, SHADOW_GAIN, Looker, Sighting
from disguise.tracking.scout import SCORE as SCOUTED_SCORE
from disguise.tracking.scout import Scout
from disguise.tracking.smears import Smear
from disguise.tracking.veils import unveiled
from disguise.tracking.witness import Witness
from disguise.video.decode import Video
from disguise.video.picture import Picture

FAINT_SCORE = 0.09  # a hit that is worth a second judge, or in a small face a closer look
TICK_SECONDS = 0.1
HISTORY_SECONDS = 0.8  # longer than a round of ticks
HISTORY_PIXELS = 130_000_000
PATIENCE_SECONDS = 0.4
SMEAR_SECONDS = 2
TURNS = (0, 1, 3, 2)
TICK_TURNS = (0, 1, 0, 3, 0, 2)
CLOSE_CONTEXT = 16
# How much smaller a region is seen, and the pixels of context around it: a large face may have
# changed only in part.
VIEWS = ((4, 96), (1, CLOSE_CONTEXT))
DIAGONAL_SHADOW = 40  # pixels: a smaller patch holds no face that shows at half size
UNVEILED_SCORE = 0.45  # without its lines, a fist or a print passes for a face more easily
SAME_PLACE = 0.3  # face sizes


@dataclass(frozen=True)
class View:
    """One way to show a box to the network."""

    box: np.ndarray
    shrink: int
    context: int
    gain: int = 1
    slant: float = 0  # right angles, on top of each turn


class BlockSearch:
    def __init__(self, video: Video, looker: Looker, threshold: float, thorough: bool) -> None:
        self._video, self._looker, self._witness = video, looker, Witness()
        self._threshold, self._thorough, self._scout = threshold, thorough, Scout()
        self._confirmer = Confirmer(looker, self._witness, threshold)
        self._unveiled_confirmer = Confirmer(
            looker, self._witness, max(threshold, UNVEILED_SCORE), FINE
        )
        index = video.index
        self._tick, self._patience = map(index.frames_in, (TICK_SECONDS, PATIENCE_SECONDS))
        self._whole = np.array([0, 0, index.width, index.height])
        self._memory = min(
            index.frames_in(HISTORY_SECONDS), HISTORY_PIXELS // (index.width * index.height)
        )
        self._history: deque[tuple[int, Picture]] = deque(maxlen=self._memory)
        self._thumbnails: dict[int, np.ndarray] = {}  # of the history, and one frame to each side
        self._rows: list[list[float]] = []
        self._followers: list[Follower] = []
        self._seen: dict[int, list[Sighting]] = defaultdict(list)
        self._smears: list[tuple[int, Smear]] = []  # each with its last frame
        self._traced: list[tuple[int, Sighting]] = []

    def run(self, block: range, watch: CameraWatch, thread_count: int | None = None) -> np.ndarray:
        """Rows of COLUMNS. It follows faces past the ends of the block."""
        stop = min(len(self._video.index), block.stop + len(block))
        frames = range(max(0, block.start - self._memory), stop)
        for number, picture in self._video.pictures(frames, thread_count, writable=False):
            small = self._thumbnails[number] = thumbnail(picture)
            self._thumbnails.pop(number - self._memory - 2, None)
            if block.start - 1 <= number < block.stop:
                watch.see(number, small)
            if number >= block.start:
                self._follow(number, picture, small)
                if number == block.start:
                    self._changes = Changes(small, len(TURNS))
                if number < block.stop:
                    self._changes.advance(small)
                    self._search(number, picture, whole=self._thorough or number == block.start)
                else:  # the next block will find the clear faces, but perhaps not the others
                    self._followers = [f for f in self._followers if f.face.score < SURE]
                    if not (self._followers or self._smears):
                        break
            self._history.appendleft((number, picture))
        for number, smear in self._traced:  # a face that is often lost starts many smears
            if not self._is_known(number, smear):
                self._seen[number].append(smear)
                self._rows.append([number, *smear.box, smear.score, smear.roll, 0])
        return np.array(self._rows, np.float32).reshape(-1, len(COLUMNS))

    def _follow(self, number: int, picture: Picture, small: np.ndarray) -> None:
        looks = [(follower, follower.look(picture, small)) for follower in self._followers]
        # Two followers may find one face. It belongs to the one that expected it there.
        for follower, found in sorted(looks, key=lambda look: look[0].surprise(look[1])):
            before, was_lost = follower.face, follower.missed > EAGER_RETRIES
            follower.accept(found if found and self._record(number, found) else None, small)
            if was_lost and not follower.missed:  # it may be another face, that dashed in
                self._follow_back(follower.face, number, follower.judge)
            # Whether it lost its face or leapt, it may have left a face behind.
            if follower.missed in (1, self._patience) or not before.holds(follower.face):
                self._changes.mark_unsearched(before.box)
            if follower.missed == 1 and self._history:
                smear = Smear(before, self._thumbnails[number - 1])
                self._smears.append((number + self._video.index.frames_in(SMEAR_SECONDS), smear))
        self._smears = [
            (last, smear)
            for last, smear in self._smears
            if number <= last and self._trace(number, smear, small)
        ]
        self._followers = [f for f in self._followers if f.missed <= self._patience]

    def _trace(self, number: int, smear: Smear, small: np.ndarray) -> bool:
        if found := smear.trace(small):
            self._traced.append((number, found))
        return smear.is_live

    def _is_known(self, number: int, face: Sighting) -> bool:
        return any(known.holds(face) for known in self._seen[number])

    def _record(self, number: int, face: Sighting) -> bool:
        if self._is_known(number, face):
            return False
        self._seen[number].append(face)
        box, before = face.box, self._thumbnails.get(number - 1)
        change = face_change(box, self._thumbnails[number], before)
        self._rows.append([number, *box, face.score, face.roll, change])
        return True

    def _search(self, number: int, picture: Picture, whole: bool) -> None:
        searches = self._search_in, self._search_unveiled, self._scout_in
        if whole:
            for search in searches:
                search(number, picture, None, TURNS)
            return
        self._search_in(number, picture, self._unknown(number, self._changes.sudden()), TURNS)
        if number == len(self._video.index) - 1:  # no later tick will come
            turns: Iterable[int] = TURNS
        else:
            tick, rest = divmod(number, self._tick)
            turns = [] if rest else [TICK_TURNS[tick % len(TICK_TURNS)]]
        for turn in turns:
            changed = self._changes.gradual(turn)
            for search in searches:
                search(number, picture, self._unknown(number, changed), [turn])

    def _unknown(self, number: int, mask: np.ndarray) -> np.ndarray:
        for face in self._seen[number]:
            mask[cells(padded(face.box, 0.15))] = 0
        return mask

    def _views(self, mask: np.ndarray | None) -> Iterator[View]:
        """No mask means everywhere."""
        for shrink, context in VIEWS:
            for box in [self._whole] if mask is None else regions(mask, context):
                yield View(box, shrink, context)
        for box in regions(self._changes.shadows(mask), CLOSE_CONTEXT):
            yield View(box, 1, CLOSE_CONTEXT, SHADOW_GAIN)
            # Half way between two turns, a dark face may not give even a faint hit.
            if min(box[2:] - box[:2]) >= DIAGONAL_SHADOW:
                yield View(box, 2, 2 * CLOSE_CONTEXT, SHADOW_GAIN, slant=0.5)

    def _search_in(
        self, number: int, picture: Picture, mask: np.ndarray | None, turns: Iterable[int]
    ) -> None:
        hits: list[Hit] = []
        for view in self._views(mask):
            wider = grown(view.box, view.context)
            for turn in turns:
                angle = turn + view.slant
                found = self._looker.within(picture, wider, view.shrink, angle, view.gain)
                hits += [Hit(face, angle == 0 and view.gain == 1) for face in found]
                if turns is TURNS:  # there may be no second chance
                    hits += map(Hit, _diagonals(filter(self._confirmer.is_candidate, found), angle))
                if view.shrink == view.gain == 1:
                    self._changes.mark_searched(view.box, turn)
        self._confirm(number, picture, hits, self._confirmer)

    def _search_unveiled(
        self, number: int, picture: Picture, mask: np.ndarray | None, turns: Iterable[int]
    ) -> None:
        for region in [self._whole] if mask is None else regions(mask, CLOSE_CONTEXT):
            for cleared, boxes in unveiled(picture, region):
                hits = [
                    Hit(face, turn == 0)
                    for box, turn in product(boxes, turns)
                    for face in self._looker.within(cleared, box, 1, turn)
                ]
                self._confirm(number, cleared, hits, self._unveiled_confirmer)

    def _confirm(
        self, number: int, picture: Picture, hits: list[Hit], confirmer: Confirmer
    ) -> None:
        for face in confirmer.faces(picture, hits, partial(self._is_known, number)):
            self._take_up(number, face, self._witness)

    def _scout_in(
        self, number: int, picture: Picture, mask: np.ndarray | None, turns: Iterable[int]
    ) -> None:
        if self._threshold > SCOUTED_SCORE:
            return
        boxes = None if mask is None else regions(mask, CLOSE_CONTEXT)
        for face in self._scout.faces(picture, boxes, turns, partial(self._is_known, number)):
            self._take_up(number, face, self._scout.closer)

    def _take_up(self, number: int, face: Sighting, judge: Judge) -> None:
        if self._record(number, face):
            self._followers.append(self._follower(face, number, judge))
            self._follow_back(face, number, judge)

    def _follower(self, face: Sighting, seen_in: int, judge: Judge) -> Follower:
        least = self._threshold * KEPT_SHARE
        return Follower(self._looker, judge, face, self._thumbnails[seen_in], least)

    def _follow_back(self, face: Sighting, seen_in: int, judge: Judge) -> None:
        backwards = self._follower(face, seen_in, judge)
        later, smear = self._thumbnails[seen_in], None
        for number, picture in self._history:
            small = self._thumbnails[number]
            found = backwards.look(picture, small)
            if found and not self._record(number, found):
                if backwards.surprise(found) < SAME_PLACE:
                    break  # it joins up with what was already followed
                found = None
            backwards.accept(found, small)
            if backwards.missed == 1:
                smear = Smear(backwards.face, later)
            if smear and not self._trace(number, smear, small):
                smear = None
            later = small
            if backwards.missed > self._patience and not smear:
                break


def _diagonals(faces: Iterable[Sighting], turn: float) -> list[Sighting]:
    """Half way between two turns the network barely sees a face, and misjudges its roll."""
    rolls = [(turn + side) * np.pi / 2 for side in (-0.5, 0.5)]
    return [replace(face, roll=roll) for face in faces for roll in rolls]


def search(
    video: Video, threshold: float, thorough: bool, frames: range, steps: np.ndarray
) -> np.ndarray:
    """Rows of COLUMNS. Some lie outside `frames`, and some are there twice."""
    length = video.index.frames_in(BLOCK_SECONDS)
    starts = range(frames.start // length * length, frames.stop, length)
    blocks = [range(max(s, frames.start), min(s + length, frames.stop)) for s in starts]
    workers = max(1, min(threads(), len(blocks)))
    share = threads() // workers
    looker = Looker(CenterFace(min(FAINT_SCORE, threshold * KEPT_SHARE), share))

    def run(block: range) -> np.ndarray:
        watch = CameraWatch(steps, length)
        return BlockSearch(video, looker, threshold, thorough).run(block, watch, share)

    with ThreadPoolExecutor(workers) as pool:
        done = pool.map(run, blocks)
        no_rows = np.zeros((0, len(COLUMNS)), np.float32)
        return np.concatenate([no_rows, *progress(done, len(blocks), "block")])
