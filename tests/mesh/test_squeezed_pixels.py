"""A file with pixels that are not square gives what the same picture in square ones gives."""

from fractions import Fraction

import cv2
import numpy as np
import pytest
from mesh_support import AT_REST, box_of, still, swap_for
from support import LEAVING, write_clip

from disguise.boxes import CORNERS, iou
from disguise.methods.base import Face
from disguise.methods.mesh.sighting import Frame, Tracker
from disguise.models.recognisers import ChipCutter, DlibResnet
from disguise.release.audit_checks import SecondOpinion
from disguise.settings import Detection
from disguise.tracking.detectors import detect
from disguise.video.decode import Video
from disguise.video.picture import Picture
from disguise.video.stills import stills
from disguise.video.stretch import displayed, stretch_of

SIDE = 384


class Filmed:
    """One frame with a face that leans by 25°."""

    def __init__(self, folder, aspect):
        image = still(LEAVING, AT_REST)
        x1, y1, x2, y2 = box_of(image).tolist()
        matrix = cv2.getRotationMatrix2D(((x1 + x2) / 2, (y1 + y2) / 2), -25, 140 / (y2 - y1))
        matrix[:, 2] += SIDE / 2 - np.array([x1 + x2, y1 + y2]) / 2
        image = cv2.warpAffine(image, matrix, (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE)
        size = int(SIDE / max(aspect, 1)), int(SIDE * min(aspect, 1))
        stored = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
        self.video = Video.open(write_clip(folder / "a.mp4", [stored], pixel_aspect=aspect))
        ((_, self.picture),) = self.video.pictures()
        (found,) = detect(self.video, Detection())[[*CORNERS, "roll"]].to_numpy(float)
        self.box, self.roll = found[:4], found[4]
        self.stretch = np.tile(stretch_of(self.picture), 2)

    def swapped(self):
        row = Tracker().look(Frame(0, self.picture, self.box, self.roll))
        face, picture = Face(self.box, self.roll, landmarks=row), self.picture.copy()
        swap_for(face).apply(picture, face)
        return displayed(picture)


@pytest.fixture(scope="module")
def square(tmp_path_factory):
    return Filmed(tmp_path_factory.mktemp("square"), 1)


@pytest.fixture(scope="module", params=["4/3", "2", "1/2"])
def squeezed(tmp_path_factory, request):
    return Filmed(tmp_path_factory.mktemp("squeezed"), Fraction(request.param))


def test_boxes_are_in_stored_pixels(square, squeezed):
    assert iou(squeezed.box * squeezed.stretch, square.box) > 0.9
    lean = np.tan(squeezed.roll) * squeezed.video.index.pixel_aspect
    assert lean == pytest.approx(np.tan(square.roll), abs=0.08)


def test_the_character_keeps_its_shape(square, squeezed):
    expected, drawn = (
        Tracker().look(Frame(0, each.swapped(), square.box, square.roll))
        for each in (square, squeezed)
    )
    assert np.abs(drawn["shape"] - expected["shape"])[:, :2].mean() < 0.01
    assert np.abs(drawn["pose"] - expected["pose"])[:2].max() < 4


def test_a_recogniser_sees_the_same_person(square, squeezed):
    one, other = DlibResnet()([ChipCutter()(f.picture, f.box, f.roll) for f in (square, squeezed)])
    assert one @ other > 0.98


def test_the_audit_reports_the_face_in_stored_pixels_unless_it_is_known(squeezed):
    def hits(covered=(), expected=()):
        second = SecondOpinion(Detection().second_opinion(), squeezed.video.index)
        return second.look(0, squeezed.picture, covered, expected)

    assert iou(hits()[0].box, squeezed.box) > 0.6
    assert not hits(covered=[squeezed.box])
    assert not hits(expected=[Face(squeezed.box, squeezed.roll)])


def test_a_reference_or_a_character_is_read_in_square_pixels(square, squeezed):
    (picture,) = stills(squeezed.video.path, 1)
    assert cv2.absdiff(picture.bgr(), square.picture.bgr()).mean() < 3


@pytest.mark.parametrize("size", [(371, 301), (370, 301), (2, 2), (720, 576)])
@pytest.mark.parametrize("aspect", [64 / 45, 8 / 9, 128 / 117])
def test_any_size_is_stretched_to_whole_pixels(size, aspect):
    picture = Picture.from_bgr(np.full((*size[::-1], 3), 90, np.uint8))
    picture.pixel_aspect = aspect
    shown = displayed(picture).bgr()
    assert shown.shape[1::-1] == pytest.approx(stretch_of(picture) * size)
    assert shown.shape[1] == pytest.approx(shown.shape[0] * aspect * size[0] / size[1], abs=3)
    assert np.abs(shown.astype(int) - 90).max() <= 1
