import os
import re

import numpy as np
import pytest
from support import make_study, snakemake, write_clip

from disguise import gpus


def test_two_jobs_never_take_one_card_and_others_see_none(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def job(wanted):
        monkeypatch.setenv(gpus.VISIBLE, "2,5")
        return gpus.claimed(wanted)

    with job(True):
        assert os.environ[gpus.VISIBLE] == "2"
        with job(True):
            assert os.environ[gpus.VISIBLE] == "5"
        with job(True):
            assert os.environ[gpus.VISIBLE] == "5"
        with job(False):
            assert os.environ[gpus.VISIBLE] == ""


@pytest.mark.parametrize(
    ("architecture", "renders"), [("light", set()), ("dfhd", {("render_part", "autoencoder")})]
)
def test_only_training_and_the_papers_networks_ask_for_a_gpu(tmp_path, architecture, renders):
    row = {"session": "a", "video": "a.mp4", "character": "a.mp4"}
    config = {"methods": ["mesh", "autoencoder"], "use_gpu": True, "part_seconds": 1}
    config |= {"autoencoder": {"architecture": architecture}}
    study = make_study(tmp_path, [row], detection={"detector": "s3fd"}, **config)
    write_clip(study / "a.mp4", [np.zeros((32, 32, 3), np.uint8)] * 50)
    plan = snakemake(study, "videos", "audit", "--dry-run").stdout
    jobs = re.findall(r"^rule (\w+):(.*?resources: .*?)$", plan, re.MULTILINE | re.DOTALL)
    asking = {(rule, *re.findall(r"method=(\w+)", job)) for rule, job in jobs if "gpu=1" in job}
    assert asking == {("train",), ("detect_faces_part",)} | renders
