"""Remove jitter from a track. Both sides of each frame are used, so nothing lags."""

import numpy as np

from disguise.boxes import runs
from disguise.methods.mesh.cues import BROW_DROP, FURROW, LINES, TEETH_CUES
from disguise.methods.mesh.geometry import (
    EYES,
    IRISES,
    MOUTH_OUTLINE,
    POINTS,
    face_width,
    template,
)

SECONDS = 0.1  # to either side
TWITCH_SECONDS = 0.045  # no eye looks away and back within this
BLOCK = 512
# Changes well under these are jitter, and those well over pass untouched. In face widths.
HEAD_JITTER, SKIN_JITTER, MOUTH_JITTER, LID_JITTER, IRIS_JITTER = 0.01, 0.006, 0.004, 0.003, 0.005
CUE_JITTER = np.array([0.006, 0.006, 0.012, 0.12, 0.12, 0.08])
LIGHT_JITTER = np.array([12, 12, 12, 0.25])


def smooth(track: np.ndarray, rate: float) -> None:
    """In place, a block at a time."""
    radius = int(np.clip(round(SECONDS * rate), 1, 12))
    _drop_twitches(track, min(int(TWITCH_SECONDS * rate), 4))
    before = track[:0]
    for start in range(0, len(track), BLOCK):
        window = np.concatenate([before, track[start : start + BLOCK + radius]])
        block = slice(len(before), len(before) + BLOCK)
        before = window[block][-radius:].copy()
        if window["seen"].any():
            track[start : start + BLOCK] = _smoothed(window, radius)[block]


def _drop_twitches(track: np.ndarray, frames: int) -> None:
    """A running median: a misread iris goes, and a glance stays on its frame."""
    irises = track["shape"][:, IRISES].astype(np.float32)
    for first, last in runs(np.flatnonzero(track["seen"])):
        nearby = np.arange(first, last + 1)[:, None] + np.arange(-frames, frames + 1)
        irises[first : last + 1] = np.median(irises[nearby.clip(first, last)], axis=1)
    track["shape"][:, IRISES] = irises


def _smoothed(rows: np.ndarray, radius: int) -> np.ndarray:
    seen, shape = rows["seen"], rows["shape"].astype(np.float32)
    result, smoothed = rows.copy(), np.empty_like(shape)

    def steady(values: np.ndarray, measured: np.ndarray) -> np.ndarray:
        return _weights(measured, seen, radius) @ values.reshape(len(rows), -1)

    width = np.median(face_width(rows["pose"][seen]))
    result["pose"] = steady(rows["pose"], rows["pose"] / width / HEAD_JITTER).reshape(-1, 3, 4)
    result["light"] = steady(rows["light"].astype(np.float32), rows["light"] / LIGHT_JITTER)
    cues = rows["cues"].astype(np.float32)
    for group in ([FURROW, LINES, BROW_DROP], TEETH_CUES):
        result["cues"][:, group] = steady(cues[:, group], (cues / CUE_JITTER)[:, group])
    lips = template().shape[MOUTH_OUTLINE]
    mouth = np.flatnonzero(template().shape[:, 1] > lips[:, 1].min() - 0.08)
    for moved, watched, jitter in (
        (np.arange(POINTS), np.arange(0, 468, 6), SKIN_JITTER),
        (mouth, MOUTH_OUTLINE, MOUTH_JITTER),
        (EYES.ravel(), EYES.ravel(), LID_JITTER),
        (IRISES, IRISES, IRIS_JITTER),
    ):
        values = steady(shape[:, moved], shape[:, watched, :2] / jitter)
        smoothed[:, moved] = values.reshape(len(rows), -1, 3)
    result["shape"] = smoothed
    return result


def _weights(measured: np.ndarray, seen: np.ndarray, radius: int) -> np.ndarray:
    """A matrix that averages each frame with the nearby ones that differ from it by under 1."""
    measured = measured.reshape(len(seen), -1)
    weights = np.eye(len(seen), dtype=np.float32)
    for step in range(1, min(radius + 1, len(seen))):
        change = np.square(measured[step:] - measured[:-step]).mean(axis=1)
        alike = np.exp(-change / 2 - 2 * (step / radius) ** 2) * seen[step:] * seen[:-step]
        first = np.arange(len(alike))
        weights[first, first + step] = weights[first + step, first] = alike
    return weights / weights.sum(axis=1, keepdims=True)
