import dlib
import numpy as np
import pytest
from support import ACTOR, CARPHONE, clip

from disguise.models.centerface import CenterFace
from disguise.models.dlib_resnet import ResNet
from disguise.models.recognisers import ChipCutter
from disguise.models.store import weights
from disguise.tracking.detectors import main_faces
from disguise.video.decode import Video


@pytest.mark.parametrize("name", [CARPHONE, ACTOR])
def test_embeddings_equal_those_of_dlib_itself(name):
    pictures = (picture for _, picture in Video.open(clip(name)).pictures([20]))
    ((picture, face),) = main_faces(pictures, CenterFace())
    chip = ChipCutter()(picture, face[:4], face[5])[..., ::-1].copy()
    original = dlib.face_recognition_model_v1(str(weights("dlib_resnet")))
    assert np.abs(ResNet()(chip) - original.compute_face_descriptor(chip)).max() < 1e-5
