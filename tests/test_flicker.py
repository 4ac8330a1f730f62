"""Flickering lamps must neither set off searches nor hide a face from them."""

from dataclasses import replace

import numpy as np
import pytest
from footage import room
from scenes import Actor, heads
from support import CARPHONE, clip, write_clip

from disguise.settings import Detection
from disguise.tracking.changes import Changes, thumbnail
from disguise.tracking.detectors import detect
from disguise.video.decode import Video
from disguise.video.picture import Picture

WIDTH, HEIGHT = 480, 272
WALL = room(np.random.default_rng(0), WIDTH, HEIGHT)
PHASES = {
    "rows": np.arange(HEIGHT)[:, None, None] / 40,
    "columns": np.arange(WIDTH)[:, None] / 40,
    "all at once": 0,
}


def lit(image, gain):
    return (image * gain).round().clip(0, 255).astype(np.uint8)


def changed_shares(before, after):
    changes = Changes(thumbnail(Picture.from_bgr(before)), 1)
    changes.advance(thumbnail(Picture.from_bgr(after)))
    return [(mask > 0).mean() for mask in (changes.sudden(), changes.gradual(0))]


@pytest.mark.parametrize("bands", PHASES)
def test_bands_of_light_are_no_change(bands):
    before, after = (lit(WALL, 1 + 0.12 * np.sin(PHASES[bands] + time)) for time in (1, 4))
    assert max(changed_shares(before, after)) < 0.01


@pytest.mark.parametrize("gains", [(0.15, 1), (0.5, 1), (2, 1), (1, 0.5)])
def test_a_lamp_that_is_switched_is_a_change(gains):
    assert min(changed_shares(*(lit(WALL, gain) for gain in gains))) > 0.8


@pytest.mark.parametrize("bands", PHASES)
def test_a_face_that_is_seen_for_one_frame_is_found_amid_flicker(tmp_path, bands):
    images, rng = np.tile(WALL, (40, 1, 1, 1)), np.random.default_rng(1)
    face, frames = Actor(heads(clip(CARPHONE), 1), [0], [0], [45]), [7, 15, 23, 32]
    for frame in frames:
        place = rng.uniform(50, (WIDTH - 50, HEIGHT - 50)) @ [1, 1j]
        replace(face, places=[place], rolls=[rng.uniform(0, 360)]).draw(images[frame], 0)
    images = [lit(each, 1 + 0.12 * np.sin(PHASES[bands] + 2 * n)) for n, each in enumerate(images)]
    found = detect(Video.open(write_clip(tmp_path / "a.mp4", images, 60)), Detection())
    assert found.query("score > 0")["frame"].tolist() == frames
