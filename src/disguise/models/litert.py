from collections.abc import Sequence
from copy import copy
from typing import Any

import cv2
import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter

from disguise.models.store import weights
from disguise.video.picture import Picture


class LiteNetwork:
    """A `.tflite` model, by name or as bytes, on one thread: these are too small for more."""

    def __init__(self, model: str | bytes) -> None:
        content = weights(model).read_bytes() if isinstance(model, str) else model
        self._interpreter = Interpreter(model_content=content, num_threads=1)
        self._interpreter.allocate_tensors()
        self._inputs = [each["index"] for each in self._interpreter.get_input_details()]
        self._outputs = [each["index"] for each in self._interpreter.get_output_details()]

    def __call__(self, *images: np.ndarray) -> list[np.ndarray]:
        for index, image in zip(self._inputs, images, strict=True):
            self._interpreter.set_tensor(index, image[None].astype(np.float32, copy=False))
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(output).ravel() for output in self._outputs]


def rgb_crop(picture: Picture, matrix: np.ndarray, side: int) -> np.ndarray:
    """A crop as MediaPipe's networks take it: RGB, from 0 to 1."""
    return cv2.cvtColor(picture.warp(matrix, side), cv2.COLOR_BGR2RGB).astype(np.float32) / 255


def anchors(grids: Sequence[tuple[int, int]]) -> np.ndarray:
    """Where proposals start, from 0 to 1, for grids of (cells, proposals in each)."""
    return np.concatenate(
        [
            (np.indices((cells, cells)).T + 0.5).reshape(-1, 2).repeat(each, axis=0) / cells
            for cells, each in grids
        ]
    )


def excerpt(model: schema.ModelT, inputs: Sequence[str], outputs: Sequence[str]) -> bytes:
    """The part of a model that computes some of its tensors from others."""
    part: Any = copy(model)  # the schema calls every field optional
    graph = copy(part.subgraphs[0])
    numbers = {tensor.name.decode(): number for number, tensor in enumerate(graph.tensors)}
    graph.inputs, graph.outputs = ([numbers[name] for name in names] for names in (inputs, outputs))
    needed, kept = set(graph.outputs), []
    for operator in reversed(graph.operators):
        if needed.intersection(operator.outputs).difference(graph.inputs):
            needed.update(operator.inputs)
            kept.append(operator)
    graph.operators, part.subgraphs = kept[::-1], [graph]
    builder = flatbuffers.Builder()
    builder.Finish(part.Pack(builder), b"TFL3")
    return bytes(builder.Output())
