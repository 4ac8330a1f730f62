"""When the mesh is not trusted to hide the face, and that the cover then does not flicker."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.transform import Rotation

from disguise.boxes import CORNERS, around, padded, runs
from disguise.methods.mesh.geometry import template
from disguise.methods.mesh.refusals import BLOCK, GLIMPSE_SECONDS, drop_glimpses, refusals
from disguise.methods.mesh.sighting import SIGHTING

RATE = 30


def plain_session(length):
    track = np.zeros(length, SIGHTING)
    track["seen"], track["presence"] = True, 25
    track["pose"], track["shape"] = 100 * np.eye(3, 4), template().shape
    boxes = pd.DataFrame([around(100 * template().shape)] * length, columns=CORNERS, dtype=float)
    return track, boxes.assign(frame=range(length), margin=0.0)


def spoil(track, subject, frames, reason):
    match reason:
        case "no landmarks":
            track["seen"][frames] = False
        case "position in doubt":
            subject.loc[frames, "margin"] = 30
        case "turned too far":
            track["pose"][frames, :, :3] = 100 * Rotation.from_euler("y", 1.2).as_matrix()
        case "too small":
            track["pose"][frames] = 10 * np.eye(3, 4)
        case "landmarks do not fit the box":
            subject.loc[frames, "y2"] += 60


REASONS = [
    "no landmarks",
    "position in doubt",
    "turned too far",
    "too small",
    "landmarks do not fit the box",
]


def reasons(track, subject):
    return refusals(track, subject[CORNERS].to_numpy(), subject["margin"].to_numpy())


@pytest.mark.parametrize("reason", REASONS)
def test_a_glimpse_beside_a_cover_is_covered_too(reason):
    track, subject = plain_session(40)
    spoil(track, subject, [2, 10, 13], reason)
    assert set(reasons(track, subject)) == {"", reason}
    drop_glimpses(track, subject, RATE)
    assert runs(np.flatnonzero(reasons(track, subject) != "")) == [(0, 2), (10, 13)]


@pytest.mark.parametrize("seed", range(5))
def test_every_long_swap_stays_and_no_short_one(seed):
    rng, (track, subject) = np.random.default_rng(seed), plain_session(2 * BLOCK + 9)
    for reason in REASONS:
        spoil(track, subject, rng.choice(len(track), 12), reason)
    before = runs(np.flatnonzero(reasons(track, subject) == ""))
    drop_glimpses(track, subject, RATE)
    lasting = [(a, b) for a, b in before if b - a + 1 >= GLIMPSE_SECONDS * RATE]
    assert runs(np.flatnonzero(reasons(track, subject) == "")) == lasting != before


def test_a_guessed_mesh_must_fit_the_box_better_than_a_clear_one():
    track, subject = plain_session(4)
    track["presence"] = 25, 7, 25, 7
    subject.loc[2:, CORNERS] = padded(subject.loc[2:, CORNERS].to_numpy(), 0.15)
    assert reasons(track, subject).tolist() == ["", "", "", "landmarks do not fit the box"]
