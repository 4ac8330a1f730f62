"""Where another cover hides part of a face that the renderer disguised."""

import pandas as pd

from disguise.boxes import CORNERS, intersection
from disguise.methods.solid import FILLED_ROLES, Solid, filled_boxes

PARTLY_COVERED = "partly covered"


def crossed_frames(faces: pd.DataFrame) -> pd.Series:
    """Frames of a face table in which another cover is drawn over the subject's box."""
    subject = faces[faces["role"] == "subject"].set_index("frame")[CORNERS]
    covers = faces[faces["role"].isin(FILLED_ROLES) & faces["frame"].isin(subject.index)]
    under = subject.loc[covers["frame"]].to_numpy(float)
    return covers["frame"][intersection(filled_boxes(covers), under) > 0]


def as_seen(subject: pd.DataFrame, crossed: pd.Series) -> pd.Series:
    """The subject's `action` in each `frame`. It is empty for a video that we did not render."""
    disguised = ~subject["action"].isin(["", Solid.action])
    return subject["action"].mask(disguised & subject["frame"].isin(crossed), PARTLY_COVERED)
