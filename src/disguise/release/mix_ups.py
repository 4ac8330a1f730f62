"""Find the subject among the faces that are shown: a wrong label, or a chain that changed person.

A recogniser often finds a small or turned stranger close to the subject. It is far better at
saying which of two people a face is more like, so the rival is whoever is shown beside the subject.
What is labelled "not a face" shows too. It has its own rival, so a doll does not blur the adult's.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from disguise.annotation.findings import Finding
from disguise.annotation.keyboxes import as_key_boxes, key_rows
from disguise.annotation.labels import overlaps
from disguise.annotation.resolve import NOT_A_FACE
from disguise.boxes import CORNERS, areas, intersection, padded
from disguise.models.recognisers import unit
from disguise.release.audit_checks import BOX_PADDING

MOSTLY_HIDDEN = 0.4  # of a shown box: the recogniser would see whoever is hidden there
# In cosines: the lead of the rival that ends a finding, and the least sum of the subject's leads.
SOMEONE_ELSE, EVIDENCE = 0.02, 0.025
ROUNDS = 3
UNMISTAKABLE = 0.015  # above `same_person`: few strangers come so close, however small
SHOWN = ["show", NOT_A_FACE]


def looks_due(faces: pd.DataFrame, stride: int) -> pd.DataFrame:
    """The rows to embed: the clearest in each stride of each shown chain, and of the subject.

    Each has its `step`, which counts strides. Shown rows have their `stretch` of a chain.
    """
    shown = _shown(faces)
    hiding = faces[~faces["role"].isin(SHOWN)]
    pairs = overlaps(shown, hiding)
    under = shown[CORNERS].to_numpy()[pairs["left"]]
    shared = intersection(under, hiding[CORNERS].to_numpy()[pairs["right"]])
    shown = shown.drop(shown.index[pairs["left"][shared > MOSTLY_HIDDEN * areas(under)]])
    subject = hiding[(hiding["role"] == "subject") & (not shown.empty)].assign(stretch=-1)
    seen = pd.concat([subject, shown]).query("source == 'detected' and score > 0")
    seen = seen.assign(
        step=seen["frame"] // stride,
        beside=(seen["stretch"] >= 0) & seen["frame"].isin(seen.query("stretch < 0")["frame"]),
    )
    return seen.loc[seen.groupby(["stretch", "step"])["score"].idxmax()].sort_index()


def mix_ups(
    faces: pd.DataFrame, looks: pd.DataFrame, embeddings: np.ndarray, same_person: float
) -> Iterator[Finding]:
    """`embeddings` has a row for each of `looks`, from `looks_due`."""
    shown = _shown(faces)
    for role in SHOWN:
        rows = looks["role"].isin(["subject", role]).to_numpy()
        yield from _among(shown, looks[rows], embeddings[rows], same_person)


def _among(
    shown: pd.DataFrame, looks: pd.DataFrame, embeddings: np.ndarray, same_person: float
) -> Iterator[Finding]:
    is_subject, beside = (looks["role"] == "subject").to_numpy(), looks["beside"].to_numpy()
    if not is_subject.any():
        return
    likeness, rival = _likenesses(embeddings, is_subject, beside)
    looks = looks.assign(likeness=likeness, lead=likeness - np.maximum(rival, same_person))
    # If a face is the subject's, the one that is labelled so in the same frame is not.
    other = looks["step"].map(looks[is_subject].set_index("step")["lead"])
    looks["lead"] = looks["lead"].mask(beside, (looks["lead"] - other) / 2)
    # But a mirror or a monitor shows the subject twice, and then the rival is the subject too.
    excess = looks["likeness"] - same_person - UNMISTAKABLE
    looks["lead"] = np.fmax(looks["lead"], excess[excess > 0].reindex(looks.index))
    stretches = shown.groupby("stretch")
    for stretch, own in looks[~is_subject].groupby("stretch"):
        ends = own["lead"] < -SOMEONE_ELSE
        cleared = own["frame"][ends].to_numpy()
        for before, run in own[~ends].groupby(ends.cumsum()):
            if run["lead"].sum() >= EVIDENCE:
                rows = stretches.get_group(stretch)
                rows = rows[np.searchsorted(cleared, rows["frame"]) == before]
                yield _finding(rows[~rows["frame"].isin(cleared)], run["likeness"].max())


def _likenesses(embeddings: np.ndarray, *labels: np.ndarray) -> np.ndarray:
    """To the subject and to the rival. Each is known by the looks that bear their label out."""
    members = trusted = np.array(labels)
    for _ in range(ROUNDS):
        likenesses = unit(trusted @ embeddings) @ embeddings.T
        agreeing = members & (likenesses >= likenesses[::-1])
        trusted = np.where(agreeing.any(axis=1, keepdims=True), agreeing, members)
    return likenesses


def _shown(faces: pd.DataFrame) -> pd.DataFrame:
    shown = faces[faces["role"].isin(SHOWN)].sort_values(["chain", "frame"])
    starts = (shown["chain"].diff() != 0) | (shown["frame"].diff() != 1)
    starts |= shown["role"] != shown["role"].shift()
    return shown.assign(stretch=starts.cumsum())


def _finding(rows: pd.DataFrame, strength: float) -> Finding:
    frames, boxes = rows["frame"].to_numpy(), rows[CORNERS].to_numpy(float)
    keys = key_rows(boxes, np.zeros(1, int))
    return Finding(
        kind="subject shown",
        first=frames[0],
        last=frames[-1],
        boxes=as_key_boxes(frames[keys], padded(boxes[keys], BOX_PADDING)),
        strength=round(float(strength), 3),
    )
