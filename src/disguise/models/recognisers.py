"""Face recognisers. Each turns aligned chips into embeddings, compared by cosine."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

import cv2
import dlib
import numpy as np

from disguise.models.crops import box_matrix
from disguise.models.dlib_resnet import ResNet
from disguise.models.store import paper_library, weights
from disguise.video.picture import Picture
from disguise.video.stretch import displayed_face

CHIP_SIDE = 150
CONTEXT_SIDE = 256


class ChipCutter:
    """Aligns the face in a known box by dlib's five points, so no detector has to find it."""

    def __init__(self) -> None:
        self._points = dlib.shape_predictor(str(weights("dlib_5_points")))

    def __call__(self, picture: Picture, box: np.ndarray, roll: float = 0) -> np.ndarray:
        """A 150-pixel BGR chip."""
        picture, box, roll = displayed_face(picture, box, roll)
        context = picture.warp(box_matrix(box, roll, 2, CONTEXT_SIDE), CONTEXT_SIDE)
        # dlib's boxes are square and start at the brows; ours start at the hairline.
        points = self._points(context[..., ::-1].copy(), dlib.rectangle(74, 84, 182, 192))
        return dlib.get_face_chip(context, points, CHIP_SIDE, 0.25)


class Recogniser(Protocol):
    def __call__(self, chips: Sequence[np.ndarray]) -> np.ndarray:
        """One unit-length row for each of at least one BGR chip."""


class DlibResnet:
    def __init__(self) -> None:
        self._network = ResNet()

    def __call__(self, chips: Sequence[np.ndarray]) -> np.ndarray:
        colours = [cv2.cvtColor(chip, cv2.COLOR_BGR2RGB) for chip in chips]
        return unit(np.array([self._network(chip) for chip in colours]))


class DeepfaceModel:
    def __init__(self, asset: str, model_name: str) -> None:
        weights(asset)  # the library would download a missing file
        self._library, self._model_name = paper_library("deepface.DeepFace"), model_name

    def __call__(self, chips: Sequence[np.ndarray]) -> np.ndarray:
        results = self._library.represent(list(chips), self._model_name, detector_backend="skip")
        per_chip = [results] if len(chips) == 1 else results
        return unit(np.array([faces[0]["embedding"] for faces in per_chip]))


def unit(vectors: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return (vectors / lengths.clip(min=1e-30)).astype(np.float32)


RECOGNISERS: dict[str, Callable[[], Recogniser]] = {
    "dlib": DlibResnet,
    "facenet": partial(DeepfaceModel, "facenet", "Facenet"),
    "deepface": partial(DeepfaceModel, "deepface", "DeepFace"),
    "arcface": partial(DeepfaceModel, "arcface", "ArcFace"),
}
