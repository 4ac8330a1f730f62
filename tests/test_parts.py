"""A session that is split into jobs gives what one job gives."""

import json
import re
import runpy
import shutil
from itertools import pairwise

import camera
import cv2
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scenes import Actor, heads
from support import CARPHONE, LEAVING, clip, frames_of, make_study, snakemake, write_clip

from disguise.annotation.findings import Audit
from disguise.annotation.format import Annotation, Interval
from disguise.boxes import CORNERS
from disguise.errors import DisguiseError
from disguise.parts import frames_of as range_of
from disguise.parts import part_names
from disguise.paths import workflow_dir
from disguise.settings import Detection
from disguise.video.decode import Video
from disguise.video.output import open_output
from disguise.video.write import join_video, write_piece, write_video

RATE, FRAMES = 10, 250
PRIVATE = "results/private/sessions/a"
VIDEO, AUDIT = "results/videos/a/mesh.mp4", f"{PRIVATE}/audit/mesh.json"
TARGETS = [VIDEO, AUDIT, f"{PRIVATE}/landmarks.npy"]


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 10**6), st.integers(1, 40), st.integers(1, 500))
def test_every_frame_is_in_one_part(total, count, step):
    ranges = [range_of(part, total, step) for part in part_names(count)]
    assert (ranges[0].start, ranges[-1].stop) == (0, total)
    assert all(one.stop == other.start for one, other in pairwise(ranges))
    assert all(each.start % step == 0 for each in ranges)
    assert all(len(each) >= min(step, total) for each in ranges if each)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """The same study, whole and in three parts. A second face crosses the cuts."""
    folder = tmp_path_factory.mktemp("parts")
    loop = frames_of(clip(CARPHONE), range(0, 120, 2))
    images = [np.pad(i, ((0, 0), (0, 112), (0, 0)), "edge") for i in (loop + loop[::-1]) * 3]
    visitor = Actor(heads(clip(LEAVING), 6), [70, 175], [235 + 60j, 245 + 85j], [50])
    for number in range(70, 176):
        visitor.draw(images[number], number)
    video = write_clip(folder / "a.mp4", images[:FRAMES], RATE, sound=True)
    muted = Annotation.blank(Video.open(video).index).model_copy(
        update={"mutes": [Interval(first=20, last=30)]}
    )
    studies = []
    for name, seconds in (("whole", 300), ("split", 9)):
        config = {"methods": ["mesh"], "part_seconds": seconds}
        studies.append(make_study(folder / name, [{"session": "a", "video": video}], **config))
        muted.save(folder / name / "annotations/a.json")
        printed = snakemake(folder / name, *TARGETS).stdout
        twins = set(re.findall(r"^(?:local)?rule (\w+)_part:", printed, re.MULTILINE))
        stages = {"detect_faces", "track_mesh", "landmarks", "render", "audit_video"}
        assert twins == (stages if name == "split" else set())
    return studies


def test_boxes_landmarks_and_decisions_are_the_same(runs):
    for name in ("detections", "faces"):
        whole, split = (pd.read_parquet(run / PRIVATE / f"{name}.parquet") for run in runs)
        pd.testing.assert_frame_equal(whole, split, check_exact=True)
    assert set(whole["role"]) == {"subject", "cover"}
    for name in (f"{PRIVATE}/mesh_track.npy", f"{PRIVATE}/landmarks.npy"):
        whole, split = (np.load(run / name) for run in runs)
        for field in whole.dtype.names or [...]:
            np.testing.assert_array_equal(whole[field], split[field])
    for suffix in (".faces.csv", ".json"):
        whole, split = ((run / VIDEO).with_suffix(suffix).read_text() for run in runs)
        assert whole == split
    assert json.loads(split)["subject_frames"]["swapped"] > 0.9 * FRAMES


def test_the_joined_video_has_the_same_frames_times_and_sound(runs):
    whole, split = (Video.open(run / VIDEO) for run in runs)
    assert whole.index.seconds.tolist() == split.index.seconds.tolist()
    for (_, one), (_, other) in zip(whole.pictures(), split.pictures(), strict=True):
        assert np.abs(one.y.astype(int) - other.y).mean() < 2  # what encoding twice differs by
    np.testing.assert_array_equal(*(camera.sound_of(video.path) for video in (whole, split)))


def test_parts_are_temporary_and_a_correction_renders_them_again(runs, tmp_path):
    study = shutil.copytree(runs[1], tmp_path / "study")
    assert not list(study.glob(f"{PRIVATE}/parts/*"))
    assert "Nothing to be done" in snakemake(study, *TARGETS).stdout
    (study / "annotations/a.json").unlink()
    plan = snakemake(study, VIDEO, "--dry-run").stdout
    assert re.search(r"^render_part +3$", plan, re.MULTILINE)
    assert "detect_faces" not in plan


