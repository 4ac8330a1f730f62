"""Our wrapper against the real `fer` package, in the environment of workflow/envs/fer.yaml."""

import json
import os
import subprocess

import numpy as np
import pytest
from support import ACTOR, CARPHONE, LEAVING, clip, frames_of

from disguise.boxes import sizes
from disguise.models.centerface import CenterFace
from disguise.models.expression import EXPRESSIONS, Expression

FER_PYTHON = os.environ.get("DISGUISE_FER_PYTHON")
ASK_FER = """
import json, sys, numpy
from fer.fer import FER
fer, given = FER(), numpy.load(sys.argv[1])
rectangles = enumerate(given["rectangles"].tolist())
found = [fer.detect_emotions(given[f"arr_{n}"], [rectangle])[0] for n, rectangle in rectangles]
print(json.dumps([face["emotions"] for face in found]))
"""


@pytest.mark.skipif(not FER_PYTHON, reason="DISGUISE_FER_PYTHON names no Python that has fer")
def test_our_scores_are_those_of_fer(tmp_path):
    detector, images, rectangles = CenterFace(), [], []
    for name in (ACTOR, CARPHONE, LEAVING):
        for image in frames_of(clip(name), range(0, 120, 8)):
            for face in detector(image)[:1]:
                x, y, width, height = np.r_[face[:2], sizes(face)].round().astype(int).tolist()
                # The second is cut tight, so that fer's padding comes into play.
                images += [image, image[y : y + height, x : x + width]]
                rectangles += [(x, y, width, height), (0, 0, width, height)]
    np.savez(tmp_path / "faces.npz", *images, rectangles=rectangles)
    answer = subprocess.check_output([FER_PYTHON, "-c", ASK_FER, tmp_path / "faces.npz"])
    theirs = [[face[name] for name in EXPRESSIONS] for face in json.loads(answer.splitlines()[-1])]
    ours = np.array(list(map(Expression(), images, rectangles, strict=True)))
    assert len(ours) > 60 and len(set(ours.argmax(axis=1))) >= 4
    assert np.abs(ours - theirs).max() < 0.01  # fer rounds to two decimals
