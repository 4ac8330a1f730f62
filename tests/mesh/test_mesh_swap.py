"""The mesh swap on real faces, with the real networks."""

from dataclasses import replace
from typing import get_args

import cv2
import numpy as np
import pandas as pd
import pytest
from mesh_support import (
    AT_REST,
    CRYING,
    EYES_OPEN,
    LAUGHING,
    SMILING,
    box_of,
    drawn,
    face_in,
    still,
    swap_for,
)
from support import ACTOR, CARPHONE, LEAVING, SHARED, clip, needs_shared

from disguise.boxes import CORNERS, around, iou
from disguise.errors import DisguiseError
from disguise.evaluation.eyes import iris_and_opening
from disguise.evaluation.synthetic import move_irises
from disguise.methods.base import CannotDisguise, Face
from disguise.methods.mesh import track as tracking
from disguise.methods.mesh.character import Character
from disguise.methods.mesh.cues import FURROW
from disguise.methods.mesh.fitting import fit
from disguise.methods.mesh.geometry import IRISES, eye_centres, posed
from disguise.methods.mesh.portraits import own_character
from disguise.methods.mesh.sighting import SIGHTING, Frame
from disguise.methods.mesh.swap import MeshSwap
from disguise.models.expression import EXPRESSIONS, Expression
from disguise.models.face_mesh import FaceMesh
from disguise.models.iris import Iris
from disguise.models.recognisers import ChipCutter, DlibResnet
from disguise.settings.mesh import Mesh
from disguise.video.decode import Video
from disguise.video.picture import Picture


def eyes_in(picture, box):
    return iris_and_opening(Iris()(picture, FaceMesh().mesh(picture, box)))


def face_mask(image, face):
    points = posed(face.landmarks["shape"], face.landmarks["pose"])[:, :2].astype(np.int32)
    return cv2.fillConvexPoly(np.zeros(image.shape[:2], np.uint8), cv2.convexHull(points), 1) > 0


@pytest.fixture(scope="module")
def man():
    image = still(LEAVING, AT_REST)
    face = face_in(image)
    return image, face, swap_for(face)


@pytest.mark.parametrize("turns", range(4))
def test_no_pixel_of_the_face_reaches_the_output_at_any_roll(man, turns):
    marked = np.rot90(face_mask(*man[:2]), turns)
    image = np.ascontiguousarray(np.rot90(man[0], turns))
    face = face_in(image, around(np.argwhere(marked)[:, ::-1]).astype(float), -turns * np.pi / 2)
    inside, swap = face_mask(image, face), swap_for(face)
    assert (inside & marked).sum() > 0.93 * marked.sum()
    painted = np.where(inside[..., None], 255 - image, image)
    assert np.array_equal(drawn(swap, image, face).y, drawn(swap, painted, face).y)


def test_only_the_face_changes_and_the_same_way_each_time(man):
    image, face, swap = man
    first = drawn(swap, image, face)
    drawn(swap, image, replace(face, frame=7))
    assert np.array_equal(first.y, drawn(swap, image, face).y)
    near = cv2.dilate(face_mask(image, face).astype(np.uint8), np.ones((71, 71)))
    assert not ((first.y != Picture.from_bgr(image).y) & (near == 0)).any()


@pytest.mark.parametrize("name", get_args(get_args(Mesh.model_fields["character"].annotation)[0]))
def test_each_character_is_a_face_and_another_person(man, name):
    image, face, _ = man
    output = drawn(swap_for(face, character=Character.shipped(name)), image, face)
    assert iou(box_of(output.bgr()), face.box) > 0.7
    others = Picture.from_bgr(image), output, Picture.from_bgr(still(LEAVING, SMILING))
    cut = ChipCutter()
    original, swapped, himself = DlibResnet()([cut(p, box_of(p.bgr())) for p in others])
    assert original @ swapped < 0.9 < original @ himself


