"""MediaPipe's face mesh network: 468 points in three dimensions."""

import numpy as np

from disguise.boxes import around
from disguise.models.crops import box_matrix, restored
from disguise.models.litert import LiteNetwork, rgb_crop
from disguise.video.picture import Picture

SIDE = 192
MARGIN = 1.5
PRESENT_LOGIT = 0.0
HALF_PIXEL = np.array([0.5, 0.5, 0])  # the networks count from a pixel's corner, OpenCV its centre
EYE_CORNERS = (33, 263)
# The mesh points nearest to the 68 of the iBUG scheme, which FAN and dlib use.
AS_68 = [
    *(127, 234, 93, 132, 58, 136, 150, 176, 152, 400, 379, 365, 288, 361, 323, 454, 356),
    *(70, 63, 105, 66, 107, 336, 296, 334, 293, 300),
    *(168, 197, 5, 4, 75, 97, 2, 326, 305),
    *(33, 160, 158, 133, 153, 144, 362, 385, 387, 263, 373, 380),
    *(61, 39, 37, 0, 267, 269, 291, 405, 314, 17, 84, 181),
    *(78, 82, 13, 312, 308, 317, 14, 87),
]


class FaceMesh:
    def __init__(self) -> None:
        self._network = LiteNetwork("face_mesh")

    def once(self, picture: Picture, box: np.ndarray, roll: float) -> tuple[np.ndarray, float]:
        """The points, in picture pixels, and the logit that a face is there at all."""
        matrix = box_matrix(box, roll, MARGIN, SIDE)
        points, presence = self._points(rgb_crop(picture, matrix, SIDE))
        return restored(points - HALF_PIXEL, matrix), presence

    def _points(self, crop: np.ndarray) -> tuple[np.ndarray, float]:
        points, presence = self._network(crop)
        return points.reshape(-1, 3), float(presence[0])

    def mesh(self, picture: Picture, box: np.ndarray, roll: float = 0) -> np.ndarray | None:
        """The 468 points, or None. A second pass on the first's crop removes the box's jitter."""
        rough, _ = self.once(picture, box, roll)
        points, presence = self.once(picture, around(rough), mesh_roll(rough))
        return points if presence > PRESENT_LOGIT else None

    def __call__(self, picture: Picture, box: np.ndarray, roll: float = 0) -> np.ndarray | None:
        """The 68 iBUG points, or None."""
        points = self.mesh(picture, box, roll)
        return None if points is None else points[AS_68, :2]


def mesh_roll(points: np.ndarray) -> float:
    x, y = points[EYE_CORNERS[1], :2] - points[EYE_CORNERS[0], :2]
    return float(np.arctan2(y, x))
