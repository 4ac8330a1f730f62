"""Every behavioural measure of one face, taken at its true box."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from disguise.boxes import iou, sizes
from disguise.evaluation.eyes import iris_and_opening
from disguise.evaluation.gaze import GazeTracker, gaze_class
from disguise.models.crops import box_matrix
from disguise.models.dlib_points import DlibPoints
from disguise.models.expression import EXPRESSIONS, Expression
from disguise.models.face_mesh import FaceMesh
from disguise.models.iris import Iris
from disguise.tracking.detectors import Network
from disguise.video.picture import Picture
from disguise.video.stretch import displayed_face

MARGIN = 1.7
MAX_SIDE = 680
DETECTOR_SIDE = 160
MIN_OVERLAP = 0.3
ROLL_STEP = np.pi / 6  # a nearly upright face is not turned, as the paper turns none
CHEEKS, BROW_AND_CHIN = [234, 454], [10, 152]


@dataclass
class Observation:
    detected: bool
    expression: str
    # dlib's 68 points as x, y, x, y..., in widths and heights of the box
    points: np.ndarray = field(default_factory=lambda: np.full(136, np.nan, np.float32))
    gaze: str | None = None
    iris_x: float = np.nan
    iris_y: float = np.nan
    eye_opening: float = np.nan
    frontal: float = 0.0  # the cosine of the head's angle to the camera


class Observer:
    """Its gaze measure calibrates itself, so each video needs its own."""

    def __init__(self, detector: Network) -> None:
        self._detector, self._points, self._gaze = detector, DlibPoints(), GazeTracker()
        self._expression, self._mesh, self._iris = Expression(), FaceMesh(), Iris()

    @property
    def calibrated(self) -> bool:
        return self._gaze.calibrated

    def __call__(
        self, picture: Picture, box: np.ndarray, roll: float, learn: bool = True
    ) -> Observation:
        picture, box, roll = displayed_face(picture, box, roll)
        # The gaze and expression methods count in pixels, so the crop keeps the video's scale.
        length = MARGIN * sizes(box).max()
        side = int(np.clip(round(length), 16, MAX_SIDE))
        crop = picture.warp(
            box_matrix(box, round(roll / ROLL_STEP) * ROLL_STEP, MARGIN, side), side
        )
        size = sizes(box) * side / length
        corner = (side - size) / 2
        x, y, width, height = (round(value) for value in (*corner, *size))
        seen = Observation(
            detected=self._finds(crop, np.concatenate([corner, corner + size])),
            expression=EXPRESSIONS[self._expression(crop, (x, y, width, height)).argmax()],
        )
        grey = cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY)
        if (points := self._points(grey)) is not None:
            seen.points = ((points - corner) / size).astype(np.float32).ravel()
            seen.gaze = gaze_class(self._gaze(grey, points, learn))
        if (mesh := self._mesh.mesh(picture, box, roll)) is not None:
            seen.iris_x, seen.iris_y, seen.eye_opening = iris_and_opening(self._iris(picture, mesh))
            normal = np.cross(*(np.diff(mesh[ends], axis=0)[0] for ends in (CHEEKS, BROW_AND_CHIN)))
            seen.frontal = abs(normal[2]) / np.linalg.norm(normal)
        return seen

    def _finds(self, crop: np.ndarray, box: np.ndarray) -> bool:
        small = cv2.resize(crop, (DETECTOR_SIDE, DETECTOR_SIDE), interpolation=cv2.INTER_AREA)
        found = self._detector(small)[:, :4] * len(crop) / DETECTOR_SIDE
        return bool((iou(found, box) >= MIN_OVERLAP).any())