def test_a_smile_survives(man):
    image, read = still(LEAVING, SMILING), Expression()
    smiling = face_in(image)
    swap, seen = swap_for(man[1], smiling), []
    for each, face in (man[:2], (image, smiling)):
        x1, y1, x2, y2 = face.box.astype(int)
        scores = read(drawn(swap, each, face).bgr(), (x1, y1, x2 - x1, y2 - y1))
        seen.append(EXPRESSIONS[scores.argmax()])
    assert seen == ["neutral", "happy"]


def test_shut_eyes_and_a_frown_survive():
    images = [still(ACTOR, number) for number in (EYES_OPEN, CRYING)]
    awake, crying = faces = [face_in(image) for image in images]
    swap = swap_for(awake)
    openings = [eyes_in(drawn(swap, i, f), f.box)[2] for i, f in zip(images, faces, strict=True)]
    assert openings[1] < 0.4 * openings[0]
    laughing = face_in(still(ACTOR, LAUGHING))
    assert crying.landmarks["cues"][FURROW] > 2 * laughing.landmarks["cues"][FURROW]


@pytest.mark.parametrize("shift", [(0.2, 0), (0, -0.15), (0, 0.18)])
def test_moved_irises_are_tracked_and_drawn(shift):
    image = still(ACTOR, EYES_OPEN)
    picture, box = Picture.from_bgr(image), box_of(image)
    eyes = Iris()(picture, FaceMesh().mesh(picture, box))
    images = [move_irises(image, eyes, sign * np.array(shift)) for sign in (0, 1)]
    faces = [face_in(image, box) for image in images]
    shapes, swap = [face.landmarks["shape"].astype(float) for face in faces], swap_for(faces[0])
    tracked = np.diff([(s[IRISES] - eye_centres(s)).mean(axis=0)[:2] for s in shapes], axis=0)
    assert tracked[0] / 0.19 == pytest.approx(shift, abs=0.07)
    seen = [eyes_in(drawn(swap, i, f), box)[:2] for i, f in zip(images, faces, strict=True)]
    assert np.subtract(seen[1], seen[0]) @ shift > 0.2 * np.dot(shift, shift)


