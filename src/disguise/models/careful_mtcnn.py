"""MTCNN for the audit: each hit is judged again, levelled, exposed for the face, and mirrored.

A faint face scores higher on such a crop, and a chance pattern in hands or clothes scores lower.
"""

import cv2
import numpy as np

from disguise.boxes import padded, squared
from disguise.models.crops import crop_matrix
from disguise.models.mtcnn import OUTPUT_SIDE, Mtcnn, corrected, cut_out

WORTH_A_LOOK = 0.1
FACE_LEVEL, MAX_GAIN = 160, 4  # the grey level to which a darker face is raised
ROOM_TO_TURN = 0.25  # of a box, on each side


class CarefulMtcnn(Mtcnn):
    def _final(self, rgb: np.ndarray, found: np.ndarray) -> np.ndarray:
        if not len(found):
            return found
        boxes = squared(found)
        crops = np.stack([self._crop(rgb, box, OUTPUT_SIDE) for box in boxes])
        scores, shifts, points = self._output(crops, heads=3)
        hits = scores >= WORTH_A_LOOK
        if not hits.any():
            return found[hits]
        boxes = corrected(boxes, shifts)[hits]
        looks = zip(squared(boxes), _rolls(points[hits]), strict=True)
        crops = np.stack([_exposed(_levelled(rgb, box, roll)) for box, roll in looks])
        both = self._output(np.concatenate([crops, crops[:, :, ::-1]]))[0].reshape(2, -1)
        # The mean of the two log odds: one doubtful look counts for more than in a plain mean.
        face, no_face = np.sqrt([both.prod(axis=0), (1 - both).prod(axis=0)])
        scores = face / (face + no_face + 1e-12)
        return np.column_stack([boxes, scores])[scores >= self.threshold]

    def _crop(self, rgb: np.ndarray, box: np.ndarray, side: int) -> np.ndarray:
        return _exposed(_resized(cut_out(rgb, box), side))


def _rolls(points: np.ndarray) -> np.ndarray:
    """Each row has five x and then five y: the eyes, the nose and the corners of the mouth."""
    points = points.reshape(-1, 2, 5)
    across, down = (points[..., 3:].mean(axis=2) - points[..., :2].mean(axis=2)).T
    return np.arctan2(-across, down)


def _levelled(rgb: np.ndarray, box: np.ndarray, roll: float) -> np.ndarray:
    side = round(OUTPUT_SIDE * (1 + 2 * ROOM_TO_TURN))
    around = _resized(cut_out(rgb, padded(box, ROOM_TO_TURN)), side)
    matrix = crop_matrix(np.full(2, side / 2), OUTPUT_SIDE, roll, OUTPUT_SIDE)
    return cv2.warpAffine(around, matrix, (OUTPUT_SIDE, OUTPUT_SIDE))


def _resized(crop: np.ndarray, side: int) -> np.ndarray:
    """INTER_AREA would enlarge a small face into blocks."""
    way = cv2.INTER_AREA if len(crop) > side else cv2.INTER_CUBIC
    return cv2.resize(crop, (side, side), interpolation=way)


def _exposed(crop: np.ndarray) -> np.ndarray:
    rim = len(crop) // 4
    level = max(1, float(crop[rim:-rim, rim:-rim].mean()))
    return cv2.convertScaleAbs(crop, alpha=min(max(FACE_LEVEL / level, 1), MAX_GAIN))
