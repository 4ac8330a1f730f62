"""A chain never carries one person's label on to another."""

import numpy as np
import pandas as pd
import pytest
from footage import room
from hypothesis import given, settings
from hypothesis import strategies as st
from scenes import Actor, heads
from support import ACTOR, CARPHONE, clip, frames_of, make_study, snakemake, write_clip

from disguise import paths
from disguise.annotation.format import Annotation
from disguise.annotation.resolve import resolve
from disguise.annotation.tracks import make_tracks
from disguise.settings import Chains, Detection
from disguise.tracking import handovers
from disguise.tracking.appearance import strangers_to
from disguise.tracking.chains import link, spans
from disguise.tracking.changes import face_change
from disguise.tracking.detectors import detect, detection_table
from disguise.tracking.handovers import cut_at_handovers, cut_crossings
from disguise.tracking.joints import doubtful_joints
from disguise.tracking.pieces import JOLT, in_pieces
from disguise.video.decode import Video

RATE, FRAMES = 10, 50
LEFT, RIGHT = 60 + 80j, 190 + 80j
CHILD, ADULT = CARPHONE, ACTOR


def filmed(path, *appearances, views=6):
    """Each is a clip, its first and last frame, and a place. Also gives their true chains.

    A face jumps from one of its `views` to the next, as it would in a pause.
    """
    images, rows = np.tile(room(np.random.default_rng(0), 256, 176), (FRAMES, 1, 1, 1)), []
    for name, first, last, place in appearances:
        actor = Actor(heads(clip(name), views), [first, last], [place], [64])
        for number in range(first, last + 1):
            actor.draw(images[number], number)
            rows.append([number, *box_at(place), 0.8, 0])
    return Video.open(write_clip(path, images, RATE)), linked(rows)


def box_at(centre):
    return [centre.real - 25, centre.imag - 32, centre.real + 25, centre.imag + 32]


def linked(rows):
    """Rows are of a frame, a box, a score and a roll. No face's pixels change."""
    rows = np.pad(np.array(rows, "f4").reshape(-1, 7), [(0, 0), (0, 1)])
    return link(detection_table(rows, Detection()), Chains(), RATE)


def recognised_as(patch, embeddings):
    patch.setattr(handovers, "looks_of", lambda v, f: (embeddings(v, f), np.zeros(len(f), bool)))


def cut_spans(tmp_path, *appearances):
    return sorted(spans(cut_at_handovers(*filmed(tmp_path / "a.mp4", *appearances))).tolist())


@pytest.mark.parametrize("adult_seen", [(0, 9), (40, 49)], ids=["before", "after"])
@pytest.mark.parametrize(("start", "shift"), [(24, 0), (20, 15)], ids=["gap", "leap"])
def test_a_chain_is_cut_where_another_person_takes_the_place(tmp_path, adult_seen, start, shift):
    first, second = (CHILD, ADULT) if adult_seen[0] == 0 else (ADULT, CHILD)
    people = (first, 0, 19, LEFT), (second, start, 49, LEFT + shift), (ADULT, *adult_seen, RIGHT)
    assert cut_spans(tmp_path, *people) == sorted([[0, 19], [start, 49], list(adult_seen)])


def test_two_people_who_change_seats_in_a_pause_are_both_cut(tmp_path):
    before = (CHILD, 0, 19, LEFT), (ADULT, 0, 19, RIGHT)
    after = (ADULT, 20, 49, LEFT + 15), (CHILD, 20, 49, RIGHT - 15j)
    assert cut_spans(tmp_path, *before, *after) == [[0, 19], [0, 19], [20, 49], [20, 49]]


def test_a_pause_is_found_though_one_of_them_takes_the_others_exact_place(tmp_path):
    before = (CHILD, 0, 19, LEFT), (ADULT, 0, 19, RIGHT)
    after = (ADULT, 20, 49, LEFT), (CHILD, 20, 49, RIGHT - 15j)
    assert cut_spans(tmp_path, *before, *after) == [[0, 19], [0, 19], [20, 49], [20, 49]]


def detected_spans(tmp_path, detector, *appearances):
    video, _ = filmed(tmp_path / "a.mp4", *appearances, views=1)
    chains = link(detect(video, Detection(detector=detector)), Chains(), RATE)
    return sorted(spans(cut_at_handovers(video, chains)).tolist())


