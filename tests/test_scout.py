"""BlazeFace finds and follows the faces that CenterFace gives no hit."""

from itertools import islice

import numpy as np
import pytest
from footage import room
from hypothesis import given, settings
from hypothesis import strategies as st
from play_scenes import make_play_scene
from scenes import heads
from support import CARPHONE, SHARED, clip, needs_shared
from walking import FRAMES, walking
from worn_things import THINGS

from disguise.boxes import CORNERS, centres, iou
from disguise.models.centerface import CenterFace
from disguise.settings import Detection
from disguise.tracking.detectors import detect
from disguise.tracking.scout import OVERLAP, TILE, Scout, tiles
from disguise.video.decode import Video
from disguise.video.picture import Picture


def wearing(thing):
    sprites = heads(clip(CARPHONE), 1)
    THINGS[thing](sprites[0], [60, 200, 60], np.random.default_rng(1))
    return sprites


@pytest.mark.parametrize("roll", [0, 100])
@pytest.mark.parametrize("thing", ["a fringe over the eyes", "glasses with glare"])
def test_a_small_face_is_followed_under_what_it_wears(tmp_path, monkeypatch, thing, roll):
    video = walking(tmp_path / "a.mp4", wearing(thing), 36, roll)
    found = detect(video, Detection())
    assert found["frame"].nunique() >= FRAMES - 2  # gaps so short are bridged and padded
    path = np.linspace((70, 80), (150, 90), FRAMES)[found["frame"]]
    assert np.abs(centres(found[CORNERS].to_numpy()) - path).max() < 12
    assert detect(video, Detection(threshold=0.6)).empty, "a high threshold was overruled"
    monkeypatch.setattr(Scout, "faces", lambda *_: [])
    assert len(detect(video, Detection())) < FRAMES / 2, "the thing is too weak to test anything"


@pytest.mark.parametrize("roll", [0, 35, 90, 200])
def test_it_gives_about_the_detectors_box(tmp_path, monkeypatch, roll):
    video = walking(tmp_path / "a.mp4", wearing("nothing"), 70, roll)
    plain = detect(video, Detection())
    monkeypatch.setattr(CenterFace, "__call__", lambda *_: np.zeros((0, 6)))
    scouted = detect(video, Detection())
    assert scouted["frame"].tolist() == list(range(FRAMES))
    assert iou(scouted[CORNERS].to_numpy(), plain[CORNERS].to_numpy()).min() > 0.65
    assert np.cos(scouted["roll"].to_numpy() - plain["roll"].to_numpy()).min() > 0.9


def test_an_empty_room_has_no_face():
    picture = Picture.from_bgr(room(np.random.default_rng(0)))
    assert not list(Scout().faces(picture, None, range(4), lambda _: False))


def test_bubbles_are_no_face():
    kind, scene = make_play_scene(125, [wearing("nothing")])
    assert kind == "bubbles"
    scout = Scout()
    for number, image in islice(enumerate(scene.images(125)), 0, 81, 20):
        child, size = scene.actors[0].pose(number)
        for face in scout.faces(Picture.from_bgr(image), None, range(4), lambda _: False):
            assert abs(face.centre - child) < abs(size)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.data(), st.integers(OVERLAP, 2000), st.integers(OVERLAP, 1200))
def test_any_small_face_in_a_box_lies_whole_in_a_tile(data, width, height):
    def span(limit):
        start = data.draw(st.integers(0, limit - OVERLAP))
        return start, data.draw(st.integers(start + OVERLAP, limit))

    boxes = [np.transpose([span(width), span(height)]).ravel() for _ in range(3)]
    middles = np.array(tiles(boxes, width, height))
    for x1, y1, x2, y2 in boxes:
        corner = np.array([data.draw(st.integers(a, b - OVERLAP)) for a, b in ((x1, x2), (y1, y2))])
        reach = np.abs(corner + OVERLAP / 2 - middles).max(axis=1) + OVERLAP / 2
        assert reach.min() <= TILE / 2 + 1e-6


def test_a_face_that_is_first_seen_upside_down_gets_its_true_roll(tmp_path):
    video = walking(tmp_path / "a.mp4", wearing("nothing"), 60, 180)
    faces = list(Scout().faces(next(video.pictures())[1], None, [0], lambda _: False))
    assert faces and all(np.cos(face.roll) < -0.9 for face in faces)


@needs_shared
@pytest.mark.parametrize("name", ["A/brother", "D/eat", "D/night", "E/hungry"])
def test_hands_and_prints_add_no_face(monkeypatch, name):
    video = Video.open(SHARED / f"signers/{name}.mkv")
    with_the_scout = detect(video, Detection())
    monkeypatch.setattr(Scout, "faces", lambda *_: [])
    assert len(with_the_scout) == len(detect(video, Detection()))
