"""Weights open in both of torch's formats, and a file cannot run code."""

import pickle

import pytest
import torch

from disguise.errors import DisguiseError
from disguise.models.torch_files import read_weights

formats = pytest.mark.parametrize("zipped", [True, False], ids=["zip", "before 1.6"])


class Touch:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


@formats
def test_weights_come_back_as_they_were_saved(tmp_path, zipped):
    layers = torch.nn.Sequential(torch.nn.Conv2d(3, 4, 3), torch.nn.BatchNorm2d(4))
    saved = layers.state_dict(keep_vars=True)
    torch.save(saved, tmp_path / "weights.pt", _use_new_zipfile_serialization=zipped)
    torch.testing.assert_close(read_weights(tmp_path / "weights.pt"), saved, rtol=0, atol=0)


@formats
def test_a_file_that_names_a_function_is_refused(tmp_path, zipped):
    path, mark = tmp_path / "weights.pt", tmp_path / "mark"
    torch.save({"bias": Touch(mark)}, path, _use_new_zipfile_serialization=zipped)
    with pytest.raises(DisguiseError, match=r"weights\.pt is not a file of weights"):
        read_weights(path)
    assert not mark.exists()


def test_a_function_in_the_header_is_refused_too(tmp_path):
    path, mark = tmp_path / "weights.pt", tmp_path / "mark"
    path.write_bytes(pickle.dumps(Touch(mark)))
    with pytest.raises(DisguiseError, match="is not a file of weights"):
        read_weights(path)
    assert not mark.exists()