@pytest.mark.parametrize("detector", ["centerface", "mtcnn"])
def test_a_pause_is_found_though_both_take_the_others_exact_place(tmp_path, detector):
    before = (CHILD, 0, 19, LEFT), (ADULT, 0, 19, RIGHT)
    after = (ADULT, 20, 49, LEFT), (CHILD, 20, 49, RIGHT)
    cut = detected_spans(tmp_path, detector, *before, *after)
    assert cut == [[0, 19], [0, 19], [20, 49], [20, 49]]


def test_a_lone_face_that_is_replaced_in_a_pause_is_cut(tmp_path):
    people = (ADULT, 0, 19, LEFT), (CHILD, 20, 49, LEFT)
    assert detected_spans(tmp_path, "centerface", *people) == [[0, 19], [20, 49]]


@pytest.mark.parametrize("detector", ["centerface", "mtcnn"])
def test_a_pause_on_the_first_frame_of_a_part_is_seen(tmp_path, detector):
    video, _ = filmed(tmp_path / "a.mp4", (ADULT, 0, 19, LEFT), (CHILD, 20, 49, LEFT), views=1)
    found = detect(video, Detection(detector=detector), range(20, 23))
    assert (found["change"] > JOLT).tolist() == [True, False, False]


@pytest.mark.parametrize(
    ("usual", "peaks", "likeness", "is_cut"),
    [
        (0.05, {20: 0.5}, 0.94, True),
        (0.05, {20: 0.5, 21: 0.9}, 0.94, True),
        (0.05, {20: 0.5}, 0.98, False),
        (0.3, {20: 0.5}, 0.94, False),
        (0.01, dict.fromkeys(range(0, FRAMES, 2), 0.5), 0.94, False),
        (0.01, {20: 0.1}, 0.94, False),
    ],
    ids=[
        "jolt",
        "beside a larger one",
        "surely the same",
        "amid movement",
        "repeated frames",
        "a blink",
    ],
)
@pytest.mark.parametrize("score", [0.8, 0.4], ids=["clear", "faint"])
def test_a_jolt_is_cut_unless_the_person_is_surely_the_same(
    empty_room, monkeypatch, usual, peaks, likeness, is_cut, score
):
    looks = np.array([[1, 0], [likeness, np.sqrt(1 - likeness**2)]])
    recognised_as(monkeypatch, lambda _, f: looks[1 * (f["frame"] >= 20)])
    whole = linked([[n, *box_at(LEFT), score, 0] for n in range(FRAMES)])
    whole["change"] = whole["frame"].map(peaks).fillna(usual)
    cut = cut_at_handovers(empty_room, whole)
    assert (20 in spans(cut)[:, 0]) == is_cut


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize(("apart", "pieces"), [(40, 2), (60, 1)], ids=["touching", "apart"])
def test_a_smooth_chain_breaks_where_a_face_is_lost_or_found_against_it(
    empty_room, apart, pieces, backwards
):
    rows = [[n, *box_at(LEFT), 0.8, 0] for n in range(FRAMES)]
    rows += [[n + 25 * backwards, *box_at(LEFT + apart), 0.8, 0] for n in range(25)]
    smooth = in_pieces(linked(rows), empty_room.index, 1).query("chain == 0")
    assert smooth.groupby("piece")["frame"].min().tolist() == [0, 25][:pieces]


@pytest.mark.parametrize(
    ("start", "shift", "chains"),
    [(24, 0, 3), (21, 0, 3), (20, 30, 3), (20, 15, 2)],
    ids=["gap", "one frame unseen", "long leap", "short leap"],
)
def test_an_abrupt_joint_is_cut_if_the_recogniser_cannot_tell_who_comes_after_it(
    empty_room, monkeypatch, start, shift, chains
):
    def like_nobody_else(_, faces):
        return np.eye(3)[np.where(faces["chain"] == 1, 2, faces["frame"] >= start)]

    recognised_as(monkeypatch, like_nobody_else)
    rows = [[n, *box_at(LEFT), 0.8, 0] for n in range(20)]
    rows += [[n, *box_at(LEFT + shift), 0.8, 0] for n in range(start, FRAMES)]
    rows += [[n, *box_at(RIGHT), 0.8, 0] for n in range(10)]
    assert cut_at_handovers(empty_room, linked(rows))["chain"].nunique() == chains


