"""The subject's place stays covered while another face is before it."""

import numpy as np
import pytest
from annotating import MIDDLE, annotation_of, chains_of, face, index_of
from hypothesis import given, settings
from hypothesis import strategies as st

from disguise.annotation.resolve import resolve
from disguise.boxes import CORNERS, iou
from disguise.tracking.eclipses import LONGEST_SECONDS
from disguise.tracking.padding import BRIDGE_SECONDS, PAD_SECONDS

FRAMES = 2500
INDEX = index_of(FRAMES)
PAD, BRIDGE, LONGEST = map(INDEX.frames_in, (PAD_SECONDS, BRIDGE_SECONDS, LONGEST_SECONDS))


def aside(widths):
    return tuple(np.add(MIDDLE, widths * (MIDDLE[2] - MIDDLE[0]) * np.array([1, 0, 1, 0])).tolist())


def covered(subject, others, label="other: show"):
    """The frames with a box on the subject's place. Each chain is (first, last, box)."""
    labels = [face("subject", *each) for each in subject] + [face(label, *each) for each in others]
    faces = resolve(chains_of(*subject, *others), annotation_of(INDEX, faces=labels), [], INDEX)
    faces = faces[faces["role"] != "show"]
    return set(faces["frame"][iou(faces[CORNERS].to_numpy(), np.array(MIDDLE)) > 0.9])


@pytest.mark.parametrize("label", ["other: show", "other: cover", "not a face"])
def test_from_before_the_subject_comes_out_until_the_other_has_left(label):
    found = covered([(300, 399, MIDDLE)], [(100, 699, aside(0.5))], label)
    assert found == set(range(100, 700))


@pytest.mark.parametrize("widths", [0, 2], ids=["wholly before it", "elsewhere"])
def test_a_shown_face_is_not_covered_where_the_subject_cannot_show_beside_it(widths):
    assert covered([(0, 99, MIDDLE)], [(100, 699, aside(widths))]) == set(range(100 + PAD))


def test_the_cover_is_back_when_the_other_leans_aside():
    found = covered([(0, 99, MIDDLE)], [(100, 399, MIDDLE), (400, 699, aside(0.5))])
    assert found == {*range(100 + PAD), *range(400, 700)}


def test_it_ends_when_the_subject_is_seen_elsewhere_but_not_at_a_glimpse():
    subject = (0, 99, MIDDLE), (200, 200, aside(-2)), (400, 499, aside(-2))
    assert covered(subject, [(0, 699, aside(0.5))]) == set(range(400))


def test_it_ends_after_the_stated_time():
    assert max(covered([(0, 99, MIDDLE)], [(0, FRAMES - 1, aside(0.5))])) == 99 + LONGEST


@settings(derandomize=True, deadline=None, max_examples=20)
@given(st.integers(0, 2 * BRIDGE))
def test_it_lasts_through_a_short_time_in_which_the_other_is_turned_away(unseen):
    others = (0, 199, aside(0.5)), (200 + unseen, 699, aside(0.5))
    assert covered([(0, 99, MIDDLE)], others) == set(range(700 if unseen < BRIDGE else 200))


def test_a_lost_bystander_gets_no_such_cover_over_the_subject():
    found = covered([(0, 699, aside(0.5))], [(0, 99, MIDDLE)], "other: cover")
    assert found == set(range(100 + PAD))
