"""MediaPipe's BlazeFace (Bazarevsky et al. 2019): one network for near faces, and one for far."""

import cv2
import numpy as np

from disguise.boxes import suppress
from disguise.models.litert import LiteNetwork, anchors

# The input's side, and each grid's cells to a side and faces proposed for each cell.
LAYOUTS = {"blazeface_near": (128, ((16, 2), (8, 6))), "blazeface_far": (192, ((48, 1),))}
CENTRE, SIZE, EYES = 0, 1, [2, 3]  # of a face's eight pairs of numbers
LEAST_LOGIT, SAME_FACE = -2, 0.3
# Its square leaves out the forehead. In that square's sides: CenterFace's box, and how much higher.
WIDTH, HEIGHT, LIFT = 0.97, 1.26, 0.13


class BlazeFace:
    """For one thread."""

    def __init__(self, model: str) -> None:
        self.side, grids = LAYOUTS[model]
        self._network, self._anchors = LiteNetwork(model), self.side * anchors(grids)

    def __call__(self, crop: np.ndarray) -> np.ndarray:
        """Rows as from `CenterFace`, for a square BGR crop of `side` pixels."""
        faces, logits = self._network(cv2.cvtColor(crop, cv2.COLOR_BGR2RGB) / np.float32(127.5) - 1)
        hits = logits > LEAST_LOGIT
        faces = faces.reshape(len(logits), -1, 2)[hits]
        across, down = np.diff(faces[:, EYES], axis=1)[:, 0].T
        roll, sides = np.arctan2(down, across), np.abs(faces[:, SIZE])
        upwards = np.column_stack([np.sin(roll), -np.cos(roll)])
        centre = self._anchors[hits] + faces[:, CENTRE] + LIFT * sides * upwards
        half, score = sides * (WIDTH, HEIGHT) / 2, 1 / (1 + np.exp(-logits[hits]))
        found = np.column_stack([centre - half, centre + half, score, roll])
        return found[suppress(found, SAME_FACE)]
