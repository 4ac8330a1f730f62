"""What is in front of a face does not colour the drawn one, and a hidden mouth is marked."""

from functools import cache

import cv2
import numpy as np
import pytest
from mesh_doubts import LAMPS
from mesh_support import face_in
from play_scenes import WORN
from scenes import heads
from support import LEAVING, SHARED, clip, needs_shared
from veil_scenes import put_on_glasses

from disguise.methods.mesh.doubts import MAX_MOUTH_ODDNESS, MOUTH_HIDDEN, doubt_of

BOX = np.array([65.0, 50, 175, 190])
COLOURS = [[40, 200, 40], [230, 180, 120], [200, 30, 230]]


@cache
def head():
    return heads(clip(LEAVING), 8)[0]


def row_of(image):
    row = face_in(image, BOX).landmarks
    assert row["seen"]
    return row


def hue(row):
    return np.diff(np.log(row["light"][:3].astype(float)))


@pytest.mark.parametrize("colour", COLOURS)
def test_bright_glasses_do_not_tint_the_skin(colour):
    put_on_glasses([image := head().copy()], colour)
    row = row_of(image)
    assert hue(row) == pytest.approx(hue(row_of(head())), abs=0.07)
    assert doubt_of(row) != MOUTH_HIDDEN


@pytest.mark.parametrize("colour", COLOURS)
@pytest.mark.parametrize("thing", ["a mask", "a cup"])
def test_a_thing_before_the_mouth_is_marked_and_does_not_tint_the_skin(thing, colour):
    paint, _ = WORN[thing]
    paint(image := head().copy(), colour)
    row = row_of(image)
    assert hue(row) == pytest.approx(hue(row_of(head())), abs=0.07)
    assert row["mouth_oddness"] > 2
    assert doubt_of(row)


@pytest.mark.parametrize("lamp", [(0.25, 0.25, 0.25), (1, 0.7, 0.4), (0.4, 0.7, 1), (0.5, 1, 0.5)])
def test_a_coloured_lamp_passes_to_the_drawn_skin_and_hides_no_mouth(lamp):
    row = row_of(cv2.convertScaleAbs(head() * np.array(lamp)))
    assert hue(row) - hue(row_of(head())) == pytest.approx(np.diff(np.log(lamp)), abs=0.07)
    assert row["mouth_oddness"] < 1


@needs_shared
@pytest.mark.parametrize("person", ["061", "082", "129", "137"])
def test_a_warm_lamp_that_leaves_the_skin_no_blue_hides_no_mouth(person):
    bare = heads(SHARED / "london" / person / "smiling.jpg")[0]
    WORN["a mask"][0](masked := bare.copy(), COLOURS[1])
    rows = (row_of(cv2.transform(image, LAMPS["warm"])) for image in (bare, masked))
    assert [row["mouth_oddness"] > MAX_MOUTH_ODDNESS for row in rows] == [False, True]
