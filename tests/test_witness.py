"""The mesh network keeps a face that the detector doubts, and vouches for nothing else."""

import numpy as np
import pytest
from footage import room
from play_scenes import WORN
from scenes import heads
from support import CARPHONE, SHARED, clip, needs_shared
from walking import FRAMES, walking

from disguise.boxes import CORNERS, iou
from disguise.models.centerface import CenterFace
from disguise.settings import Detection
from disguise.tracking.detectors import detect
from disguise.tracking.looking import Sighting
from disguise.tracking.scout import Scout
from disguise.tracking.witness import Witness
from disguise.video.picture import Picture


@pytest.fixture(autouse=True)
def without_the_scout(monkeypatch):
    """It would find these faces too."""
    monkeypatch.setattr(Scout, "faces", lambda *_: [])


@pytest.fixture
def doubt(monkeypatch):
    """Call it, and the detector gives no face more than a faint score."""
    network = CenterFace.__call__

    def doubting(self, image):
        found = network(self, image)
        found[:, 4] *= 0.22
        return found

    return lambda: monkeypatch.setattr(CenterFace, "__call__", doubting)


@pytest.mark.parametrize("roll", [0, 90, 200])
def test_a_doubted_face_gets_about_the_detectors_box_in_every_frame(tmp_path, doubt, roll):
    video = walking(tmp_path / "a.mp4", heads(clip(CARPHONE), 1), 70, roll)
    plain = detect(video, Detection())
    doubt()
    vouched = detect(video, Detection())
    assert vouched["frame"].tolist() == list(range(FRAMES))
    assert iou(vouched[CORNERS].to_numpy(), plain[CORNERS].to_numpy()).min() > 0.7
    assert np.cos(vouched["roll"].to_numpy() - plain["roll"].to_numpy()).min() > 0.95


def test_a_high_threshold_is_not_overruled(tmp_path, doubt):
    doubt()
    video = walking(tmp_path / "a.mp4", heads(clip(CARPHONE), 1), 70)
    assert detect(video, Detection(threshold=0.6)).empty


def test_nothing_in_an_empty_room_is_vouched_for():
    rng, witness = np.random.default_rng(0), Witness()
    picture = Picture.from_bgr(room(rng))
    for x, y, size, roll in rng.uniform((0, 0, 20, -3), (1280, 720, 200, 3), (300, 4)):
        assert witness(picture, Sighting(complex(x, y), 0.75 * size, size, roll, 0.2)) is None


@needs_shared
def test_a_small_face_in_a_hood_is_found(tmp_path):
    sprites = heads(SHARED / "london/039/smiling.jpg")
    paint, _ = WORN["a hood"]
    paint(sprites[0], [50, 75, 180])
    found = detect(walking(tmp_path / "a.mp4", sprites, 42), Detection())
    assert found["frame"].tolist() == list(range(FRAMES))
