"""Take the subject's own shape out of a tracked face, and put the character's in its place."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from disguise.methods.mesh.cues import BROW_DROP, FURROW, LINES
from disguise.methods.mesh.geometry import (
    DOWN,
    EYE_CORNERS,
    EYES,
    IRISES,
    IRISES_OUTWARDS,
    LOWER_LIDS,
    LOWER_LIP,
    UPPER_LIDS,
    UPPER_LIP,
    eye_openings,
    eye_widths,
    mouth_opening,
    smile_of,
    template,
)

RESTING_SMILE = 0.2  # up to this much of a smile is the build of a face, not an expression
SHUT = 0.11  # the opening that the networks give a closed eye, in eye widths
LEAST_RESTING_OPENING = 0.24
WIDE_SHARE, WIDE_OPENING = 0.1, 1.15  # a session's widest eyes: how many, and at most how wide
WINK = 0.08  # an eye counts on its own only this far from the mean of both
# In eye widths. A level look's iris above the resting lower lid: as tracked, and as drawn.
LEVEL_TRACKED, LEVEL_DRAWN = 0.18, 0.195
GAZE_GAIN = 1.25  # the networks slide the whole eye after its iris, so a look falls short
IRIS_IN_VIEW = ([-0.29, -0.19], [0.29, 0.28])  # across and down from a level look
# A crease's contrast above the subject's own at rest: what is noise, and what is a full one.
CREASE_NOISE, FULL_CREASE = 0.003, 0.018
CLUTTER = 0.4  # a fringe or glasses add this share of their contrast to the noise
CUES_CLEAR, CUES_LOST = 18, 32  # degrees of turn
RESTING_CREASE = 0.15  # the quantile of a session that counts as rest
CALM_SHARE = 0.3
# In face widths, at a full frown.
BROWS_DOWN, BROWS_IN, CORNERS_DOWN = 0.015, 0.02, 0.05
JAW_CORNERS = 0.1  # the network holds the corners too high, by this share of the mouth's opening


@dataclass(frozen=True)
class Look:
    """The character in one frame."""

    shape: np.ndarray
    gap: float  # between the lips, more than when closed
    smile: float
    frown: float
    lines: float


def at_rest(shape: np.ndarray) -> np.ndarray:
    """Without a smile or parted lips, which a short session may show from start to end."""
    mean = template()
    shape = shape - max(0, smile_of(shape - mean.shape) - RESTING_SMILE) * mean.smile
    return shape - (mouth_opening(shape) - mouth_opening(mean.shape)) * mean.jaw


def neutral_face(
    shapes: np.ndarray, cues: np.ndarray, turns: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The subject's shape and cues at rest, from a sample of the session."""
    frontal = turns <= max(20, np.median(turns))
    shapes, cues = shapes[frontal], cues[frontal]
    creased = cues[:, [FURROW, LINES]].sum(axis=1)
    activity = smile_of(shapes) + 10 * mouth_opening(shapes) + creased / FULL_CREASE
    calm = activity <= np.quantile(activity, CALM_SHARE)
    resting = np.median(cues[calm], axis=0)
    resting[[FURROW, LINES]] = np.quantile(cues[:, [FURROW, LINES]], RESTING_CREASE, axis=0)
    return at_rest(_with_lids_raised(np.median(shapes[calm], axis=0), shapes)), resting


def _with_lids_raised(calm: np.ndarray, shapes: np.ndarray) -> np.ndarray:
    """A child at a table mostly looks down. From such lids, eye contact would be a stare."""
    openings = eye_openings(shapes).mean(axis=1)
    wide = np.median(shapes[openings >= np.quantile(openings, 1 - WIDE_SHARE)], axis=0)
    usual, widest = (float(eye_openings(shape).mean()) for shape in (calm, wide))
    if widest <= WIDE_OPENING * max(usual, 0):
        return calm
    share = (widest / WIDE_OPENING - usual) / (widest - usual)
    raised = calm.copy()
    raised[EYES, 1] += share * (wide - calm)[EYES, 1]
    return raised


