"""A face that is mostly behind something stays covered for as long as a part of it shows."""

import cv2
import numpy as np
import pandas as pd
import pytest
from footage import room
from hypothesis import given, settings
from hypothesis import strategies as st
from scenes import Actor, heads
from support import CARPHONE, LEAVING, clip, frames_of, make_study, snakemake, write_clip

from disguise import paths
from disguise.annotation.format import Annotation
from disguise.annotation.resolve import resolve
from disguise.methods.autoencoder import swap as autoencoder
from disguise.methods.mesh import refusals as mesh
from disguise.methods.render import Renderer
from disguise.methods.solid import GREY, Solid
from disguise.settings import Chains, Detection
from disguise.tracking import remnants
from disguise.tracking.chains import link
from disguise.tracking.detectors import detection_table
from disguise.tracking.handovers import cut_between
from disguise.tracking.patches import Patches
from disguise.tracking.remnants import trace_remnants
from disguise.tracking.scout import SCORE as SCOUTED
from disguise.video.decode import Video

RATE, FRAMES, SEEN = 10, 200, 20
HAIR = 30, 45, 70


def box_at(centre):
    return [centre.real - 24, centre.imag - 30, centre.real + 24, centre.imag + 30]


def filmed(path, leaves=FRAMES, way=1):
    """A real head drifts by two widths. From frame SEEN, the left half and more is hidden."""
    actor = Actor(heads(clip(CARPHONE), 6), [0, FRAMES], [80 + 80j, 176 + 90j], [60])
    images = np.tile(room(np.random.default_rng(0), 256, 176), (FRAMES, 1, 1, 1))
    places = [actor.pose(number)[0] for number in range(FRAMES)]
    for number, (image, place) in enumerate(zip(images, places, strict=True)):
        if number < leaves:
            actor.draw(image, number)
        if number >= SEEN:
            cv2.circle(image, (round(place.real) - 48, round(place.imag)), 50, HAIR, -1)
    return Video.open(write_clip(path, images[::way], RATE)), places[::way]


def chains_at(*faces):
    """Each face is a frame, a box and a score."""
    rows = np.array([[n, *box, score, 0, 0] for n, box, score in faces], np.float32).reshape(-1, 8)
    return link(detection_table(rows, Detection()), Chains(), RATE)


def seen_in(frames, places, score=0.8):
    return [(number, box_at(places[number]), score) for number in frames]


@pytest.fixture(scope="module")
def hidden(tmp_path_factory):
    return filmed(tmp_path_factory.mktemp("hidden") / "a.mp4")


@pytest.mark.parametrize("score", [0.8, SCOUTED], ids=["clear", "faint"])
@pytest.mark.parametrize("way", [1, -1], ids=["goes behind", "comes out"])
def test_half_a_face_is_traced_for_as_long_as_it_shows(tmp_path, way, score):
    video, places = filmed(tmp_path / "a.mp4", way=way)
    frames = range(FRAMES)[::way]
    chains = chains_at(*seen_in(frames[:SEEN], places, score))
    traced = trace_remnants(video, chains)
    assert traced["frame"].tolist() == list(frames[SEEN:])
    faces = resolve(chains, Annotation.blank(video.index), [], video.index, remnants=traced)
    renderer = Renderer(faces, Solid())
    for number, picture in renderer.pictures(video):
        face = picture.region(np.array(box_at(places[number])))
        assert (picture.planes(face)[0] == GREY).all(), f"frame {number}"


@pytest.mark.parametrize(("leaves", "covered"), [(SEEN, 0), (100, 100 - SEEN + 3)])
def test_nothing_stays_covered_once_the_face_has_gone(tmp_path, leaves, covered):
    video, places = filmed(tmp_path / "a.mp4", leaves)
    assert len(trace_remnants(video, chains_at(*seen_in(range(SEEN), places)))) == covered


def test_a_trace_ends_where_the_face_is_found_but_not_where_its_neighbour_is(hidden):
    video, places = hidden
    first = seen_in(range(SEEN), places)
    for apart, last in ((0, 52), (-40, FRAMES - 1)):
        later = seen_in(range(50, FRAMES), np.add(places, apart))
        traced = trace_remnants(video, chains_at(*first, *later)).query("chain == 0")
        assert traced["frame"].max() == pytest.approx(last, abs=3)


def test_a_face_that_leaves_the_picture_is_traced_no_further(hidden, monkeypatch):
    video, places = hidden
    monkeypatch.setattr(Patches, "find", lambda *_: (1, np.array([-3, 0])))  # 5 pixels a frame
    traced = trace_remnants(video, chains_at(*seen_in(range(SEEN), places)))
    assert 15 < len(traced) < 25
    assert traced["x2"].min() > 24
    assert trace_remnants(video, chains_at(*seen_in(range(SEEN), np.add(places, -95)))).empty


def test_a_trace_has_a_limit(hidden, monkeypatch):
    video, places = hidden
    monkeypatch.setattr(remnants, "PASS_SECONDS", (2, 3))
    assert len(trace_remnants(video, chains_at(*seen_in(range(SEEN), places)))) == 5 * RATE + 3


@pytest.mark.parametrize(("frames", "score"), [(0, 0.8), (2, 0.8), (6, SCOUTED), (SEEN, 0.3)])
def test_what_was_never_surely_a_face_is_not_traced(hidden, frames, score):
    video, places = hidden
    chains = chains_at(*seen_in(range(SEEN - frames, SEEN), places, score))
    traced = trace_remnants(video, chains)
    assert traced.empty
    faces = resolve(chains, Annotation.blank(video.index), [], video.index, remnants=traced)
    assert not (faces["frame"] > 30).any()


