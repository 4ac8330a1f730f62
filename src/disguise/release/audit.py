"""Read an encoded output beside its original, and report each suspected leak as an interval."""

from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import get_args

import numpy as np
import pandas as pd

from disguise.annotation.findings import Finding, Kind
from disguise.annotation.labels import MIN_OVERLAP, box_table, matched
from disguise.annotation.resolve import NOT_A_FACE
from disguise.boxes import CORNERS, iou, padded
from disguise.errors import DisguiseError
from disguise.methods.base import Face
from disguise.methods.solid import FILLED_ROLES, filled_boxes
from disguise.models.recognisers import unit
from disguise.release.audit_checks import (
    BOX_PADDING,
    DISGUISED,
    LABELLED,
    REAL,
    Hit,
    Likeness,
    Pace,
    SecondOpinion,
    unchanged_share,
)
from disguise.release.mix_ups import looks_due, mix_ups
from disguise.runtime import progress
from disguise.settings import Detection
from disguise.video.decode import Video
from disguise.video.index import VideoIndex

NEARBY = 0.05  # intersection over union of a hit with the surroundings of the one before
ALREADY_JUDGED = 0.5  # of a strength, so that what a person took for no face is listed later


def audit(
    source: Video, output: Video, faces: pd.DataFrame, detector: Detection, same_person: float
) -> list[Finding]:
    """Findings, worst first.

    `faces` is the face table that the output was rendered from, with any rows of `non_faces`.
    """
    seen = evidence(source, output, faces, detector, range(len(source.index)))
    return findings(seen, faces, source.index, same_person)


def evidence(
    source: Video, output: Video, faces: pd.DataFrame, detector: Detection, frames: range
) -> pd.DataFrame:
    """What each check saw. `frames` must start at a multiple of `Pace.block`."""
    shapes = [(len(v.index), v.index.width, v.index.height) for v in (source, output)]
    if shapes[0] != shapes[1]:
        raise DisguiseError(f"{output.path} does not have the frames and size of {source.path}.")
    second, likeness = SecondOpinion(detector, source.index), Likeness(source.index)
    rows: list[tuple[str, Hit, np.ndarray | None]] = []
    # What is labelled "not a face" explains nothing that the second detector sees.
    known_faces = _by_frame(faces[faces["role"] != NOT_A_FACE], frames)
    labelled = _by_frame(looks_due(faces, Pace.of(source.index).likeness), frames)
    covers = faces[faces["role"].isin(FILLED_ROLES) & faces["frame"].isin(frames)]
    filled = filled_boxes(covers)
    originals, outputs = (video.pictures(frames, writable=False) for video in (source, output))
    pairs = zip(originals, outputs, known_faces, labelled, strict=True)
    for (number, before), (_, after), known, due in progress(pairs, len(frames)):
        for face, role, seen in known:
            if role != "show" and (share := unchanged_share(before, after, face.box)):
                rows.append(("unchanged face", Hit(number, face.box, share), None))
            if role == "subject" and seen:
                looks = likeness.look(before, after, face).items()
                rows += [(kind, Hit(number, face.box, 0), vector) for kind, vector in looks]
        rows += [(LABELLED, Hit(number, f.box, 0), likeness.embed(before, f)) for f, _, _ in due]
        covered = filled[slice(*covers["frame"].searchsorted([number, number + 1]))]
        expected = [face for face, role, _ in known if role in ("show", "subject")]
        hits = second.look(number, after, list(covered), expected)
        rows += [("unexpected face", hit, None) for hit in hits]
    cells = [(kind, hit.frame, hit.box, hit.strength, vector) for kind, hit, vector in rows]
    return pd.DataFrame(cells, columns=["kind", "frame", "box", "strength", "embedding"])


