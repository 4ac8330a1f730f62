"""Heeding faint hits must never cost a face that a clearer hit showed."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from footage import room
from support import write_clip

from disguise.tracking.camera import CameraWatch, no_steps
from disguise.tracking.looking import WIDE, Looker, Sighting
from disguise.tracking.search import BlockSearch
from disguise.video.decode import Video

FACE = Sighting(64 + 64j, 26, 34, 0, 0.4)


@pytest.fixture
def video(tmp_path):
    return Video.open(write_clip(tmp_path / "a.mp4", np.full((1, 128, 128, 3), 180, np.uint8)))


def searched(video, looker, frames):
    watch = CameraWatch(no_steps(video.index), frames)
    return BlockSearch(video, looker, 0.35, thorough=False).run(range(frames), watch)


def test_a_faint_hit_in_the_expected_place_does_not_outrank_a_clear_one_nearby(video):
    hits = np.array([[51, 47, 77, 81, 0.1, 0], [95, 47, 121, 81, 0.6, 0]])
    found = Looker(lambda image: hits).around(dict(video.pictures())[0], FACE, WIDE)
    assert found.score == 0.6


def test_a_worse_second_look_does_not_refute_a_plausible_face(video):
    looks = (Sighting(FACE.centre, 26, 34, 0, score) for score in (0.3, 0.1))
    looker = SimpleNamespace(within=lambda *_: [FACE], around=lambda *_: next(looks, None))
    rows = searched(video, looker, 1)
    assert rows[:, 1:5].tolist() == [FACE.box.tolist()]


def test_refuting_a_hit_of_the_wrong_size_does_not_refute_one_of_the_right_size(video):
    too_small, right = Sighting(FACE.centre, 18, 24, 0, 0.3), Sighting(FACE.centre, 26, 34, 0, 0.2)
    clear = Sighting(FACE.centre, 26, 34, 0, 0.8)
    looker = SimpleNamespace(
        within=lambda *_: [too_small, right],
        around=lambda _, face, *__: clear if face.size == right.size else None,
    )
    rows = searched(video, looker, 1)
    assert rows[:, 1:5].tolist() == [clear.box.tolist()]


def test_a_still_face_that_only_the_search_can_see_is_kept_in_every_frame(tmp_path):
    images = [room(np.random.default_rng(0), 720, 720)[::3, ::3].copy()] * 30
    video = Video.open(write_clip(tmp_path / "a.mp4", images, 60))
    clear = Sighting(120 + 120j, 60, 80, 0, 0.8)
    looker = SimpleNamespace(within=lambda *_: [clear], around=lambda *_: None)
    rows = searched(video, looker, 30)
    assert rows[:, 0].tolist() == list(range(30))


def test_a_face_that_is_found_again_is_followed_back_through_the_frames_that_were_skipped(tmp_path):
    levels = np.arange(12)
    images = [np.full((128, 128, 3), 20 * level, np.uint8) for level in levels]
    video = Video.open(write_clip(tmp_path / "a.mp4", images, 60))
    clear, shown = Sighting(64 + 64j, 40, 50, 0, 0.8), [0, 6, 7, 8, 9, 10, 11]

    def around(picture, *_):
        return replace(clear) if round(picture.bgr().mean() / 20) in shown else None

    looker = SimpleNamespace(within=lambda p, *_: [clear] * int(p.bgr().mean() < 9), around=around)
    rows = searched(video, looker, len(levels))
    assert sorted(rows[rows[:, 5] > 0, 0]) == shown
