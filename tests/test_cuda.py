"""A GPU gives what the CPU gives, and each opens the other's files."""

from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
import torch
from support import ACTOR, CARPHONE, clip, frames_of

from disguise.methods.autoencoder.extract import portraits
from disguise.methods.autoencoder.model_file import read_model
from disguise.methods.autoencoder.recipe import Recipe
from disguise.methods.autoencoder.training import Trainer
from disguise.models.face_mesh import FaceMesh
from disguise.models.mtcnn import Mtcnn

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA GPU")
LIGHT = Recipe("light", 48, 16, 4, 4, 2, 4, 2e-3)
PAPER = replace(LIGHT, architecture="dfhd", encoder_dims=8, decoder_dims=8, learning_rate=2e-4)
STEPS = 60


@contextmanager
def machine(kind):
    """Like those before the A100, an old GPU has no bfloat16."""
    with (
        patch("torch.cuda.is_available", return_value=kind != "cpu"),
        patch("torch.cuda.is_bf16_supported", return_value=kind != "old gpu"),
    ):
        yield


@pytest.fixture(scope="module")
def faces():
    return [portraits(clip(name), 16, FaceMesh(), 48, "light") for name in (CARPHONE, ACTOR)]


def trained(kind, recipe, faces, steps, checkpoint):
    with machine(kind):
        trainer = Trainer(recipe, *faces)
    assert trainer.device.type == ("cpu" if kind == "cpu" else "cuda")
    return trainer.run(steps, checkpoint).sum(dim=1).numpy()


@pytest.mark.parametrize("kind", ["gpu", "old gpu"])
@pytest.mark.parametrize("recipe", [LIGHT, PAPER], ids=["light", "dfhd"])
def test_mixed_precision_learns_as_the_cpu_does(faces, tmp_path, recipe, kind):
    exact, mixed = (trained(k, recipe, faces, STEPS, tmp_path / k) for k in ("cpu", kind))
    assert mixed[0] == pytest.approx(exact[0], rel=0.01)
    assert mixed[-20:].mean() == pytest.approx(exact[-20:].mean(), rel=0.15)
    assert mixed[-20:].mean() < 0.8 * mixed[0]


@pytest.mark.parametrize("kinds", [("cpu", "gpu"), ("gpu", "cpu")])
@pytest.mark.parametrize("recipe", [LIGHT, PAPER], ids=["light", "dfhd"])
def test_a_checkpoint_moves_between_a_gpu_and_a_cpu(faces, tmp_path, recipe, kinds):
    checkpoint = tmp_path / "checkpoint.pt"
    first = trained(kinds[0], recipe, faces, STEPS, checkpoint)
    both = trained(kinds[1], recipe, faces, STEPS + 10, checkpoint)
    assert np.array_equal(both[:STEPS], first)
    assert both[STEPS:].mean() < 1.2 * first[-10:].mean()
    assert len(read_model(checkpoint)["losses"]) == STEPS + 10


def test_mtcnn_finds_the_same_faces():
    image = frames_of(clip(CARPHONE), [0])[0]
    with machine("cpu"):
        exact = Mtcnn()(image)
    assert len(exact)
    assert Mtcnn()(image) == pytest.approx(exact, abs=0.5)
