"""The report's opening, in plain sentences."""

from collections.abc import Iterator, Mapping

import pandas as pd

from disguise.evaluation.attacks import ABOVE, NOT_ABOVE, headlines, worst_from_originals
from disguise.evaluation.behaviour import ALL_FRAMES
from disguise.evaluation.conditions import ORIGINAL, SOLID
from disguise.evaluation.galleries import SAME_VISIT

NOT_MEASURED = (
    "This does not show that anyone is anonymous. Only face recognisers were tried. Hair, body, "
    "clothes, voice and the room are unchanged, and were not measured; nor was recognition by "
    "people who know the child."
)


def summary(tables: Mapping[str, pd.DataFrame], methods: list[str]) -> dict[str, list[str]]:
    worst = headlines(tables["attacks"]).set_index("method")
    from_originals = worst_from_originals(tables["attacks"]).set_index("method")
    sessions = tables["sessions"]
    unreviewed = sessions.loc[sessions["status"] != "reviewed", "session"]
    return {
        "Who can still be recognised": [
            *(
                _attack(name, worst.loc[name]) + _runner_up(from_originals.loc[name])
                for name in methods
            ),
            *_control(worst),
        ],
        "What survived": [_survival(method, tables) for method in methods],
        "What a person has checked": [
            f"Unreviewed sessions, in which a face may have been missed: {', '.join(unreviewed)}."
            if len(unreviewed)
            else "Every session has been reviewed."
        ],
        "What was not measured": [NOT_MEASURED],
    }


def _attack(method: str, row: pd.Series) -> str:
    if not row["probes"]:
        return f"{method}: not measurable, since {row['note']}."
    sentence = (
        f"{method}: the best attacker ({row['recogniser']}, {row['attacker']}) named the subject "
        f"{row['rank1_pct']:.0f}% of the time, against {row['chance_pct']:.0f}% by chance "
        f"({row['probes']} tries among {row['gallery_identities']:.0f} people)."
    )
    if row["verdict"] not in (ABOVE, NOT_ABOVE):
        return f"{sentence} Privacy is not measurable here: {row['note'].split('; ')[0]}."
    interval = f"95% interval {row['low_pct']:.0f} to {row['high_pct']:.0f}%"
    return f"{sentence} That is {row['verdict']} ({interval})."


def _runner_up(row: pd.Series) -> str:
    """A disguised gallery often wins on the room alone, which hides how much the face leaks."""
    if row["worst"] or row["verdict"] not in (ABOVE, NOT_ABOVE):
        return ""
    return (
        f" Comparing with real faces, the best attacker ({row['recogniser']}, {row['attacker']}) "
        f"scored {row['rank1_pct']:.0f}%, which is {row['verdict']} "
        f"({row['low_pct']:.0f} to {row['high_pct']:.0f}%)."
    )


def _control(worst: pd.DataFrame) -> Iterator[str]:
    solid = worst.loc[SOLID]
    if solid["probes"]:
        yield (
            f"Under a solid cover, which also hides a margin around the face, the best attacker "
            f"scored {solid['rank1_pct']:.0f}%."
        )
    if worst["references"].str.contains(SAME_VISIT).any():
        yield (
            "References came from the same visit as the probes, so light, hair and the room "
            "help the attacker. Add reference photos, or another visit, to test the face alone."
        )


def _survival(method: str, tables: Mapping[str, pd.DataFrame]) -> str:
    parts = []
    for measure, name in (("expression", "expression"), ("gaze", "table6_gaze")):
        table = tables[name].set_index(["frames", "method"]).loc[ALL_FRAMES]
        row, original = table.loc[method], table.loc[ORIGINAL]
        if pd.isna(original["agreement_pct"]):
            parts.append(f"{measure} is not measurable, even in the originals")
        elif pd.isna(row["agreement_pct"]):
            parts.append(
                f"{measure} was read in only {row['compared']} of {original['compared']} frames"
            )
        else:
            parts.append(
                f"{measure} could be read in {row['coverage_pct']:.0f}% of the frames where the "
                f"original's could, and agreed in {row['agreement_pct']:.0f}% of those "
                f"{row['compared']} (a frozen face could score {row['majority_pct']:.0f}%)"
            )
    return f"{method}: {'; '.join(parts)}."
