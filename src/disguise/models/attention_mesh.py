"""MediaPipe's attention mesh (Grishchenko et al. 2020), which looks again at the lips and eyes.

It tells shut lips from parted ones on a small face, where the plain mesh hardly does. LiteRT lacks
the operators that crop its feature map, so it runs in two halves and the crops are made here.
"""

from functools import cache
from threading import Lock

import cv2
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from flatbuffers import flexbuffers

from disguise.models.crops import transformed
from disguise.models.face_mesh import SIDE, FaceMesh
from disguise.models.litert import LiteNetwork, excerpt
from disguise.models.store import weights

STRIDE = 4  # pixels of the input to a cell of the feature map
CELLS = 16  # to the side of a part's crop
TRUNK = ["input_1"], ["output_mesh", "conv_faceflag", "p_re_lu_3"]
HEADS = (
    [f"transform_tensor_bilinear_v2{suffix}" for suffix in ("", "_1", "_2")],
    ["conv_lips", "conv_left_eye", "conv_right_eye"],
)
_SPLITTING = Lock()  # tracking threads start together, and would each miss the cache


class AttentionMesh(FaceMesh):
    def __init__(self) -> None:
        with _SPLITTING:
            trunk, heads, self._parts = _halves()
        self._network, self._heads = LiteNetwork(trunk), LiteNetwork(heads)

    def _points(self, crop: np.ndarray) -> tuple[np.ndarray, float]:
        points, presence, features = self._network(crop)
        points, features = points.reshape(-1, 3), features.reshape(*[SIDE // STRIDE] * 2, -1)
        frames = [_frame(points, part) for part in self._parts]
        refined = self._heads(*(_cropped(features, frame) for frame in frames))
        for part, frame, found in zip(self._parts, frames, refined, strict=True):
            points[part["subset_idxs"], :2] = transformed(found.reshape(-1, 2), frame)
        return points, float(presence[0])


@cache
def _halves() -> tuple[bytes, bytes, list[dict]]:
    """Both halves, and how each part is cropped: options that the model's file holds."""
    model = schema.ModelT.InitFromPackedBuf(weights("attention_mesh").read_bytes())
    parts = [
        flexbuffers.Loads(bytes(operator.customOptions))
        for operator in model.subgraphs[0].operators
        if model.operatorCodes[operator.opcodeIndex].customCode == b"Landmarks2TransformMatrix"
    ]
    return excerpt(model, *TRUNK), excerpt(model, *HEADS), parts


def _frame(points: np.ndarray, part: dict) -> np.ndarray:
    """The map from a levelled box around a part onto the input, both in pixels."""
    x, y = points[part["right_rotation_idx"], :2] - points[part["left_rotation_idx"], :2]
    axes = np.array([[x, -y], [y, x]]) / max(np.hypot(x, y), 1e-6)
    level = points[part["subset_idxs"], :2] @ axes
    low, high = level.min(axis=0), level.max(axis=0)
    size = (high - low) * (part["scale_x"], part["scale_y"])
    return np.column_stack([axes * size / (CELLS * STRIDE), axes @ (low + high - size) / 2])


def _cropped(features: np.ndarray, frame: np.ndarray) -> np.ndarray:
    linear = frame[:, :2]
    first_centre = frame[:, 2] / STRIDE + linear.sum(axis=1) / 2 - 0.5
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    matrix = np.column_stack([linear, first_centre])
    return cv2.warpAffine(features, matrix, (CELLS, CELLS), flags=flags)
