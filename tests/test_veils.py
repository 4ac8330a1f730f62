"""A face is found through a pattern that lies over it."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scenes import FEATURES, Actor, heads
from support import CARPHONE, clip, write_clip

from disguise.annotation.format import Annotation
from disguise.annotation.resolve import resolve
from disguise.boxes import CORNERS, around, centres, grown, padded, sizes
from disguise.methods.render import Renderer
from disguise.methods.solid import GREY, Solid
from disguise.release.audit_checks import SecondOpinion
from disguise.settings import Chains, Detection
from disguise.tracking import veils
from disguise.tracking.chains import link
from disguise.tracking.detectors import detect
from disguise.video.decode import Video
from disguise.video.picture import Picture

FRAMES, HEIGHT, WIDTH = 20, 160, 224
ROWS, COLUMNS = np.indices((HEIGHT, WIDTH, 1))[:2]


def blinds(image):
    return image * (0.8 + 1.5 * np.sin((ROWS + 0.3 * COLUMNS) / 2.6)).clip(0.3, 1.3)


def net(level):
    return lambda image: np.where((ROWS % 9 < 2) | (COLUMNS % 9 < 2), level, image)


def strands(image):
    return np.where((COLUMNS + ROWS // 5) % 5 < 2, 25, image)


PATTERNS = {"blinds": blinds, "white net": net(250), "black net": net(20), "strands": strands}


def filmed(path, pattern, sprites):
    actor = Actor(sprites, [0, FRAMES - 1], [70 + 80j, 150 + 90j], [55])
    images = np.full((FRAMES, HEIGHT, WIDTH, 3), (170, 185, 195), np.uint8)
    for number, image in enumerate(images):
        if sprites:
            actor.draw(image, number)
        image[:] = cv2.convertScaleAbs(pattern(image).astype(np.float32))
    return Video.open(write_clip(path, images, 60)), actor


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_veiled_face_is_followed(tmp_path, monkeypatch, pattern):
    video, actor = filmed(tmp_path / "a.mp4", PATTERNS[pattern], heads(clip(CARPHONE), 1))
    found = detect(video, Detection())
    assert found["frame"].nunique() >= 0.8 * FRAMES  # gaps so short are bridged and padded
    for number, box in zip(found["frame"], padded(found[CORNERS].to_numpy(), 0.1), strict=True):
        centre, size = actor.pose(number)
        features = (centre + FEATURES * size).view(float).reshape(-1, 2)
        assert ((box[:2] < features) & (features < box[2:])).all()
    faces = resolve(link(found, Chains(), 60), Annotation.blank(video.index), [], video.index)
    for number, picture in Renderer(faces, Solid()).pictures(video):
        centre, size = actor.pose(number)
        features = around((centre + FEATURES * size).view(float).reshape(-1, 2))
        assert (picture.planes(picture.region(grown(features, 6)))[0] == GREY).all(), number
    monkeypatch.setattr(veils, "VEILS", ())
    assert len(detect(video, Detection())) < FRAMES / 2, "the pattern is too weak to test anything"


def second_opinion(video):
    opinion = SecondOpinion(Detection(detector="mtcnn"), video.index)
    return [
        hit for number, picture in video.pictures() for hit in opinion.look(number, picture, [])
    ]


@pytest.mark.parametrize("pattern", PATTERNS)
def test_the_audit_reports_a_veiled_face(tmp_path, monkeypatch, pattern):
    video, actor = filmed(tmp_path / "a.mp4", PATTERNS[pattern], heads(clip(CARPHONE), 1))
    hits = [h for h in second_opinion(video) if sizes(h.box).max() > 20]  # a net has smaller ones
    misses = [abs(centres(h.box) @ [1, 1j] - actor.pose(h.frame)[0]) for h in hits]
    assert max(misses) < 10
    monkeypatch.setattr(veils, "VEILS", ())
    assert len(second_opinion(video)) < len(misses), "the pattern is too weak to test anything"


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_pattern_alone_is_no_face(tmp_path, pattern):
    video, _ = filmed(tmp_path / "a.mp4", PATTERNS[pattern], [])
    assert detect(video, Detection()).empty
    assert not second_opinion(video)


@pytest.mark.parametrize("level", [15, 60, 200])
def test_grain_and_an_edge_are_no_veil(level):
    image = np.random.default_rng(0).normal(level, 2, (HEIGHT, WIDTH, 3))
    image[:80] /= 2
    picture = Picture.from_bgr(image.clip(0).astype(np.uint8))
    assert not list(veils.unveiled(picture, np.array([0, 0, WIDTH, HEIGHT])))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(1, 70), st.integers(1, 70), st.integers(-90, 90), st.integers(1, 9))
def test_any_part_of_a_cleared_picture_keeps_its_size(width, height, corner, shrink):
    noise = np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8)
    picture, box = Picture.from_bgr(noise), np.array([0, 0, 25, 9]) + corner
    for cleared, _ in veils.unveiled(picture, box, shrink):
        region = picture.region(box)
        assert cleared.bgr(region).shape == picture.bgr(region).shape


@pytest.mark.parametrize("height", [26, 40, 80, 150])
def test_a_face_counts_as_veiled_by_a_pattern_and_never_by_its_own_features(height):
    image = np.full((HEIGHT, WIDTH, 3), (170, 185, 195), np.uint8)
    Actor(heads(clip(CARPHONE), 1), [0], [112 + 80j], [height]).draw(image, 0)
    box = np.array([112, 80, 112, 80]) + height * np.array([-0.4, -0.5, 0.4, 0.5])
    assert not veils.is_veiled(Picture.from_bgr(image), box)
    for pattern in (blinds, net(20), net(250)):
        assert veils.is_veiled(Picture.from_bgr(pattern(image).clip(0, 255).astype(np.uint8)), box)