def brow_changes(cues: np.ndarray, resting: np.ndarray, turned: float) -> np.ndarray:
    """The strength of a frown and of forehead lines, 1 when full, and the inner brows' drop."""
    creases = [FURROW, LINES]
    strengths = (cues[creases] - (1 + CLUTTER) * resting[creases] - CREASE_NOISE) / FULL_CREASE
    changes = np.append(strengths.clip(0, 1.3), cues[BROW_DROP] - resting[BROW_DROP])
    return changes * np.interp(turned, [CUES_CLEAR, CUES_LOST], [1, 0])


def retarget(
    shape: np.ndarray, brows: np.ndarray, neutral: np.ndarray, character: np.ndarray
) -> Look:
    """The character, moved as `shape` has moved from `neutral`. See `brow_changes`."""
    frown, lines, drop = brows
    change = shape - neutral
    inner_brows, knit, corners = _movements()
    # The mesh network takes any wide mouth for a smile. Under knitted brows it seldom is one.
    grimace, smile = min(1, frown), float(smile_of(change).clip(0, 1.5))
    droop = CORNERS_DOWN * grimace * (0.3 + smile) + JAW_CORNERS * mouth_opening(change).clip(0)
    moved = character + change + drop * inner_brows + frown * knit + droop * corners
    _place_eyes(moved, shape, neutral, character)
    moved[LOWER_LIP, 1] = np.maximum(moved[LOWER_LIP, 1], moved[UPPER_LIP, 1])
    gap = float(mouth_opening(moved) - mouth_opening(character))
    return Look(moved, gap, smile * (1 - 0.6 * grimace), frown, lines)


def _place_eyes(
    moved: np.ndarray, shape: np.ndarray, neutral: np.ndarray, character: np.ndarray
) -> None:
    # Lids go by the share of their opening, so that eyes of any height close fully.
    widths = eye_widths(neutral)
    resting = np.maximum(eye_openings(neutral) / widths, LEAST_RESTING_OPENING)
    opening = eye_openings(shape) / widths
    # One eye is often seen to close before the other, which would turn a blink into a wink.
    opening += np.clip(opening.mean() - opening, -WINK, WINK)
    share = np.interp(opening, [SHUT, resting.mean(), 1.4 * resting.mean()], [0, 1, 1.4])
    gaps = character[UPPER_LIDS, 1] - character[LOWER_LIDS, 1]
    moved[UPPER_LIDS, 1] = moved[LOWER_LIDS, 1] + share[:, None] * gaps

    # Gaze is not taken from its session's average: a child may look aside for the whole hour.
    gaze = (shape[IRISES, :2] - _level_look(shape, neutral, LEVEL_TRACKED)) / widths[:, None]
    gaze = (GAZE_GAIN * gaze).clip(*IRIS_IN_VIEW) * eye_widths(character)[:, None]
    moved[IRISES, :2] = _level_look(moved, character, LEVEL_DRAWN) + gaze
    moved[IRISES, 2] = moved[EYES, 2].mean(axis=1)


def _level_look(shape: np.ndarray, resting: np.ndarray, height: float) -> np.ndarray:
    """Where the irises would be if they looked ahead.

    White under the iris is what shows a look up, so this counts from the lower lid. Counted from
    the middle of a narrow eye, a look at the camera would be one.
    """
    corners = shape[EYE_CORNERS, :2].mean(axis=1)
    depth = resting[EYES[:, 4], 1] - resting[EYE_CORNERS, 1].mean(axis=1)
    offset = (IRISES_OUTWARDS - [0, height]) * eye_widths(resting)[:, None]
    return corners + np.outer(depth, [0, 1]) + offset


@cache
def _movements() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """How each point moves for inner brows down by 1, a full frown, and mouth corners down by 1."""
    x, y, _ = template().shape.T

    def near(across: float, down: float, width: float, height: float) -> np.ndarray:
        return np.exp(-np.square((np.abs(x) - across) / width) - np.square((y - down) / height))

    inner, whole = near(0.08, -0.37, 0.17, 0.11), near(0.22, -0.36, 0.25, 0.09)
    inner[EYES] = whole[EYES] = 0
    knit = np.column_stack([-BROWS_IN * inner * np.tanh(x / 0.06), BROWS_DOWN * whole, 0 * x])
    return np.outer(inner, DOWN), knit, np.outer(near(0.19, 0.25, 0.1, 0.12), DOWN)
