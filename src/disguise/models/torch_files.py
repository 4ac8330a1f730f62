"""Read weights from before PyTorch 1.6, which torch itself reads only by running what they name."""

import pickle
from contextlib import AbstractContextManager
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any
from unittest.mock import patch

import torch
from torch.serialization import load

from disguise.errors import DisguiseError

# Torch resolves the kinds of storage itself.
TENSOR_PARTS = {
    ("collections", "OrderedDict"),
    ("torch._utils", "_rebuild_parameter"),
    ("torch._utils", "_rebuild_tensor"),
    ("torch._utils", "_rebuild_tensor_v2"),
}


class _TensorUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in TENSOR_PARTS:
            raise pickle.UnpicklingError(f"it names {module}.{name}")
        return super().find_class(module, name)


def _unpickle(file: IO[bytes], **options: Any) -> Any:
    return _TensorUnpickler(file, **options).load()


_TENSORS_ONLY = SimpleNamespace(__name__=__name__, Unpickler=_TensorUnpickler, load=_unpickle)


def read_weights(path: Path | str) -> dict[str, torch.Tensor]:
    """On the CPU."""
    try:
        return load(path, "cpu", _TENSORS_ONLY, weights_only=False)
    except pickle.UnpicklingError as error:
        raise DisguiseError(
            f"{path} is not a file of weights ({error}). Delete it, so that it is fetched again."
        ) from error


def lent_to_a_library() -> AbstractContextManager:
    """`face-alignment` opens its own files, in a way that torch refuses for ones so old."""
    return patch("torch.load", lambda path, **_: read_weights(path))
