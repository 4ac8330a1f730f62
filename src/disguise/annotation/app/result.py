"""The face table that the renderer would get, for the review pass."""

from threading import Lock
from typing import Any

import pandas as pd

from disguise.annotation.app.session import Detected
from disguise.annotation.format import Annotation
from disguise.annotation.resolve import resolve
from disguise.boxes import CORNERS, grown
from disguise.methods.solid import filled_boxes

PLACING = ("presence", "faces", "added_boxes", "covers")


class Result:
    def __init__(self, session: Detected) -> None:
        self._session = session
        self._lock = Lock()
        self._made_from: list[Any] | None = None
        self._faces = pd.DataFrame()

    def rows(self, annotation: Annotation, first: int, last: int) -> list[dict[str, Any]]:
        """Each box of these frames, with the area that it hides."""
        faces = self._resolved(annotation)
        faces = faces[slice(*faces["frame"].searchsorted([first, last + 1]))]
        boxes, extents = faces[CORNERS].to_numpy(float), filled_boxes(faces)
        # What a method does to the subject may reach less far than a flat cover.
        is_subject = (faces["role"] == "subject").to_numpy()
        extents[is_subject] = grown(boxes, faces[["margin"]].to_numpy(float))[is_subject]
        shapes = {"box": boxes.round(1).tolist(), "extent": extents.round(1).tolist()}
        return faces[["frame", "role", "source"]].assign(**shapes).to_dict("records")

    def _resolved(self, annotation: Annotation) -> pd.DataFrame:
        session, placing = self._session, [getattr(annotation, name) for name in PLACING]
        with self._lock:
            if placing != self._made_from:
                self._faces = resolve(
                    session.chains,
                    annotation,
                    session.proposal,
                    session.index,
                    session.others,
                    session.stride,
                    session.remnants,
                    session.camera,
                )
                self._made_from = placing
            return self._faces