@pytest.mark.parametrize(
    ("label", "roles"),
    [
        ("subject", ["subject"]),
        ("other: cover", ["cover"]),
        ("other: show", []),
        ("not a face", []),
    ],
)
def test_a_remnant_follows_the_label_of_its_face_and_is_never_drawn_on(hidden, label, roles):
    video, places = hidden
    chains = chains_at(*seen_in(range(SEEN), places))
    boxes = [(number, *box_at(places[number])) for number in (0, SEEN - 1)]
    work = Annotation(
        **dict(Annotation.blank(video.index)) | {"faces": [{"label": label, "boxes": boxes}]}
    )
    faces = resolve(chains, work, [], video.index, remnants=trace_remnants(video, chains))
    late = faces[faces["frame"] == 150]
    assert late["role"].tolist() == roles
    assert (late["margin"] > 60 * max(mesh.MAX_MARGIN, autoencoder.MAX_MARGIN)).all()


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(-12, 12), st.integers(-12, 12), st.floats(1, 120), st.floats(1, 120))
def test_patches_of_a_box_of_any_size_are_found_where_they_moved_or_not_at_all(x, y, width, height):
    noise = np.random.default_rng(0).normal(128, 200, (128, 128, 1)).repeat(3, axis=2)
    image = cv2.GaussianBlur(noise, None, 1.5).clip(0, 255).astype(np.uint8)
    patches = Patches(image[32:96, 32:96], np.array([width, height]))
    likeness, shift = patches.find(image[32 - y : 96 - y, 32 - x : 96 - x], 12)
    if likeness or min(width, height) > 20:
        assert likeness > 0.95
        assert shift == pytest.approx([x, y], abs=1)


def test_the_workflow_hides_a_mouth_that_shows_under_a_toy_until_the_end(tmp_path):
    actor = Actor(heads(clip(LEAVING), 6), [0, 60], [128 + 80j, 134 + 84j], [44])
    images = np.tile(room(np.random.default_rng(1), 256, 176), (60, 1, 1, 1))
    toy = cv2.resize(room(np.random.default_rng(2), 720, 720), (120, 77))
    for number, image in enumerate(images):
        actor.draw(image, number)
        if number >= SEEN:
            image[10:87, 70:190] = toy
    rows, strict = [{"session": "a", "video": "a.mp4"}], {"threshold": 0.7}  # so that it is lost
    study = make_study(tmp_path / "study", rows, methods=["mesh"], detection=strict)
    write_clip(study / "a.mp4", images, RATE)
    video = paths.VIDEO.format(session="a", method="mesh")
    snakemake(study, video)
    assert pd.read_parquet(study / paths.CHAINS.format(session="a"))["frame"].max() < 30
    for image in frames_of(study / video, range(SEEN, 60)):
        assert image[88:106, 114:148].std() < 2


def test_a_trace_goes_on_past_someone_elses_face_in_its_place(hidden):
    video, places = hidden
    beside = seen_in(range(10), np.add(places, 100))
    chains = chains_at(*seen_in(range(SEEN), places), *beside, *seen_in(range(30, 40), places))
    for groups, last in (([0, 1, 1], FRAMES - 1), ([0, 1, 0], None), ([0, 1, 2], None)):
        traced = trace_remnants(video, chains, np.array(groups)).query("chain == 0")
        assert max(traced["frame"], default=None) == last


def test_a_chain_that_was_cut_into_short_pieces_is_still_traced(hidden):
    video, places = hidden
    chains = chains_at(*seen_in(range(SEEN), places))
    for last in range(SEEN - 3, 0, -2):
        chains = cut_between(chains, 0, last, last + 1)
    assert trace_remnants(video, chains)["frame"].tolist() == list(range(SEEN, FRAMES))


def test_a_short_piece_that_may_be_someone_else_stops_no_trace(hidden):
    video, places = hidden
    glimpse = seen_in([30, 31], [places[SEEN - 1]] * FRAMES)
    other = seen_in(range(32, 60), [places[SEEN - 1] + 40] * FRAMES)
    chains = cut_between(chains_at(*seen_in(range(SEEN), places), *glimpse, *other), 1, 31, 32)
    assert chains.groupby("chain")["link"].first().tolist() == [0, 1, 1]
    assert trace_remnants(video, chains).query("chain == 0")["frame"].max() == FRAMES - 1


@pytest.mark.parametrize(("score", "last"), [(0.8, FRAMES - 1), (SCOUTED, 49)])
def test_a_faint_chain_ends_the_trace_of_a_faint_face_alone(hidden, score, last):
    video, places = hidden
    faint = seen_in(range(50, 70), places, SCOUTED)
    traced = trace_remnants(video, chains_at(*seen_in(range(SEEN), places, score), *faint))
    assert traced.query("chain == 0")["frame"].max() == pytest.approx(last, abs=3)


def test_a_face_that_is_all_strands_is_known_by_them():
    strands = np.random.default_rng(0).normal(110, 90, (1, 128, 1)).repeat(128, 0).repeat(3, 2)
    image = cv2.GaussianBlur(strands, None, 1).clip(0, 255).astype(np.uint8)
    patches = Patches(image[32:96, 32:96], np.array([28, 36]))
    likeness, (across, _) = patches.find(image[32:96, 27:91], 12)
    assert likeness > remnants.LEAST_LIKENESS
    assert across == pytest.approx(5, abs=1)
    assert patches.find(np.full((64, 64, 3), 110, np.uint8), 12)[0] < remnants.LEAST_LIKENESS
