"""Combine detections and a person's work into the face table that every later stage obeys.

The table has one row per box and frame, sorted by frame:

- `role` is `subject` (at most one a frame), `cover`, `show`, or `region` for a drawn cover.
- `source` is `detected`, `drawn`, `labelled` (from the annotation; no longer detected),
  `interpolated`, `padded` (before or after a face was seen) or `unplaced` (the whole frame).
- `margin` is how many pixels the face may reach beyond its box.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from disguise.annotation.format import Annotation
from disguise.annotation.labels import (
    MIN_OVERLAP,
    SAME_BOX,
    box_table,
    drawn_boxes,
    label_boxes,
    labelled_boxes,
    matched,
)
from disguise.boxes import CORNERS, interpolate, iou
from disguise.tracking.camera import Camera
from disguise.tracking.eclipses import eclipses
from disguise.tracking.padding import gap_margins, padding_rows, remnant_rows, with_margins
from disguise.video.index import VideoIndex

DEFAULTS = {"score": 0.0, "roll": 0.0, "margin": 0.0, "chain": -1}
COLUMNS = ["frame", *CORNERS, *DEFAULTS, "role", "source"]
ROLES = {"subject": "subject", "other: cover": "cover", "other: show": "show"}
TRUST = ["drawn", "detected", "labelled", "interpolated", "padded", "unplaced"]
MIN_FRAMES_APART = 3
NOT_A_FACE = "not a face"


def resolve(
    chains: pd.DataFrame,
    annotation: Annotation,
    proposal: Sequence[int],
    index: VideoIndex,
    others: str = "cover",
    stride: int = 1,
    remnants: pd.DataFrame | None = None,
    camera: Camera | None = None,
) -> pd.DataFrame:
    camera = camera or Camera.at_rest(index)
    labels = label_boxes(chains, annotation)
    faces = _labelled_detections(with_margins(chains, index), labels, annotation, proposal)
    faces = _joined(faces, _rows(drawn_boxes(annotation), "subject", "drawn"))
    for label in ("subject", "other: cover"):
        seen = labelled_boxes(annotation, label)
        found = matched(seen, faces[faces["role"] == ROLES[label]], MIN_OVERLAP[label])
        # A swap hides one face, so a bystander who only overlaps the subject still needs a cover.
        found |= matched(seen, faces[faces["role"] == "subject"], SAME_BOX)
        faces = _joined(faces, _rows(seen[~found], ROLES[label], "labelled"))

    present = _presence_rows(_one_subject(faces), annotation, index)
    faces.loc[matched(faces, present, SAME_BOX) & (faces["role"] == ""), "role"] = "subject"
    faces = _joined(faces, present)
    if others == "keep":
        faces.loc[_surely_others(faces), "role"] = "show"
    faces.loc[faces["role"] == "", "role"] = "cover"

    linked = faces.assign(link=faces["chain"].map(chains.groupby("chain")["link"].first()))
    is_subject = faces["role"] == "subject"
    in_front = pd.concat([faces[~is_subject], chains[labels == NOT_A_FACE]])
    lost = pd.concat([remnants, eclipses(linked[is_subject], in_front, camera)])
    faces = _one_subject(_joined(faces, _padding(linked, camera, stride, lost)))
    regions = box_table(cover.every_frame() for cover in annotation.covers)
    faces = _joined(faces, _rows(regions, "region", "drawn"))
    return faces.sort_values("frame", kind="stable", ignore_index=True)


def non_faces(chains: pd.DataFrame, annotation: Annotation) -> pd.DataFrame:
    """The detections that the face table leaves out. The label may be wrong, so it is checked."""
    rows = chains[label_boxes(chains, annotation) == NOT_A_FACE]
    return rows.assign(role=NOT_A_FACE, margin=np.float32(0))[COLUMNS].reset_index(drop=True)


def subject_rows(faces: pd.DataFrame) -> pd.DataFrame:
    return faces[(faces["role"] == "subject") & (faces["source"] != "unplaced")]


def _rows(boxes: pd.DataFrame, role: str, source: str) -> pd.DataFrame:
    missing = {name: value for name, value in DEFAULTS.items() if name not in boxes}
    return boxes.assign(role=role, source=source, **missing)[COLUMNS]


def _joined(faces: pd.DataFrame, more: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([faces, more.astype(faces.dtypes)], ignore_index=True)


def _labelled_detections(
    chains: pd.DataFrame, given: np.ndarray, annotation: Annotation, proposal: Sequence[int]
) -> pd.DataFrame:
    """The chains' rows with a role, which is "" where nobody has decided."""
    labels = pd.Series(given, index=chains.index, copy=True)
    if not annotation.names_the_subject:
        labels[(labels == "") & chains["chain"].isin(proposal)] = "subject"
    faces = chains.assign(role=labels.map(ROLES).fillna("").astype(str))
    return faces[labels != NOT_A_FACE][COLUMNS].reset_index(drop=True)


