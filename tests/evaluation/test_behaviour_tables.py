"""The tables of behaviour and detection, from measurements whose answers are known."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from disguise.annotation.format import Annotation
from disguise.evaluation import behaviour
from disguise.evaluation.cohort import Cohort, Sitting
from disguise.evaluation.detection import annotation_row
from disguise.evaluation.per_frame import per_frame
from disguise.evaluation.publish import latex
from disguise.evaluation.sampling import apart_from_best, plan_original

FRAMES = 40
POINTS = np.random.default_rng(0).uniform(size=(68, 2))
STILL = {"x1": 0, "y1": 0, "x2": 60, "y2": 80, "detected": True, "action": "swapped"}
STILL |= {"gaze": "up-left", "expression": "sad", "iris_x": 0, "iris_y": 0, "eye_opening": 0.3}


class Given(Cohort):
    changes: dict

    def measurements(self, session, method):
        base = {"frame": range(FRAMES), "points": [POINTS.ravel()] * FRAMES, **STILL}
        own = self.changes.get(method, {}) | self.changes.get((session, method), {})
        return pd.DataFrame(base | own)

    def crossed(self, session):
        return pd.Series(self.changes.get("crossed", []))


def table(make, changes, sessions="a", frames="all"):
    sittings = [Sitting(session=name, subject=name, visit=name) for name in sessions]
    cohort = Given(sittings=sittings, methods=["swap", "other"], recognisers=[], changes=changes)
    made = make(cohort, per_frame(cohort))
    return made[made["frames"] == frames].set_index("method")


def runs(*pairs):
    return [value for value, count in pairs for _ in range(count)]


def test_equation_1_on_shifted_points():
    moved = POINTS.copy()
    moved[48:] += (0.03, 0.04)
    rows = table(behaviour.landmarks_table, {"swap": {"points": [moved.ravel()] * FRAMES}})
    distances = rows.filter(like="distance_")
    assert distances.loc["swap"].tolist() == pytest.approx([0.05 * 20 / 68, 0, 0, 0.05])
    assert distances.loc["untouched"].tolist() == [0, 0, 0, 0]


def test_gaze_figures_worked_out_by_hand():
    original = runs(("up-left", 20), ("down-right", 10), (None, 10))
    swap = runs(("up-left", 15), (None, 5), ("up-left", 5), ("down-right", 7), (None, 8))
    rows = table(behaviour.gaze_table, {"original": {"gaze": original}, "swap": {"gaze": swap}})
    expected = {"compared": 25, "agreement_pct": 80, "majority_pct": 60, "invented_pct": 20}
    expected |= {"coverage_pct": 250 / 3, "gaze_detected_pct": 67.5, "kappa": 0.24 / 0.44}
    assert rows.loc["swap", list(expected)].to_dict() == pytest.approx(expected)


def test_gaze_obeys_the_56_pixel_and_10_percent_rules():
    changes = {
        ("a", "original"): {"x2": runs((55.9, 10), (56, 30))},
        ("b", "original"): {"gaze": runs(("up-left", 3), (None, 37))},
        ("c", "original"): {"gaze": runs(("up-left", 4), (None, 36))},
    }
    row = table(behaviour.gaze_table, changes, "abc").loc["swap"]
    assert row[["faces", "over_threshold_pct", "compared"]].tolist() == [80, 87.5, 34]
    assert row["note"].endswith("under 10% of them: 1")


def test_a_frozen_face_scores_the_majority_class_and_no_kappa():
    changes = {"original": {"expression": runs(("sad", 30), ("happy", 10))}}
    row = table(behaviour.expression_table, changes).loc["swap"]
    assert row[["agreement_pct", "majority_pct", "kappa", "sad_pct"]].tolist() == [75, 75, 0, 100]


def test_methods_are_also_compared_on_the_frames_that_none_covered():
    changes = {
        "other": {"action": runs(("covered", 15), ("swapped", 25))},
        "solid": {"action": "covered"},
    }
    assert set(table(behaviour.expression_table, changes, frames="swapped by all")["faces"]) == {25}


def test_a_face_under_another_cover_is_not_among_those_swapped_by_all():
    changes = {"crossed": range(10, 22), "swap": {"action": runs(("covered", 15), ("swapped", 25))}}
    assert set(table(behaviour.expression_table, changes, frames="swapped by all")["faces"]) == {18}
    assert set(table(behaviour.expression_table, changes)["faces"]) == {FRAMES}


def test_our_covers_do_not_count_against_videos_made_elsewhere():
    changes = {"crossed": range(10, 22), "swap": {"action": ""}, "other": {"action": ""}}
    rows = table(behaviour.expression_table, changes, frames="swapped by all")
    assert set(rows["faces"]) == {FRAMES}


def test_iris_error_and_blinks_worked_out_by_hand():
    changes = {
        "original": {"eye_opening": runs((0.1, 8), (0.3, 32))},
        "swap": {"eye_opening": runs((0.2, 6), (0.4, 34)), "iris_x": 0.06, "iris_y": -0.08},
    }
    expected = {"irises_compared": 32, "iris_error": 0.1, "blinks_kept_pct": 75}
    row = table(behaviour.eyes_table, changes).loc["swap"]
    assert row[list(expected)].to_dict() == pytest.approx(expected)
    assert row["blink_agreement_pct"] == 95


def test_too_few_frames_give_a_reason_and_no_number():
    changes = {"swap": {"detected": runs((True, 9), (False, 31))}}
    row = table(behaviour.expression_table, changes).loc["swap"]
    assert np.isnan(row["agreement_pct"]) and "9 frames, and 10 are needed" in row["note"]


def subject_in(frames, **columns):
    base = {"frame": frames, "roll": 0, "role": "subject", "source": "detected", "chain": 0}
    return pd.DataFrame(base | {"x1": 0, "y1": 0, "x2": 9, "y2": 9} | columns)


def test_table_2_before_and_after_annotation():
    source = runs(("detected", 40), ("interpolated", 20), ("padded", 5))
    faces = subject_in(range(65), source=source, chain=runs((0, 40), (-1, 25)))
    video = {"fingerprint": "", "frames": 100, "width": 9, "height": 9}
    work = Annotation(
        format_version=1, video=video, seconds_spent=90, presence=[{"first": 0, "last": 79}]
    )
    expected = {
        "automatic_pct": 40,
        "annotated_pct": 60,
        "marked_intervals_pct": 75,
        "minutes": 1.5,
    }
    assert annotation_row(faces, work, 100).items() >= expected.items()
    assert np.isnan(annotation_row(faces, None, 100)["annotated_pct"])


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(0, 400), st.integers(1, 12), st.integers(1, 50))
def test_a_plan_keeps_its_limits_and_no_probe_is_a_reference(frames, stride, max_probes):
    plan = plan_original(subject_in(range(frames)), stride, max_probes)
    assert plan["frame"].tolist() == list(range(0, frames, stride))
    assert plan["probe"].sum() == min(len(plan), max_probes)
    assert plan["probe"][plan["sweep"]].all()
    assert set(plan["contest"]) - {-1} == set(range(min(5, len(plan) // 2)))
    best = ((plan["contest"] >= 0) & ~plan["contest"].duplicated()).to_numpy()
    apart = apart_from_best(plan["frame"].to_numpy(), best, 25)
    gaps = abs(plan["frame"][apart].to_numpy()[:, None] - plan["frame"][best].to_numpy())
    assert (gaps > 0.05 * max(0, frames - stride)).all()


def test_a_users_text_stays_text_in_latex():
    text = latex(
        "table2_annotation", pd.DataFrame({"session": [r"[a]&b_1 \input{x} 5%"], "note": ""})
    )
    assert r"{[}a]\&b\_1 \textbackslash{}input\{x\} 5\% \\" in text
