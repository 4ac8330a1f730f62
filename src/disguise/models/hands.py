"""MediaPipe's hand networks (Zhang et al. 2020): one proposes palms, the other finds the joints."""

from collections.abc import Iterator

import numpy as np

from disguise.models.crops import box_matrix, crop_matrix, restored
from disguise.models.litert import LiteNetwork, anchors, rgb_crop
from disguise.video.picture import Picture

PALM_SIDE, HAND_SIDE = 192, 224
GRIDS = ((24, 2), (12, 6))  # cells to a side, and palms proposed for each cell
CENTRE, SIZE, WRIST, KNUCKLE = 0, 1, 2, 4  # of a palm's nine pairs of numbers
SEARCHED = 3  # times the face's box
MOST_HANDS = 2
# Low, as a palm in front of a face scores poorly. The second network rejects the false ones.
PALM_LOGIT, HAND_SCORE = -1.0, 0.5
SAME_PALM, HAND_LENGTH = 0.7, 2.6  # in palm sizes


class Hands:
    def __init__(self) -> None:
        self._palms, self._joints = LiteNetwork("palm"), LiteNetwork("hand")
        self._anchors = anchors(GRIDS)

    def near(self, picture: Picture, box: np.ndarray, roll: float) -> Iterator[np.ndarray]:
        """The 21 joints of each hand around a face, in picture pixels."""
        for centre, size, towards in self._propose(picture, box, roll):
            angle = float(np.arctan2(towards[0], -towards[1]))
            middle = centre + size / 2 * np.array([np.sin(angle), -np.cos(angle)])
            matrix = crop_matrix(middle, HAND_LENGTH * size, angle, HAND_SIDE)
            joints, score, *_ = self._joints(rgb_crop(picture, matrix, HAND_SIDE))
            if score[0] > HAND_SCORE:
                yield restored(joints.reshape(-1, 3)[:, :2], matrix)

    def _propose(
        self, picture: Picture, box: np.ndarray, roll: float
    ) -> Iterator[tuple[np.ndarray, float, np.ndarray]]:
        """Each palm's centre, its size, and the way that its fingers point."""
        matrix = box_matrix(box, roll, SEARCHED, PALM_SIDE)
        palms, logits = self._palms(rgb_crop(picture, matrix, PALM_SIDE))
        palms, starts = palms.reshape(len(logits), -1, 2), PALM_SIDE * self._anchors
        centres = starts + palms[:, CENTRE]
        for _ in range(MOST_HANDS):
            best = logits.argmax()
            if logits[best] < PALM_LOGIT:
                return
            points = starts[best] + palms[best, [CENTRE, WRIST, KNUCKLE]]
            centre, wrist, knuckle = restored(points, matrix)
            size = max(float(palms[best, SIZE].max()), 1)
            yield centre, size / float(np.hypot(*matrix[0, :2])), knuckle - wrist
            logits[np.linalg.norm(centres - centres[best], axis=1) < SAME_PALM * size] = -np.inf
