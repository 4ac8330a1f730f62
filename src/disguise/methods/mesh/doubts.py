"""Where the drawn face looks sure of itself, but the real one could not be seen."""

from collections.abc import Iterable

import cv2
import numpy as np
import pandas as pd

HAND, EYES_UNCLEAR = "hand over face", "eyes unclear"
HAND_SECONDS = 0.2  # between two searches
FEATURES = [159, 386, 4, 61, 291, 13]  # mesh points: both eyes, the nose's tip, the mouth
FINGER = 0.08  # face widths that a hand reaches beyond its joints
LEAST_IRIS_CONTRAST = 0.4  # see `eyes._match_irises`; below it, most glances are drawn wrong
CONTRAST_SECONDS = 0.5  # to either side, so that a blink or one blurred frame is not marked


def hides_features(hands: Iterable[np.ndarray], mesh: np.ndarray, width: np.ndarray) -> bool:
    hulls = (cv2.convexHull(joints.astype(np.float32)) for joints in hands)
    return any(
        cv2.pointPolygonTest(hull, point, measureDist=True) > -FINGER * width
        for hull in hulls
        for point in mesh[FEATURES, :2].tolist()
    )


def spread_doubts(track: np.ndarray, rate: float) -> None:
    """In place: turn single readings into stretches that a coder can use."""

    def around(values: np.ndarray | pd.Series, seconds: float) -> "pd.api.typing.Rolling":
        return pd.Series(values).rolling(2 * round(seconds * rate) + 1, 1, center=True)

    track["hand"] = around(track["hand"], HAND_SECONDS).max() > 0
    contrast = np.where(track["seen"], track["iris_contrast"].astype(float), np.nan)
    steady = around(contrast, CONTRAST_SECONDS).median()
    # A contrast that hovers at the limit would give a string of short marks.
    joined = around(around(steady, CONTRAST_SECONDS).min(), CONTRAST_SECONDS).max()
    track["iris_contrast"] = joined.fillna(0)


def doubt_of(row: np.ndarray) -> str:
    if row["hand"]:
        return HAND
    return EYES_UNCLEAR if row["iris_contrast"] < LEAST_IRIS_CONTRAST else ""
