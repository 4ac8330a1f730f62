"""A frame kept in the encoder's own planes, so that only a face's pixels are ever converted."""

from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

Region = tuple[int, int, int, int]

BT601, BT709, BT2020 = 6, 1, 9  # FFmpeg's colour space numbers
RED_BLUE_WEIGHTS = {BT601: (0.299, 0.114), BT709: (0.2126, 0.0722), BT2020: (0.2627, 0.0593)}


@cache
def _matrices(colorspace: int) -> tuple[np.ndarray, np.ndarray]:
    """Affine maps from BGR to limited-range YUV, and back."""
    red, blue = RED_BLUE_WEIGHTS.get(colorspace, RED_BLUE_WEIGHTS[BT601])
    luma = np.array([blue, 1 - red - blue, red])
    forward = np.eye(4)
    forward[0] = [*luma * 219 / 255, 16]
    forward[1] = [*(np.eye(3)[0] - luma) / (1 - blue) * 112 / 255, 128]
    forward[2] = [*(np.eye(3)[2] - luma) / (1 - red) * 112 / 255, 128]
    return forward[:3], np.linalg.inv(forward)[:3]


@dataclass
class Picture:
    """An upright 8-bit frame: 4:2:0, or 4:4:4 when a side is odd."""

    y: np.ndarray
    u: np.ndarray
    v: np.ndarray
    colorspace: int = BT601
    pixel_aspect: float = 1  # a pixel's width over its height, as displayed

    @classmethod
    def from_bgr(cls, image: np.ndarray, colorspace: int = BT601) -> Picture:
        height, width = image.shape[:2]
        y, u, v = cv2.split(cv2.transform(image, _matrices(colorspace)[0]))
        if width % 2 == height % 2 == 0:
            u, v = _halve(u), _halve(v)
        return cls(y, u, v, colorspace)

    @property
    def width(self) -> int:
        return self.y.shape[1]

    @property
    def height(self) -> int:
        return self.y.shape[0]

    @property
    def _chroma_step(self) -> int:
        return self.width // self.u.shape[1]

    def copy(self) -> Picture:
        return replace(self, y=self.y.copy(), u=self.u.copy(), v=self.v.copy())

    def region(self, box: np.ndarray) -> Region | None:
        """The whole pixels under a box, grown to whole chroma samples; None if off the picture."""
        x1, y1 = (max(0, int(value // 2) * 2) for value in box[:2])
        x2 = min(self.width, -int(-box[2] // 2) * 2)
        y2 = min(self.height, -int(-box[3] // 2) * 2)
        return (x1, y1, x2, y2) if x1 < x2 and y1 < y2 else None

    def planes(self, region: Region) -> list[np.ndarray]:
        """Views of Y, U and V inside a region."""
        x1, y1, x2, y2 = region
        step = self._chroma_step
        chroma = np.s_[y1 // step : y2 // step, x1 // step : x2 // step]
        return [self.y[y1:y2, x1:x2], self.u[chroma], self.v[chroma]]

    def bgr(self, region: Region | None = None) -> np.ndarray:
        y, u, v = self.planes(region or (0, 0, self.width, self.height))
        if self._chroma_step > 1:
            u, v = cv2.resize(u, y.shape[::-1]), cv2.resize(v, y.shape[::-1])
        return cv2.transform(cv2.merge([y, u, v]), _matrices(self.colorspace)[1])

    def warp(self, matrix: np.ndarray, side: int, border: int = cv2.BORDER_REPLICATE) -> np.ndarray:
        """A square BGR crop. `matrix` (2×3) maps picture coordinates to the crop's."""
        corners = np.array([[0, 0, 1], [side, 0, 1], [0, side, 1], [side, side, 1]])
        sources = corners @ cv2.invertAffineTransform(matrix).T
        region = self.region(np.concatenate([sources.min(axis=0) - 2, sources.max(axis=0) + 2]))
        if region is None:
            return np.zeros((side, side, 3), np.uint8)
        image, local = self.bgr(region), matrix.copy()
        local[:, 2] += matrix[:, :2] @ region[:2]
        # warpAffine samples points, so a large face must be shrunk first or it aliases.
        while abs(np.linalg.det(local[:, :2])) < 0.3 and min(image.shape[:2]) > 8:
            image = cv2.pyrDown(image)
            local[:, :2] *= 2
        return cv2.warpAffine(image, local, (side, side), borderMode=border)

    def paste(self, region: Region, image: np.ndarray, alpha: np.ndarray | None = None) -> None:
        """Write a BGR image over a region. Where `alpha` (float32) is 0, no pixel changes."""
        converted = cv2.split(cv2.transform(image, _matrices(self.colorspace)[0]))
        for plane, new in zip(self.planes(region), converted, strict=True):
            weight = alpha
            if plane.shape != new.shape:
                new, weight = _halve(new), None if alpha is None else _halve(alpha)
            plane[:] = new if weight is None else cv2.blendLinear(new, plane, weight, 1 - weight)

    def fill(self, region: Region, grey: int) -> None:
        for plane, value in zip(self.planes(region), (grey, 128, 128), strict=True):
            plane[:] = value


def _halve(plane: np.ndarray) -> np.ndarray:
    return cv2.resize(plane, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
