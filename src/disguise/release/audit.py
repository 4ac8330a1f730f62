"""Read an encoded output beside its original, and report each suspected leak as an interval."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import get_args

import numpy as np
import pandas as pd

from disguise.annotation.findings import Finding, Kind
from disguise.annotation.resolve import NOT_A_FACE
from disguise.boxes import CORNERS, iou, padded
from disguise.errors import DisguiseError
from disguise.methods.base import Face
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
        hits = second.look(number, after, [face for face, _, _ in known])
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
    checks: dict[Kind, tuple[pd.DataFrame, int]] = {
        "unchanged face": (seen[seen["kind"] == "unchanged face"], 0),
        "unexpected face": (seen[seen["kind"] == "unexpected face"], pace.tick),
        "still recognisable": (disguised[disguised["strength"] >= same_person], pace.likeness),
    }
    for kind, (rows, stride) in checks.items():
        hits = map(Hit, rows["frame"].tolist(), rows["box"], rows["strength"].tolist())
        found += merge(kind, hits, stride, len(index))
    if embeddings := list(seen["embedding"][seen["kind"] == LABELLED]):
        looks = looks_due(faces, pace.likeness)
        found += mix_ups(faces, looks, np.stack(embeddings), same_person)
    return sorted(found, key=lambda f: (get_args(Kind).index(f.kind), -f.strength, f.first))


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
    for hit in hits:
        live = [group for group in live if hit.frame - group[-1].frame <= 2 * stride + 1]
        earlier = (group for group in live if group[-1].frame < hit.frame)
        group = next((g for g in earlier if iou(padded(g[-1].box, 0.5), hit.box) > 0.05), None)
        if group is None:
            groups.append(group := [])
            live.append(group)
        group.append(hit)
    for group in groups:
        yield Finding(
            kind=kind,
            first=max(0, group[0].frame - stride),
            last=min(frames - 1, group[-1].frame + stride),
            boxes=[(hit.frame, *padded(hit.box, BOX_PADDING).round(1).tolist()) for hit in group],
            strength=round(max(hit.strength for hit in group), 3),
        )
