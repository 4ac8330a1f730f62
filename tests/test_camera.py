"""A cover that waits for a hidden face keeps that face's place in the room."""

from dataclasses import replace
from fractions import Fraction

import cv2
import numpy as np
import pandas as pd
import pytest
from footage import room
from hypothesis import given, settings
from hypothesis import strategies as st
from scenes import Actor, heads
from support import CARPHONE, LEAVING, clip, frames_of, make_study, snakemake, write_clip

from disguise import paths
from disguise.annotation.format import Annotation
from disguise.annotation.resolve import resolve
from disguise.boxes import CORNERS, centres, iou
from disguise.methods.solid import PADDING
from disguise.settings import Chains, Detection
from disguise.tracking.camera import Camera, CameraWatch, no_steps
from disguise.tracking.chains import link
from disguise.tracking.changes import thumbnail
from disguise.tracking.detectors import detection_table, survey
from disguise.tracking.remnants import trace_remnants
from disguise.video.decode import Video

RATE, FRAMES, SEEN = 10, 60, 20
WIDTH, HEIGHT = 480, 270
WALL = cv2.resize(room(np.random.default_rng(1), 1920, 1080), (960, 540))
SEAT = 330 + 150j
SLACK = PADDING * 40  # pixels: a cover reaches this far beyond the sides of our box
TIMES = np.arange(FRAMES)
SWING = np.interp(TIMES, [28, 31], [0, 1])
STILL, SWUNG = np.zeros(FRAMES), SWING * (-130 - 40j)
# By frame: the factor and the shift that take a place on the wall into the picture.
COURSES = {
    "swung": (np.ones(FRAMES), SWUNG),
    "slowly panned": (np.ones(FRAMES), -0.6 * TIMES),
    "zoomed": (1.005**TIMES, -2.5 * TIMES),
    "rolled": (np.exp(0.002j * TIMES), -1j * TIMES - TIMES),
}


def box_at(centre, zoom=1):
    return np.tile([centre.real, centre.imag], 2) + zoom * np.array([-20, -25, 20, 25])


