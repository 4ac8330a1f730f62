"""Turn a stream of faces into named sets of embeddings, for every recogniser at once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from disguise.evaluation.conditions import BLUR_SCALES
from disguise.files import atomic
from disguise.methods.base import Face
from disguise.methods.blur import Blur
from disguise.models.recognisers import RECOGNISERS, ChipCutter, Recogniser
from disguise.video.picture import Picture

BATCH = 32


class Embedder:
    def __init__(self, recognisers: Mapping[str, Recogniser]) -> None:
        self.cut, self._recognisers = ChipCutter(), recognisers
        self._waiting: list[tuple[str, np.ndarray]] = []
        self._vectors: dict[str, list[np.ndarray]] = defaultdict(list)

    @classmethod
    def of(cls, names: Sequence[str]) -> Embedder:
        return cls({name: RECOGNISERS[name]() for name in names})

    def add(self, kind: str, picture: Picture, face: Face) -> None:
        self.add_chip(kind, self.cut(picture, face.box, face.roll))

    def add_blurred(self, picture: Picture, face: Face) -> None:
        """The face under each of the paper's blur scales."""
        for kind, scale in BLUR_SCALES.items():
            blurred = picture.copy()
            Blur(scale).apply(blurred, face)
            self.add(kind, blurred, face)

    def add_chip(self, kind: str, chip: np.ndarray) -> None:
        self._waiting.append((kind, chip))
        if len(self._waiting) == BATCH:
            self._flush()

    def arrays(self) -> dict[str, np.ndarray]:
        """The rows of each set in the order added, under the key `{recogniser} {kind}`."""
        if self._waiting:
            self._flush()
        return {key: np.array(vectors) for key, vectors in self._vectors.items()}

    def _flush(self) -> None:
        kinds, chips = zip(*self._waiting, strict=True)
        for name, recognise in self._recognisers.items():
            for kind, vector in zip(kinds, recognise(chips), strict=True):
                self._vectors[f"{name} {kind}"].append(vector)
        self._waiting = []


def save_arrays(arrays: Mapping[str, np.ndarray], path: Path) -> None:
    with atomic(path) as scratch:
        np.savez(scratch, allow_pickle=False, **arrays)