def findings(
    seen: pd.DataFrame, faces: pd.DataFrame, index: VideoIndex, same_person: float
) -> list[Finding]:
    """From the evidence of a whole video."""
    real, disguised = (seen[seen["kind"] == kind] for kind in (REAL, DISGUISED))
    if len(disguised):
        subject = unit(np.stack(list(real["embedding"])).mean(axis=0))
        disguised = disguised.assign(strength=np.stack(list(disguised["embedding"])) @ subject)
    pace, found = Pace.of(index), list[Finding]()
    unexpected = seen[seen["kind"] == "unexpected face"]
    # A doll's long finding is soon dismissed, so a face that passes the doll must have its own.
    on_a_non_face = _on_a_non_face(unexpected, faces)
    judged = unexpected[on_a_non_face]
    checks: list[tuple[Kind, pd.DataFrame, int]] = [
        ("unchanged face", seen[seen["kind"] == "unchanged face"], 0),
        ("unexpected face", unexpected[~on_a_non_face], pace.tick),
        ("unexpected face", judged.assign(strength=ALREADY_JUDGED * judged["strength"]), pace.tick),
        ("still recognisable", disguised[disguised["strength"] >= same_person], pace.likeness),
    ]
    for kind, rows, stride in checks:
        hits = map(Hit, rows["frame"].tolist(), rows["box"], rows["strength"].tolist(), strict=True)
        found += merge(kind, hits, stride, len(index))
    if embeddings := list(seen["embedding"][seen["kind"] == LABELLED]):
        looks = looks_due(faces, pace.likeness)
        found += mix_ups(faces, looks, np.stack(embeddings), same_person)
    return sorted(found, key=lambda f: (get_args(Kind).index(f.kind), -f.strength, f.first))


def _on_a_non_face(hits: pd.DataFrame, faces: pd.DataFrame) -> np.ndarray:
    boxes = box_table([(hits["frame"].to_numpy(), np.reshape(list(hits["box"]), (-1, 4)))])
    return matched(boxes, faces[faces["role"] == NOT_A_FACE], MIN_OVERLAP["not a face"])


def _by_frame(faces: pd.DataFrame, frames: range) -> Iterator[list[tuple[Face, str, bool]]]:
    """Each frame's faces, with their roles and whether they were seen or only guessed."""
    faces = faces[faces["frame"].between(frames.start, frames.stop - 1)]
    starts = np.searchsorted(faces["frame"], np.arange(frames.start, frames.stop + 1))
    numbers, roles = faces[[*CORNERS, "roll", "margin"]].to_numpy(float), faces["role"].tolist()
    seen = faces["source"].isin(["detected", "drawn"]).tolist()
    for frame, (first, stop) in zip(frames, pairwise(starts), strict=True):
        yield [
            (
                Face(numbers[row, :4], numbers[row, 4], numbers[row, 5], None, frame),
                roles[row],
                seen[row],
            )
            for row in range(first, stop)
        ]


def merge(kind: Kind, hits: Iterable[Hit], stride: int, frames: int) -> Iterator[Finding]:
    """Join hits, in frame order, that follow one another in one place.

    A check that looks only every `stride` frames may have missed that many on either side.
    """
    groups: list[list[Hit]] = []
    live: list[list[Hit]] = []
    for frame, here in groupby(hits, lambda hit: hit.frame):
        live = [group for group in live if frame - group[-1].frame <= 2 * stride + 1]
        started = [[hit] for hit in _carry_on(live, list(here))]
        groups += started
        live += started
    for group in groups:
        yield Finding(
            kind=kind,
            first=max(0, group[0].frame - stride),
            last=min(frames - 1, group[-1].frame + stride),
            boxes=[(hit.frame, *padded(hit.box, BOX_PADDING).round(1).tolist()) for hit in group],
            strength=round(max(hit.strength for hit in group), 3),
        )


def _carry_on(groups: list[list[Hit]], hits: list[Hit]) -> list[Hit]:
    """Add one frame's hits to the groups, best fits first, and return those that fit none."""
    fits = [
        (float(iou(group[-1].box, hit.box)), place, number)
        for place, group in enumerate(groups)
        for number, hit in enumerate(hits)
        if iou(padded(group[-1].box, 0.5), hit.box) > NEARBY
    ]
    left = dict(enumerate(hits))
    for _, place, number in sorted(fits, reverse=True):
        if number in left and groups[place][-1].frame < hits[number].frame:
            groups[place].append(left.pop(number))
    return list(left.values())
