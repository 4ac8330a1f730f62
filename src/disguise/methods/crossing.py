"""Where another cover hides part of a face that the renderer disguised."""

import numpy as np
import pandas as pd

from disguise.boxes import CORNERS, grown, intersection
from disguise.methods.solid import Solid, cover_extents

PARTLY_COVERED = "partly covered"


def crossed_frames(faces: pd.DataFrame) -> pd.Series:
    """Frames of a face table in which another cover is drawn over the subject's box."""
    subject = faces[faces["role"] == "subject"].set_index("frame")[CORNERS]
    covers = faces[faces["role"].isin(["cover", "region"]) & faces["frame"].isin(subject.index)]
    boxes, rolls, margins = (covers[each].to_numpy(float) for each in (CORNERS, "roll", ["margin"]))
    is_exact = (covers[["role"]] == "region").to_numpy()
    drawn = np.where(is_exact, boxes, cover_extents(grown(boxes, margins), rolls))
    return covers["frame"][intersection(drawn, subject.loc[covers["frame"]].to_numpy(float)) > 0]


def as_seen(subject: pd.DataFrame, crossed: pd.Series) -> pd.Series:
    """The subject's `action` in each `frame`. It is empty for a video that we did not render."""
    disguised = ~subject["action"].isin(["", Solid.action])
    return subject["action"].mask(disguised & subject["frame"].isin(crossed), PARTLY_COVERED)
