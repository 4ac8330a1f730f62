"""The benchmarks' test for real pixels must see a leak, or its zeros mean nothing."""

import numpy as np
import pandas as pd
import pytest
from leaks import passing
from scenes import Actor, Scene, heads
from support import CARPHONE, clip, write_clip

from disguise.boxes import CORNERS
from disguise.methods.render import Renderer
from disguise.methods.solid import Solid


@pytest.mark.parametrize("light", [1, 0.1])
def test_a_missing_or_short_cover_lets_real_pixels_pass(tmp_path, light):
    scene = Scene([Actor(heads(clip(CARPHONE), 1), [0, 2], [100 + 100j], [80], light=light)])
    images = [scene.stage(np.full((200, 200, 3), 20, np.uint8), number) for number in range(3)]
    whole, above_the_mouth = [70, 60, 130, 140], [70, 60, 130, 105]
    faces = pd.DataFrame([whole, above_the_mouth], columns=CORNERS).assign(
        frame=[0, 1], role="cover", source="detected", roll=0, margin=0
    )
    video = write_clip(tmp_path / "a.mp4", images)
    assert passing(scene, video, Renderer(faces, Solid()), [0, 1, 2]) == [1, 2]