def filmed(path, turns, shifts, stage=lambda wall, number: None, pixel_aspect=1):
    images = []
    for number, (turn, shift) in enumerate(zip(turns + 0j, shifts + 0j, strict=True)):
        stage(wall := WALL.copy(), number)
        matrix = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
        image = cv2.warpAffine(wall, matrix, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REFLECT)
        images.append(cv2.resize(image, (WIDTH // pixel_aspect, HEIGHT)))
    return Video.open(write_clip(path, images, RATE, pixel_aspect=pixel_aspect))


def watched(video, stride=1):
    watch = CameraWatch(steps := no_steps(video.index), 25)
    for number, picture in video.pictures(range(0, len(video.index), stride)):
        watch.see(number, thumbnail(picture))
    return Camera(steps, video.index)


def chains_at(*faces):
    """Each face is its frames, and its centre in every frame of the video."""
    rows = [[n, *box_at(places[n]), 0.8, 0, 0] for frames, places in faces for n in frames]
    return link(detection_table(np.array(rows, np.float32), Detection()), Chains(), RATE)


def covered(faces, places):
    true = np.array([box_at(places[number]) for number in faces["frame"]])
    return set(faces["frame"][iou(faces[CORNERS].to_numpy(), true) > 0.7])


@pytest.fixture(scope="module")
def swung(tmp_path_factory):
    return watched(filmed(tmp_path_factory.mktemp("swung") / "a.mp4", *COURSES["swung"]))


@pytest.mark.parametrize("way", [1, -1], ids=["forwards", "backwards"])
@pytest.mark.parametrize("course", COURSES)
def test_a_box_keeps_its_place_on_the_wall(tmp_path, course, way):
    turns, shifts = COURSES[course]
    camera = watched(filmed(tmp_path / "a.mp4", turns, shifts))
    true = np.array([*map(box_at, SEAT * turns + shifts, np.abs(turns), strict=True)])[::way]
    held, carried = camera.paths(true[0], *(0, FRAMES - 1)[::way])
    assert (held == true[0]).all()
    assert carried == pytest.approx(true, abs=SLACK)


def test_a_camera_that_is_seen_in_every_tenth_frame_moves_in_those_between(tmp_path):
    camera = watched(filmed(tmp_path / "a.mp4", *COURSES["slowly panned"]), stride=10)
    carried = camera.paths(box_at(SEAT), 0, 50)[-1]
    assert centres(carried)[:, 0] == pytest.approx(SEAT.real - 0.6 * TIMES[:51], abs=2)


def test_squeezed_pixels_do_not_change_where_a_box_goes(tmp_path):
    turns, shifts = COURSES["rolled"]
    video = filmed(tmp_path / "a.mp4", turns, shifts, pixel_aspect=2)
    camera, squeeze = (
        Camera(survey(video, Detection(), range(FRAMES))[1], video.index),
        [0.5, 1] * 2,
    )
    carried = camera.paths(box_at(SEAT) * squeeze, 0, FRAMES - 1)[-1]
    assert carried[-1] == pytest.approx(box_at(SEAT * turns[-1] + shifts[-1]) * squeeze, abs=5)


@pytest.mark.parametrize("event", ["a large head passes", "a lamp is switched", "all goes dark"])
def test_a_camera_at_rest_is_not_taken_to_move(tmp_path, event):
    actor = Actor(heads(clip(CARPHONE), 1), [0, FRAMES], [100 + 135j, 400 + 135j], [200])

    def stage(wall, number):
        if event == "a large head passes":
            actor.draw(wall, number)
        elif SEEN <= number < 2 * SEEN:
            wall[:] = wall * (0.5 if event == "a lamp is switched" else 0)

    camera = watched(filmed(tmp_path / "a.mp4", STILL + 1, STILL, stage))
    assert len(camera.paths(box_at(SEAT), 0, FRAMES - 1)) == 1


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 999), st.integers(0, FRAMES - 1), st.integers(0, FRAMES - 1))
def test_the_way_back_is_the_way_there(swung, seed, start, stop):
    draws = np.random.default_rng(seed).normal(size=(FRAMES, 2, 2)) @ [1, 1j]
    index = replace(swung.index, pixel_aspect=Fraction(1 + seed % 3, 2))
    camera = Camera(draws * [0.02, 10] + [0, 50], index)
    there = camera.paths(box_at(SEAT), start, stop)[-1]
    assert camera.paths(there[-1], stop, start)[-1][::-1] == pytest.approx(there, abs=0.01)


def test_the_subjects_place_behind_a_shown_face_moves_with_the_room(swung):
    chains = chains_at((range(SEEN), SEAT + SWUNG), (TIMES, SEAT + 22 + SWUNG))
    shown = [{"label": "other: show", "boxes": [(n, *box_at(SEAT + 22 + SWUNG[n])) for n in TIMES]}]
    work = Annotation(**dict(Annotation.blank(swung.index)) | {"faces": shown})
    for camera, last in ((swung, FRAMES - 1), (None, 28)):
        faces = resolve(chains, work, [0], swung.index, camera=camera).query("role != 'show'")
        assert covered(faces, SEAT + SWUNG) == set(range(last + 1))


def test_a_face_that_is_found_again_after_a_swing_was_there_all_along(swung):
    chains = chains_at(([*range(SEEN), *range(38, FRAMES)], SEAT + SWUNG))
    for camera, is_bridged in ((swung, True), (None, False)):
        faces = resolve(chains, Annotation.blank(swung.index), [], swung.index, camera=camera)
        assert (covered(faces, SEAT + SWUNG) == set(TIMES)) == is_bridged


def under_a_toy(frames):
    actor = Actor(heads(clip(LEAVING), 6), [0, FRAMES], [SEAT], [44])
    toy = cv2.resize(room(np.random.default_rng(2), 720, 720), (120, 77))

    def stage(wall, number):
        actor.draw(wall, number)
        if number in frames:
            wall[79:156, 270:390] = toy

    return stage


@pytest.mark.parametrize("way", [1, -1], ids=["goes behind", "comes out"])
@pytest.mark.parametrize("course", ["swung", "zoomed"])
def test_half_a_face_is_traced_while_the_camera_moves(tmp_path, course, way):
    (turns, shifts), frames = COURSES[course], range(FRAMES)[::way]
    video = filmed(tmp_path / "a.mp4", turns, shifts, under_a_toy(frames[SEEN:]))
    true = np.array([*map(box_at, SEAT * turns + shifts, turns, strict=True)])
    chains = chains_at((frames[:SEEN], SEAT * turns + shifts))
    chains[CORNERS] = true[chains["frame"]]
    traced = trace_remnants(video, chains, camera=watched(video))
    fits = iou(traced[CORNERS].to_numpy(), true[traced["frame"]]) > 0.7
    assert set(traced["frame"][fits]) == set(frames[SEEN:])


def test_the_workflow_hides_a_mouth_under_a_toy_after_a_swing(tmp_path):
    rows, strict = [{"session": "a", "video": "a.mp4"}], {"threshold": 0.7}  # so that it is lost
    study = make_study(tmp_path / "s", rows, methods=["solid"], detection=strict, part_seconds=3)
    filmed(study / "a.mp4", *COURSES["swung"], under_a_toy(range(SEEN, FRAMES)))
    video = paths.VIDEO.format(session="a", method="solid")
    snakemake(study, video)
    assert pd.read_parquet(study / paths.CHAINS.format(session="a"))["frame"].max() < 31
    for image, place in zip(frames_of(study / video), SEAT + SWUNG, strict=True):
        x, y = round(place.real), round(place.imag)
        assert image[y + 6 : y + 22, x - 14 : x + 14].std() < 2


@pytest.mark.parametrize("detector", ["centerface", "mtcnn"])
def test_parts_give_the_steps_of_the_whole(tmp_path, monkeypatch, detector):
    for module in ("detectors", "search"):
        monkeypatch.setattr(f"disguise.tracking.{module}.BLOCK_SECONDS", 1.5)
    video = filmed(tmp_path / "a.mp4", *(keys[15:45] for keys in COURSES["swung"]))
    parts = range(30), range(15), range(15, 30)
    whole, first, second = (survey(video, Detection(detector=detector), part)[1] for part in parts)
    assert whole[14:17].all()
    assert np.array_equal(whole, first + second)
