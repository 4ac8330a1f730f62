"""A cut that parts one person's chain costs a label, and must uncover nothing."""

import numpy as np
import pandas as pd
import pytest
from annotating import annotation_of, chains_of, index_of

from disguise.annotation.resolve import resolve
from disguise.boxes import CORNERS, grown
from disguise.settings import Chains, Detection
from disguise.tracking.chains import link
from disguise.tracking.detectors import detection_table
from disguise.tracking.handovers import cut_between, cut_crossings

RATE = 30
INDEX = index_of(240, rate=RATE, size=(1280, 720))
SEEN = range(40, 100)


def restless(rng):
    """A face that darts, is lost for moments and is boxed in part, and returns after a second."""
    speeds = rng.normal(0, 6, (len(SEEN) // 5, 2)).repeat(5, axis=0)
    places = np.add((640, 360), speeds.cumsum(axis=0))
    halves = 25 * rng.choice([1, 0.7], (len(SEEN), 1), p=[0.85, 0.15])
    rows = np.column_stack([SEEN, places - halves, places + halves])
    lost = rng.integers(1, len(SEEN) - 15)
    rows = np.delete(rows, np.s_[lost : lost + rng.integers(15)], axis=0)
    rows = np.vstack([rows, [SEEN[-1] + RATE, *rows[-1, 1:]]])
    facts = np.tile([0.8, 0, 0], (len(rows), 1))
    table = detection_table(np.hstack([rows, facts]).astype(np.float32), Detection())
    return link(table, Chains(), RATE)


def in_shreds(chains, rng):
    seen = chains.query("source == 'detected'")
    for chain, rows in seen.groupby("chain"):
        frames = rows["frame"].tolist()
        for joint in np.flatnonzero(rng.random(len(frames) - 1) < 0.4)[::-1]:
            chains = cut_between(chains, chain, frames[joint], frames[joint + 1])
    return chains.sort_values(["frame", "chain"], ignore_index=True)


def reaches(faces):
    return grown(faces[CORNERS].to_numpy(float), faces[["margin"]].to_numpy())


def uncovered_frames(whole, cut):
    """Those in which the first face table reaches a point that the second does not."""
    steps = np.linspace(0.02, 0.98, 5)
    grid = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 1, 2)
    covers, lacking = reaches(cut), set()
    for frame, box in zip(whole["frame"], reaches(whole), strict=True):
        points, here = box[:2] + grid * (box[2:] - box[:2]), covers[cut["frame"] == frame]
        if not ((points >= here[:, :2]) & (points <= here[:, 2:])).all(axis=2).any(axis=1).all():
            lacking.add(frame)
    return sorted(lacking)


@pytest.mark.parametrize("seed", [*range(12), 86, 136])  # the last two are lost near an end
@pytest.mark.parametrize("subjects", [0, 0.5, 1], ids=["a bystander", "in part", "the subject"])
def test_a_chain_in_shreds_hides_all_that_the_whole_one_does(seed, subjects):
    rng = np.random.default_rng(seed)
    whole = restless(rng)
    cut = in_shreds(whole, rng)
    proposal = [chain for chain in cut["chain"].unique() if rng.random() < subjects]
    before = resolve(whole, annotation_of(INDEX), [], INDEX)
    crossings = cut_crossings(whole, cut, INDEX)
    after = resolve(cut, annotation_of(INDEX), proposal, INDEX, remnants=crossings)
    assert uncovered_frames(before, after) == []


def test_a_subject_in_shreds_stays_covered_behind_another_head():
    box = np.array([600, 300, 650, 360])
    chains = chains_of((0, 59, box), (0, 239, box + np.array([25, 0, 25, 0])))
    for last in range(54, 0, -5):
        chains = cut_between(chains, 0, last, last + 1)
    subject = pd.Index(chains["chain"]).unique().drop(1)
    faces = resolve(chains, annotation_of(INDEX), subject, INDEX)
    assert set(faces.query("role == 'subject'")["frame"]) == set(range(240))


def test_short_pieces_that_may_be_someone_else_do_not_lift_that_cover():
    box, aside = np.array([600, 300, 650, 360]), np.array([25, 0, 25, 0])
    chains = chains_of((0, 59, box), (0, 239, box + aside), (100, 239, box - 12 * aside))
    for last in (114, 109, 104):
        chains = cut_between(chains, 2, last, last + 1)
    faces = resolve(chains, annotation_of(INDEX), [0, 2, 4, 5], INDEX)
    assert set(faces.query("x1 == 600")["frame"]) == set(range(240))
