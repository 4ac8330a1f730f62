"""The mesh swap's own logic, on made-up shapes."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from disguise.methods.mesh import geometry
from disguise.methods.mesh.character import Character
from disguise.methods.mesh.cues import CUES, FURROW
from disguise.methods.mesh.edge import Edge
from disguise.methods.mesh.geometry import IRISES, LOWER_LIDS, UPPER_LIDS, posed, template
from disguise.methods.mesh.raster import texture_map
from disguise.methods.mesh.rays import RAYS, outline, ray_ends
from disguise.methods.mesh.rig import at_rest, brow_changes, neutral_face, retarget
from disguise.methods.mesh.sighting import SIGHTING
from disguise.methods.mesh.smoothing import BLOCK, smooth

CHARACTER, SUBJECT = Character.shipped("light").shape, Character.shipped("dark").shape
CALM = np.zeros(3)
SEEDS = range(8)


def a_pose(random):
    linear = Rotation.random(rng=random).as_matrix() * random.uniform(20, 400)
    return np.column_stack([linear, random.uniform(-500, 500, 3)])


def still_track(length):
    track = np.zeros(length, SIGHTING)
    track["seen"], track["pose"], track["shape"] = True, 100 * np.eye(3, 4), SUBJECT
    return track


@pytest.mark.parametrize("seed", SEEDS)
def test_a_pose_is_recovered_at_any_angle(seed):
    pose = a_pose(np.random.default_rng(seed))
    points = posed(SUBJECT, pose)
    assert geometry.fit_pose(SUBJECT, points) == pytest.approx(pose, abs=1e-2)
    assert geometry.unposed(points, pose) == pytest.approx(SUBJECT, abs=1e-4)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_outline_holds_every_point_with_its_padding(seed):
    points = 100 * Rotation.random(rng=seed).apply(SUBJECT - (0, 0, 0.1))[:, :2]
    ends = ray_ends(outline(points, 3))
    along = np.roll(ends, -1, axis=0) - ends
    inward = along[:, ::-1] * (-1, 1) / np.linalg.norm(along, axis=1, keepdims=True)
    assert ((points[:, None] - ends) * inward).sum(axis=-1).min() > 1


@pytest.mark.parametrize("seed", SEEDS)
def test_the_rasteriser_maps_a_plane_exactly_and_without_cracks(seed):
    random, layout = np.random.default_rng(seed), template().layout
    angle, scale = random.uniform(0, 7), random.uniform(200, 400)
    linear = scale * Rotation.from_euler("z", angle).as_matrix()[:2, :2]
    points = np.pad((layout - 0.5) @ linear + (30, 25), [(0, 0), (0, 1)])
    pixels = np.dstack(np.meshgrid(np.arange(60), np.arange(50)))
    expected = (pixels - (30, 25)) @ np.linalg.inv(linear) + 0.5
    found = texture_map(points, layout, template().triangles, 60, 50)
    assert np.abs(found - expected).max() < 1e-3


def test_the_rasteriser_shows_the_nearer_surface():
    corners = np.array([(-1, -1), (30, -1), (-1, 30)] * 2)
    layout, triangles = np.repeat([(0.2, 0.2), (0.7, 0.7)], 3, axis=0), np.arange(6).reshape(2, 3)
    for depths, nearer in (((1, 2), 0.2), ((2, 1), 0.7)):
        points = np.column_stack([corners, np.repeat(depths, 3)])
        assert texture_map(points, layout, triangles, 8, 8) == pytest.approx(nearer)


def test_the_subjects_own_shape_does_not_pass():
    moved = retarget(SUBJECT, CALM, SUBJECT, CHARACTER).shape
    assert np.abs(SUBJECT - CHARACTER).max() > 0.02
    assert np.abs(moved - CHARACTER)[:468].max() < 0.003


def test_a_smile_and_an_open_jaw_pass():
    look = retarget(SUBJECT + template().smile, CALM, SUBJECT, CHARACTER)
    assert look.smile == pytest.approx(1, abs=0.05)
    look = retarget(SUBJECT + 0.1 * template().jaw, CALM, SUBJECT, CHARACTER)
    assert look.gap == pytest.approx(0.1, abs=0.01)
    assert look.smile < 0.1


@pytest.mark.parametrize(("left", "right", "shut"), [(0.3, 0.35, [1, 1]), (0, 1.2, [1, 0])])
def test_a_blink_shuts_both_eyes_and_a_wink_one(left, right, shut):
    shape = SUBJECT.copy()
    gaps = shape[UPPER_LIDS] - shape[LOWER_LIDS]
    shape[UPPER_LIDS] = shape[LOWER_LIDS] + gaps * np.array([left, right])[:, None, None]
    openings = geometry.eye_openings(retarget(shape, CALM, SUBJECT, CHARACTER).shape)
    assert (openings < 0.005).tolist() == shut


def test_a_gaze_held_for_the_whole_session_is_kept():
    aside = SUBJECT.copy()
    aside[IRISES, 0] += 0.04
    moved = retarget(aside, CALM, aside, CHARACTER).shape
    assert (moved - CHARACTER)[IRISES, 0] == pytest.approx(0.05, abs=0.003)


@pytest.mark.parametrize("share", [0.6, 0.8, 1.3])
def test_the_height_of_the_subjects_eyes_does_not_move_the_drawn_irises(share):
    other = SUBJECT.copy()
    other[UPPER_LIDS] = other[LOWER_LIDS] + share * (other[UPPER_LIDS] - other[LOWER_LIDS])
    usual, drawn = (retarget(s, CALM, s, CHARACTER).shape[IRISES, :2] for s in (SUBJECT, other))
    assert drawn == pytest.approx(usual, abs=1e-4)


def test_a_session_that_mostly_smiles_is_not_taken_for_rest():
    shapes = SUBJECT + np.multiply.outer([0, 0, 1, 1, 1, 1], template().smile)
    neutral, _ = neutral_face(shapes, np.zeros((6, len(CUES))), np.zeros(6))
    assert neutral == pytest.approx(at_rest(SUBJECT), abs=0.005)


@pytest.mark.parametrize("openings", [[1] * 10, [0, 0.4, *[1] * 8], [*[1] * 7, 1.1, 1.1, 1.1]])
def test_blinks_and_slightly_wide_eyes_leave_the_resting_lids_alone(openings):
    shapes = np.array([SUBJECT] * 10)
    gaps = SUBJECT[UPPER_LIDS] - SUBJECT[LOWER_LIDS]
    shapes[:, UPPER_LIDS] = SUBJECT[LOWER_LIDS] + np.multiply.outer(openings, gaps)
    neutral, _ = neutral_face(shapes, np.zeros((10, len(CUES))), np.zeros(10))
    assert geometry.eye_openings(neutral) == pytest.approx(
        geometry.eye_openings(at_rest(SUBJECT)), rel=0.02
    )


def test_a_crease_is_a_frown_only_when_new_and_seen_from_the_front():
    smooth_brow, creased = np.zeros(len(CUES)), 0.03 * np.eye(len(CUES))[FURROW]
    assert brow_changes(creased, smooth_brow, 5)[0] > 1
    assert not brow_changes(creased, creased, 5).any()
    assert not brow_changes(creased, smooth_brow, 40).any()


def test_smoothing_removes_jitter_and_leaves_a_glance_on_its_frame():
    track, glance = still_track(BLOCK + 40), BLOCK  # across the seam between two blocks
    track["pose"][:, :2, 3] = np.random.default_rng(0).normal(0, 0.5, (len(track), 2))
    track["shape"][glance:, IRISES, 0] += 0.03
    gaze = track["shape"][:, IRISES[0], 0].copy()
    smooth(track, 60)
    assert track["pose"][:, :2, 3].std() < 0.25
    assert track["shape"][:, IRISES[0], 0] == pytest.approx(gaze, abs=0.001)


@pytest.mark.parametrize("rate", [24, 25, 30, 50, 60, 120])
def test_smoothing_drops_a_misread_iris_and_keeps_the_shortest_glance(rate):
    track = still_track(100)
    track["shape"][50 : 50 + round(0.1 * rate), IRISES, 0] += 0.03
    gaze = track["shape"][:, IRISES].copy()
    track["shape"][20, IRISES, 1] -= 0.03
    smooth(track, rate)
    assert track["shape"][:, IRISES] == pytest.approx(gaze, abs=0.001)


def test_at_a_low_frame_rate_one_frame_can_be_a_glance():
    track = still_track(20)
    track["shape"][10, IRISES, 0] += 0.03
    gaze = track["shape"][:, IRISES].copy()
    smooth(track, 10)
    assert track["shape"][:, IRISES] == pytest.approx(gaze, abs=0.001)


def test_smoothing_takes_nothing_from_frames_without_a_face():
    track = still_track(20)
    track[8:12] = np.zeros((), SIGHTING)
    smooth(track, 30)
    assert track["seen"].sum() == 16
    assert track["pose"][track["seen"], 0, 0] == pytest.approx(100)
    assert np.abs(track["shape"][track["seen"]] - SUBJECT).max() < 0.001


def test_a_lock_of_hair_at_the_rim_does_not_streak_the_forehead():
    skin, reach = np.full(3, 200.0), np.full(RAYS, 110.0)
    patch = np.full((240, 240, 3), 200, np.uint8)
    patch[:10, 113:128] = 0
    pose = np.eye(3, 4) * 200 / geometry.face_width(np.eye(3, 4))
    edge = Edge(np.array([120.0, 120.0]), reach, reach, pose)
    image, _ = edge.blended(np.full(patch.shape, 200, np.float32), patch, skin)
    assert image[10, 120].max() < 60, "no seam where the lock meets the wipe"
    assert image[24, 120].min() > 125


@pytest.mark.parametrize("strip", [0.5, 1, 1.5, 2])
def test_a_strip_of_skin_under_the_hairline_leaves_no_bright_line(strip):
    skin, reach = np.full(3, 200.0), np.full(RAYS, 60.0)
    distances = np.hypot(*(np.indices((160, 160)) - 80))
    patch = np.dstack([np.interp(distances, [60 + strip, 62 + strip], [200, 20])] * 3)
    pose = np.eye(3, 4) * 110
    edge = Edge(np.array([80.0, 80.0]), reach, reach - 4, pose)
    image, alpha = edge.blended(np.full(patch.shape, 200, "f4"), patch.astype(np.uint8), skin)
    downwards = (image[..., 0] * alpha + patch[..., 0] * (1 - alpha))[:80, 80]
    assert (np.maximum.accumulate(downwards) - downwards).max() < 8
