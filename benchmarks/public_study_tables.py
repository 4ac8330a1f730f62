"""The public study's figures, as the Markdown tables of docs/results.md."""

from collections.abc import Callable, Mapping
from itertools import combinations

import numpy as np
import pandas as pd
from public_study_clips import HOLD_FRAMES
from public_study_facenet import PublicCohort

from disguise.evaluation import behaviour
from disguise.evaluation.attacks import attacks_table
from disguise.evaluation.benchmark import sessions_table
from disguise.evaluation.best_frames import rank_k_table
from disguise.evaluation.cohort import Cohort
from disguise.evaluation.conditions import BLUR_SCALES, ORIGINAL
from disguise.evaluation.gaze import GAZES
from disguise.evaluation.per_frame import per_frame
from disguise.evaluation.recognition import frame_ranks, recognition_table
from disguise.evaluation.trials import ATTACKERS, PAPERS_ATTACKER

Tables = dict[str, pd.DataFrame]


def privacy(cohort: Cohort, distractors: Mapping[str, np.ndarray]) -> Tables:
    attacks = attacks_table(cohort).query("subject == ''")
    attacks["rate"] = _with_interval(attacks, "rank1_pct")
    ranks = recognition_table(cohort, frame_ranks(cohort))
    growing = rank_k_table(cohort, distractors).query("k == 1")
    tables = {}
    for recogniser, rows in attacks.groupby("recogniser", sort=False):
        rates = rows.pivot(index="method", columns="attacker", values="rate")
        simple = rows[rows["attacker"] == PAPERS_ATTACKER].set_index("method")
        own = ranks[ranks["recogniser"] == recogniser].set_index("method")
        tables[f"Rank-1 by {recogniser}"] = rates.loc[cohort.conditions, list(ATTACKERS)].assign(
            TAR=_fixed(simple["tar_at_1pct_far_pct"]),
            median=_fixed(own["median_rank"]),
            detected=_fixed(own["detected_pct"]),
            probes=own["probes"],
        )
    growing["gallery"] = growing["recogniser"] + ", " + _fixed(growing["gallery_identities"])
    curves = growing.pivot(index="method", columns="gallery", values="accuracy_pct")
    curves = curves.loc[cohort.conditions, growing["gallery"].unique()].apply(_fixed)
    tables[f"Rank-1 of {growing['probes'].iloc[0]} best frames, by people in the gallery"] = curves
    sweep = sessions_table(cohort)
    blurs = sweep.pivot(index="recogniser", columns="method", values="accuracy_pct")
    tables[f"Rank-1 of {sweep['probes'].iloc[0]} frames at each blur scale"] = blurs[
        list(BLUR_SCALES)
    ].apply(_fixed)
    return tables


def each_frame(cohort: PublicCohort) -> pd.DataFrame:
    tables = []
    for sitting in cohort.sittings:
        methods = [method for method in cohort.methods if cohort.has(sitting.session, method)]
        tables.append(per_frame(Cohort(sittings=[sitting], methods=methods, recognisers=[])))
    return pd.concat(tables, ignore_index=True)


def landmarks(cohort: Cohort, frames: pd.DataFrame) -> Tables:
    table = _all_frames(behaviour.landmarks_table(cohort, frames))
    covered = 100 * (frames["action"] == "covered").groupby(frames["method"]).mean()
    counts = table[["faces", "compared"]].assign(covered=_fixed(covered))
    distances = table.filter(like="distance_").apply(_fixed, decimals=3)
    return {"Landmarks": counts.join(distances.rename(columns=lambda name: name.split("_")[1]))}


def eyes(cohort: Cohort, frames: pd.DataFrame) -> Tables:
    table = _all_frames(behaviour.eyes_table(cohort, frames))
    columns = {
        "compared": table["irises_compared"],
        "iris error": _fixed(table["iris_error"], 3),
        "fixed stare": _fixed(table["fixed_stare_error"], 3),
        "shut frames": table["shut_in_original"],
        "kept shut": _fixed(table["blinks_kept_pct"]),
        "blink kappa": _fixed(table["blink_kappa"], 2),
    }
    return {"Irises and blinks": pd.DataFrame(columns)}


def expression(cohort: Cohort, frames: pd.DataFrame) -> Tables:
    return {"Expression": _agreement(_all_frames(behaviour.expression_table(cohort, frames)))}


def gaze(cohort: Cohort, frames: pd.DataFrame) -> Tables:
    table = _all_frames(behaviour.gaze_table(cohort, frames))
    return {"Gaze": _agreement(table).assign(invented=_fixed(table["invented_pct"]))}


def synthetic_gaze(cohort: Cohort, frames: pd.DataFrame) -> Tables:
    """`as drawn` is over all frames, so one with no reading counts as wrong."""
    right = frames["gaze"] == np.array(GAZES)[frames["frame"] // HOLD_FRAMES]
    drawn = _fixed(100 * right.groupby(frames["method"]).mean())
    return {
        "Gaze": gaze(cohort, frames)["Gaze"].drop(columns="invented").join(drawn.rename("as drawn"))
    }


def gaze_between_people(cohort: Cohort, frames: pd.DataFrame) -> Tables:
    """Each original stands in for a flawless swap of another: a new face with the same gaze."""
    originals = frames[frames["method"] == ORIGINAL]
    read = originals.pivot(index="frame", columns="session", values="gaze")
    pairs = (read[list(pair)].dropna() for pair in combinations(read, 2))
    agreement = pd.Series([100 * (pair.iloc[:, 0] == pair.iloc[:, 1]).mean() for pair in pairs])
    summary = _fixed(agreement.agg(["count", "mean", "min", "max"]))
    return {"Gaze agreement between two people": summary.to_frame("pairs").T}


BEHAVIOUR: dict[str, list[Callable[[Cohort, pd.DataFrame], Tables]]] = {
    "grid": [landmarks, gaze, eyes, expression],
    "crema": [expression, eyes],
    "smiles": [expression],
    "gaze": [synthetic_gaze, gaze_between_people, eyes],
}


def markdown(title: str, table: pd.DataFrame) -> str:
    cells = table.reset_index().astype(str)
    rows = [cells.columns, ["---"] * cells.shape[1], *cells.to_numpy()]
    return f"### {title}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows)


def _all_frames(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["frames"] == behaviour.ALL_FRAMES].set_index("method")


def _agreement(table: pd.DataFrame) -> pd.DataFrame:
    columns = {
        "compared": table["compared"],
        "coverage": _fixed(table["coverage_pct"]),
        "agreement": _with_interval(table, "agreement_pct"),
        "majority": _fixed(table["majority_pct"]),
        "kappa": _fixed(table["kappa"], 2),
    }
    return pd.DataFrame(columns)


def _fixed(values: pd.Series, decimals: int = 0) -> pd.Series:
    return values.map(lambda value: "–" if pd.isna(value) else f"{value:.{decimals}f}")


def _with_interval(table: pd.DataFrame, column: str) -> pd.Series:
    interval = " (" + _fixed(table["low_pct"]) + "–" + _fixed(table["high_pct"]) + ")"
    return _fixed(table[column]) + interval.where(table["low_pct"].notna(), "")
