"""Where a chain may have passed to another person: at a gap, or a leap in its place or size."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from disguise.boxes import CORNERS, centres, sizes
from disguise.video.index import VideoIndex

# What makes a joint: unseen seconds, face sizes off its course, or the log of a change of size.
GAP_SECONDS, LEAP, GROWTH = 0.1, 0.15, 0.15
JOINT_SECONDS = 0.2  # only the roughest leap within this counts
# A companion is clear, and seen together, for this long: no false face, nor one face found twice.
CLEAR_SCORE, CLEAR_SECONDS = 0.5, 0.3
SWAP_SECONDS = 0.5  # two chains that change places need not break in the same frame
MEMORY_SECONDS = 60
MOST_COMPANIONS = 3  # the one who left last may be a second adult, or a reflection
BEFORE, AFTER = -1, 1


@dataclass(frozen=True)
class Side:
    """A chain as it was up to a frame, or from a frame on."""

    chain: int
    frame: int
    direction: int


@dataclass(frozen=True)
class Joint:
    before: Side
    after: Side
    # Those who were seen beside that side, and whom nothing followed through the joint.
    earlier_companions: list[Side]
    later_companions: list[Side]

    @property
    def sides(self) -> list[Side]:
        return [self.before, self.after, *self.earlier_companions, *self.later_companions]


def in_pieces(chains: pd.DataFrame, index: VideoIndex, stride: int) -> pd.DataFrame:
    """The faces that were seen, each with the number of its `piece`: a stretch without a joint."""
    seen = chains[(chains["source"] == "detected") & (chains["score"] > 0)]
    seen = seen.sort_values(["chain", "frame"], ignore_index=True)
    starts = [_starts(rows, index, stride) for _, rows in seen.groupby("chain")]
    return seen.assign(piece=np.concatenate([np.zeros(0, bool), *starts]).cumsum() - 1)


def _starts(chain: pd.DataFrame, index: VideoIndex, stride: int) -> np.ndarray:
    boxes, steps = chain[CORNERS].to_numpy(float), np.diff(chain["frame"])
    size, speeds = sizes(boxes).mean(axis=1), np.diff(centres(boxes) @ [1, 1j]) / steps
    changes = np.abs(np.diff(np.pad(speeds, 1)))
    leaps = np.minimum(changes[:-1], changes[1:]) * steps / size[1:]
    gaps = (steps - stride) / index.rate / GAP_SECONDS
    rough = np.max([gaps, leaps / LEAP, np.abs(np.diff(np.log(size))) / GROWTH], axis=0)
    window = 2 * index.frames_in(JOINT_SECONDS / stride) + 1
    roughest = pd.Series(rough).rolling(window, min_periods=1, center=True).max()
    return np.append(True, (gaps >= 1) | (rough >= np.maximum(roughest, 1)))


def doubtful_joints(seen: pd.DataFrame, index: VideoIndex, stride: int) -> Iterator[Joint]:
    """Those with a companion, by chain and then by time. `seen` is from `in_pieces`."""
    pieces = seen.groupby("piece").agg(
        chain=("chain", "first"), first=("frame", "min"), last=("frame", "max")
    )
    strong = (seen["score"] >= CLEAR_SCORE).groupby(seen["chain"]).sum() * stride
    least, slack, memory = map(index.frames_in, (CLEAR_SECONDS, SWAP_SECONDS, MEMORY_SECONDS))
    clear = pieces[pieces["chain"].map(strong) >= least].to_numpy()
    for _, own in pieces.groupby("chain"):
        numbers, firsts, lasts = own.to_numpy().T.tolist()
        for chain, last, first in zip(numbers[1:], lasts[:-1], firsts[1:], strict=True):
            followed = clear[(clear[:, 1] < last - slack) & (clear[:, 2] > first + slack), 0]
            others = clear[~np.isin(clear[:, 0], [chain, *followed])]
            before, after = Side(chain, last, BEFORE), Side(chain, first, AFTER)
            leeway = first - last + slack
            earlier = _companions(before, others, leeway, min(memory, last - firsts[0] - least))
            later = _companions(after, others, leeway, min(memory, lasts[-1] - first - least))
            if earlier or later:
                yield Joint(before, after, earlier, later)


def _companions(side: Side, pieces: np.ndarray, leeway: int, reach: int) -> list[Side]:
    """The chains on this side that end nearest to the joint. Rows are (chain, first, last)."""
    ends = pieces[:, 1:][:, :: side.direction]
    near, far = (side.direction * (ends - side.frame)).T
    rows = np.flatnonzero((near >= -leeway) & (near <= reach) & (far >= 0))
    rows = rows[np.abs(near[rows]).argsort(kind="stable")]
    rows = rows[~pd.Index(pieces[rows, 0]).duplicated()][:MOST_COMPANIONS]
    return [Side(int(pieces[row, 0]), int(ends[row, 0]), side.direction) for row in rows]
