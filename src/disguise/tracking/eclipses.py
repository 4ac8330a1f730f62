"""Keep the subject's place covered while another head stands before it.

Beside a nearer face, the detector hardly sees a half hidden one, and its patches stop matching once
it turns. But nobody vanishes: until the subject is seen again, they are behind that head.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from disguise.boxes import CORNERS, areas, centres, intersection, padded, runs, sizes
from disguise.tracking.camera import Camera
from disguise.tracking.padding import BRIDGE_SECONDS, SURE_SECONDS
from disguise.video.index import VideoIndex

COLUMNS = ["frame", *CORNERS, "chain", "end"]  # as those of remnants
HEAD = 0.25  # face sizes on each side of a box
HIDING = 0.2  # of the lost box, that must lie behind the head
WHOLLY = 0.2  # of the nearer face's size: so close to its middle, nothing shows beside it
LARGE = 0.8  # of the lost box's area, for a face that can hide all of it
LONGEST_SECONDS = 60


def eclipses(subject: pd.DataFrame, others: pd.DataFrame, camera: Camera) -> pd.DataFrame:
    """A row for each frame in which a part of the subject may show beside one of the `others`."""
    seen = subject[(subject["chain"] >= 0) & (subject["score"] > 0)].sort_values("frame")
    others = others[others["score"] > 0].sort_values("frame")
    least = camera.index.frames_in(SURE_SECONDS)
    # A short piece of a long link may be the subject or someone else, so both are reckoned with.
    by_chain, by_link = (
        seen.groupby(unit)["frame"].transform("size") >= least for unit in ("chain", "link")
    )
    readings = [by_chain] if by_chain.equals(by_link) else [by_chain, by_link]
    found = pd.concat(_behind(seen[is_sure], others, camera) for is_sure in readings)
    return found.drop_duplicates(ignore_index=True)


def _behind(seen: pd.DataFrame, others: pd.DataFrame, camera: Camera) -> pd.DataFrame:
    index = camera.index
    frames, boxes = others["frame"].to_numpy(), others[CORNERS].to_numpy(float)
    known, found = seen[["frame", *CORNERS, "chain"]].to_numpy(float), [np.zeros((0, len(COLUMNS)))]
    for row, limit in _losses(seen, index):
        end, box, chain = int(known[row, 0]), known[row, 1:5], known[row, 5]
        direction = 1 if limit > end else -1
        span = slice(*np.searchsorted(frames, [min(end, limit) + 1, max(end, limit)]))
        for path in camera.paths(box, end, limit - direction):
            steps = _exposed_steps(path, np.abs(frames[span] - end), boxes[span], index)
            origin = np.tile([chain, end], (len(steps), 1))
            found.append(np.column_stack([end + direction * steps, path[steps], origin]))
    kinds = dict.fromkeys(COLUMNS, np.int32) | dict.fromkeys(CORNERS, np.float32)
    return pd.DataFrame(np.vstack(found), columns=COLUMNS).astype(kinds)


def _losses(seen: pd.DataFrame, index: VideoIndex) -> Iterator[tuple[int, int]]:
    """The row on each side of a time without the subject, and the first frame beyond its reach."""
    frames, longest = seen["frame"].to_numpy(), index.frames_in(LONGEST_SECONDS)
    edges = np.array([-1, *frames, len(index)])
    for row in np.flatnonzero(np.diff(edges) > 1).tolist():
        last, first = edges[row : row + 2]
        if row > 0:
            yield row - 1, min(first, last + longest + 1)
        if row < len(frames):
            yield row, max(last, first - longest - 1)


def _exposed_steps(
    path: np.ndarray, steps: np.ndarray, others: np.ndarray, index: VideoIndex
) -> np.ndarray:
    """`steps` counts the frames from the loss to each of the `others`."""
    box = path[steps]
    is_before = intersection(padded(others, HEAD), box) >= HIDING * areas(box)
    _, stop = runs(np.append(0, steps[is_before]), index.frames_in(BRIDGE_SECONDS))[0]
    apart = np.linalg.norm(centres(others) - centres(box), axis=1)
    is_over = (apart < WHOLLY * sizes(others).max(axis=1)) & (areas(others) >= LARGE * areas(box))
    return np.setdiff1d(np.arange(1, stop + 1), steps[is_over])
