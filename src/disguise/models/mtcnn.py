"""MTCNN (Zhang et al. 2016): a proposal network over an image pyramid, then two refinements."""

import cv2
import numpy as np
import torch
from torch.nn import functional

from disguise.boxes import sizes, squared, suppress
from disguise.models.store import torch_device, weights
from disguise.models.torch_files import read_weights

SMALLEST_FACE = 20
PYRAMID_STEP = 0.709
WINDOW, WINDOW_STRIDE = 12, 2
PROPOSAL_SCORE, REFINED_SCORE = 0.6, 0.7
OUTPUT_SIDE = 48


class _Stage:
    """One of the three networks: convolutions with these pooling kernels, then its heads."""

    def __init__(self, name: str, pools: tuple[int, ...], head: str) -> None:
        self.device = torch_device()
        stored = read_weights(weights(name))
        self.state = {key: tensor.to(self.device) for key, tensor in stored.items()}
        self.pools, self.head = pools, head

    def _layer(self, name: str, x: torch.Tensor) -> torch.Tensor:
        apply = functional.conv2d if name.startswith("conv") else functional.linear
        return apply(x, self.state[f"{name}.weight"], self.state[f"{name}.bias"])

    @torch.inference_mode()
    def __call__(self, images: np.ndarray, heads: int = 2) -> list[np.ndarray]:
        """For RGB images: face probabilities, box corrections and, in the last stage, points."""
        x = (torch.from_numpy(images).to(self.device).permute(0, 3, 1, 2).float() - 127.5) / 128
        for depth, pool in enumerate(self.pools, 1):
            x = functional.prelu(self._layer(f"conv{depth}", x), self.state[f"prelu{depth}.weight"])
            if pool:
                x = functional.max_pool2d(x, pool, 2, ceil_mode=True)
        if self.head.startswith("dense"):
            depth = len(self.pools) + 1
            x = self._layer(f"dense{depth}", x.permute(0, 3, 2, 1).flatten(1))
            x = functional.prelu(x, self.state[f"prelu{depth}.weight"])
        logits, *others = (self._layer(f"{self.head}_{n}", x) for n in range(1, heads + 1))
        return [answer.cpu().numpy() for answer in (logits.softmax(dim=1)[:, 1], *others)]


class Mtcnn:
    def __init__(self, threshold: float = 0.7) -> None:
        self.threshold = threshold
        self._propose = _Stage("mtcnn_pnet", (2, 0, 0), "conv4")
        self._refine = _Stage("mtcnn_rnet", (3, 3, 0), "dense5")
        self._output = _Stage("mtcnn_onet", (3, 3, 2, 0), "dense6")

    def __call__(self, image: np.ndarray) -> np.ndarray:
        """Rows of (x1, y1, x2, y2, score, roll) for a BGR image. Roll is always 0."""
        rgb = cv2.cvtColor(image, cv2.COLOR_BGR2RGB)
        found = self._proposals(rgb)
        found = self._rescored(rgb, found[suppress(found, 0.7)], self._refine, 24, REFINED_SCORE)
        found = self._final(rgb, found[suppress(found, 0.7)])
        return np.pad(found[suppress(found, 0.7, nested=True)], ((0, 0), (0, 1)))

    def _proposals(self, rgb: np.ndarray) -> np.ndarray:
        levels = [np.zeros((0, 5))]
        scale = WINDOW / SMALLEST_FACE
        while min(rgb.shape[:2]) * scale >= WINDOW:
            small = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            (scores,), (shifts,) = self._propose(small[None])
            rows, columns = np.nonzero(scores >= PROPOSAL_SCORE)
            corner = np.stack([columns, rows], axis=1) * WINDOW_STRIDE
            boxes = np.hstack([corner, corner + WINDOW]) + shifts[:, rows, columns].T * WINDOW
            level = np.column_stack([boxes / scale, scores[rows, columns]])
            levels.append(level[suppress(level, 0.5)])
            scale *= PYRAMID_STEP
        return np.concatenate(levels)

    def _final(self, rgb: np.ndarray, found: np.ndarray) -> np.ndarray:
        return self._rescored(rgb, found, self._output, OUTPUT_SIDE, self.threshold)

    def _rescored(
        self, rgb: np.ndarray, found: np.ndarray, stage: _Stage, side: int, threshold: float
    ) -> np.ndarray:
        if not len(found):
            return found
        boxes = squared(found)
        scores, shifts = stage(np.stack([self._crop(rgb, box, side) for box in boxes]))
        return np.column_stack([corrected(boxes, shifts), scores])[scores >= threshold]

    def _crop(self, rgb: np.ndarray, box: np.ndarray, side: int) -> np.ndarray:
        return cv2.resize(cut_out(rgb, box), (side, side), interpolation=cv2.INTER_AREA)


def cut_out(rgb: np.ndarray, square: np.ndarray) -> np.ndarray:
    x1, y1, x2, y2 = square
    length = max(2, round(x2 - x1))
    return cv2.getRectSubPix(rgb, (length, length), ((x1 + x2) / 2, (y1 + y2) / 2))


def corrected(boxes: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    return boxes + shifts * np.tile(sizes(boxes), 2)
