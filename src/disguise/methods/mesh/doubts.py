"""Where the drawn face looks sure of itself, but the real one could not be seen."""

from collections.abc import Iterable

import cv2
import numpy as np
import pandas as pd

HAND, FACE_UNCLEAR, EYES_UNCLEAR = "hand over face", "face unclear", "eyes unclear"
MOUTH_HIDDEN = "mouth hidden"
HAND_SECONDS = 0.2  # between two searches
FEATURES = [159, 386, 4, 61, 291, 13]  # mesh points: both eyes, the nose's tip, the mouth
FINGER = 0.08  # face widths that a hand reaches beyond its joints
LEAST_IRIS_CONTRAST = 0.4  # see `eyes._match_irises`; below it, most glances are drawn wrong
CONTRAST_SECONDS = 0.5  # to either side, so that a blink or one blurred frame is not marked
# The mesh network's logit for a face is 15 to 30 on a plain one. Under these it is mostly guessing
# at a profile or behind something: the face is marked, and then not drawn at all.
CLEAR_PRESENCE, LEAST_PRESENCE = 12, 6
PRESENCE_SECONDS = 0.25
MAX_MOUTH_ODDNESS = 1.5  # see `complexion`; a bare mouth comes near it only under a warm lamp


def hides_features(hands: Iterable[np.ndarray], mesh: np.ndarray, width: np.ndarray) -> bool:
    hulls = (cv2.convexHull(joints.astype(np.float32)) for joints in hands)
    return any(
        cv2.pointPolygonTest(hull, point, measureDist=True) > -FINGER * width
        for hull in hulls
        for point in mesh[FEATURES, :2].tolist()
    )


def spread_doubts(track: np.ndarray, rate: float) -> None:
    """In place: turn single readings into stretches, and give up on the worst of them."""

    def around(values: np.ndarray | pd.Series, seconds: float) -> pd.api.typing.Rolling:
        return pd.Series(values).rolling(2 * round(seconds * rate) + 1, 1, center=True)

    track["hand"] = around(track["hand"], HAND_SECONDS).max() > 0
    for field, seconds, better in (
        ("iris_contrast", CONTRAST_SECONDS, 1),
        ("presence", PRESENCE_SECONDS, 1),
        ("mouth_oddness", PRESENCE_SECONDS, -1),
    ):
        readings = np.where(track["seen"], better * track[field].astype(float), np.nan)
        steady = around(readings, seconds).median()
        # A reading that hovers at the limit would give a string of short marks.
        track[field] = better * around(around(steady, seconds).min(), seconds).max().fillna(0)
    track["seen"] &= track["presence"] >= LEAST_PRESENCE


def doubt_of(row: np.ndarray) -> str:
    if row["hand"]:
        return HAND
    no_eyes = row["iris_contrast"] < LEAST_IRIS_CONTRAST
    no_mouth = row["mouth_oddness"] > MAX_MOUTH_ODDNESS
    if row["presence"] < CLEAR_PRESENCE or (no_eyes and no_mouth):
        return FACE_UNCLEAR
    if no_mouth:
        return MOUTH_HIDDEN
    return EYES_UNCLEAR if no_eyes else ""