@pytest.mark.parametrize("hidden", [[0], [1], [0, 1]], ids=["before", "after", "both"])
def test_the_way_across_a_gap_stays_hidden_after_a_cut(empty_room, monkeypatch, hidden):
    recognised_as(monkeypatch, lambda _, f: np.eye(2)[1 * (f["frame"] > 20)])
    rows = [[n, *box_at(LEFT), 0.8, 0] for n in range(20)]
    whole = linked(rows + [[n, *box_at(LEFT + 78), 0.8, 0] for n in range(25, FRAMES)])
    cut = cut_at_handovers(empty_room, whole)
    assert (len(spans(whole)), len(spans(cut))) == (1, 2)
    faces = resolve(
        cut[cut["chain"].isin(hidden)],
        Annotation.blank(empty_room.index),
        [0],
        empty_room.index,
        remnants=cut_crossings(whole, cut, empty_room.index),
    )
    way = whole.query("source == 'interpolated'")
    for frame, x1, x2 in way[["frame", "x1", "x2"]].to_numpy():
        here = faces[faces["frame"] == frame]
        assert ((here["x1"] - here["margin"] <= x1) & (here["x2"] + here["margin"] >= x2)).any()


def test_a_third_face_that_left_later_does_not_hide_the_change(tmp_path):
    """The adult was beside the child until frame 9, and the child's reflection until the joint."""
    people = (CHILD, 0, 19, LEFT), (ADULT, 0, 9, RIGHT), (CHILD, 0, 19, (LEFT + RIGHT) / 2)
    cut = cut_spans(tmp_path, *people, (ADULT, 24, 49, LEFT))
    assert cut == [[0, 9], [0, 19], [0, 19], [24, 49]]


def test_a_reflection_that_leaves_and_returns_with_the_child_does_not_hide_the_change(tmp_path):
    mirror = (LEFT + RIGHT) / 2
    before = (ADULT, 0, 19, LEFT), (CHILD, 0, 9, RIGHT), (CHILD, 0, 9, mirror)
    cut = cut_spans(tmp_path, *before, (CHILD, 24, 49, LEFT), (CHILD, 24, 49, mirror))
    assert cut == [[0, 9], [0, 9], [0, 19], [24, 49], [24, 49]]


def test_one_person_stays_one_chain_though_the_companion_has_gone(tmp_path):
    people = (CHILD, 0, 19, LEFT), (CHILD, 24, 49, LEFT + 15), (ADULT, 0, 9, RIGHT)
    assert cut_spans(tmp_path, *people) == [[0, 9], [0, 49]]


@pytest.mark.parametrize("company", [[], [(ADULT, 0, 49, RIGHT)]], ids=["alone", "followed"])
@pytest.mark.parametrize(("second", "cuts"), [(ADULT, 1), (CHILD, 0)], ids=["newcomer", "same"])
def test_a_gap_is_cut_for_someone_who_was_never_a_companion(tmp_path, company, second, cuts):
    people = (CHILD, 0, 19, LEFT), (second, 24, 49, LEFT), *company
    assert len(cut_spans(tmp_path, *people)) == 1 + len(company) + cuts


@pytest.mark.parametrize("company", [[], [(ADULT, 0, 49, RIGHT)]], ids=["alone", "followed"])
def test_no_frame_is_read_while_nobody_is_lost(tmp_path, company):
    people = (CHILD, 0, 49, LEFT), *company
    video, chains = filmed(tmp_path / "a.mp4", *people)
    video.path.unlink()
    assert cut_at_handovers(video, chains).equals(chains)
    assert cut_at_handovers(video, linked([])).empty


@pytest.fixture(scope="module")
def empty_room(tmp_path_factory):
    return filmed(tmp_path_factory.mktemp("room") / "a.mp4")[0]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 10**6))
def test_whatever_is_cut_each_face_stays_and_each_chain_is_unbroken(empty_room, seed):
    rng = np.random.default_rng(seed)
    rows = [
        [number, *box_at(place + rng.choice([0, 0, 0, 15])), rng.choice([0, 0.4, 0.8, 0.8]), 0]
        for place in (LEFT, RIGHT)
        for number in np.flatnonzero(rng.random(FRAMES) < rng.uniform(0.2, 1))
    ]
    chains = linked(rows)
    with pytest.MonkeyPatch.context() as patch:
        recognised_as(patch, lambda _, f: rng.normal(size=(len(f), 4)))
        cut = cut_at_handovers(empty_room, chains)
    seen = [
        sorted(t.query("source == 'detected'").iloc[:, :7].values.tolist()) for t in (chains, cut)
    ]
    assert seen[0] == seen[1]
    assert sorted(set(cut["chain"])) == list(range(len(spans(cut))))
    for _, chain in cut.groupby("chain"):
        assert (np.diff(chain["frame"]) == 1).all()
        assert set(chain["source"].iloc[[0, -1]]) == {"detected"}


