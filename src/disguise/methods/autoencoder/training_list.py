"""The frames and boxes that a session trains from. It outlives corrections that leave it true."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from disguise.annotation.format import Annotation, content_digest
from disguise.annotation.labels import label_boxes
from disguise.boxes import CORNERS, spread
from disguise.files import write_text

COLUMNS = ["frame", *CORNERS, "roll"]


@dataclass(frozen=True)
class TrainingList:
    origin: dict[str, str]  # digests of the annotation, the video and what decides the proposal
    rows: list[list[float]]

    def save(self, path: Path) -> None:
        write_text(path, json.dumps(vars(self)))

    @classmethod
    def load(cls, path: Path) -> TrainingList:
        return cls(**json.loads(path.read_text()))

    def array(self) -> np.ndarray:
        return np.array(self.rows, float).reshape(-1, len(COLUMNS))


def choose_rows(
    faces: pd.DataFrame, annotation: Annotation | None, limit: int
) -> list[list[float]]:
    """Faces that a detector or a person saw, spread over the session."""
    seen = faces[(faces["role"] == "subject") & faces["source"].isin(["detected", "drawn"])]
    seen = seen[_are_the_subject(seen, annotation, trust_proposal=True)]
    return seen.iloc[spread(len(seen), limit)][COLUMNS].to_numpy(float).round(2).tolist()


def list_origin(
    path: Path, annotation: Annotation | None, video: str, proposal: str
) -> dict[str, str]:
    """What the stored list was made from, while all its faces are still the subject's.

    Otherwise, what a new one would be made from.
    """
    fresh = {"annotation": content_digest(annotation), "video": video, "proposal": proposal}
    if not path.is_file():
        return fresh
    stored = TrainingList.load(path)
    if stored.origin == fresh or stored.origin["video"] != video or not stored.rows:
        return fresh
    listed = pd.DataFrame(stored.rows, columns=COLUMNS).astype({"frame": np.int32})
    still_true = _are_the_subject(listed, annotation, stored.origin["proposal"] == proposal).all()
    return stored.origin if still_true else fresh


def _are_the_subject(
    faces: pd.DataFrame, annotation: Annotation | None, trust_proposal: bool
) -> np.ndarray:
    if annotation is None:
        return np.full(len(faces), trust_proposal)
    labels = label_boxes(faces, annotation)
    proposed = trust_proposal and not annotation.names_the_subject
    return (labels == "subject") | ((labels == "") & proposed)
