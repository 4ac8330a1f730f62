from dataclasses import replace

import cv2
import numpy as np
import pytest
from footage import room
from hypothesis import given, settings
from hypothesis import strategies as st
from scenes import FRAMES, Actor, Scene, heads
from support import CARPHONE, LEAVING, SHARED, clip, frames_of, needs_shared, write_clip

from disguise.annotation.format import Annotation
from disguise.annotation.resolve import resolve
from disguise.boxes import CORNERS, iou
from disguise.methods.solid import filled_boxes
from disguise.settings import Chains, Detection
from disguise.tracking import search
from disguise.tracking.appearance import group_chains
from disguise.tracking.chains import link
from disguise.tracking.detectors import detect, detection_table, load_network
from disguise.video.decode import Video


def boxes_at(*faces):
    """Each face is a frame and the left edge of a 40-pixel box."""
    rows = np.array([[n, x, 0, x + 40, 40, 0.9, 0, 0] for n, x in faces], np.float32)
    return detection_table(rows.reshape(-1, 8), Detection(detector="mtcnn"))


@pytest.fixture(scope="module")
def hard(tmp_path_factory):
    one, other = heads(clip(CARPHONE), 4), heads(clip(LEAVING), 6)
    scene = Scene(
        [
            Actor(one, [0, FRAMES - 1], [120 + 120j, 200 + 140j], [70], [180, 420]),
            Actor(other, [30, 42, 80], [1000 + 400j, 600 + 420j, 560 + 400j], [80]),
            Actor(other, [101], [700 + 150j], [60], [135]),
            Actor(other, [150, 200], [400 + 300j, 430 + 310j], [28], [90]),
        ]
    )
    return scene, Video.open(scene.write(tmp_path_factory.mktemp("hard") / "scene.mp4", 0))


def test_rolled_fast_small_and_one_frame_faces_are_found_across_blocks(hard, monkeypatch):
    scene, video = hard
    monkeypatch.setattr(search, "BLOCK_SECONDS", 2.6)
    found = detect(video, Detection())
    for number in range(FRAMES):
        boxes = found[found["frame"] == number][CORNERS].to_numpy()
        faces = [points.mean(axis=0) for points, _ in scene.faces(number) if len(points) == 3]
        for middle in faces:
            inside = ((boxes[:, :2] < middle) & (boxes[:, 2:] > middle)).all(axis=1)
            assert inside.sum() == 1, f"frame {number}"
    chains = link(found, Chains(), 60)
    assert chains["chain"].nunique() == len(scene.actors)
    rolls = chains[chains["chain"] == 0]["roll"].to_numpy()
    truth = np.radians(np.linspace(180, 420, FRAMES))
    assert np.abs(np.angle(np.exp(1j * (rolls - truth)))).max() < 0.5


@pytest.mark.parametrize("way", [1, -1], ids=["enters", "leaves"])
def test_a_face_smeared_past_the_networks_reach_is_traced(tmp_path, way):
    actor = Actor(heads(clip(CARPHONE), 4), [0, 6, 13], [590 + 60j, 80 + 100j, 80 + 100j], [44])
    images = np.tile(room(np.random.default_rng(0), 640, 160), (14, 1, 1, 1))
    for number, image in enumerate(images):
        actor.draw(image, number)
    found = detect(Video.open(write_clip(tmp_path / "a.mp4", images[::way], 60)), Detection())
    for frame, number in enumerate(range(14)[::way]):
        centre = actor.pose(number)[0]
        inside = f"x1 < {centre.real} < x2 and y1 < {centre.imag} < y2"
        assert len(found.query(f"frame == {frame} and {inside}")), f"frame {frame}"
    assert (found["score"] == 0).sum() >= 3
    is_smear = link(found, Chains(), 60).groupby("chain")["score"].agg(lambda s: (s == 0).mean())
    assert set(is_smear) == {0, 1}


@pytest.mark.parametrize("speed", [6, 10], ids=["walks", "runs"])
@pytest.mark.parametrize("way", [1, -1], ids=["lost", "found"])
def test_a_blurred_face_is_traced_there_and_back(tmp_path, speed, way):
    keys, places = [0, 14, 34, 54], np.array([0, 0, 20 * speed, 0]) + 80 + 80j
    actor = Actor(heads(clip(CARPHONE), 1), keys, places.tolist(), [48])
    images = np.tile(room(np.random.default_rng(0), 384, 160), (55, 1, 1, 1))
    for number, image in enumerate(images):
        actor.draw(image, number)
        if number > 14:  # the detector seldom sees a face in this
            x = round(actor.pose(number)[0].real)
            head = image[44:116, x - 28 : x + 28]
            head[:] = cv2.blur(head, (25, 25))
    video = Video.open(write_clip(tmp_path / "a.mp4", images[::way], 60))
    found = detect(video, Detection())
    assert found.query("score == 0")["frame"].is_unique
    faces = resolve(link(found, Chains(), 60), Annotation.blank(video.index), [], video.index)
    for frame, number in enumerate(range(55)[::way]):
        x, filled = actor.pose(number)[0].real, filled_boxes(faces[faces["frame"] == frame])
        assert ((filled[:, 0] < x - 15) & (x + 15 < filled[:, 2])).any(), f"frame {frame}"


