"""Lips, eyes and teeth on real faces, at the sizes that a clinic films."""

from itertools import product

import cv2
import numpy as np
import pytest
from mesh_gaze import direction
from mesh_support import AT_REST, EYES_OPEN, SMILING, box_of, drawn, face_in, still, swap_for
from public_study_clips import with_moved_irises
from support import ACTOR, LEAVING, SHARED, needs_shared

from disguise.boxes import around, padded
from disguise.methods.mesh.character import Character
from disguise.methods.mesh.cues import TEETH_CUES
from disguise.methods.mesh.fitting import fit
from disguise.methods.mesh.geometry import (
    EYES,
    IRISES,
    MOUTH_OUTLINE,
    eye_centres,
    eye_openings,
    eye_widths,
    mouth_opening,
    posed,
    template,
)
from disguise.methods.mesh.rig import at_rest, retarget
from disguise.models.attention_mesh import AttentionMesh
from disguise.models.crops import box_matrix
from disguise.video.picture import Picture


def scaled(image, face_width):
    box = box_of(image)
    scale = face_width / (box[2] - box[0])
    return cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), box * scale


def look_of(image, box):
    """As drawn in a session that shows nothing else."""
    shape = face_in(image, box).landmarks["shape"].astype(np.float32)
    return retarget(shape, np.zeros(3), at_rest(shape), Character.shipped().shape)


def test_the_second_look_at_lips_and_eyes_centres_on_the_first():
    """Half a cell's slip in cropping the feature map moves the lips by two pixels."""
    mesh, offsets = AttentionMesh(), []
    for number, roll in product((AT_REST, SMILING), (-0.2, 0, 0.2)):
        image = still(LEAVING, number)
        crop = Picture.from_bgr(image).warp(box_matrix(box_of(image), roll, 1.5, 192), 192)
        crop = crop[..., ::-1] / 255
        offsets.append(mesh._points(crop)[0] - mesh._network(crop)[0].reshape(-1, 3))
    for part in (MOUTH_OUTLINE, EYES.ravel()):
        offset = np.array(offsets)[:, part, :2]
        assert np.abs(offset.mean(axis=(0, 1))).max() < 1
        assert 0 < np.abs(offset).max() < 6


@pytest.mark.parametrize("face_width", [60, 80, 160])
def test_shut_and_slightly_parted_lips_are_told_apart(face_width):
    assert look_of(*scaled(still(LEAVING, AT_REST), face_width)).gap < 0.005
    assert look_of(*scaled(still(ACTOR, EYES_OPEN), face_width)).gap > 0.03


@pytest.mark.parametrize("opening", [-0.01, 0, 0.04])
def test_the_face_at_rest_has_its_lips_just_shut(opening):
    mean = template()
    rest = at_rest(mean.shape + opening * mean.jaw)
    assert mouth_opening(rest) == pytest.approx(mouth_opening(mean.shape), abs=5e-4)


@needs_shared
def test_a_look_at_the_camera_is_seldom_drawn_as_a_look_up():
    photos = sorted(SHARED.glob("london/*/neutral.jpg"))[::3]
    shapes = [look_of(*scaled(cv2.imread(photo), 110)).shape for photo in photos]
    above_lid = [((s[EYES[:, 4], 1] - s[IRISES, 1]) / eye_widths(s)).mean() for s in shapes]
    assert np.mean(np.array(above_lid) > 0.255) < 0.2  # white shows under the iris


@needs_shared
@pytest.mark.parametrize("face_width", [80, 200])
def test_a_look_at_the_camera_is_drawn_level(face_width):
    photos = sorted(SHARED.glob("london/*/neutral.jpg"))[::4]
    looks = [direction(look_of(*scaled(cv2.imread(photo), face_width)).shape) for photo in photos]
    assert len(looks) - looks.count("centre-centre") <= 1


@pytest.mark.parametrize("face_width", [50, 80, 160])
def test_a_look_down_or_aside_is_kept_on_a_small_face(face_width):
    moved = with_moved_irises(Picture.from_bgr(still(LEAVING, AT_REST)))
    for gaze in ("centre-centre", "down-centre", "centre-left", "centre-right"):
        assert direction(look_of(*scaled(moved[gaze], face_width)).shape) == gaze


