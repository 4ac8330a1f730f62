"""The attackers against made-up embeddings, in which we decide what gives a person away."""

import numpy as np
import pandas as pd
import pytest

from disguise.evaluation.attacks import attacks_table, headlines, worst_from_originals
from disguise.evaluation.behaviour import ALL_FRAMES
from disguise.evaluation.best_frames import rank_k_table
from disguise.evaluation.cohort import Cohort, Sitting
from disguise.evaluation.recognition import frame_ranks, recognition_table
from disguise.evaluation.summary import summary
from disguise.files import digest
from disguise.models.recognisers import unit

LENGTH, PROBES = 64, 40


def vectors(*name, count=1):
    return unit(np.random.default_rng(int(digest(*name), 16)).normal(size=(count, LENGTH)))


class MadeUp(Cohort):
    photos: bool = False

    def measurements(self, session, method):
        return pd.DataFrame({"frame": range(PROBES), "probe": True, "detected": method != "solid"})

    def embeddings(self, session, method, recogniser, kind):
        if kind == "photos" and not self.photos:
            return np.zeros((0, 0))
        sitting = next(each for each in self.sittings if each.session == session)
        noise = vectors(session, method, kind, count=PROBES if kind == "probes" else 5)
        face = vectors(sitting.subject)
        signal = {
            "faint": 0.03 * face,
            "recoded": vectors(sitting.subject, "another code"),
            "shuffled": vectors(session, kind, count=len(noise)),
            "solid": vectors(sitting.subject, "photo room" if kind == "photos" else sitting.visit),
        }.get(method, face)
        if method == "masked":
            return unit(vectors("character") + 0.05 * (face + noise))
        if method == "blank":
            return vectors("character").repeat(len(noise), axis=0)
        return unit(noise if recogniser == "blind" else signal + 0.3 * noise)


def cohort(subjects=12, visits="a", methods=(), recognisers=("sharp",), **more):
    sittings = [
        Sitting(session=f"{n}{visit}", subject=f"s{n}", visit=visit)
        for n in range(subjects)
        for visit in visits
    ]
    return MadeUp(sittings=sittings, methods=methods, recognisers=recognisers, **more)


@pytest.fixture(scope="module")
def attacks():
    return attacks_table(cohort(methods=["faint", "recoded", "shuffled"]))


def study(attacks, method):
    return attacks[(attacks["subject"] == "") & (attacks["method"] == method)].set_index("attacker")


def test_an_untouched_copy_is_always_named(attacks):
    row = study(attacks, "untouched").loc["single frame"]
    assert (row["rank1_pct"], row["tar_at_1pct_far_pct"]) == (100, 100)
    assert (row["hits"], row["probes"], row["verdict"]) == (480, 480, "above chance")


def test_shuffled_identities_score_chance(attacks):
    row = study(attacks, "shuffled").loc["single frame"]
    assert row["chance_pct"] == pytest.approx(100 / 12)
    assert row["low_pct"] < row["chance_pct"] < row["high_pct"] < 15
    assert row["tar_at_1pct_far_pct"] < 3
    assert row["verdict"] == "not shown above chance"


def test_pooling_finds_what_single_frames_hide_and_becomes_the_headline(attacks):
    rates = study(attacks, "faint")["rank1_pct"]
    assert rates["single frame"] < 35 and rates["pooled"] > 90
    assert headlines(attacks).set_index("method").loc["faint", "attacker"] == "pooled"


def test_a_disguised_gallery_breaks_a_disguise_that_only_recodes_the_face(attacks):
    rates = study(attacks, "recoded")["rank1_pct"]
    assert rates["single frame"] < 30 and rates["disguised gallery"] == 100


def test_centring_finds_a_likeness_that_a_shared_character_drowns():
    rates = study(attacks_table(cohort(methods=["masked"])), "masked")["rank1_pct"]
    assert rates["single frame"] < 30 and rates["pooled"] < 30
    assert rates["centred"] > 90 and rates["centred, pooled"] == 100


