"""Which frames are covered, because the mesh cannot be trusted to hide the real face."""

import numpy as np
import pandas as pd

from disguise.boxes import CORNERS, centres, runs, sizes
from disguise.methods.mesh.doubts import CLEAR_PRESENCE, LEAST_PRESENCE
from disguise.methods.mesh.geometry import OVAL, face_width, posed, turn
from disguise.methods.mesh.rays import RAYS, ray_ends

MAX_TURN = 52  # degrees: beyond it the mesh slips off the nose and the chin
MIN_WIDTH = 20  # pixels: below it the mesh is a guess
MAX_MARGIN = 0.15  # of the box's size
# Of the box's size: how far its inscribed ellipse may pass the wiped area, for a mesh that is
# barely trusted and for a clear one. A guessed mesh is often too small.
MAX_OVERHANG = (0.05, 0.15)
# The real face is wiped this far beyond its mesh, in face widths and pixels.
PADDING, TURNED_PADDING, PADDING_PIXELS = 0.03, 0.07, 1
FOREHEAD = 0.07  # face widths added above the mesh, which stops short of the hair
GLIMPSE_SECONDS = 0.15
DIRECTIONS = ray_ends(np.ones(RAYS))[::4].T.astype(np.float32)
BLOCK = 256


def with_forehead(shapes: np.ndarray) -> np.ndarray:
    rim = shapes[..., OVAL, :]
    raised = (rim * [0.92, 1, 1] + [0, -FOREHEAD, FOREHEAD / 2]).astype(shapes.dtype)
    return np.concatenate([shapes, np.where(rim[..., 1:2] < -0.25, raised, rim)], axis=-2)


def wipe_padding(poses: np.ndarray) -> np.ndarray:
    share = np.interp(turn(poses), [20, MAX_TURN], [PADDING, TURNED_PADDING])
    return share * face_width(poses) + PADDING_PIXELS


def refusals(rows: np.ndarray, boxes: np.ndarray, margins: np.ndarray) -> np.ndarray:
    """For rows of a track and of the face table: why each is covered, or "" if it is swapped."""
    reasons, seen = np.full(len(rows), "no landmarks", object), rows["seen"]
    rows, boxes, margins = rows[seen], boxes[seen], margins[seen]
    allowed = np.interp(rows["presence"], [LEAST_PRESENCE, CLEAR_PRESENCE], MAX_OVERHANG)
    tests = {
        "position in doubt": margins > MAX_MARGIN * sizes(boxes).min(axis=1),
        "turned too far": turn(rows["pose"]) > MAX_TURN,
        "too small": face_width(rows["pose"]) < MIN_WIDTH,
        "landmarks do not fit the box": _overhangs(rows, boxes) > allowed,
    }
    reasons[seen] = np.select(list(tests.values()), list(tests), "")
    return reasons


def _overhangs(rows: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """The detector's face must lie within what is wiped, or part of it could stay in view.

    A margin widens the wipe of a fast face, but does not count: the mesh is then likeliest to err.
    """
    points = posed(with_forehead(rows["shape"].astype(np.float32)), rows["pose"])[..., :2]
    wiped = (points @ DIRECTIONS).max(axis=1) + wipe_padding(rows["pose"])[:, None]
    radii = np.linalg.norm(sizes(boxes)[..., None] * DIRECTIONS / 2, axis=1)
    return (centres(boxes) @ DIRECTIONS + radii - wiped).max(axis=1) / sizes(boxes).mean(axis=1)


def drop_glimpses(track: np.ndarray, subject: pd.DataFrame, rate: float) -> None:
    """Forget a moment's success beside a cover: it is seldom right, and would flash."""
    frames, boxes, margins = (subject[name].to_numpy() for name in ("frame", CORNERS, "margin"))
    covered = np.zeros(len(track) + 1, bool)
    for start in range(0, len(frames), BLOCK):
        block = slice(start, start + BLOCK)
        covered[frames[block]] = refusals(track[frames[block]], boxes[block], margins[block]) != ""
    for first, last in runs(frames[~covered[frames]]):
        if last - first + 1 < GLIMPSE_SECONDS * rate and (covered[first - 1] or covered[last + 1]):
            track["seen"][first : last + 1] = False
