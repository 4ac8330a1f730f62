from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scenes import Actor, heads
from support import CARPHONE, LEAVING, SHARED, clip, frames_of, needs_shared, write_clip

from disguise.annotation.format import Annotation
from disguise.annotation.resolve import resolve
from disguise.boxes import CORNERS, centres
from disguise.errors import DisguiseError
from disguise.methods.base import Face
from disguise.methods.blur import Blur
from disguise.methods.render import Renderer
from disguise.methods.solid import Solid
from disguise.models.centerface import CenterFace
from disguise.release.audit import audit, merge
from disguise.release.audit_checks import ROLLED, Hit, Pace, SecondOpinion
from disguise.settings import Chains, Detection
from disguise.tracking.chains import link
from disguise.tracking.detectors import detect, main_faces
from disguise.video.decode import Video
from disguise.video.write import write_video


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    images = [
        np.pad(i, ((0, 0), (0, 128), (0, 0)), "edge") for i in frames_of(clip(CARPHONE), range(30))
    ]
    video = Video.open(write_clip(tmp_path_factory.mktemp("audit") / "in.mp4", images))
    chains = link(detect(video, Detection()), Chains(), 25)
    return video, resolve(chains, Annotation.blank(video.index), [0], video.index)


def findings(session, tmp_path, method, tamper=lambda number, original, drawn: drawn):
    video, faces = session
    renderer = Renderer(faces, method)
    pictures = ((n, tamper(n, p.copy(), renderer.draw(n, p))) for n, p in video.pictures())
    write_video(pictures, video, tmp_path / "out.mp4")
    output = Video.open(tmp_path / "out.mp4")
    return audit(video, output, faces, Detection().second_opinion(), Chains().same_person)


def planting(actor):
    def leak(number, original, drawn):
        image = drawn.bgr()
        if actor.present(number):
            actor.draw(image, number)
        return drawn.from_bgr(image)

    return leak


@pytest.mark.parametrize("method", [Solid(), Blur(Fraction(1, 5))])
def test_a_sound_render_has_no_findings(session, tmp_path, method):
    assert findings(session, tmp_path, method) == []


def test_each_one_frame_leak_in_a_known_box_is_found_even_of_half_a_face(session, tmp_path):
    def leak(number, original, drawn):
        if number == 20:
            drawn.y[:72] = original.y[:72]
        return original if number in (7, 29) else drawn

    found = findings(session, tmp_path, Blur(Fraction(1, 5)), leak)
    assert [(f.kind, f.first, f.last) for f in found] == [
        ("unchanged face", frame, frame) for frame in (7, 29, 20)
    ]


def test_a_face_that_detection_never_saw_is_found(session, tmp_path):
    stranger = Actor(heads(clip(LEAVING), 6), [13], [240 + 70j], [70])
    (found,) = findings(session, tmp_path, Solid(), planting(stranger))
    ((frame, x1, y1, x2, y2),) = found.boxes
    assert (found.kind, frame) == ("unexpected face", 13)
    assert x1 < 215 < 265 < x2
    assert y1 < 40 < 100 < y2


@pytest.mark.parametrize("frames", [[3, 27], [13]])
@pytest.mark.parametrize("roll", range(45, 360, 45))
def test_a_stranger_who_lies_at_any_angle_is_found_where_they_are(session, tmp_path, roll, frames):
    stranger = Actor(heads(clip(LEAVING), 6), frames, [240 + 70j], [60], [roll])
    found = findings(session, tmp_path, Solid(), planting(stranger))
    assert {finding.kind for finding in found} == {"unexpected face"}
    for _, x1, y1, x2, y2 in (box for finding in found for box in finding.boxes):
        assert abs(complex(x1 + x2, y1 + y2) / 2 - (240 + 70j)) < 20


