"""Each measured frame of each output, beside the same frame of the original."""

import numpy as np
import pandas as pd

from disguise.boxes import CORNERS, sizes
from disguise.evaluation.cohort import Cohort, Sitting
from disguise.evaluation.conditions import ORIGINAL
from disguise.evaluation.eyes import blinks
from disguise.methods.crossing import PARTLY_COVERED, as_seen
from disguise.methods.solid import Solid

PARTS = {"all": slice(0, 68), "eyes": slice(36, 48), "nose": slice(27, 36), "mouth": slice(48, 68)}
COMPARED = ("detected", "gaze", "expression", "iris_x", "iris_y", "eye_opening", "blink")
TYPES = {"detected": bool, "gaze": "str", "expression": "str"}
TYPES |= dict.fromkeys(["iris_x", "iris_y", "eye_opening"], float)


def landmark_distances(original: np.ndarray, output: np.ndarray) -> dict[str, np.ndarray]:
    """The paper's Equation 1, for arrays of faces × 68 × 2 in widths and heights of the box."""
    distances = np.linalg.norm(original - output, axis=-1)
    return {f"distance_{name}": distances[:, part].mean(axis=1) for name, part in PARTS.items()}


def per_frame(cohort: Cohort) -> pd.DataFrame:
    """No point or embedding of a face is in it, so it can go with the tables."""
    return pd.concat([_session(cohort, sitting) for sitting in cohort.sittings], ignore_index=True)


def with_ranks(frames: pd.DataFrame, ranks: pd.DataFrame) -> pd.DataFrame:
    keys = ["session", "method", "frame"]
    for recogniser, own in ranks.groupby("recogniser"):
        column = own.set_index(keys)["rank"].astype("Int32").rename(f"rank_{recogniser}")
        frames = frames.join(column, keys)
    return frames


def _session(cohort: Cohort, sitting: Sitting) -> pd.DataFrame:
    versions, crossed = {}, cohort.crossed(sitting.session)
    for method in cohort.conditions:
        frames = cohort.measurements(sitting.session, method).astype(TYPES)
        versions[method] = frames.assign(
            action=as_seen(frames, crossed), blink=blinks(frames["eye_opening"])
        )
    original = versions[ORIGINAL]
    covered = [Solid.action, PARTLY_COVERED]
    uncovered = [~versions[method]["action"].isin(covered) for method in cohort.methods]
    shared = pd.DataFrame(
        {
            "session": sitting.session,
            "subject": sitting.subject,
            "frame": original["frame"],
            "face_pixels": sizes(original[CORNERS].to_numpy()).min(axis=1),
            "swapped_by_all": np.all([np.ones(len(original), bool), *uncovered], axis=0),
        }
    )
    return pd.concat(
        shared.assign(method=method, action=frames["action"], **_compared(original, frames))
        for method, frames in versions.items()
    )


def _compared(original: pd.DataFrame, output: pd.DataFrame) -> dict[str, object]:
    points = (np.array(list(each["points"])).reshape(-1, 68, 2) for each in (original, output))
    moved = np.hypot(output["iris_x"] - original["iris_x"], output["iris_y"] - original["iris_y"])
    return {
        **landmark_distances(*points),
        **{name: output[name] for name in COMPARED},
        **{f"original_{name}": original[name] for name in COMPARED},
        "iris_error": moved.where(~original["blink"].fillna(True).astype(bool)),
    }
