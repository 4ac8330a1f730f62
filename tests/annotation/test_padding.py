"""Faces stay covered for a while after the detector loses them."""

import numpy as np
import pytest
from annotating import annotation_of, chains_of, index_of

from disguise.annotation.resolve import resolve
from disguise.boxes import CORNERS

INDEX = index_of(200, rate=60, size=(1280, 720))
BOX = np.array([100, 100, 150, 160])


def is_hidden(faces, frame, box):
    rows = faces[faces["frame"] == frame]
    reach = rows[CORNERS].to_numpy() + rows[["margin"]].to_numpy() * [-1, -1, 1, 1]
    return (((box - reach) * [1, 1, -1, -1]) >= 0).all(axis=1).any()


def resolved(*chains):
    return resolve(chains_of(*chains), annotation_of(INDEX), [0], INDEX)


def test_a_face_lost_as_it_starts_to_dash_is_covered_along_its_way():
    path = BOX + np.outer(np.maximum(np.arange(62) - 48, 0), [60, 10, 60, 10])
    faces = resolved((0, 49, path[:50]))
    assert all(is_hidden(faces, frame, path[frame]) for frame in range(50, 62))
    assert is_hidden(faces, 61, path[49])  # it may also have stopped


def test_a_face_at_rest_gets_no_flying_cover():
    assert resolved((0, 49, BOX))["frame"].tolist() == list(range(62))


def test_a_face_that_passes_behind_another_is_covered_until_it_is_found():
    faces = resolved((0, 49, BOX), (150, 199, BOX + 20))
    assert all(is_hidden(faces, frame, BOX + (frame - 49) * 20 // 101) for frame in range(55, 145))


def test_no_bridge_joins_far_places_long_absences_or_flickers():
    for chains in (
        [(0, 49, BOX), (150, 199, BOX + 200)],
        [(0, 29, BOX), (170, 199, BOX)],
        [(48, 49, BOX), (150, 151, BOX)],
    ):
        assert 100 not in resolved(*chains)["frame"].tolist()


def test_a_smear_covers_the_subject_only_if_it_is_someone_elses():
    smear = (50, 51, BOX + 20, 0)
    theirs, others = resolved((0, 49, BOX), smear), resolved((0, 99, BOX), smear)
    assert theirs.query("role == 'cover'")["frame"].tolist() == list(range(50, 64))
    assert others.query("role == 'cover'")["frame"].tolist() == list(range(38, 64))


@pytest.mark.parametrize("frames", [[30], range(25, 35), range(54, 60), range(6)])
@pytest.mark.parametrize("part", [[0, 0, -18, -20], [18, 20, 0, 0], [8, 25, -8, 0]])
def test_a_box_that_shrinks_to_a_part_of_its_face_still_hides_all_of_it(frames, part):
    boxes = np.tile(BOX, (60, 1))
    boxes[list(frames)] += part
    faces = resolved((0, 59, boxes))
    assert all(is_hidden(faces, frame, BOX + np.array([5, 5, -5, -5])) for frame in frames)


def test_a_face_that_walks_away_gets_no_margin():
    boxes = BOX + np.outer(np.linspace(27, 0, 60), [-1, -1, 1, 1])  # half the size in 1 s
    assert not resolved((0, 59, boxes)).query("source == 'detected'")["margin"].any()
