import numpy as np
import pytest
from annotating import LEFT, RIGHT, chains_of
from scenes import heads
from support import CARPHONE, LEAVING, clip, frames_of, write_clip

from disguise.annotation.proposal import propose
from disguise.settings import Chains, Detection
from disguise.tracking.appearance import Appearance, describe
from disguise.tracking.chains import link
from disguise.tracking.detectors import detect
from disguise.video.decode import Video


def people(*groups):
    return Appearance(np.eye(2)[[*groups]], np.zeros(len(groups)), np.array(groups), np.ones(3))


def swaying(box, first, last):
    return first, last, np.add(box, 10 * np.sin(np.arange(first, last + 1) / 10)[:, None])


def test_the_person_longest_on_screen_is_proposed_unless_a_reference_says_otherwise():
    chains, appearance = chains_of((0, 30, LEFT), (0, 49, RIGHT), (60, 99, LEFT)), people(0, 1, 0)
    assert propose(chains, appearance) == [0, 2]
    assert propose(chains, appearance, reference=np.array([0.1, 0.9])) == [1]
    assert propose(chains_of(), appearance) == []


@pytest.mark.parametrize(
    ("stayer", "rival_frames", "chosen"),
    [
        pytest.param((0, 3999, LEFT), 1600, 1, id="a poster"),
        pytest.param((*swaying(LEFT, 0, 3999), 0.4), 1600, 0, id="a faint person"),
        pytest.param(swaying(LEFT, 0, 3999), 1600, 0, id="a person"),
        pytest.param((0, 2999, LEFT), 1600, 0, id="still, in a short clip"),
        pytest.param((0, 3999, LEFT), 50, 0, id="still, with a passer-by"),
    ],
)
def test_a_thing_gives_way_to_a_person(stayer, rival_frames, chosen):
    chains = chains_of(stayer, swaying(RIGHT, 0, rival_frames))
    assert propose(chains, people(0, 1)) == [chosen]


def test_a_real_portrait_on_the_wall_is_not_proposed(tmp_path, monkeypatch):
    monkeypatch.setattr("disguise.annotation.proposal.FIXED_FRAMES", 40)
    talking, grain = frames_of(clip(CARPHONE), range(0, 100, 2)), np.random.default_rng(0)
    poster = heads(clip(LEAVING), 6)[0][::2, ::2]
    wall = np.pad(poster, ((12, 12), (28, 28), (0, 0)), "edge")
    images = [np.hstack([wall, image]) for image in talking + [np.zeros_like(wall)] * 20]
    noisy = [grain.normal(image, 3).clip(0, 255).astype(np.uint8) for image in images]
    video = Video.open(write_clip(tmp_path / "a.mp4", noisy))
    chains = link(detect(video, Detection()), Chains(), 25)
    assert (chains["x2"] < wall.shape[1]).sum() == len(images)
    subject = propose(chains, describe(video, chains, Chains().same_person))
    assert chains[chains["chain"].isin(subject)]["x1"].min() > wall.shape[1]
