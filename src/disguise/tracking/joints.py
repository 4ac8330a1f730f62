"""The joints between a chain's pieces, and the people who may have taken its place at each."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from disguise.boxes import CORNERS, centres, sizes
from disguise.tracking.pieces import CLEAR_SECONDS
from disguise.video.index import VideoIndex

SWAP_SECONDS = 0.5  # two chains that change places need not break in the same frame
MEMORY_SECONDS = 60
MOST_COMPANIONS = 3  # the one who left last may be a second adult, or a reflection
FAR = 0.4  # face sizes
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
    is_abrupt: bool  # the face was lost, or is far from where it was
    is_jolt: bool  # see `in_pieces`
    # Those who were seen beside that side, and whom nothing followed through the joint.
    earlier_companions: list[Side]
    later_companions: list[Side]

    @property
    def sides(self) -> list[Side]:
        return [self.before, self.after, *self.earlier_companions, *self.later_companions]


def doubtful_joints(seen: pd.DataFrame, index: VideoIndex, stride: int) -> Iterator[Joint]:
    """Those with a companion, and the abrupt or jolted ones of clear chains, in their order.

    `seen` is from `in_pieces`.
    """
    pieces = seen.groupby("piece").agg(
        chain=("chain", "first"), first=("frame", "min"), last=("frame", "max")
    )
    least, slack, memory = map(index.frames_in, (CLEAR_SECONDS, SWAP_SECONDS, MEMORY_SECONDS))
    clear = pieces[seen.groupby("piece")["clear"].first()].to_numpy()
    abrupt, jolts = _keys(_abrupt(seen, stride)), _keys(seen[seen["jolt"]])
    for _, own in pieces.groupby("chain"):
        numbers, firsts, lasts = own.to_numpy().T.tolist()
        for chain, last, first in zip(numbers[1:], lasts[:-1], firsts[1:], strict=True):
            followed = clear[(clear[:, 1] < last - slack) & (clear[:, 2] > first + slack), 0]
            others = clear[~np.isin(clear[:, 0], [chain, *followed])]
            before, after = Side(chain, last, BEFORE), Side(chain, first, AFTER)
            leeway = first - last + slack
            earlier = _companions(before, others, leeway, min(memory, last - firsts[0] - least))
            later = _companions(after, others, leeway, min(memory, lasts[-1] - first - least))
            is_abrupt, is_jolt = (chain, first) in abrupt, (chain, first) in jolts
            if earlier or later or ((is_abrupt or is_jolt) and chain in clear[:, 0]):
                yield Joint(before, after, is_abrupt, is_jolt, earlier, later)


def _abrupt(seen: pd.DataFrame, stride: int) -> pd.DataFrame:
    """The faces that come after a gap, or far from the one before."""
    boxes = seen[CORNERS].to_numpy(float)
    is_far = np.abs(np.diff(centres(boxes) @ [1, 1j])) > FAR * sizes(boxes[:-1]).mean(axis=1)
    return seen[1:][is_far | (np.diff(seen["frame"]) > stride)]


def _keys(rows: pd.DataFrame) -> set[tuple[int, int]]:
    return set(zip(rows["chain"], rows["frame"], strict=True))


def _companions(side: Side, pieces: np.ndarray, leeway: int, reach: int) -> list[Side]:
    """The chains on this side that end nearest to the joint. Rows are (chain, first, last)."""
    ends = pieces[:, 1:][:, :: side.direction]
    near, far = (side.direction * (ends - side.frame)).T
    rows = np.flatnonzero((near >= -leeway) & (near <= reach) & (far >= 0))
    rows = rows[np.abs(near[rows]).argsort(kind="stable")]
    rows = rows[~pd.Index(pieces[rows, 0]).duplicated()][:MOST_COMPANIONS]
    return [Side(int(pieces[row, 0]), int(ends[row, 0]), side.direction) for row in rows]