def test_strangers_are_the_groups_that_were_ever_seen_together():
    extents = np.array([[0, 9], [9, 20], [30, 40], [50, 60], [70, 80]])
    groups = np.array([0, 1, 0, 1, 2])
    assert strangers_to(0, groups, extents).tolist() == [False, True, False, True, False]
    assert not strangers_to(2, groups, extents).any()


def test_showing_the_adult_who_took_the_subjects_place_does_not_show_the_subject(tmp_path):
    study = make_study(tmp_path / "study", [{"session": "a", "video": "a.mp4"}], methods=["solid"])
    people = (CHILD, 0, 14, LEFT), (ADULT, 0, 9, RIGHT), (ADULT, 18, 49, LEFT)
    video, _ = filmed(study / "a.mp4", *people, views=1)
    snakemake(study, "detect")
    blank = Annotation.blank(video.index)
    tracks = make_tracks(pd.read_parquet(study / paths.CHAINS.format(session="a")), blank, [])
    adult = [track.labelled("other: show").face for track in tracks if track.last == FRAMES - 1]
    blank.model_copy(update={"faces": adult}).save(study / paths.ANNOTATION.format(session="a"))
    snakemake(study, "videos")
    images = frames_of(study / paths.VIDEO.format(session="a", method="solid"))
    is_covered = [bool(image[60:100, 45:75].std() < 2) for image in images]
    assert all(is_covered[:15])
    assert not any(is_covered[22:])


def test_a_face_that_is_found_twice_for_a_moment_is_not_its_own_companion(empty_room):
    rows = [[n, *box_at(LEFT), 0.8, 0] for n in (*range(10), *range(13, 26))]
    rows += [[n, *box_at(LEFT + 40), 0.8, 0] for n in range(24, FRAMES)]
    seen = in_pieces(linked(rows), empty_room.index, 1)
    assert seen.groupby("chain")["piece"].nunique().min() > 1
    joints = list(doubtful_joints(seen, empty_room.index, 1))
    assert joints
    assert not any(joint.earlier_companions or joint.later_companions for joint in joints)


VEILS = {
    "net": lambda rows, columns: np.where((rows % 7 < 2) | (columns % 7 < 2), 0.25, 1),
    "blinds": lambda rows, columns: (0.8 + 1.5 * np.sin((rows + columns / 3) / 3)).clip(0.35, 1.3),
}


def veiled(tmp_path, veil, *appearances):
    plain, chains = filmed(tmp_path / "plain.mp4", *appearances, views=1)
    passed = VEILS[veil](*np.indices((176, 256)))[..., None]
    images = [(image * passed).clip(0, 255).astype(np.uint8) for image in frames_of(plain.path)]
    return Video.open(write_clip(tmp_path / "a.mp4", images, RATE)), chains


@pytest.mark.parametrize("veil", VEILS)
def test_a_pause_is_found_through_a_veil(tmp_path, veil):
    video, _ = veiled(tmp_path, veil, (ADULT, 0, 19, LEFT), (CHILD, 20, 49, LEFT))
    extents = spans(cut_at_handovers(video, link(detect(video, Detection()), Chains(), RATE)))
    assert sorted(extents.tolist()) == [[0, 19], [20, 49]]


@pytest.mark.parametrize("veil", VEILS)
def test_the_recogniser_is_not_believed_through_a_veil(tmp_path, veil):
    one_person = (CHILD, 0, 19, LEFT), (CHILD, 24, 49, LEFT)
    assert len(spans(cut_at_handovers(*filmed(tmp_path / "b.mp4", *one_person, views=1)))) == 1
    assert len(spans(cut_at_handovers(*veiled(tmp_path, veil, *one_person)))) == 2


@pytest.mark.parametrize("shade", [1, 0.6, 0.3])
def test_shadows_on_a_face_do_not_hide_that_it_was_replaced(shade):
    features = np.random.default_rng(0).normal(140, 16, (2, 20, 20, 3))
    features[:, np.arange(20) % 6 < 3] *= shade
    assert face_change(np.array([0, 0, 80, 80]), *features.astype(np.uint8)) > 2 * JOLT
