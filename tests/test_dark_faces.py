"""Faces so dark that they look like silhouettes, but show again when a viewer brightens them."""

import numpy as np
import pytest
from scenes import Actor, heads
from support import CARPHONE, LEAVING, clip, write_clip

from disguise.boxes import centres
from disguise.models.centerface import CenterFace
from disguise.release.audit_checks import SecondOpinion
from disguise.settings import Detection
from disguise.tracking.detectors import detect
from disguise.tracking.looking import Looker, Sighting
from disguise.video.decode import Video

SEATS = [complex(60 + 100 * seat, 64) for seat in range(4)]
FRAMES = 8


def film(path, wall, light, first, rolls=(0, 10, 90, 180), height=40, grain=0):
    """Four heads from frame `first` on. A bright strip keeps the picture from being dim."""
    images = np.full((FRAMES, 160, 416, 3), wall, np.uint8)
    images[:, 128:] = 240
    people = [heads(clip(name), 6)[:1] for name in (CARPHONE, LEAVING)] * 2
    for person, seat, roll in zip(people, SEATS, rolls, strict=True):
        for number in range(first, FRAMES):
            Actor(person, [0], [seat], [height], [roll], light=light).draw(images[number], number)
    noise = np.random.default_rng(0).normal(0, grain, (*images.shape[:3], 1))
    return Video.open(write_clip(path, (images + noise).round().clip(0, 255).astype(np.uint8)))


def seats_followed(video, first):
    found = detect(video, Detection())
    return [
        seat
        for seat in SEATS
        if set(found.query(f"x1 < {seat.real} < x2 and y1 < {seat.imag} < y2")["frame"])
        >= set(range(first, FRAMES))
    ]


def seats_reported(video):
    second = SecondOpinion(Detection().second_opinion(), video.index)
    hits = [hit for number, picture in video.pictures() for hit in second.look(number, picture, [])]
    return [seat for seat in SEATS if any(abs(complex(*centres(h.box)) - seat) < 15 for h in hits)]


@pytest.mark.parametrize("first", [0, 3], ids=["still", "appears"])
@pytest.mark.parametrize(("wall", "light"), [(240, 0.1), (12, 0.18)], ids=["window", "corner"])
def test_dark_faces_are_found_in_a_picture_that_is_not_dim(tmp_path, wall, light, first):
    assert seats_followed(film(tmp_path / "a.mp4", wall, light, first), first) == SEATS


@pytest.mark.parametrize("first", [0, 3], ids=["still", "appears"])
@pytest.mark.parametrize(("wall", "light"), [(240, 0.1), (12, 0.18)], ids=["window", "corner"])
def test_the_audit_reports_dark_faces_that_detection_missed(tmp_path, wall, light, first):
    video = film(tmp_path / "a.mp4", wall, light, first, rolls=(0, 0, 10, -10))
    assert seats_reported(video) == SEATS


def test_faces_of_20_pixels_against_a_window_are_followed_and_reported(tmp_path, monkeypatch):
    # This is the edge of MTCNN's reach. It misses one of the four with CARPHONE's head 9% wider,
    # as a player shows it.
    monkeypatch.setattr("disguise.video.stills.displayed", lambda picture: picture)
    video = film(tmp_path / "a.mp4", 240, 0.12, 3, rolls=(0, 10, -10, 20), height=26)
    assert seats_followed(video, 3) == SEATS
    assert seats_reported(video) == SEATS


@pytest.mark.parametrize(("wall", "light"), [(8, 0.07), (12, 0.1), (20, 0.16)])
def test_faces_that_appear_as_dark_as_their_wall_are_followed_and_reported(tmp_path, wall, light):
    video = film(tmp_path / "a.mp4", wall, light, 3, rolls=(0, 0, 10, -10))
    assert seats_followed(video, 3) == SEATS
    assert seats_reported(video) == SEATS


@pytest.mark.parametrize("grain", [0, 3], ids=["clean", "grainy"])
@pytest.mark.parametrize("height", [50, 70])
def test_faces_against_a_window_are_found_half_way_between_two_turns(tmp_path, height, grain):
    video = film(tmp_path / "a.mp4", 240, 0.1, 3, (45, -45, 135, -135), height, grain)
    assert seats_followed(video, 3) == SEATS


@pytest.mark.parametrize(
    ("wall", "light", "height", "grain"), [(12, 0.12, 50, 3), (12, 0.12, 34, 3), (200, 0.3, 28, 5)]
)
def test_the_audit_reports_tilted_dark_faces_through_grain(tmp_path, wall, light, height, grain):
    video = film(tmp_path / "a.mp4", wall, light, 3, (20, -20, 65, -110), height, grain)
    assert seats_reported(video) == SEATS


@pytest.mark.parametrize(
    ("wall", "light", "height", "grain"), [(240, 0.1, 55, 3), (240, 0.14, 34, 3), (12, 0.12, 42, 4)]
)
def test_tilted_dark_faces_are_followed_through_grain(tmp_path, wall, light, height, grain):
    video = film(tmp_path / "a.mp4", wall, light, 3, (20, -20, 65, -110), height, grain)
    assert seats_followed(video, 3) == SEATS


def test_a_dark_face_seen_only_in_the_mirror_keeps_its_place_and_roll(tmp_path):
    video = film(tmp_path / "a.mp4", 240, 0.14, 0, rolls=[25] * 4, height=60)
    (_, picture), network = next(video.pictures()), CenterFace(0.2)
    guess = Sighting(SEATS[0] + 12, 45, 60, 0, 0)

    def seen_by(*answers):
        answers = iter(answers)
        return Looker(lambda image: network(image)[: next(answers)]).around(picture, guess)

    plain, mirrored = seen_by(1, 0), seen_by(0, 1)
    assert mirrored.centre.real == pytest.approx(plain.centre.real, abs=3)
    assert mirrored.roll == pytest.approx(plain.roll, abs=0.15)
    assert plain.roll > 0.2
