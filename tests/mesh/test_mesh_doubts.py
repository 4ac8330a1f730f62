"""The marks that tell a coder where the drawn face is a guess."""

import cv2
import numpy as np
import pandas as pd
import pytest
from footage import room
from mesh_support import AT_REST, CRYING, LAUGHING, SMILING, box_of, face_in, still, swap_for
from support import ACTOR, LEAVING, clip, frames_of, make_study, snakemake, write_clip

from disguise.boxes import runs
from disguise.methods.mesh.doubts import (
    EYES_UNCLEAR,
    FACE_UNCLEAR,
    HAND,
    MOUTH_HIDDEN,
    doubt_of,
    spread_doubts,
)
from disguise.methods.mesh.sighting import SIGHTING, Frame, Tracker
from disguise.methods.render import disguise_face
from disguise.video.picture import Picture

OVER_AN_EYE, OVER_THE_MOUTH = 130, 190  # frames of ACTOR


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize(
    ("number", "hidden"),
    [(CRYING, False), (OVER_AN_EYE, True), (OVER_THE_MOUTH, True), (LAUGHING, False)],
)
def test_a_hand_over_the_face_is_found_at_any_roll(number, hidden, turns):
    image = still(ACTOR, number)
    box = box_of(image)
    for _ in range(turns):
        box = np.array([len(image) - box[3], box[0], len(image) - box[1], box[2]])
        image = cv2.rotate(image, cv2.ROTATE_90_CLOCKWISE)
    row = Tracker().look(Frame(0, Picture.from_bgr(image), box, turns * np.pi / 2, True))
    assert row["seen"]
    assert row["hand"] == hidden


@pytest.mark.parametrize("number", [AT_REST, SMILING])
@pytest.mark.parametrize(
    ("blur", "light", "doubt"), [(0.3, 1, ""), (0.3, 0.4, ""), (12, 1, EYES_UNCLEAR)]
)
def test_blurred_eyes_are_marked_and_dim_ones_are_not(number, blur, light, doubt):
    sharp = still(LEAVING, number)
    image = cv2.convertScaleAbs(cv2.GaussianBlur(sharp, None, blur), alpha=light)
    face = face_in(image, box_of(sharp))
    assert disguise_face(swap_for(face), Picture.from_bgr(image), face) == ("swapped", "", doubt)


@pytest.mark.parametrize("number", [CRYING, 460])
def test_shut_eyes_are_not_unclear(number):
    assert doubt_of(face_in(still(ACTOR, number)).landmarks) == ""


def clear_track(length):
    track = np.zeros(length, SIGHTING)
    track["seen"], track["iris_contrast"], track["presence"] = True, 1, 25
    return track


def marked(track, doubt, rate=30):
    spread_doubts(track, rate)
    found = np.flatnonzero([row["seen"] and doubt_of(row) == doubt for row in track])
    return [tuple(run) for run in runs(found)]


def test_a_hand_is_marked_up_to_the_searches_that_missed_it():
    track = clear_track(100)
    track["hand"][[30, 42, 96]] = True
    assert marked(track, HAND) == [(24, 48), (90, 99)]


def test_a_blink_is_no_doubt_and_a_moment_of_clarity_does_not_end_one():
    track = clear_track(300)
    track["iris_contrast"][np.r_[20:28, 100:150, 170:220]] = 0.1
    assert marked(track, EYES_UNCLEAR) == [(100, 219)]


def test_a_mouth_that_stays_hidden_is_marked_and_with_the_eyes_the_whole_face_is():
    track = clear_track(400)
    track["mouth_oddness"][np.r_[20:24, 60:90, 95:120, 200:300]] = 4
    track["iris_contrast"][200:300] = 0.1
    assert marked(track.copy(), MOUTH_HIDDEN) == [(60, 119)]
    assert marked(track, FACE_UNCLEAR) == [(200, 299)]


def test_a_lasting_guess_is_marked_or_not_drawn_and_a_passing_one_is_neither():
    track = clear_track(300)
    track["presence"][20:24], track["presence"][60:90] = 2, 9
    track["presence"][np.r_[150:180, 190:220]] = 2
    assert marked(track, FACE_UNCLEAR) == [(60, 89)]
    assert runs(np.flatnonzero(~track["seen"])) == [(150, 219)]


@pytest.mark.parametrize("number", [AT_REST, SMILING])
def test_a_face_with_its_eyes_behind_a_toy_does_not_pass_for_a_plain_one(number):
    image = still(LEAVING, number).copy()
    box = box_of(image)
    nose = int(box[1] + 0.6 * (box[3] - box[1]))
    image[:nose] = room(np.random.default_rng(0), image.shape[1], nose)
    row = face_in(image, box).landmarks
    assert not row["seen"] or doubt_of(row) == FACE_UNCLEAR


def test_frames_without_a_face_cast_no_doubt_on_their_neighbours():
    track = np.zeros(100, SIGHTING)
    track[40:50] = clear_track(10)
    assert marked(track, "") == [(40, 49)]


def test_the_table_marks_the_frames_with_a_hand_and_no_later_ones(tmp_path):
    raw = write_clip(tmp_path / "in.mp4", frames_of(clip(ACTOR), range(200, 260)))
    study = make_study(tmp_path / "study", [{"session": "s", "video": raw}], methods=["mesh"])
    snakemake(study, "results/videos/s/mesh.mp4")
    table = pd.read_csv(study / "results/videos/s/mesh.faces.csv", keep_default_na=False)
    doubts = table[table["role"] == "subject"].set_index("frame")["doubt"]
    assert set(doubts.loc[:24]) == {HAND}
    assert set(doubts.loc[35:]) == {""}