def test_skin_tone_reaches_the_drawing_only_when_asked(man):
    image, face, _ = man
    inside = face_mask(image, face)
    darker = face_in(np.where(inside[..., None], image // 2, image), face.box)
    for match_tone, expected in ((0, 1), (1, 0.5)):
        tones = [
            fit(np.array([each.landmarks]), Character.shipped(), match_tone).tone
            for each in (face, darker)
        ]
        assert tones[1] / tones[0] == pytest.approx(expected, abs=0.1)


def test_every_doubt_is_refused_with_the_picture_untouched(man):
    image, face, swap = man
    turned = face.landmarks.copy()
    turned["pose"][:, :3] = turned["pose"][:, :3] @ cv2.Rodrigues(np.array([0, 1.3, 0]))[0]
    tiny = face.landmarks.copy()
    tiny["pose"][:, :3] /= 20
    doubts = [
        ("too small", replace(face, landmarks=tiny)),
        ("no landmarks", replace(face, landmarks=None)),
        ("no landmarks", face_in(np.full_like(image, 90), face.box)),
        ("position in doubt", replace(face, margin=60)),
        ("turned too far", replace(face, landmarks=turned)),
        ("do not fit the box", replace(face, box=face.box + 70)),
    ]
    for reason, doubtful in doubts:
        with pytest.raises(CannotDisguise, match=reason):
            swap.apply(picture := Picture.from_bgr(image), doubtful)
        assert np.array_equal(picture.y, Picture.from_bgr(image).y)


def test_speed_never_excuses_a_mesh_that_misses_its_box(man):
    image, face, swap = man
    width, refused = face.box[2] - face.box[0], {}
    for margin in (0, width / 10):
        refused[margin] = set()
        for step in range(10):
            moved = replace(face, box=face.box + step * width / 30, margin=margin)
            try:
                swap.apply(Picture.from_bgr(image), moved)
            except CannotDisguise:
                refused[margin].add(step)
    assert 0 not in refused[width / 10]
    assert set() < refused[0] <= refused[width / 10]


@pytest.mark.parametrize(("scale", "cut"), [(0.12, 0), (3, 0), (1, 60)])
def test_tiny_huge_and_cut_off_faces_are_drawn(man, scale, cut):
    image, face, _ = man
    left = int(face.box[0]) + cut if cut else 0
    image = cv2.resize(image[:, left:], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    face = face_in(image, (face.box - (left, 0, left, 0)) * scale)
    inside, swap = face_mask(image, face), swap_for(face)
    painted = np.where(inside[..., None], 255 - image, image)
    difference = drawn(swap, image, face).y.astype(int) - drawn(swap, painted, face).y
    assert inside.sum() > 100
    assert np.abs(difference).max() <= 2


def test_a_lone_photograph_is_located(man):
    image, face, swap = man
    assert swap.locate(Picture.from_bgr(image), face.box, 0).tobytes() == face.landmarks.tobytes()


def test_an_own_character_is_drawn_and_one_without_a_face_is_refused(man, tmp_path):
    image, face, ours = man
    cv2.imwrite(str(tmp_path / "her.png"), still(ACTOR, LAUGHING))
    hers = swap_for(face, character=own_character(tmp_path / "her.png"))
    change = drawn(hers, image, face).y.astype(int) - drawn(ours, image, face).y
    assert np.abs(change[face_mask(image, face)]).mean() > 3
    cv2.imwrite(str(tmp_path / "wall.png"), np.full((200, 200, 3), 90, np.uint8))
    with pytest.raises(DisguiseError, match=r"wall\.png shows no face"):
        own_character(tmp_path / "wall.png")


def test_the_track_is_the_same_on_any_number_of_threads(monkeypatch):
    video, numbers = Video.open(clip(CARPHONE)), [*range(2, 14), *range(20, 36)]
    subject = pd.DataFrame([box_of(still(CARPHONE, 10))] * len(numbers), columns=CORNERS)
    subject = subject.assign(frame=numbers, roll=0.0)
    monkeypatch.setattr(tracking, "RESET_FRAMES", 8)
    one, three = np.zeros((2, 120), SIGHTING)
    for threads, track in (("1", one), ("3", three)):
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        tracking.fill_track(track, video, subject, range(120))
    assert np.flatnonzero(one["seen"]).tolist() == numbers
    assert np.array_equal(one, three)


def test_a_session_without_the_subject_has_an_empty_track():
    nobody = pd.DataFrame(columns=["frame", *CORNERS, "roll"]).astype(int)
    track = np.zeros(120, SIGHTING)
    tracking.fill_track(track, Video.open(clip(CARPHONE)), nobody, range(120))
    assert np.array_equal(track, np.zeros(120, SIGHTING))
    with pytest.raises(CannotDisguise):
        MeshSwap(fit(track, Character.shipped(), 1)).apply(None, Face(np.ones(4), 0, 0, track[0]))


def test_skipped_frames_are_looked_at_when_the_face_jumps(man):
    image, face, _ = man
    offsets = [0, 2, 4, 4, 40]  # a guess between the last and the third would be 18 pixels off
    frames = [
        Frame(n, Picture.from_bgr(np.roll(image, x, axis=1)), np.add(face.box, (x, 0, x, 0)), 0)
        for n, x in enumerate(offsets)
    ]
    rows = dict(tracking.follow(frames, 2))
    across = np.array([rows[n]["pose"][0, 3] for n in range(len(frames))])
    assert across - across[0] == pytest.approx(offsets, abs=2)


@needs_shared
def test_faces_turned_by_thirty_degrees_are_swapped():
    photos = sorted(SHARED.glob("head-poses/0[1-4]/series1_tilt+0_pan?30.jpg"))
    assert len(photos) == 8
    for image in map(cv2.imread, photos):
        face = face_in(image)
        output = drawn(swap_for(face), image, face)
        assert iou(box_of(output.bgr()), face.box) > 0.7
