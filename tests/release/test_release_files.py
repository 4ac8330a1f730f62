"""The released video's clock, the coders' tables, and the stored formats."""

import json
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from camera import CAMERAS, Camera, film, sound_of
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT

from disguise.annotation.format import Interval
from disguise.errors import DisguiseError
from disguise.methods.crossing import crossed_frames
from disguise.methods.render import Renderer
from disguise.methods.solid import Solid
from disguise.release.approval import Approval
from disguise.release.intervals import intervals, write_boris, write_elan
from disguise.release.key import Key
from disguise.release.remux import remux
from disguise.release.withdrawals import Withdrawals
from disguise.sheet import Session
from disguise.video.decode import Video
from disguise.video.index import VideoIndex
from disguise.video.picture import Picture
from disguise.video.write import write_video

FACE, BESIDE, ACROSS = (10, 10, 30, 30), (60, 10, 80, 30), (25, 10, 45, 30)


def index_of(milliseconds):
    pts, none = np.array(milliseconds), np.zeros(0, int)
    return VideoIndex("", 96, 96, 0, Fraction(1), Fraction(1, 1000), pts, 40, none, 1, 1, 1, True)


def done(rows):
    """Both a render's table and its face table."""
    columns = ["frame", "role", "action", "x1", "y1", "x2", "y2"]
    return pd.DataFrame([(*row[:3], *row[3]) for row in rows], columns=columns).assign(
        roll=0, margin=0
    )


@pytest.mark.parametrize("camera", [*CAMERAS.values(), Camera(frames=20)], ids=[*CAMERAS, "short"])
def test_a_released_video_starts_at_zero_with_its_sound_in_step(tmp_path, camera):
    source = Video.open(film(tmp_path / f"in{camera.suffix}", camera))
    rendered, output = tmp_path / "rendered.mp4", tmp_path / "out.mp4"
    write_video(source.pictures(), source, rendered)
    remux(rendered, source.index, output, keep_sound=True)
    start, seconds = source.index.seconds[0], Video.open(output).index.seconds
    assert seconds[:-1] == pytest.approx(source.index.seconds[:-1] - start, abs=1e-6)
    if camera.audio:
        (before, loud), (after, still_loud) = sound_of(rendered), sound_of(output)
        onset = before[np.argmax(loud > 0.25)] - start
        assert after[np.argmax(still_loud > 0.25)] == pytest.approx(onset, abs=0.002)
        assert after[-1] < seconds[-1] + 0.025


def test_the_tables_follow_uneven_timestamps_from_the_first_frame(tmp_path):
    index = index_of(np.array([0, 40, 57, 157, 3_723_004]) + 90_000)
    rows = [(frame, "subject", "swapped", FACE) for frame in (0, 1, 2)]
    rows += [(3, "subject", "covered", FACE), (4, "show", "shown", ACROSS)]
    rows += [(1, "cover", "covered", BESIDE), (2, "cover", "covered", ACROSS)]
    table = intervals(
        done(rows), done(rows), [Interval(first=0, last=1), Interval(first=1, last=2)], index
    )
    write_elan(table, tmp_path / "elan.txt")
    assert (tmp_path / "elan.txt").read_text().splitlines() == [
        "tier\tbegin\tend\tannotation",
        "sound\t00:00:00.000\t00:00:00.157\tmuted",
        "subject\t00:00:00.000\t00:00:00.057\tswapped",
        "hidden face\t00:00:00.040\t00:00:00.157\tcovered",
        "subject\t00:00:00.057\t00:00:00.157\tpartly covered",
        "subject\t00:00:00.157\t01:02:03.004\tcovered",
        "real face\t01:02:03.004\t01:02:03.044\tshown",
    ]
    write_boris(table, tmp_path / "boris.xlsx")
    events = pd.read_excel(tmp_path / "boris.xlsx", engine="openpyxl")
    assert list(events) == ["time", "subject", "code", "modifier", "comment"]
    assert events["time"].is_monotonic_increasing
    assert list(events["time"][events["code"] == "subject covered"]) == [0.157, 3723.004]


