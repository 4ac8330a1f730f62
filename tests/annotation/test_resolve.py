import numpy as np
import pytest
from annotating import LEFT, MIDDLE, RIGHT, annotation_of, chains_of, face, index_of, spans
from hypothesis import given, settings
from hypothesis import strategies as st

from disguise.annotation.resolve import resolve, subject_rows
from disguise.boxes import CORNERS

INDEX = index_of(100)
THREE = chains_of((0, 99, LEFT), (0, 99, MIDDLE), (0, 99, RIGHT))


def resolved(chains, proposal=(0,), others="cover", **work):
    return resolve(chains, annotation_of(INDEX, **work), proposal, INDEX, others)


def roles(faces, frame):
    """From left to right."""
    return faces[faces["frame"] == frame].sort_values("x1")["role"].tolist()


def shifted(box, pixels):
    return tuple(np.add(box, [pixels, 0, pixels, 0]).tolist())


def test_the_proposal_holds_until_a_person_names_the_subject():
    assert roles(resolved(THREE), 50) == ["subject", "cover", "cover"]
    named = resolved(THREE, faces=[face("subject", 0, 99, RIGHT)])
    assert roles(named, 50) == ["cover", "cover", "subject"]


def test_labels_survive_a_detector_that_finds_other_boxes_and_chains():
    labels = [face("not a face", 0, 99, LEFT), face("other: show", 0, 99, MIDDLE)]
    labels += [face("subject", 0, 99, RIGHT)]
    again = chains_of(
        (0, 40, shifted(RIGHT, 6)),
        (0, 99, shifted(LEFT, -5)),
        (70, 99, RIGHT),
        (0, 99, shifted(MIDDLE, 5)),
        (0, 99, (200, 100, 230, 140)),
    )
    faces = resolved(again, faces=labels)
    for frame in (10, 55, 90):
        assert roles(faces, frame) == ["show", "cover", "subject"]
    assert subject_rows(faces).set_index("frame")["source"][55] == "labelled"


@pytest.mark.parametrize("label", ["other: show", "not a face"])
def test_a_label_uncovers_only_the_frames_and_the_face_that_were_seen(label):
    chains = chains_of((0, 99, LEFT), (0, 99, MIDDLE), (0, 99, shifted(MIDDLE, 12)))
    faces = resolved(chains, faces=[face(label, 0, 30, MIDDLE)])
    assert roles(faces, 10).count("cover") == 1
    assert faces.query("frame == 10 and role == 'cover'")["chain"].item() == 2
    assert roles(faces, 60) == ["subject", "cover", "cover"]


@pytest.mark.parametrize("label", ["other: show", "other: cover", "not a face"])
def test_subject_wins_a_conflict(label):
    faces = resolved(THREE, faces=[face("subject", 0, 99, MIDDLE), face(label, 0, 99, MIDDLE)])
    assert roles(faces, 50) == ["cover", "subject", "cover"]


def test_a_clearer_bystander_who_overlaps_the_subject_neither_takes_the_swap_nor_goes_uncovered():
    beside = shifted(LEFT, 18)
    labels = [face("subject", 0, 99, LEFT), face("other: cover", 0, 99, beside)]
    child, adult = (0, 99, LEFT, 0.5), (0, 99, beside, 0.99)
    for found in ([child, adult], [child], [adult]):
        assert roles(resolved(chains_of(*found), faces=labels), 50) == ["subject", "cover"]


def test_presence_interpolates_through_drawn_boxes_and_removes_nothing():
    chains = chains_of((0, 10, LEFT), (50, 99, LEFT))
    faces = resolved(chains, [0, 1], presence=spans((0, 60)), added_boxes=[(30, *MIDDLE)])
    subject = subject_rows(faces).set_index("frame")
    assert subject.index.tolist() == list(range(100))
    assert subject["source"][[5, 20, 30]].tolist() == ["detected", "interpolated", "drawn"]
    assert subject["x1"][20] == pytest.approx((LEFT[0] + MIDDLE[0]) / 2)
    assert subject["margin"][20] > 0


def test_a_darting_face_gets_a_margin_for_its_blur():
    darting = np.add(LEFT, np.arange(8)[:, None] * [25, 0, 25, 0])
    faces = resolved(chains_of((0, 7, darting), (0, 7, (20, 100, 60, 150))))
    assert (faces.query("source == 'detected'").groupby("chain")["margin"].min() > 0).tolist() == [
        True,
        False,
    ]


def test_presence_without_any_box_covers_the_whole_frame():
    faces = resolved(chains_of(), [], presence=spans((5, 6)))
    assert faces[CORNERS].to_numpy().tolist() == [[0, 0, 320, 180]] * 2
    assert subject_rows(faces).empty


def test_a_cover_moves_between_its_key_boxes_and_is_held_outside_them():
    cover = {"first": 10, "last": 50, "boxes": [(20, *LEFT), (40, *MIDDLE)]}
    regions = resolved(chains_of(), [], covers=[cover]).set_index("frame")
    assert regions.index.tolist() == list(range(10, 51))
    assert regions["x1"][[10, 30, 50]].tolist() == [20, 80, 140]


def test_keep_shows_only_unlabelled_faces_that_were_seen_beside_the_subject():
    chains = chains_of((0, 40, LEFT), (0, 40, MIDDLE), (0, 40, RIGHT), (70, 99, MIDDLE))
    faces = resolved(chains, others="keep", faces=[face("other: cover", 0, 40, RIGHT)])
    assert roles(faces, 20) == ["subject", "show", "cover"]
    assert roles(faces, 80) == ["cover"]


stretches = st.builds(
    lambda first, length, x: (first, first + length, shifted(LEFT, x)),
    st.integers(0, 70),
    st.integers(0, 29),
    st.integers(0, 90),
)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(stretches, max_size=5),
    st.lists(st.tuples(st.sampled_from(["subject", "other: cover"]), stretches), max_size=3),
    stretches,
)
def test_without_an_uncovering_label_every_detection_stays_hidden(found, labels, present):
    chains = chains_of(*found)
    labelled = [face(label, *stretch) for label, stretch in labels]
    faces = resolved(chains, faces=labelled, presence=spans(present[:2]))
    subject = faces["frame"][faces["role"] == "subject"]
    assert subject.is_unique
    assert set(range(present[0], present[1] + 1)) <= set(subject)
    assert set(faces["role"]) <= {"subject", "cover"}
    pairs = chains.reset_index().merge(faces, on="frame", suffixes=("", "_hidden"))
    inside = (pairs["x1"] >= pairs["x1_hidden"] - pairs["margin"] - 0.01) & (
        pairs["x2"] <= pairs["x2_hidden"] + pairs["margin"] + 0.01
    )
    assert set(pairs["index"][inside]) == set(chains.index)
