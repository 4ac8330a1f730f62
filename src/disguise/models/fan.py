"""The Face Alignment Network (Bulat and Tzimiropoulos 2017) through `face-alignment`."""

import cv2
import numpy as np

from disguise.models.crops import box_matrix, restored
from disguise.models.store import paper_library, torch_device, weights
from disguise.models.torch_files import lent_to_a_library
from disguise.video.picture import Picture

SIDE = 512
MARGIN = 2.5  # wider than the crop that the library takes from ours
MIN_CONFIDENCE = 0.4  # mean height of the 68 heat maps' peaks


class Fan:
    def __init__(self) -> None:
        weights("fan")  # the library would download a missing file
        library = paper_library("face_alignment")
        with lent_to_a_library():
            self._aligner = library.FaceAlignment(
                library.LandmarksType.TWO_D,
                device=torch_device(),
                face_detector="folder",
                flip_input=False,
                compile=False,
            )

    def locate(self, picture: Picture, box: np.ndarray, roll: float) -> tuple[np.ndarray, float]:
        """The 68 points, in picture pixels, and the network's confidence in them."""
        matrix = box_matrix(box, roll, MARGIN, SIDE)
        crop = cv2.cvtColor(picture.warp(matrix, SIDE), cv2.COLOR_BGR2RGB)
        half = (box[2:] - box[:2]) * np.hypot(*matrix[0, :2]) / 2
        (points,), (scores,), _ = self._aligner.get_landmarks_from_image(
            crop, [np.concatenate([SIDE / 2 - half, SIDE / 2 + half])], return_landmark_score=True
        )
        return restored(points, matrix), float(scores.mean())

    def __call__(self, picture: Picture, box: np.ndarray, roll: float = 0) -> np.ndarray | None:
        points, confidence = self.locate(picture, box, roll)
        return points if confidence >= MIN_CONFIDENCE else None