def test_a_face_is_partly_covered_just_when_the_renderer_paints_over_it():
    random, count, (x1, y1, x2, y2) = np.random.default_rng(0), 300, (40, 40, 60, 60)
    corners = random.uniform(0, 90, (count, 2))
    boxes = np.hstack([corners, corners + random.uniform(4, 30, (count, 2))])
    roles = random.choice(["cover", "cover", "region", "show"], count)
    others = done([(n, roles[n], "", boxes[n]) for n in range(count)]).assign(
        roll=random.choice([0, 1.2], count), margin=random.choice([0, 15], count), source="drawn"
    )
    subject = done([(n, "subject", "", (x1, y1, x2, y2)) for n in range(count)])
    renderer, black = Renderer(others, Solid()), np.zeros((128, 128, 3), np.uint8)
    painted = [renderer.draw(n, Picture.from_bgr(black)).bgr() > 50 for n in range(count)]
    # The renderer rounds a cover outwards, by up to two pixels.
    inside = {n for n in range(count) if painted[n][y1 + 2 : y2 - 2, x1 + 2 : x2 - 2].any()}
    touched = {n for n in range(count) if painted[n][y1:y2, x1:x2].any()}
    assert len(inside) > 50
    assert inside <= set(crossed_frames(pd.concat([subject, others]))) <= touched


def test_doubts_have_a_tier_of_their_own(tmp_path):
    doubts = ["", "hand over face", "hand over face", "eyes unclear", ""]
    rows = done([(frame, "subject", "swapped", FACE) for frame in range(5)])
    rows.assign(doubt=doubts).to_csv(tmp_path / "faces.csv")
    table = intervals(pd.read_csv(tmp_path / "faces.csv"), rows, [], index_of(40 * np.arange(5)))
    assert table.to_numpy().tolist() == [
        ["subject", 0, 200, "swapped"],
        ["doubt", 40, 120, "hand over face"],
        ["doubt", 120, 160, "eyes unclear"],
    ]


def test_a_video_without_faces_has_empty_tables(tmp_path):
    table = intervals(done([]), done([]), [], index_of([0, 40]))
    write_elan(table, tmp_path / "elan.txt")
    write_boris(table, tmp_path / "boris.xlsx")
    assert pd.read_csv(tmp_path / "elan.txt", sep="\t").empty
    assert pd.read_excel(tmp_path / "boris.xlsx").empty


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["swapped", "covered", None]), min_size=1, max_size=30))
def test_the_intervals_give_back_what_was_done_to_each_frame(actions):
    rows = [(frame, "subject", action, FACE) for frame, action in enumerate(actions) if action]
    table = intervals(done(rows), done(rows), [], index_of(500 + 40 * np.arange(len(actions))))
    read = [None] * len(actions)
    for row in table.itertuples():
        read[row.begin // 40 : row.end // 40] = [row.annotation] * ((row.end - row.begin) // 40)
    assert read == actions
    assert all(one.end <= following.begin for one, following in pairwise(table.itertuples()))


def test_rows_share_a_random_name_only_where_they_share_a_subject_or_visit():
    cells = [("a", "one", "May"), ("b", "one", "May"), ("c", "one", "June"), ("d", "two", "May")]
    rows = [Session(name, Path(), subject, visit, None, None, 0) for name, subject, visit in cells]
    key = Key(names=[])
    for row in [*rows, *rows]:
        key = key.including(row)
    names = pd.DataFrame(each.model_dump() for each in key.names)
    assert list(pd.factorize(names["released_video"])[0]) == [0, 1, 2, 3]
    assert list(pd.factorize(names["released_subject"])[0]) == [0, 0, 0, 1]
    assert list(pd.factorize(names["released_visit"])[0]) == [0, 0, 1, 2]
    assert Key(names=[]).including(rows[0]).of(rows[0]) != key.of(rows[0])


@pytest.mark.parametrize("stored", [Approval, Key, Withdrawals])
def test_a_stored_format_has_its_schema_and_refuses_what_it_cannot_read(tmp_path, stored):
    schema = ROOT / f"workflow/schemas/{stored.__name__.lower()}.schema.json"
    assert json.loads(schema.read_text()) == stored.model_json_schema()
    for content, cause in ((b'{"format_version": 2}', "newer version"), (b"\xff[", "is damaged")):
        (tmp_path / "file.json").write_bytes(content)
        with pytest.raises(DisguiseError, match=cause):
            stored.load(tmp_path / "file.json")