def test_eye_contact_is_no_stare_in_a_session_spent_looking_down():
    down, ahead = (face_in(still(ACTOR, number)).landmarks for number in (8, EYES_OPEN))
    fitting = fit(np.array([*[down] * 17, *[ahead] * 3]), Character.shipped(), 1)
    lowered, raised = (
        eye_openings(retarget(shape, np.zeros(3), fitting.neutral, fitting.shape).shape).mean()
        / eye_openings(fitting.shape).mean()
        for shape in np.array([down, ahead])["shape"].astype(np.float32)
    )
    assert lowered < 0.5
    assert 1 <= raised < 1.2


def test_drawn_eyes_do_not_cross():
    shape = look_of(*scaled(still(LEAVING, AT_REST), 160)).shape
    left, right = (shape[IRISES] - eye_centres(shape))[:, 0] / eye_widths(shape)
    assert 0.03 < right - left < 0.09


def test_dark_skin_does_not_dim_the_eyes_and_teeth_but_a_dim_room_does():
    image = still(LEAVING, SMILING)
    face = face_in(image)
    row, dark, dim = (face.landmarks.copy() for _ in range(3))
    dark["light"][:3] /= 3
    dim["light"][:3] /= 3
    dim["scene"][4] /= 3
    usual, dark, dim = (fit(np.array([r]), Character.shipped(), 1).gain for r in (row, dark, dim))
    assert dark.mean() > 1.15 * dim.mean()
    assert dim.mean() < 0.7 * usual.mean()


@pytest.mark.parametrize("light", [0.15, 0.3])
def test_eyes_do_not_glow_against_a_window(light):
    image = still(ACTOR, EYES_OPEN)
    box = box_of(image)
    x1, y1, x2, y2 = padded(box, 0.3).clip(0).astype(int)
    backlit = np.full_like(image, 245)
    backlit[y1:y2, x1:x2] = image[y1:y2, x1:x2] * light
    face = face_in(backlit, box)
    eyes = posed(face.landmarks["shape"][EYES.ravel()], face.landmarks["pose"])[:, :2]
    x1, y1, x2, y2 = around(eyes).astype(int)
    swapped = drawn(swap_for(face), backlit, face).bgr()
    before, after = (each[y1:y2, x1:x2].mean(axis=2).max() for each in (backlit, swapped))
    assert 0.7 * before < after < 1.5 * before


@pytest.mark.parametrize("match_tone", [0, 1])
def test_the_face_has_colour_only_if_the_footage_has(match_tone):
    image = still(LEAVING, SMILING)
    grey = np.dstack([cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)] * 3)
    colours = []
    for each in (grey, image):
        face = face_in(each)
        x1, y1, x2, y2 = padded(face.box, -0.2).astype(int)
        swapped = drawn(swap_for(face, match_tone=match_tone), each, face).bgr()
        colours.append(np.ptp(swapped[y1:y2, x1:x2], axis=2))
    assert colours[0].max() <= 3
    assert colours[1].mean() > 20


def test_lips_just_parted_show_darkness_and_no_tongue():
    image = still(LEAVING, AT_REST)
    face = face_in(image)
    swap, row = swap_for(face), face.landmarks
    shut = drawn(swap, image, face).y
    row["shape"] += 0.03 * template().jaw
    row["cues"][TEETH_CUES] = 0
    parted = drawn(swap, image, face).y
    x, y, _ = posed(row["shape"][MOUTH_OUTLINE], row["pose"]).mean(axis=0).astype(int)
    middle = np.s_[y - 15 : y + 15, x - 3 : x + 3]
    assert parted[middle].min() < 0.6 * np.median(shut[middle])
    assert (parted[middle] < 0.6 * np.median(shut[middle])).sum() >= 18


def test_teeth_in_shadow_are_drawn_in_shadow():
    image = still(LEAVING, SMILING)
    face = face_in(image)
    outline = posed(face.landmarks["shape"][MOUTH_OUTLINE], face.landmarks["pose"])[:, :2]
    mouth = cv2.fillPoly(np.zeros(image.shape[:2], np.uint8), [outline.astype(np.int32)], 1) > 0
    dimmed = np.where(cv2.dilate(mouth.astype(np.uint8), None)[..., None], image * 0.7, image)
    swap, levels = swap_for(face_in(still(LEAVING, AT_REST))), []
    for each in (image, dimmed.astype(np.uint8)):
        levels.append(np.quantile(drawn(swap, each, face_in(each, face.box)).y[mouth], 0.8))
    assert levels[1] / levels[0] == pytest.approx(0.75, abs=0.1)