def in_parts(script, count, folder, suffixes, **arguments):
    """Run a stage as the workflow would, and return the outputs of its last job."""
    main, made = runpy.run_path(str(workflow_dir() / f"scripts/{script}.py"))["main"], []
    for part in dict.fromkeys([*part_names(count), "1of1"]):
        outputs = [folder / f"{count}.{part}.{suffix}" for suffix in suffixes]
        named = {"outputs": outputs} if len(outputs) > 1 else {"output": outputs[0]}
        main(**arguments, **named, part=part, parts=made if part == "1of1" else [])
        made = [*made, *outputs]
    return outputs


def test_the_audit_finds_the_same_wherever_it_is_cut(runs, tmp_path):
    source = Video.open(runs[0].parent / "a.mp4")
    write_video(source.pictures(), source, tmp_path / "bare.mp4")
    faces = pd.read_parquet(runs[0] / PRIVATE / "faces.parquet")
    faces = faces[faces["role"] == "subject"]
    shown = faces["frame"] > faces["frame"].median()
    faces.assign(role=faces["role"].mask(shown, "show")).to_parquet(tmp_path / "faces.parquet")
    arguments = {
        "video": source.path,
        "index": runs[0] / PRIVATE / "index.npz",
        "faces": tmp_path / "faces.parquet",
        "rendered": tmp_path / "bare.mp4",
        "method": "mesh",
        "detection": Detection().second_opinion(),
        "same_person": 0.93,
    }
    whole, split = (
        Audit.load(in_parts("audit", count, tmp_path, ["out"], **arguments)[0]) for count in (1, 5)
    )
    assert whole == split
    assert len({finding.kind for finding in whole.findings}) == 4


def test_the_evaluation_measures_the_same_wherever_it_is_cut(runs, tmp_path):
    images = frames_of(runs[0].parent / "a.mp4", range(28))
    video = write_clip(tmp_path / "a.mp4", [cv2.resize(i, None, fx=2, fy=2) for i in images])
    Video.open(video).index.save(tmp_path / "index.npz")
    faces = pd.read_parquet(runs[0] / PRIVATE / "faces.parquet").query("frame < 28")
    faces.assign(**faces[CORNERS] * 2).to_parquet(tmp_path / "faces.parquet")
    arguments = dict.fromkeys(["rendered", "model", "reference"]) | {
        "video": video,
        "index": tmp_path / "index.npz",
        "plan": tmp_path / "faces.parquet",
        "method": "original",
        "sampling": {"stride": 1, "max_probes": 4},
        "detection": Detection(),
        "aligner": "mesh",
        "recognisers": ["dlib"],
    }
    whole, split = (
        in_parts("features", count, tmp_path, ["parquet", "npz"], **arguments) for count in (1, 3)
    )
    pd.testing.assert_frame_equal(pd.read_parquet(whole[0]), pd.read_parquet(split[0]))
    assert pd.read_parquet(whole[0])[["best", "gaze"]].astype(bool).sum().min() >= 5
    np.testing.assert_equal(dict(np.load(whole[1])), dict(np.load(split[1])))


@pytest.mark.parametrize(
    ("name", "count"), [*((name, 3) for name in camera.CAMERAS), ("plain", 51)]
)
def test_pieces_of_any_camera_file_join(tmp_path, name, count):
    kind = camera.CAMERAS[name]
    source = Video.open(camera.film(tmp_path / f"in{kind.suffix}", kind))
    source.index.save(tmp_path / "index.npz")
    arguments = {"video": source.path, "index": tmp_path / "index.npz"}
    (path,) = in_parts("untouched", count, tmp_path, ["mp4"], **arguments)
    assert np.allclose(Video.open(path).index.seconds, source.index.seconds, atol=1e-6, rtol=0)
    for wanted in (list(range(kind.frames)), [47]):
        pictures = open_output(path, source.index).pictures(wanted)
        assert [camera.number_on(picture.bgr()) for _, picture in pictures] == wanted


def test_a_missing_piece_gives_no_video(tmp_path):
    source = Video.open(camera.film(tmp_path / "in.mp4", camera.CAMERAS["plain"]))
    write_piece(source.pictures(range(24)), source, tmp_path / "first.mp4")
    with pytest.raises(DisguiseError, match="lacks frames"):
        join_video([tmp_path / "first.mp4"], source, tmp_path / "out.mp4")
    assert not (tmp_path / "out.mp4").exists()
