"""S3FD (Zhang et al. 2017) through `face-alignment`, used as the paper's tools used it."""

import cv2
import numpy as np

from disguise.models.store import paper_library, torch_device, weights
from disguise.models.torch_files import lent_to_a_library

CHIN_EXTENSION = 0.1


class S3fd:
    def __init__(self, threshold: float = 0.5, full_resolution: bool = False) -> None:
        self.full_resolution = full_resolution
        library = paper_library("face_alignment.detection.sfd")
        with lent_to_a_library():
            self._detector = library.FaceDetector(
                torch_device(), path_to_detector=str(weights("s3fd")), filter_threshold=threshold
            )

    def __call__(self, image: np.ndarray) -> np.ndarray:
        """Rows of (x1, y1, x2, y2, score, roll) for a BGR image. Roll is always 0."""
        scale = 1.0 if self.full_resolution else min(0.5, 640 / max(image.shape[:2]))
        small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        rows = self._detector.detect_from_image(cv2.cvtColor(small, cv2.COLOR_BGR2RGB))
        found = np.pad(np.array(rows, dtype=float).reshape(-1, 5), ((0, 0), (0, 1)))
        found[:, :4] /= scale
        found[:, 3] += (found[:, 3] - found[:, 1]) * CHIN_EXTENSION
        return found
