"""`attacks.csv`: every attacker against every method, for the study and for each subject."""

from itertools import chain, product

import numpy as np
import pandas as pd

from disguise.evaluation.cohort import Cohort
from disguise.evaluation.conditions import ORIGINAL
from disguise.evaluation.statistics import (
    MIN_IMPOSTOR_PAIRS,
    NO_INTERVAL,
    notes,
    percent,
    percent_interval,
)
from disguise.evaluation.trials import ATTACKERS, TOO_FEW_SUBJECTS, attack, gallery_facts

ABOVE, NOT_ABOVE, UNMEASURABLE = "above chance", "not shown above chance", "not measurable"
MOSTLY = 50  # per cent of a subject's trials
KEYS = ["method", "recogniser", "attacker"]
SHOWN = ["rank1_pct", "low_pct", "high_pct", "chance_pct", "tar_at_1pct_far_pct", "probes"]
SHOWN += ["references", "verdict"]


def attacks_table(cohort: Cohort) -> pd.DataFrame:
    """Rows for the whole study come first, with an empty `subject`."""
    whole = []
    each: dict[str, list] = {sitting.subject: [] for sitting in cohort.sittings}
    for method, recogniser, name in product(cohort.conditions, cohort.recognisers, ATTACKERS):
        tried = attack(cohort, method, recogniser, ATTACKERS[name])
        keys = dict(zip(KEYS, (method, recogniser, name), strict=True))
        whole.append({"subject": "", **keys, **_row(tried)})
        for subject, rows in each.items():
            rows.append({"subject": subject, **keys, **_row(tried[tried["subject"] == subject])})
    table = pd.DataFrame(chain(whole, *each.values()))
    table["verdict"], table["note"] = zip(*map(_judged, _beside_originals(table)), strict=True)
    table.insert(4, "worst", ~_worst_first(table).duplicated(["subject", "method"]))
    return table


def headlines(attacks: pd.DataFrame) -> pd.DataFrame:
    """The worst attacker of each method, over the whole study."""
    return attacks[attacks["worst"] & (attacks["subject"] == "")]


def worst_from_originals(attacks: pd.DataFrame) -> pd.DataFrame:
    """As `headlines`, among the attackers whose gallery shows real faces."""
    names = [name for name, attacker in ATTACKERS.items() if not attacker.disguises_gallery]
    rows = attacks[attacks["attacker"].isin(names) & (attacks["subject"] == "")]
    return _worst_first(rows).drop_duplicates("method")


def for_readers(attacks: pd.DataFrame) -> pd.DataFrame:
    return attacks.loc[attacks["subject"] == "", [*KEYS, "worst", *SHOWN, "note"]]


def subjects_worst(attacks: pd.DataFrame, methods: list[str]) -> pd.DataFrame:
    rows = attacks["worst"] & (attacks["subject"] != "") & attacks["method"].isin(methods)
    return attacks.loc[rows, ["subject", *KEYS, *SHOWN]].dropna(axis="columns", how="all")


def _worst_first(table: pd.DataFrame) -> pd.DataFrame:
    """A high rate that means nothing must not hide a lower one that does."""
    return table.assign(measured=table["verdict"] != UNMEASURABLE).sort_values(
        ["measured", "rank1_pct"], ascending=False, kind="stable"
    )


def _row(tried: pd.DataFrame) -> dict[str, object]:
    """Each subject counts equally, so that one long session cannot hide the others."""
    tried = tried.assign(hit=tried["rank"] == 1)
    each = tried.groupby("subject", as_index=False)[["hit", "chance_1", "accepted"]].mean()
    return {
        "rank1_pct": percent(each["hit"]),
        **percent_interval(each["hit"], each["subject"]),
        "chance_pct": percent(each["chance_1"]),
        "tar_at_1pct_far_pct": percent(each["accepted"]),
        "hits": int(tried["hit"].sum()),
        **gallery_facts(tried),
    }


def _beside_originals(table: pd.DataFrame) -> list[pd.Series]:
    keys = ["subject", "recogniser", "attacker"]
    originals = table.loc[table["method"] == ORIGINAL, [*keys, "rank1_pct", "low_pct"]]
    joined = table.merge(originals, "left", keys, suffixes=("", "_original"))
    return [row for _, row in joined.iterrows()]


def _judged(row: pd.Series) -> tuple[str, str]:
    """The verdict and the reason for any gap. No verdict says that a subject is protected."""
    if not row["probes"]:
        return UNMEASURABLE, TOO_FEW_SUBJECTS
    no_pairs = np.isnan(row["tar_at_1pct_far_pct"]) and (
        f"a true-accept rate needs {MIN_IMPOSTOR_PAIRS} impostor pairs"
    )
    if row["subject"]:
        if row["rank1_pct"] > MOSTLY:
            return "named in most trials", notes(no_pairs)
        if row["rank1_pct_original"] > MOSTLY:
            return "named in some trials" if row["hits"] else "never named", notes(no_pairs)
        return UNMEASURABLE, notes("the attacker misses half the originals or more", no_pairs)
    if np.isnan(row["low_pct"]):
        return UNMEASURABLE, notes(NO_INTERVAL, no_pairs)
    if row["low_pct"] > row["chance_pct"]:
        return ABOVE, notes(no_pairs)
    if row["low_pct_original"] > row["chance_pct"]:
        return NOT_ABOVE, notes(no_pairs)
    return UNMEASURABLE, notes("not clearly above chance on the originals", no_pairs)
