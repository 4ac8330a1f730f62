"""The paper's models through their real libraries.

The weights are seeded, not trained, so these tests prove the plumbing and nothing about faces.
"""

import numpy as np
import pandas as pd
import pytest
import torch
from support import ACTOR, CARPHONE, clip, frames_of, make_study, snakemake, write_clip

from disguise.annotation.format import Annotation
from disguise.methods.autoencoder.model_file import read_model
from disguise.models.catalog import MODELS
from disguise.models.fan import Fan
from disguise.models.recognisers import RECOGNISERS, ChipCutter
from disguise.models.store import MODELS_DIR_VARIABLE, models_dir, paper_library
from disguise.settings import Detection
from disguise.tracking.detectors import detect, load_network
from disguise.video.decode import Video
from disguise.video.picture import Picture

BOX = np.array([60.0, 32, 108, 96])
DEEPFACE = "deepface.models.facial_recognition.pytorch"
ARCHITECTURES = {
    "s3fd": lambda: paper_library("face_alignment.detection.sfd.net_s3fd").s3fd(),
    "fan": lambda: paper_library("face_alignment.models").FAN(4),
    "facenet": lambda: paper_library(f"{DEEPFACE}.Facenet").InceptionResNetV1(),
    "deepface": lambda: paper_library(f"{DEEPFACE}.FbDeepFace").DeepFaceNet(),
    "arcface": lambda: paper_library(f"{DEEPFACE}.ArcFace").ArcFaceModel(),
}
TRUE_MODELS = models_dir()


@pytest.fixture(scope="module")
def seeded_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    for name, asset in MODELS.items():
        path = folder / asset.file
        path.parent.mkdir(parents=True, exist_ok=True)
        if name not in ARCHITECTURES:
            path.symlink_to(TRUE_MODELS / asset.file)
            continue
        torch.manual_seed(0)
        weights = ARCHITECTURES[name]().state_dict()
        if (
            name == "s3fd"
        ):  # one anchor size reports faces, so that boxes come out but not thousands
            for key in (key for key in weights if key.endswith("conf.bias")):
                weights[key][-1] = 3 if key.startswith("conv5_3") else -20
        # The true S3FD and FAN may be older than the zip format.
        torch.save(weights, path, _use_new_zipfile_serialization=name not in ("s3fd", "fan"))
    yield folder
    for name in ARCHITECTURES:  # hundreds of megabytes
        (folder / MODELS[name].file).unlink()


@pytest.fixture
def seeded(seeded_folder, monkeypatch):
    monkeypatch.setenv(MODELS_DIR_VARIABLE, str(seeded_folder))
    return seeded_folder


@pytest.fixture(scope="module")
def picture():
    return Picture.from_bgr(frames_of(clip(CARPHONE), [0])[0])


def test_s3fd_sees_half_the_picture_and_modified_s3fd_all_of_it(seeded, picture):
    plain, modified = (
        load_network(Detection(detector=name))(picture.bgr()) for name in ("s3fd", "s3fd_modified")
    )
    widths = [np.median(rows[:, 2] - rows[:, 0]) for rows in (plain, modified)]
    assert widths[0] == pytest.approx(2 * widths[1], rel=0.1)


def test_modified_s3fd_looks_at_every_tenth_frame_and_the_last(seeded, tmp_path):
    video = Video.open(write_clip(tmp_path / "a.mp4", frames_of(clip(CARPHONE), range(14))))
    assert set(detect(video, Detection(detector="s3fd_modified"))["frame"]) == {0, 10, 13}


def test_fan_gives_its_points_in_the_pictures_pixels(seeded, picture):
    fan = Fan()
    points, _ = fan.locate(picture, BOX, 0)
    shifted = Picture.from_bgr(np.pad(picture.bgr(), ((64, 0), (64, 0), (0, 0)), "edge"))
    assert points.shape == (68, 2)
    assert np.median(fan.locate(shifted, BOX + 64, 0)[0] - points) == pytest.approx(64, abs=0.5)


@pytest.mark.parametrize(
    ("name", "length"), [("facenet", 128), ("deepface", 4096), ("arcface", 512)]
)
def test_a_recogniser_embeds_one_chip_as_it_does_in_a_batch(seeded, picture, name, length):
    chip = ChipCutter()(picture, BOX)
    recognise = RECOGNISERS[name]()
    batch = recognise([chip, 255 - chip])
    assert batch.shape == (2, length)
    assert np.allclose(recognise([chip])[0], batch[0], atol=1e-4)
    assert not np.array_equal(batch[0], batch[1])


def test_the_preset_pretrains_trains_and_renders(seeded, tmp_path):
    """A seeded FAN finds no landmarks to train on, so this run aligns with the mesh network."""
    tiny = {"resolution": 32, "batch_size": 2, "steps": 2, "pretrain_steps": 2, "max_faces": 4}
    study = make_study(
        tmp_path / "study",
        [{"session": "a", "video": "a.mp4", "character": "actor.mp4"}],
        preset="paper",
        aligner="mesh",
        models_dir=str(seeded),
        model_sources=[],
        detection={"threshold": 0.999},
        autoencoder=tiny | {"pretrain_faces": "actor.mp4", "encoder_dims": 16, "decoder_dims": 16},
    )
    write_clip(study / "actor.mp4", frames_of(clip(ACTOR), [250, 260, 270]))
    index = Video.open(write_clip(study / "a.mp4", frames_of(clip(CARPHONE), range(3)))).index
    drawn = {"added_boxes": [(frame, *BOX) for frame in range(3)]}
    Annotation(**Annotation.blank(index).model_dump() | drawn).save(study / "annotations/a.json")
    snakemake(study, "results/videos/a/autoencoder.mp4")

    for folder in ("pretraining", "sessions/a"):
        model = read_model(study / "results/private" / folder / "autoencoder.pt")
        assert (model["recipe"]["architecture"], len(model["losses"])) == ("dfhd", 2)
    faces = pd.read_csv(study / "results/videos/a/autoencoder.faces.csv")
    assert faces["frame"].tolist() == [0, 1, 2]
    assert set(faces["action"]) <= {"swapped", "covered"}


@pytest.mark.skipif(
    not all((TRUE_MODELS / MODELS[name].file).is_file() for name in ARCHITECTURES),
    reason="the true weights are not in the models folder",
)
def test_the_true_weights_find_and_tell_apart_two_people():
    find, cut, chips = load_network(Detection(detector="s3fd_modified")), ChipCutter(), []
    for name, numbers in ((CARPHONE, [0, 30]), (ACTOR, [260])):
        for _, frame in Video.open(clip(name)).pictures(numbers):
            box = find(frame.bgr())[0, :4]
            assert Fan()(frame, box) is not None
            chips.append(cut(frame, box))
    for name in ("facenet", "deepface", "arcface"):
        first, again, other = RECOGNISERS[name]()(chips)
        assert first @ again > first @ other