@pytest.mark.parametrize("margin", [0, 30])
@pytest.mark.parametrize("role", ["show", "subject"])
@pytest.mark.parametrize("way", [26, -26 + 10j, 30j])
def test_a_small_face_before_a_known_one_is_found(session, tmp_path, role, margin, way):
    video, faces = session
    place = centres(faces[CORNERS].to_numpy()[13]) @ [1, 1j] + way
    child = Actor(heads(clip(LEAVING), 6), [8, 18], [place], [36])
    known = video, faces.assign(role=role, margin=margin)
    found = findings(known, tmp_path, Blur(Fraction(1, 5)), planting(child))
    rows = np.reshape([b for f in found if f.kind == "unexpected face" for b in f.boxes], (-1, 5))
    assert {10, 15} <= set(rows[np.abs(centres(rows[:, 1:]) @ [1, 1j] - place) < 12, 0])


def test_a_face_beside_a_large_drawn_cover_is_found(session, tmp_path):
    video, faces = session
    drawn = faces.assign(x1=0, y1=0, x2=230, y2=144, margin=0, role="region", source="drawn")
    faces = pd.concat([faces, drawn]).sort_values("frame", kind="stable", ignore_index=True)
    stranger = Actor(heads(clip(LEAVING), 6), [13], [255 + 70j], [50])
    (found,) = findings((video, faces), tmp_path, Solid(), planting(stranger))
    assert (found.kind, found.boxes[0][0]) == ("unexpected face", 13)


def test_a_shown_face_is_no_finding(session, tmp_path):
    video, faces = session
    assert findings((video, faces.assign(role="show")), tmp_path, Solid()) == []


@needs_shared
def test_a_part_of_a_shown_face_is_no_finding_at_any_turn(tmp_path):
    video = Video.open(write_clip(tmp_path / "a.mp4", heads(SHARED / "head-poses/01", 9)))
    sweeps = Pace.of(video.index).sweep * np.array([0, *range(1, 2 * len(ROLLED), 2)])
    second = SecondOpinion(Detection().second_opinion(), video.index)
    seen = list(main_faces((picture for _, picture in video.pictures()), CenterFace()))
    assert len(seen) == len(video.index)
    for picture, row in seen:
        for number in sweeps.tolist():
            assert not second.look(number, picture, [], [Face(row[:4], row[5])])


def test_a_face_that_is_changed_but_still_itself_is_found(session, tmp_path):
    def brighten(number, original, drawn):
        original.y[:] = np.minimum(original.y, 215) + 20
        return original

    (found,) = findings(session, tmp_path, Solid(), brighten)
    assert (found.kind, found.first, found.last) == ("still recognisable", 0, 29)


def test_an_output_with_other_frames_is_refused(session):
    with pytest.raises(DisguiseError, match="does not have the frames"):
        audit(session[0], Video.open(clip(CARPHONE)), session[1], Detection(), 1)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.sets(st.tuples(st.integers(0, 49), st.integers(0, 3))), st.integers(0, 6))
def test_every_hit_is_in_exactly_one_finding(places, stride):
    hits = [Hit(n, np.array([100.0 * x, 0, 100 * x + 40, 40]), 1) for n, x in sorted(places)]
    merged = list(merge("unexpected face", hits, stride, 50))
    assert sorted((b[0], round(b[1] / 100)) for f in merged for b in f.boxes) == sorted(places)
    for finding in merged:
        assert 0 <= finding.first <= finding.boxes[0][0] <= finding.last < 50
        assert len({box[1] for box in finding.boxes}) == 1


@pytest.mark.parametrize("order", [1, -1])
def test_two_faces_that_touch_each_keep_their_own_finding(order):
    long, short = np.array([0.0, 0, 40, 40]), np.array([30.0, 0, 70, 40])
    hits = [Hit(n, box, 1) for n in range(9) for box in [long, short][: 1 + (n in (4, 5))][::order]]
    merged = merge("unexpected face", hits, 0, 9)
    assert [(f.first, f.last, len({b[1] for b in f.boxes})) for f in merged] == [
        (0, 8, 1),
        (4, 5, 1),
    ]
