"""Where a chain may have passed to another person: at a gap, a leap or a jolt."""

import numpy as np
import pandas as pd

from disguise.boxes import CORNERS, centres, iou, sizes
from disguise.video.index import VideoIndex

LEAP, GROWTH = 0.15, 0.15  # face sizes off a chain's course, and the log of a change of size
BREAK_SECONDS = 0.2  # only the roughest leap within this counts
CLEAR_SCORE, CLEAR_SECONDS = 0.5, 0.3  # less may be a false face, or one face found twice
# A score, and for how long. A face under a fringe never scores well, but it outlasts a false one.
PROOFS = ((CLEAR_SCORE, CLEAR_SECONDS), (0.35, 0.7))
STILL = 0.15  # face sizes that a face may move on each side of a cut in the recording
JOLT, JOLT_RATIO = 0.25, 2  # a face's least `change`, and how many times that of nearby frames
JOLT_FRAMES = 4  # the fewest to each side, so that a cut that blends two frames stands out


def in_pieces(chains: pd.DataFrame, index: VideoIndex, stride: int) -> pd.DataFrame:
    """The faces that were seen, each with the number of its `piece`: a stretch without a break.

    `clear` tells whether its chain is surely a face, and `jolt` whether its pixels were suddenly
    replaced, as when the recording was paused.
    """
    seen = chains[(chains["source"] == "detected") & (chains["score"] > 0)]
    seen = seen.sort_values(["chain", "frame"], ignore_index=True)
    own = [_starts(rows, index, stride) for _, rows in seen.groupby("chain")]
    jolts = _jolts(seen, index, stride)
    seen = seen.assign(
        clear=np.any([has_proof(seen, "chain", each, index, stride) for each in PROOFS], axis=0),
        starts=np.concatenate([np.zeros(0, bool), *own]),
        jolt=jolts,
    )
    clear = seen[seen["clear"]]
    shared = seen.index.isin([*_after_a_touch(clear), *_after_a_cut(clear, index, stride)])
    return seen.assign(piece=(seen.pop("starts") | shared | jolts).cumsum() - 1)


def has_proof(
    rows: pd.DataFrame, unit: str, proof: tuple[float, float], index: VideoIndex, stride: int = 1
) -> pd.Series:
    """For each row, whether its "chain" or its "link" meets one of PROOFS."""
    score, seconds = proof
    frames = (rows["score"] >= score).groupby(rows[unit]).transform("sum") * stride
    return frames >= index.frames_in(seconds)


def _starts(chain: pd.DataFrame, index: VideoIndex, stride: int) -> np.ndarray:
    boxes, steps = chain[CORNERS].to_numpy(float), np.diff(chain["frame"])
    size, speeds = sizes(boxes).mean(axis=1), np.diff(centres(boxes) @ [1, 1j]) / steps
    changes = np.abs(np.diff(np.pad(speeds, 1)))
    leaps = np.minimum(changes[:-1], changes[1:]) * steps / size[1:]
    rough = np.maximum(leaps / LEAP, np.abs(np.diff(np.log(size))) / GROWTH)
    window = 2 * index.frames_in(BREAK_SECONDS / stride) + 1
    roughest = pd.Series(rough).rolling(window, min_periods=1, center=True).max()
    return np.append(True, (steps > stride) | (rough >= np.maximum(roughest, 1)))


def _jolts(seen: pd.DataFrame, index: VideoIndex, stride: int) -> np.ndarray:
    window = 2 * max(JOLT_FRAMES, index.frames_in(BREAK_SECONDS / stride)) + 1
    nearby = seen.groupby("chain")["change"].rolling(window, min_periods=1, center=True)
    usual = nearby.quantile(0.75, "lower")  # not the median: some recorders repeat each frame
    return seen["change"].to_numpy() >= np.maximum(JOLT, JOLT_RATIO * usual.to_numpy())


def _after_a_touch(seen: pd.DataFrame) -> list[int]:
    """A face that is lost or found against another may have lent it its box, without a leap."""
    rows = []
    for edge, step in ((seen["starts"], 0), (seen["starts"].shift(-1, fill_value=True), 1)):
        pairs = seen[edge].merge(seen.reset_index(), on="frame", suffixes=("_edge", ""))
        boxes = (pairs[[name + end for name in CORNERS]].to_numpy() for end in ("_edge", ""))
        touched = pairs["index"][(iou(*boxes) > 0) & (pairs["chain"] != pairs["chain_edge"])]
        rows += seen.index.intersection(touched + step).tolist()
    return rows


def _after_a_cut(seen: pd.DataFrame, index: VideoIndex, stride: int) -> list[int]:
    """A clear face that jumps from rest to rest shows a cut, after which anyone may be anywhere."""
    span, boxes = index.frames_in(BREAK_SECONDS / stride), seen[CORNERS].to_numpy(float)
    places, size = centres(boxes) @ [1, 1j], sizes(boxes).mean(axis=1)
    chains, frames, scores = seen[["chain", "frame", "score"]].to_numpy(float).T
    cuts = []
    for row in np.flatnonzero(seen["starts"][1:].to_numpy() & (np.diff(frames) == stride)) + 1:
        sides = np.s_[max(0, row - span) : row], np.s_[row : row + span]
        if all(
            (chains[side] == chains[row]).all()
            and scores[side].min() >= CLEAR_SCORE
            and np.abs(places[side] - places[end]).max() < STILL * size[row]
            for side, end in zip(sides, (row - 1, row), strict=True)
        ):
            cuts.append(frames[row])
    return seen.index[seen["frame"].isin(cuts)].tolist()
