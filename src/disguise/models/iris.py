"""MediaPipe's iris network: the lids and the iris of one eye."""

from dataclasses import dataclass

import numpy as np

from disguise.models.crops import crop_matrix, restored
from disguise.models.face_mesh import HALF_PIXEL
from disguise.models.litert import LiteNetwork, rgb_crop
from disguise.video.picture import Picture

SIDE = 64
MARGIN = 2.3
# The mesh points that the network's first 16 stand for: the lower lid from the outer corner to
# the inner, then the upper lid between them. The eye on the picture's left comes first.
LIDS = (
    (33, 7, 163, 144, 145, 153, 154, 155, 133, 246, 161, 160, 159, 158, 157, 173),
    (263, 249, 390, 373, 374, 380, 381, 382, 362, 466, 388, 387, 386, 385, 384, 398),
)


@dataclass(frozen=True)
class Eyes:
    """In picture pixels; the eye on the picture's left comes first."""

    lids: np.ndarray  # 2 × 16 × 2, in the order of LIDS
    centres: np.ndarray  # 2 × 2
    radii: np.ndarray  # 2


class Iris:
    def __init__(self) -> None:
        self._network = LiteNetwork("iris")

    def __call__(self, picture: Picture, mesh: np.ndarray) -> Eyes:
        """Both eyes of a face whose 468 mesh points are known."""
        lids, irises = [], []
        for mirrored, points in zip((False, True), LIDS, strict=True):
            outer, inner = mesh[points[0], :2], mesh[points[8], :2]
            x, y = (outer - inner) if mirrored else (inner - outer)
            length = max(float(np.hypot(x, y)) * MARGIN, 1)
            matrix = crop_matrix((outer + inner) / 2, length, float(np.arctan2(y, x)), SIDE)
            if mirrored:  # the network knows only one side's eye
                matrix[0] = [0, 0, SIDE] - matrix[0]
            contour, iris = self._network(rgb_crop(picture, matrix, SIDE))
            lids.append(restored(contour.reshape(-1, 3)[:16, :2] - HALF_PIXEL[:2], matrix))
            irises.append(restored(iris.reshape(-1, 3)[:, :2] - HALF_PIXEL[:2], matrix))
        rims = np.array(irises)
        radii = np.linalg.norm(rims[:, 1:] - rims[:, :1], axis=-1).mean(axis=1)
        return Eyes(np.array(lids), rims[:, 0], radii)
