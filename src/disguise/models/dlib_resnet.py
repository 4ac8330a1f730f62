"""dlib's face recogniser (King 2017), run with NumPy.

dlib's own wheel has no matrix library, and takes seven times as long for the same numbers.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from disguise.models.store import weights

MEAN_RGB = np.array([122.782, 117.001, 104.298], np.float32)
# The residual blocks at each resolution. After the first group, each starts by halving the image.
GROUPS = (3, 4, 3, 3, 1)
LAYER_NAMES = re.compile(rb"\x01\x05con_4|\x01\x07affine_|\x01\x04fc_2")


@dataclass(frozen=True)
class Convolution:
    """With the scale and shift that follow it folded in."""

    filters: np.ndarray  # row, column, channel in, channel out
    biases: np.ndarray

    def __call__(self, image: np.ndarray, stride: int) -> np.ndarray:
        side = len(self.filters)
        if stride == 1:
            image = _grown(image, np.add(image.shape, (2, 2, 0)), offset=1)
        windows = _windows(image, side, stride).transpose(0, 1, 3, 4, 2)
        return np.tensordot(windows, self.filters, 3) + self.biases


class ResNet:
    def __init__(self) -> None:
        *layers, last = _parameters(weights("dlib_resnet").read_bytes())
        self._projection = last.reshape(-1, 128)
        self._convolutions: list[Convolution] = []
        side, channels = 7, 3
        for stored, affine in zip(layers[::2], layers[1::2], strict=True):
            scale, shift = affine.reshape(2, -1)
            filters, biases = np.split(stored, [-len(scale)])
            filters = filters.reshape(-1, channels, side, side).transpose(2, 3, 1, 0) * scale
            self._convolutions.append(Convolution(filters.copy(), biases * scale + shift))
            side, channels = 3, len(scale)

    def __call__(self, rgb: np.ndarray) -> np.ndarray:
        """The embedding of a 150-pixel chip."""
        layers = iter(self._convolutions)
        image = next(layers)((rgb - MEAN_RGB) / 256, 2)
        image = _windows(np.maximum(image, 0), 3, 2).max(axis=(3, 4))
        for group, blocks in enumerate(GROUPS):
            for block in range(blocks):
                halves = group > 0 and block == 0
                change = np.maximum(next(layers)(image, 2 if halves else 1), 0)
                change = next(layers)(change, 1)
                if halves:
                    image = _windows(image, 2, 2).mean(axis=(3, 4))
                    shape = np.maximum(image.shape, change.shape)
                    image, change = _grown(image, shape), _grown(change, shape)
                image = np.maximum(image + change, 0)
        return image.mean(axis=(0, 1)) @ self._projection


def _windows(image: np.ndarray, side: int, stride: int) -> np.ndarray:
    return sliding_window_view(image, (side, side), (0, 1))[::stride, ::stride]


def _grown(image: np.ndarray, shape: np.ndarray, offset: int = 0) -> np.ndarray:
    """Padded with zeros."""
    grown, (height, width, channels) = np.zeros(shape, np.float32), image.shape
    grown[offset : offset + height, offset : offset + width, :channels] = image
    return grown


def _parameters(content: bytes) -> Iterator[np.ndarray]:
    """Each layer's numbers, from the input on. The file's checksum fixes its layout."""
    position = 0
    while name := LAYER_NAMES.search(content, position):
        position, integers = name.end(), []
        # A tensor opens with a version and four sizes. The last layer puts two sizes before it.
        for _ in range(7 if name[0].endswith(b"fc_2") else 5):
            start = position + 1
            position = start + content[position]
            integers.append(int.from_bytes(content[start:position], "little"))
        values = np.frombuffer(content, "<f4", np.prod(integers[-4:]), position)
        position += values.nbytes
        yield values.copy()