def _presence_rows(faces: pd.DataFrame, annotation: Annotation, index: VideoIndex) -> pd.DataFrame:
    """The paper's fourth pass: a box for each frame of a presence interval that has none."""
    subject = faces[faces["role"] == "subject"].sort_values("frame")
    known = subject["frame"].to_numpy()
    tables = [_rows(box_table([]), "subject", "interpolated")]
    for interval in annotation.presence:
        inside = subject[(known >= interval.first) & (known <= interval.last)]
        frames = np.setdiff1d(np.arange(interval.first, interval.last + 1), inside["frame"])
        if inside.empty:
            # The face is somewhere in these frames, and nothing says where.
            everything = np.tile([0, 0, index.width, index.height], (len(frames), 1))
            tables.append(_rows(box_table([(frames, everything)]), "subject", "unplaced"))
        elif len(frames):
            keys = np.column_stack([inside[CORNERS], np.unwrap(inside["roll"])])
            values = interpolate(frames, inside["frame"].to_numpy(), keys)
            boxes = box_table([(frames, values[:, :4])])
            boxes = boxes.assign(roll=values[:, 4], margin=gap_margins(frames, inside))
            tables.append(_rows(boxes, "subject", "interpolated"))
    return pd.concat(tables, ignore_index=True)


def _surely_others(faces: pd.DataFrame) -> pd.Series:
    """Undecided rows of chains seen beside the subject. Any other chain might be the subject."""
    subject = faces[(faces["role"] == "subject") & faces["source"].isin(["detected", "drawn"])]
    beside = faces["frame"].isin(subject["frame"]) & ~matched(faces, subject, 0.01)
    undecided = faces["role"] == ""
    frames_apart = (beside & undecided).groupby(faces["chain"]).transform("sum")
    return undecided & (frames_apart >= MIN_FRAMES_APART)


def _padding(faces: pd.DataFrame, camera: Camera, stride: int, lost: pd.DataFrame) -> pd.DataFrame:
    """Boxes before and after each hidden stretch of a chain, where detectors give up early."""
    hidden = faces[(faces["chain"] >= 0) & (faces["role"] != "show")]
    # Where a chain changes role, each side is a stretch of its own.
    stretches = hidden.assign(chain=2 * hidden["chain"] + (hidden["role"] == "subject"))
    traced = remnant_rows(hidden, lost)
    guesses = pd.concat([padding_rows(stretches, camera, stride), traced], ignore_index=True)
    origins = hidden.loc[guesses["origin"]].reset_index(drop=True)
    padding = _rows(guesses, "", "padded").assign(**origins[["role", "chain"]])
    # A guess gives way to a face seen in its place, but the subject's only to the subject.
    is_subject = padding["role"] == "subject"
    by_subject = matched(padding, faces[faces["role"] == "subject"], 0.1)
    replaced = np.where(is_subject, by_subject, matched(padding, faces, SAME_BOX))
    # A smear traced while the subject is lost is theirs, and ends where they are seen again.
    seen = faces.query("role == 'subject' and source == 'detected'")
    is_smear = (origins["source"] == "detected") & (origins["score"] == 0)
    is_theirs = is_smear & ~origins["frame"].isin(seen["frame"])
    return padding[~replaced & ~(is_theirs & matched(padding, seen, 0.1))]


def _one_subject(faces: pd.DataFrame) -> pd.DataFrame:
    """Keep the most trusted subject box of each frame. Others widen it, or are covered."""
    subject = faces[faces["role"] == "subject"]
    distrust = subject["source"].map(TRUST.index).astype(float) - subject["score"] / 2
    subject = subject.iloc[np.lexsort([distrust, subject["frame"]])]
    repeated = subject["frame"].duplicated()
    best, extra = subject[~repeated], subject[repeated]
    owner = np.searchsorted(best["frame"], extra["frame"])
    boxes, extra_boxes = best[CORNERS].to_numpy()[owner], extra[CORNERS].to_numpy()
    same = iou(boxes, extra_boxes) >= MIN_OVERLAP["subject"]
    beyond = ((extra_boxes - boxes) * [-1, -1, 1, 1]).max(axis=1) + extra["margin"].to_numpy()
    margins = best["margin"].to_numpy().copy()
    np.maximum.at(margins, owner[same], beyond[same])
    faces = faces.copy()
    faces.loc[best.index, "margin"] = margins
    faces.loc[extra.index, "role"] = "cover"
    return faces.drop(extra.index[same]).reset_index(drop=True)
