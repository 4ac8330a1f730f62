"""Run an attacker against every session. A trial is one attempt to name a subject."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from disguise.evaluation.cohort import Cohort, Sitting
from disguise.evaluation.conditions import ORIGINAL
from disguise.evaluation.galleries import References
from disguise.evaluation.ranks import Gallery, rank
from disguise.evaluation.statistics import accept_threshold
from disguise.models.recognisers import unit

RANKS = (1, 2, 5, 10)
COLUMNS = ["session", "subject", "references", "identities", "images", "rank", "identity_rank"]
COLUMNS += ["chance_rank", *(f"chance_{k}" for k in RANKS), "accepted"]
TOO_FEW_SUBJECTS = "recognition needs at least two subjects with a face in four measured frames"
Target = tuple[dict[str, str], np.ndarray, int, Gallery]  # labels, probes, their person, gallery


@dataclass(frozen=True)
class Attacker:
    pools: bool = False
    disguises_gallery: bool = False
    centres: bool = False


PAPERS_ATTACKER = "single frame"
ATTACKERS = {
    PAPERS_ATTACKER: Attacker(),
    "pooled": Attacker(pools=True),
    "centred": Attacker(centres=True),
    "centred, pooled": Attacker(pools=True, centres=True),
    "disguised gallery": Attacker(disguises_gallery=True),
    "disguised gallery, pooled": Attacker(pools=True, disguises_gallery=True),
}


def attack(cohort: Cohort, method: str, recogniser: str, attacker: Attacker) -> pd.DataFrame:
    def embeddings(sitting: Sitting) -> np.ndarray:
        return cohort.embeddings(sitting.session, method, recogniser, "probes")

    shared = _others_means(cohort.sittings, embeddings) if attacker.centres else {}

    def probes(sitting: Sitting) -> np.ndarray:
        vectors = embeddings(sitting)
        if not len(vectors):
            return vectors
        if sitting.subject in shared:
            vectors = vectors - shared[sitting.subject]
        return unit(vectors.sum(axis=0, keepdims=True) if attacker.pools else vectors)

    references = References(cohort, method if attacker.disguises_gallery else ORIGINAL, recogniser)
    return trials(targets(cohort, references, probes))


def _others_means(
    sittings: list[Sitting], embeddings: Callable[[Sitting], np.ndarray]
) -> dict[str, np.ndarray]:
    """For each subject, the mean probe of all the others: what the disguise gives everybody.

    Left in, it makes every probe point at whoever most resembles the character.
    """
    sessions = defaultdict(list)
    for sitting in sittings:
        if len(vectors := embeddings(sitting)):
            sessions[sitting.subject].append(vectors.mean(axis=0, dtype=float))
    if len(sessions) < 2:
        return {}
    means = np.array([np.mean(own, axis=0) for own in sessions.values()])
    return dict(zip(sessions, (means.sum(axis=0) - means) / (len(means) - 1), strict=True))


def targets(
    cohort: Cohort, references: References, probes: Callable[[Sitting], np.ndarray]
) -> Iterator[Target]:
    for sitting in cohort.sittings:
        if sitting.subject in references.subjects and len(vectors := probes(sitting)):
            gallery, person, kind = references.against(sitting)
            labels = {"session": sitting.session, "subject": sitting.subject, "references": kind}
            yield labels, vectors, person, gallery


def trials(each: Iterator[Target]) -> pd.DataFrame:
    """A row for each probe. `accepted` is NaN where too few pairs fix a threshold."""
    random = np.random.default_rng(0)
    tables, impostors = [], []
    for labels, probes, person, gallery in each:
        if gallery.identities > 1:
            ranking = rank(probes, person, gallery, random)
            chances = {f"chance_{k}": gallery.chance(person, k) for k in RANKS}
            table = pd.DataFrame(
                {"rank": ranking.image, "identity_rank": ranking.identity, **labels, **chances}
            ).assign(
                identities=gallery.identities,
                images=len(gallery.people),
                chance_rank=gallery.chance_rank(person),
                genuine=ranking.genuine.astype(np.float32),
            )
            tables.append(table)
            impostors.append(ranking.impostors.ravel())
    if not tables:
        return pd.DataFrame(columns=COLUMNS)
    table, threshold = pd.concat(tables, ignore_index=True), accept_threshold(np.hstack(impostors))
    table["accepted"] = np.nan if np.isnan(threshold) else 1.0 * (table["genuine"] > threshold)
    return table[COLUMNS]


def gallery_facts(tried: pd.DataFrame) -> dict[str, object]:
    """What every recognition figure must name: its denominator and its kind of reference."""
    return {
        "probes": len(tried),
        "subjects": tried["subject"].nunique(),
        "gallery_identities": tried["identities"].max(),
        "gallery_images": tried["images"].max(),
        "references": " and ".join(sorted(set(tried["references"]))),
    }
