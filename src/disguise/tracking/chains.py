"""Link boxes into face chains: one face, followed through consecutive frames."""

import numpy as np
import pandas as pd

from disguise.boxes import CORNERS, centres, interpolate, sizes
from disguise.settings import Chains
from disguise.tracking.detectors import COLUMNS

MAX_SIZE_RATIO = 2.0
WIDTHS_PER_SECOND = 2.0  # extra reach for a face that has not been seen for a while
DASH = 2.0  # extra reach, as a factor, for a face that was seen in the frame before
MOMENTUM_FRAMES = 15  # for how long an unseen face is expected to keep its speed
UNREACHABLE = 1e6


def link(detections: pd.DataFrame, settings: Chains, rate: float, stride: int = 1) -> pd.DataFrame:
    """The detections with a `chain` and a `source`, and interpolated rows in each chain's gaps.

    Chains are numbered from 0, and each has exactly one row for every frame that it spans.
    `link` is the same number, which stays when a chain is cut.
    """
    table = detections.sort_values(["frame", "x1", "y1"], ignore_index=True)
    max_step = max(stride, round(settings.max_gap_seconds * rate) + 1)
    frames, boxes = table["frame"].to_numpy(), table[CORNERS].to_numpy()
    is_smear = table["score"].to_numpy() == 0
    chain = np.full(len(table), -1, dtype=np.int32)
    velocity = np.zeros((len(table), 2))
    latest = np.zeros(0, dtype=int)  # the newest row of each open chain
    count = 0
    _, starts, lengths = np.unique(frames, return_index=True, return_counts=True)
    for start, length in zip(starts, lengths, strict=True):
        rows = np.arange(start, start + length)
        latest = latest[frames[start] - frames[latest] <= max_step]
        steps = frames[start] - frames[latest]
        reach = settings.max_distance * np.where(steps == 1, DASH, 1)
        ahead = velocity[latest] * np.minimum(steps, MOMENTUM_FRAMES)[:, None]
        costs = _costs(boxes[latest], ahead, boxes[rows], steps / rate, reach)
        # A smear may be a hand, which must not lead a face's chain astray.
        costs[is_smear[latest, None] != is_smear[rows]] = UNREACHABLE
        for old, new in zip(*_pairs(costs), strict=True):
            if costs[old, new] < UNREACHABLE:
                chain[rows[new]] = chain[latest[old]]
                moved = centres(boxes[rows[new]]) - centres(boxes[latest[old]])
                velocity[rows[new]] = (velocity[latest[old]] + moved / steps[old]) / 2
                latest[old] = rows[new]
        fresh = rows[chain[rows] < 0]
        chain[fresh] = count + np.arange(len(fresh))
        count += len(fresh)
        latest = np.concatenate([latest, fresh])
    table = table.assign(chain=chain, source="detected")
    gaps = [_gap_rows(rows) for _, rows in table.groupby("chain")]
    whole = pd.concat([table, *(rows for rows in gaps if len(rows))])
    return whole.assign(link=whole["chain"].to_numpy()).sort_values(
        ["frame", "chain"], ignore_index=True
    )


def _pairs(costs: np.ndarray) -> tuple[np.ndarray, ...]:
    """The cheapest rows and columns that each appear once."""
    pairs = np.nonzero(costs < UNREACHABLE)
    if all(len(set(side.tolist())) == len(side) for side in pairs):
        return pairs
    from scipy.optimize import linear_sum_assignment  # slow to import, and only rivals need it

    return linear_sum_assignment(costs)


def _costs(
    old: np.ndarray, ahead: np.ndarray, new: np.ndarray, seconds: np.ndarray, reach: np.ndarray
) -> np.ndarray:
    """`ahead` is where its speed would have taken each old box, which keeps crossings apart."""
    old_size, new_size = sizes(old).mean(axis=1)[:, None], sizes(new).mean(axis=1)[None]
    moved = centres(new)[None] - centres(old)[:, None]
    if_stopped, if_going = (
        2 * np.linalg.norm(miss, axis=-1) / (old_size + new_size)
        for miss in (moved, moved - ahead[:, None])
    )
    growth = np.abs(np.log(new_size / old_size))
    near = np.minimum(if_stopped, if_going) <= (reach + WIDTHS_PER_SECOND * seconds)[:, None]
    possible = near & (growth <= np.log(MAX_SIZE_RATIO))
    return np.where(possible, if_going + growth + seconds[:, None], UNREACHABLE)


def _gap_rows(chain: pd.DataFrame) -> pd.DataFrame:
    known = chain["frame"].to_numpy()
    missing = np.setdiff1d(np.arange(known[0], known[-1], dtype=np.int32), known)
    keys = chain.assign(roll=np.unwrap(chain["roll"]))[COLUMNS[1:]].to_numpy()
    rows = pd.DataFrame(interpolate(missing, known, keys).astype(np.float32), columns=COLUMNS[1:])
    return rows.assign(frame=missing, chain=chain["chain"].to_numpy()[0], source="interpolated")


def spans(chains: pd.DataFrame) -> np.ndarray:
    """The first and last frame of each chain, by chain number."""
    return chains.groupby("chain")["frame"].agg(["min", "max"]).to_numpy().reshape(-1, 2)
