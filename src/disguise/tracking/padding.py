"""How far from its last known box a face may be, while nothing sees it.

A cut in a chain may be needless, and must then uncover nothing. So a face's speed, its usual size
and how long it was followed are those of its `link`, which a cut leaves whole.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from disguise.boxes import CORNERS, centres, grown, interpolate, intersection, sizes
from disguise.tracking.camera import Camera
from disguise.video.index import VideoIndex

PAD_SECONDS = 0.2
SPEED_FRAMES = 3
DRIFT = 0.02  # face sizes a frame, for a face that was at rest
SHARP_SPEED = 0.05  # face sizes; a smaller smear stays within the box
MAX_MARGIN = 1.0  # face sizes
SHRUNK = 0.8  # of the size that a face has for a quarter of the time around
DASH_SPEED = 0.2  # face sizes a frame
FLIGHT_DOUBT = 0.35  # of the distance flown
BRIDGE_SECONDS = 2
SURE_SECONDS = 0.3  # a bridge needs a face that was followed this long at one of its ends
REMNANT_MARGIN = 0.26  # face sizes: enough that no method draws a face on what is in front
# The row that each is made from, its frames from that row, its box and its margin.
Guesses = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]


def with_margins(chains: pd.DataFrame, index: VideoIndex) -> pd.DataFrame:
    laid = chains.assign(frame=_end_to_end(chains))
    seen = laid[laid["source"] == "detected"].sort_values("frame")
    gaps = gap_margins(laid["frame"].to_numpy(), seen) if len(seen) else np.zeros(0, np.float32)
    return chains.assign(margin=np.maximum(gaps, _shrink_margins(chains, index)))


def _end_to_end(chains: pd.DataFrame) -> np.ndarray:
    """Frame numbers that lay the links far apart in time, so that one call serves them all."""
    return chains["link"].to_numpy(np.int64) * 2**32 + chains["frame"].to_numpy()


def gap_margins(frames: np.ndarray, seen: pd.DataFrame) -> np.ndarray:
    """Pixels of doubt about boxes at `frames`: most midway between sightings, and at speed."""
    known, boxes = seen["frame"].to_numpy(), seen[CORNERS].to_numpy()
    after = np.searchsorted(known, frames).clip(max=len(known) - 1)
    before = (np.searchsorted(known, frames, side="right") - 1).clip(min=0)
    unseen = np.minimum(np.abs(frames - known[before]), np.abs(known[after] - frames))
    size = sizes(boxes[before]).mean(axis=1)
    moved = np.linalg.norm(centres(boxes[after]) - centres(boxes[before]), axis=1)
    speed = moved / np.maximum(known[after] - known[before], 1)
    doubt = np.maximum(unseen * (speed / 2 + DRIFT * size), _smears(known, boxes)[before])
    return np.minimum(doubt, MAX_MARGIN * size / 2).astype(np.float32)


def _smears(known: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """A fast face is blurred along its path, and detectors box only a part of the smear."""
    speeds = np.linalg.norm(np.diff(centres(boxes), axis=0), axis=1) / np.diff(known).clip(min=1)
    fastest = np.maximum(np.append(speeds, 0), np.append(0, speeds))
    return (fastest / 2 - SHARP_SPEED * sizes(boxes).mean(axis=1)).clip(min=0)


def _shrink_margins(chains: pd.DataFrame, index: VideoIndex) -> np.ndarray:
    """A box far smaller than those just before or after it may hold any part of the face."""
    rows = chains[["link", "frame"]].assign(size=sizes(chains[CORNERS].to_numpy()).mean(axis=1))
    rows = rows.reset_index(drop=True).sort_values(["link", "frame"])
    window = 2 * max(index.frames_in(PAD_SECONDS), SPEED_FRAMES) + 1
    nearby = rows.groupby("link")["size"].rolling(window, min_periods=1, center=True)
    usual, size = nearby.quantile(0.75).to_numpy(), rows["size"].to_numpy()
    margins = np.zeros(len(rows), np.float32)
    margins[rows.index] = np.where(size < SHRUNK * usual, usual - size, 0)
    return margins


def padding_rows(chains: pd.DataFrame, camera: Camera, stride: int) -> pd.DataFrame:
    """Guesses around each stretch of each chain. `origin` labels the row that a guess is from."""
    rows, index = chains.sort_values(["link", "frame"]), camera.index
    frames, boxes = rows["frame"].to_numpy(), rows[CORNERS].to_numpy(float)
    breaks = (np.diff(rows["chain"], prepend=-1) != 0) | (np.diff(frames, prepend=0) != 1)
    firsts, lasts = np.flatnonzero(breaks), np.flatnonzero(np.roll(breaks, -1))
    count = max(index.frames_in(PAD_SECONDS), stride)
    times, by_link = _end_to_end(rows), rows.groupby("link")["frame"]
    before, after = (abs(frames - by_link.transform(end).to_numpy()) for end in ("min", "max"))
    ends, followed = np.append(firsts, lasts), np.append(after[firsts], before[lasts])
    is_sure = (before + after)[firsts] >= index.frames_in(SURE_SECONDS)
    guesses = [*_carried_on(times, boxes, ends, followed, count)]
    guesses += _bridges(frames, boxes, firsts, lasts, is_sure, camera)
    origins, steps, guessed, margins = map(np.concatenate, zip(*guesses, strict=True))
    padding = pd.DataFrame(guessed, columns=CORNERS).assign(
        frame=frames[origins] + steps,
        margin=margins,
        roll=rows["roll"].to_numpy()[origins],
        chain=rows["chain"].to_numpy()[origins],
        origin=rows.index[origins],
    )
    reach = grown(guessed, margins[:, None])
    in_view = intersection(reach, np.array([0, 0, index.width, index.height])) > 0
    return padding[in_view & padding["frame"].between(0, len(index) - 1)]


def remnant_rows(chains: pd.DataFrame, remnants: pd.DataFrame) -> pd.DataFrame:
    """As `padding_rows`, for those of `remnants.trace_remnants` whose end is among these rows."""
    ends = chains[["chain", "roll"]].assign(end=chains["frame"], origin=chains.index)
    rows = remnants.merge(ends, on=["chain", "end"]).drop(columns="end")
    return rows.assign(margin=REMNANT_MARGIN * sizes(rows[CORNERS].to_numpy()).max(axis=1))


def _carried_on(
    times: np.ndarray, boxes: np.ndarray, ends: np.ndarray, followed: np.ndarray, count: int
) -> Iterator[Guesses]:
    """`count` frames beyond each first row and then each last, which were `followed` so long."""
    directions = np.repeat([-1, 1], len(ends) // 2 * count)
    steps = np.tile(np.arange(1, count + 1), len(ends))
    ends, followed = ends.repeat(count), followed.repeat(count)
    size = sizes(boxes[ends]).mean(axis=1)

    def way_at_the_speed_of(frames: int) -> np.ndarray:
        baselines = np.minimum(frames, followed)
        origins = interpolate(times[ends] - directions * baselines, times, boxes)
        return (centres(boxes[ends]) - centres(origins)) * (steps / baselines.clip(min=1))[:, None]

    # Half way between stopping dead and carrying on, with a margin that reaches both.
    steady, limit = way_at_the_speed_of(SPEED_FRAMES), MAX_MARGIN * size[:, None]
    shift = (steady / 2).clip(-limit, limit)
    margins = np.abs(shift).max(axis=1) + steps * DRIFT * size
    yield ends, directions * steps, boxes[ends] + np.tile(shift, 2), margins

    # A face lost in a dash soon outruns that, so a second box flies on.
    latest = way_at_the_speed_of(1)
    is_faster = np.linalg.norm(latest, axis=1) > np.linalg.norm(steady, axis=1)
    way = np.where(is_faster[:, None], latest, steady)
    distance = np.linalg.norm(way, axis=1)
    flies = (distance > DASH_SPEED * size * steps) & (distance > size / 2)
    flown = ends, directions * steps, boxes[ends] + np.tile(way, 2), distance * FLIGHT_DOUBT
    yield flown[0][flies], flown[1][flies], flown[2][flies], flown[3][flies]


def _bridges(
    frames: np.ndarray,
    boxes: np.ndarray,
    firsts: np.ndarray,
    lasts: np.ndarray,
    is_sure: np.ndarray,
    camera: Camera,
) -> Iterator[Guesses]:
    """A face that is lost and soon found close by was there all along, partly hidden."""
    longest, size = camera.index.frames_in(BRIDGE_SECONDS), sizes(boxes).mean(axis=1)
    starts, places = frames[firsts], centres(boxes[firsts])
    for stretch, last in enumerate(lasts):
        gaps = starts - frames[last]
        soon = np.flatnonzero((gaps > 1) & (gaps <= longest) & (is_sure | is_sure[stretch]))
        for path in camera.paths(boxes[last], frames[last], starts[soon].max(initial=frames[last])):
            near = soon[np.hypot(*(places[soon] - centres(path[gaps[soon]])).T) <= size[last]]
            if len(near):
                gap, found = gaps[near].min(), firsts[near[gaps[near].argmin()]]
                steps = np.arange(1, gap)
                between = path[steps] + np.outer(steps / gap, boxes[found] - path[gap])
                margins = np.minimum(np.minimum(steps, gap - steps) * DRIFT, MAX_MARGIN / 4)
                yield np.full(gap - 1, last), steps, between, margins * size[last]