def test_a_glimpse_between_two_turns_survives_a_misjudged_roll(tmp_path, monkeypatch):
    within = search.Looker.within

    def misjudged(*arguments):
        return [replace(f, roll=f.roll - 1.5, score=0.2) for f in within(*arguments)]

    monkeypatch.setattr(search.Looker, "within", misjudged)
    images, head = np.full((40, 128, 128, 3), 180, np.uint8), heads(clip(CARPHONE), 4)
    rolls = {8: 45, 16: 135, 24: 225, 32: 315}
    for frame, roll in rolls.items():
        Actor(head, [frame], [64 + 64j], [48], [roll]).draw(images[frame], frame)
    found = detect(Video.open(write_clip(tmp_path / "a.mp4", images, 60)), Detection())
    found = found.query("score > 0.5")
    assert found["frame"].tolist() == list(rolls)
    assert np.degrees(found["roll"].to_numpy()) % 360 == pytest.approx(list(rolls.values()), abs=20)


@pytest.mark.parametrize("roll", [90, 135, 180])
def test_a_still_rolled_face_is_kept_though_the_network_is_only_half_sure(
    tmp_path, monkeypatch, roll
):
    faces = search.Looker._faces

    def unsure(*arguments):
        rolled = [face for face in faces(*arguments) if abs(face.roll) > 1]
        return [replace(face, score=min(face.score, 0.5)) for face in rolled]

    monkeypatch.setattr(search.Looker, "_faces", unsure)
    image = np.full((128, 128, 3), 180, np.uint8)
    Actor(heads(clip(CARPHONE), 1), [0], [64 + 64j], [48], [roll]).draw(image, 0)
    found = detect(Video.open(write_clip(tmp_path / "a.mp4", [image], 60)), Detection())
    assert len(found.query("x1 < 64 < x2 and y1 < 64 < y2")) == 1


@pytest.mark.parametrize("apart", [75, 110, 150])
def test_a_face_is_kept_when_its_neighbour_vanishes(tmp_path, apart):
    stays, goes = heads(clip(CARPHONE), 4), heads(clip(LEAVING), 6)
    actors = [
        Actor(goes, [0, 9], [100 + apart + 80j], [90]),
        Actor(stays, [0, 19], [100 + 80j], [64]),
    ]
    images = np.full((20, 160, 352, 3), 150, np.uint8)
    for number, image in enumerate(images):
        for actor in (actor for actor in actors if actor.present(number)):
            actor.draw(image, number)
    found = detect(Video.open(write_clip(tmp_path / "a.mp4", images, rate=10)), Detection())
    assert found.query("x1 < 100 < x2")["frame"].tolist() == list(range(20))


@needs_shared
def test_a_bystander_cut_in_half_by_the_edge_is_found():
    video = Video.open(SHARED / "signers/B/bird.mkv")
    found = detect(video, Detection())
    assert found[found["x2"] > 630]["frame"].tolist() == list(range(len(video.index)))


def test_mtcnn_and_centerface_agree_on_a_real_face():
    (image,) = frames_of(clip(CARPHONE), [0])
    first, second = (
        load_network(Detection(detector=name))(image) for name in ("mtcnn", "centerface")
    )
    assert len(first) == len(second) == 1
    assert iou(first, second) > 0.6


def test_a_short_gap_is_interpolated_and_a_long_one_ends_the_chain():
    chains = link(boxes_at((0, 0), (4, 20), (40, 20)), Chains(), 25)
    assert chains["x1"].tolist() == [0, 5, 10, 15, 20, 20]
    assert chains["chain"].tolist() == [0, 0, 0, 0, 0, 1]
    assert chains["source"].tolist().count("interpolated") == 3


def test_two_faces_that_cross_keep_their_chains():
    faces = [(n, x) for n in range(20) for x in (10 * n, 195 - 10 * n) if n not in (9, 10)]
    for _, chain in link(boxes_at(*faces), Chains(), 25).groupby("chain"):
        assert np.ptp(np.diff(chain["x1"])) == 0


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.sets(st.tuples(st.integers(0, 40), st.integers(0, 200)), max_size=30))
def test_every_detection_is_in_a_chain_with_one_box_a_frame(faces):
    chains = link(boxes_at(*faces), Chains(), 25)
    seen = chains[chains["source"] == "detected"]
    assert sorted(zip(seen["frame"], seen["x1"], strict=True)) == sorted(faces)
    for _, chain in chains.groupby("chain"):
        assert (np.diff(chain["frame"]) == 1).all()


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 50), st.integers(0, 20)), min_size=1, max_size=12))
def test_look_alikes_seen_together_are_never_one_person(stretches):
    extents = np.cumsum(stretches, axis=1)
    groups = group_chains(np.full((len(extents), 4), 0.5), extents, 0.9)
    for group in set(groups):
        members = np.array(sorted(extents[groups == group].tolist()))
        assert (members[1:, 0] > members[:-1, 1]).all()


@pytest.mark.parametrize("leap", [42, -42, 42j, -42j])
def test_a_face_that_leaps_and_stops_is_boxed_whole(tmp_path, leap):
    sprites, start = heads(clip(CARPHONE), 1), 128 + 96j
    images = np.tile(room(np.random.default_rng(0), 256, 192), (12, 1, 1, 1))
    for number, image in enumerate(images):
        Actor(sprites, [0], [start + leap * (number > 3)], [60]).draw(image, 0)
    found = detect(Video.open(write_clip(tmp_path / "a.mp4", images, 60)), Detection())
    boxes = found.query("score > 0")[CORNERS].to_numpy()
    assert len(boxes) == len(images)
    assert np.abs(boxes[4:] - boxes[0] - [leap.real, leap.imag] * 2).max() < 5