@pytest.mark.parametrize("method", ["shuffled", "blank"])
@pytest.mark.parametrize("subjects", [2, 5, 12])
def test_centring_invents_no_likeness(method, subjects):
    row = study(attacks_table(cohort(subjects, "ab", [method])), method).loc["centred"]
    assert row["rank1_pct"] == pytest.approx(100 / subjects, rel=0.35)


def test_the_best_attacker_with_real_faces_is_reported_beside_a_disguised_gallery(attacks):
    assert headlines(attacks).set_index("method").loc["recoded", "attacker"] == "disguised gallery"
    row = worst_from_originals(attacks).set_index("method").loc["recoded"]
    assert row["rank1_pct"] < 35 and row["verdict"] == "not shown above chance"


def test_the_summary_names_a_second_attacker_only_beside_a_disguised_gallery(attacks):
    unread = pd.DataFrame(
        {"frames": ALL_FRAMES, "method": attacks["method"].unique(), "agreement_pct": np.nan}
    )
    sessions = pd.DataFrame({"session": ["0a"], "status": "reviewed"})
    tables = {"attacks": attacks, "sessions": sessions, "expression": unread, "table6_gaze": unread}
    recoded, untouched, *_ = summary(tables, ["recoded", "untouched"])[
        "Who can still be recognised"
    ]
    best = worst_from_originals(attacks).set_index("method").loc["recoded"]
    assert "(sharp, disguised gallery) named the subject 100% of the time" in recoded
    assert f"(sharp, {best['attacker']}) scored {best['rank1_pct']:.0f}%, which is not" in recoded
    assert "Comparing with real faces" not in untouched


def test_each_subject_has_one_worst_attacker_for_each_method(attacks):
    worst = attacks[attacks["worst"] & (attacks["subject"] != "")]
    assert worst.groupby(["subject", "method"]).size().tolist() == [1] * 12 * 6
    assert set(worst.loc[worst["method"] == "recoded", "verdict"]) == {"named in most trials"}


def test_a_recogniser_that_fails_on_originals_proves_nothing():
    attacks = attacks_table(cohort(recognisers=["blind"]))
    assert study(attacks, "solid").loc["single frame", "verdict"] == "not measurable"


@pytest.mark.parametrize(
    ("more", "kind", "room_helps"),
    [
        ({}, "same visit", True),
        ({"visits": "ab"}, "another visit", False),
        ({"photos": True}, "reference photos", False),
    ],
)
def test_the_room_gives_people_away_only_to_references_from_the_same_visit(more, kind, room_helps):
    row = study(attacks_table(cohort(6, **more)), "solid").loc["disguised gallery"]
    assert row["references"] == kind
    assert row["rank1_pct"] == 100 if room_helps else row["rank1_pct"] < 45


def test_table_4_ranks_undetected_faces_and_says_where_a_rank_is_certain():
    two = cohort(2)
    table = recognition_table(two, frame_ranks(two)).set_index("method")
    assert table.loc["solid", ["detected_pct", "probes"]].tolist() == [0, 80]
    assert table.loc["original", ["rank1_pct", "chance1_pct", "mean_rank"]].tolist() == [100, 50, 1]
    assert table["rank10_pct"].isna().all()
    assert "too small for rank 10" in table.loc["original", "note"]


def test_distractors_grow_the_gallery_of_figure_6():
    others = {"sharp gallery": vectors("others", count=30), "gallery people": np.arange(30)}
    firsts = rank_k_table(cohort(4), others).query("k == 1 and method == 'original'")
    assert firsts["gallery_identities"].tolist() == [4, 8, 34]
    assert firsts["chance_pct"].tolist() == pytest.approx([300 / 12, 300 / 16, 300 / 42])
    assert set(firsts["probes"]) == {8} and set(firsts["accuracy_pct"]) == {100}
