"""Trace what still shows of a face that the detector has lost: an eye beside a head or a toy.

Each end of a chain that is surely a face is traced away from it, so also backwards. Video decodes
only forwards, so it is read in a few passes, and each gives every live trace one more stretch.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial

import cv2
import numpy as np
import pandas as pd

from disguise.boxes import CORNERS, areas, centres, interpolate, intersection, sizes
from disguise.models.crops import crop_matrix
from disguise.runtime import progress
from disguise.tracking.appearance import strangers_to
from disguise.tracking.camera import Camera
from disguise.tracking.chains import spans
from disguise.tracking.padding import BRIDGE_SECONDS
from disguise.tracking.patches import FACE, Patches
from disguise.tracking.pieces import PROOFS, has_proof
from disguise.video.decode import Video
from disguise.video.index import VideoIndex
from disguise.video.picture import Picture

COLUMNS = ["frame", *CORNERS, "chain", "end"]  # `end` is the chain's frame that it starts from
VIEWS, VIEW_SECONDS = 4, 0.5  # the face is known by its clearest view in each such time
STEP_SECONDS = 0.1
PASS_SECONDS = (2, 4, 8, 16, 16, 14)
PATIENCE_SECONDS = (2, 6)  # without a match: before the first, and after it
LINGER_SECONDS = 0.3
LEAST_LIKENESS = 0.68
LEAST_IN_VIEW = 0.5  # of a box: a face is on its way out below it, and any match would be chance
SIDE, WINDOW, REACH = 192, 64, 12  # in a crop: what a pass keeps, a step reads, and a face moves
SAME_PLACE = 0.25  # face sizes: a face found further off may be the one in front


@dataclass(frozen=True)
class End:
    chain: int
    frame: int
    direction: int
    path: np.ndarray  # the lost box in each frame up to the limit, if the face stays where it is
    views: dict[int, np.ndarray]  # boxes by frame
    limit: int  # the last frame to trace
    strangers: np.ndarray  # by chain: a face that is someone else's does not end the trace


class Trace:
    """Its own boxes and centres are as the end's frame would show them."""

    def __init__(self, end: End, index: VideoIndex, clear: pd.DataFrame) -> None:
        """It ends if it meets its face in `clear`, which is indexed by frame."""
        self.end, self._index, self._clear, self._reached = end, index, clear, end.frame
        self._scale = np.median([sizes(box).max() for box in end.views.values()]) / FACE
        self._patches: dict[int, Patches] = {}
        self._found = {end.frame: end.path[0]}
        self._crops: dict[int, np.ndarray] = {}
        self._centre = centres(end.path[0])

    @property
    def is_live(self) -> bool:
        return self._reached != self.end.limit and self._is_recent(self._reached)

    def next_stretch(self, seconds: float) -> list[int]:
        """The frames to `keep`, in increasing order. Traces share them, so each decodes once."""
        end, start = self.end, self._reached
        length = min(self._index.frames_in(seconds), abs(end.limit - start))
        self._reached += end.direction * length
        frames = start + end.direction * np.arange(1, length + 1)
        frames = frames[frames % self._index.frames_in(STEP_SECONDS) == 0]
        return sorted({*frames.tolist(), *(end.views.keys() - self._patches.keys())})

    def keep(self, number: int, picture: Picture) -> None:
        if (box := self.end.views.get(number)) is not None:
            crop = _crop(picture, centres(box), self._scale, WINDOW)
            self._patches[number] = Patches(crop, sizes(box) / self._scale)
        else:
            zoom, shift = self._view(number)
            centre = self._centre * zoom + shift[:2]
            self._crops[number] = _crop(picture, centre, self._scale * zoom[0], SIDE)

    def follow(self) -> None:
        """Through the kept crops."""
        for number in sorted(self._crops, reverse=self.end.direction < 0):
            if not self._is_recent(number):
                break
            rows, (zoom, shift) = self._clear.loc[number:number].to_numpy(), self._view(number)
            faces = (rows[:, :4] - shift) / zoom
            is_stranger = self.end.strangers[rows[:, 4].astype(int)]
            if (box := self._find(self._without(self._crops[number], faces[is_stranger]))) is None:
                continue
            apart = centres(faces[~is_stranger]) - centres(box)
            is_seen = (np.hypot(*apart.T) < SAME_PLACE * sizes(box).max()).any()
            if is_seen or _has_left(box * zoom + shift, self._index):
                self._reached = self.end.limit
                break
            self._found[number] = box
        self._crops, self._centre = {}, centres(self._found[self._last_found])

    def rows(self) -> np.ndarray:
        end, known = self.end, sorted(self._found)
        length = abs(self._last_found - end.frame)
        if length:
            length += self._index.frames_in(LINGER_SECONDS)
        steps = np.arange(1, min(length, abs(end.limit - end.frame)) + 1)
        frames = end.frame + end.direction * steps
        boxes = interpolate(frames, np.array(known), np.array([self._found[n] for n in known]))
        zooms, shifts = self._view(frames)
        origin = np.tile([end.chain, end.frame], (len(frames), 1))
        return np.column_stack([frames, boxes * zooms + shifts, origin])

    def _view(self, frames: int | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The factor and the shift that take one of our boxes into the picture of each frame."""
        first, boxes = self.end.path[0], self.end.path[np.abs(frames - self.end.frame)]
        zooms = sizes(boxes)[..., :1] / sizes(first)[0]
        return zooms, boxes - first * zooms

    @property
    def _last_found(self) -> int:
        return next(reversed(self._found))

    def _is_recent(self, number: int) -> bool:
        patience = PATIENCE_SECONDS[self._last_found != self.end.frame]
        return abs(number - self._last_found) < self._index.frames_in(patience)

    def _without(self, crop: np.ndarray, faces: np.ndarray) -> np.ndarray:
        """Blacked out, since any face has patches like those of another."""
        middles = (centres(faces) - self._centre) / self._scale + (SIDE - 1) / 2
        for middle, axes in zip(middles, sizes(faces) / self._scale, strict=True):
            cv2.ellipse(crop, (middle.tolist(), axes.tolist(), 0), (0, 0, 0), cv2.FILLED)
        return crop

    def _find(self, crop: np.ndarray) -> np.ndarray | None:
        moved = ((centres(self._found[self._last_found]) - self._centre) / self._scale).round()
        window = cv2.getRectSubPix(crop, (WINDOW, WINDOW), (moved + (SIDE - 1) / 2).tolist())
        looks = [(*self._patches[n].find(window, REACH), box) for n, box in self.end.views.items()]
        likeness, shift, box = max(looks, key=lambda look: look[0])
        if likeness < LEAST_LIKENESS:
            return None
        return box + np.tile(self._centre + (moved + shift) * self._scale - centres(box), 2)


def _crop(picture: Picture, centre: np.ndarray, scale: float, side: int) -> np.ndarray:
    return picture.warp(crop_matrix(centre, side * scale, 0, side), side)


def _has_left(box: np.ndarray, index: VideoIndex) -> bool:
    whole = np.array([0, 0, index.width, index.height])
    return bool(intersection(box, whole) < LEAST_IN_VIEW * areas(box))


def trace_remnants(
    video: Video,
    chains: pd.DataFrame,
    groups: np.ndarray | None = None,
    camera: Camera | None = None,
) -> pd.DataFrame:
    """A row of COLUMNS for each frame in which a part of a lost face may show.

    `groups` says which chains are one person. Without it, any of them may be.
    """
    index, extents = video.index, spans(chains)
    people = np.zeros(len(extents), int) if groups is None else groups
    strangers = cache(partial(strangers_to, groups=people, extents=extents))
    camera, traces, begun = camera or Camera.at_rest(index), list[Trace](), set[int]()
    # A faint chain may be the toy in front, so it ends only the traces of other faint ones.
    for proof in PROOFS:
        # A short piece of a sure link starts a trace, but may be someone else, so it ends none.
        starting = chains.assign(clear=has_proof(chains, "chain", proof, index))
        starting = starting[has_proof(chains, "link", proof, index)]
        clear = starting[starting["clear"]].set_index("frame")[[*CORNERS, "chain"]].sort_index()
        ends = _loose_ends(starting, begun, camera, lambda chain: strangers(people[chain]))
        traces += [Trace(end, index, clear) for end in ends]
        begun |= set(starting["chain"])
    for seconds in PASS_SECONDS:
        stretches = {trace: trace.next_stretch(seconds) for trace in traces if trace.is_live}
        if not stretches:
            break
        waiting = defaultdict(list)
        for trace, frames in stretches.items():
            for number in frames:
                waiting[number].append(trace)
        pictures = video.pictures(sorted(waiting), writable=False)
        for number, picture in progress(pictures, len(waiting)):
            for trace in waiting[number]:
                trace.keep(number, picture)
                if number == stretches[trace][-1]:
                    trace.follow()
    rows = np.vstack([np.zeros((0, len(COLUMNS))), *(trace.rows() for trace in traces)])
    kinds = dict.fromkeys(COLUMNS, np.int32) | dict.fromkeys(CORNERS, np.float32)
    return pd.DataFrame(rows, columns=COLUMNS).astype(kinds)


def _loose_ends(
    chains: pd.DataFrame, begun: set[int], camera: Camera, strangers_of: Callable[[int], np.ndarray]
) -> Iterator[End]:
    """Ends within the picture, but not those that padding bridges to the same face and place."""
    seen, index = chains[chains["source"] == "detected"], camera.index
    by_chain, by_link = seen.groupby("chain"), seen.groupby("link")
    longest = index.frames_in(sum(PASS_SECONDS) + LINGER_SECONDS + STEP_SECONDS)
    for direction, edge in ((1, len(index) - 1), (-1, 0)):
        starts = by_chain.first() if direction > 0 else by_chain.last()
        places = centres(starts[CORNERS].to_numpy())
        for _, rows in seen[~seen["chain"].isin(begun)].groupby("chain"):
            strangers = strangers_of(chain := int(rows["chain"].iloc[0]))
            last = int(rows["frame"].to_numpy()[::-direction][0])
            # A needless cut just before the end must not leave the trace with a single view.
            rows = by_link.get_group(rows["link"].iloc[0])
            rows = rows[(direction * (last - rows["frame"]) >= 0) & ~strangers[rows["chain"]]]
            frames, boxes, scores = (
                rows[each].to_numpy()[::-direction] for each in ("frame", CORNERS, "score")
            )
            if last == edge or _has_left(boxes[0], index):
                continue
            ages = np.abs(frames - last) // index.frames_in(VIEW_SECONDS)
            clearest = pd.Series(scores[ages < VIEWS]).groupby(ages[ages < VIEWS]).idxmax()
            views = {int(frames[row]): boxes[row] for row in clearest}
            reach = min(longest, abs(edge - last))
            gaps = direction * (starts["frame"].to_numpy() - last)
            is_sure = starts["clear"].to_numpy() | ~starts.at[chain, "clear"]
            later = np.flatnonzero(
                (gaps > 0) & (gaps <= reach) & is_sure & ~strangers[starts.index]
            )
            for path in camera.paths(boxes[0], last, last + direction * reach):
                apart = np.hypot(*(places[later] - centres(path[gaps[later]])).T)
                returns = gaps[later[apart < SAME_PLACE * sizes(boxes[0]).max()]]
                if not (returns <= index.frames_in(BRIDGE_SECONDS)).any():
                    limit = last + direction * int(returns.min(initial=reach + 1) - 1)
                    yield End(chain, last, direction, path, views, limit, strangers)
