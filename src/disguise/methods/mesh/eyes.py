"""Lids and irises: the two networks' answers, corrected against the picture."""

from functools import cache

import numpy as np

from disguise.methods.mesh.cues import sampled
from disguise.methods.mesh.geometry import (
    EYES,
    IRISES,
    IRISES_OUTWARDS,
    eye_centres,
    eye_openings,
    eye_widths,
    face_width,
    fit_pose,
    template,
    unposed,
)
from disguise.models.iris import Eyes
from disguise.video.picture import Picture

# At two openings of the eyes, in eye widths, the weight of the iris network's lids, and of a match.
LID_TRUST, MATCH_TRUST = ([0.16, 0.28], [1, 0.5]), ([0.12, 0.19], [0, 1])
MESH_EYES_LEFT = 0.002  # face widths: a bias that shows when a picture is mirrored
# In eye widths from the network's iris: where the picture is sampled, and where the iris may be.
COLUMNS, ROWS = np.linspace(-0.6, 0.6, 25), np.linspace(-0.3, 0.3, 17)
SHIFTS = np.stack(np.meshgrid(np.linspace(-0.2, 0.2, 11), np.linspace(-0.16, 0.28, 12)), axis=-1)
IRIS_RADIUS, IRIS_EDGE = 0.205, 0.04
USUAL_SHIFT = (0.08, 0.05)
FAR_DOWN = -2.5  # the log odds of any shift down: the network hardly follows an iris there
RIM, LID_SHADOW = 0.13, 0.04  # eye widths in which the opening's rim and the lid's shadow fade
# The networks lift the lower lid with the iris, so the match reads on into the skin below it.
LOWER_LID_SLACK, LOWER_LID_EDGE = 0.08, 0.18
# A perfect match's weight against USUAL_SHIFT, for each pixel of an eye's width up to a limit.
EVIDENCE, SHARP_PIXELS = 1.7, 16


def with_eyes(
    picture: Picture, mesh: np.ndarray, eyes: Eyes
) -> tuple[np.ndarray, np.ndarray, float]:
    """The shape and pose of a mesh with lids that blink and irises, and the irises' contrast."""
    pose = fit_pose(template().shape, mesh)
    irises = np.column_stack([eyes.centres, mesh[EYES, 2].mean(axis=1)])
    points = np.concatenate([mesh, irises])
    shape = unposed(points, pose)
    points[EYES, :2] = eyes.lids
    other = unposed(points, pose)
    # The mesh's lids never quite close, and the iris network's slide along with the iris.
    opening = np.mean(eye_openings(other) / eye_widths(shape))
    shape[EYES, 1] += np.interp(opening, *LID_TRUST) * (other[EYES, 1] - shape[EYES, 1])
    shape[EYES, 0] += MESH_EYES_LEFT
    shifts, contrast = _match_irises(picture, shape, pose)
    shape[IRISES, :2] += np.interp(opening, *MATCH_TRUST) * shifts
    # The eyes move together, so each steadies the other. The nearer one is seen better.
    ahead = eye_centres(shape)[:, :2] + IRISES_OUTWARDS * eye_widths(shape)[:, None]
    nearness = np.exp(-8 * shape[IRISES] @ pose[2, :3] / face_width(pose))
    shape[IRISES, :2] = ahead + np.average(shape[IRISES, :2] - ahead, axis=0, weights=nearness)
    # Shut eyes have no iris to miss.
    return shape, pose, contrast if opening > MATCH_TRUST[0][0] else 1.0


def _match_irises(
    picture: Picture, shape: np.ndarray, pose: np.ndarray
) -> tuple[np.ndarray, float]:
    """The network shies from the eye's edges. Find where a dark disc best explains both eyes.

    Returns the shifts, and how much of the clearer eye the disc explains, over the eyes' light.
    """
    grid, discs, squared_discs = _search()
    widths = eye_widths(shape)
    axes = pose[:2, :2].T * widths[:, None, None]
    centres = shape[IRISES] @ pose[:2, :3].T + pose[:2, 3]
    grey = sampled(picture.y, centres[:, None] + grid @ axes)
    lids = (shape[EYES, :2] - shape[IRISES, None, :2]) / widths[:, None, None]
    depths = np.stack([_depths(lids[0]), _depths(lids[1] * [-1, 1])[..., ::-1]], axis=1)
    above_lower, below_upper = depths.reshape(2, 2, -1).astype(np.float32)
    inside = np.array([above_lower + LOWER_LID_SLACK, below_upper]) / RIM
    root = np.sqrt(inside.clip(0, 1).prod(axis=0))

    # Light from one side, and the upper lid's shadow, would pass for a look aside or up.
    shadow = np.exp(-below_upper.clip(min=0) / LID_SHADOW)
    shading = np.linalg.qr(np.stack([root, root * grid[:, 0], root * shadow], axis=-1)).Q
    dark = -root * grey
    dark -= np.matvec(shading, np.vecmat(dark, shading))
    strength = np.linalg.norm(dark, axis=1)
    dark /= strength[:, None] + 5
    # An iris that looks down goes behind the lower lid.
    seen = root * (above_lower / LOWER_LID_EDGE + 0.5).clip(0, 1)
    shown = seen**2 @ squared_discs - np.square(shading.mT * seen[:, None] @ discs).sum(axis=1)
    match = (seen * dark) @ discs / np.sqrt(shown.clip(min=0) + 0.25)
    # Squared, so that a poor match, as behind glasses or a hand, leaves the network's answer.
    pixels = np.linalg.norm(axes[:, 0], axis=1).clip(max=SHARP_PIXELS)
    score = EVIDENCE * pixels @ match.clip(min=0) ** 2 + _shift_odds()
    weights = np.exp(score - score.max())
    contrast = (strength * match[:, score.argmax()]).max() / (grey.mean() + 1)
    return widths[:, None] * (weights @ SHIFTS.reshape(-1, 2)) / weights.sum(), float(contrast)


def _depths(lids: np.ndarray) -> np.ndarray:
    """How far each sample lies above a left eye's lower lid, and below its upper lid."""
    lower = np.interp(COLUMNS, lids[:9, 0], lids[:9, 1], left=-1, right=-1)
    upper = np.interp(COLUMNS, *lids[[0, *range(9, 16), 8]].T)
    return np.array([lower - ROWS[:, None], ROWS[:, None] - upper])


@cache
def _shift_odds() -> np.ndarray:
    """The log odds of each shift, before the picture is read."""
    shifts = SHIFTS.reshape(-1, 2)
    across, down = -np.square(shifts / USUAL_SHIFT).T / 2
    return across + np.where(shifts[:, 1] > 0, down.clip(min=FAR_DOWN), down)


@cache
def _search() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The samples' places, how much of each the iris covers at each shift, and that squared."""
    grid = np.stack(np.meshgrid(COLUMNS, ROWS), axis=-1).reshape(-1, 2).astype(np.float32)
    distances = np.linalg.norm(grid[:, None] - SHIFTS.reshape(-1, 2), axis=-1)
    discs = ((IRIS_RADIUS - distances) / IRIS_EDGE + 0.5).clip(0, 1).astype(np.float32)
    return grid, discs, discs**2
