"""A short clip of one head that crosses a bare wall."""

import numpy as np
from scenes import Actor
from support import write_clip

from disguise.video.decode import Video

FRAMES = 20


def walking(path, sprites, height, roll=0):
    actor = Actor(sprites, [0, FRAMES - 1], [70 + 80j, 150 + 90j], [height], [roll])
    images = np.full((FRAMES, 160, 224, 3), (170, 185, 195), np.uint8)
    for number, image in enumerate(images):
        actor.draw(image, number)
    return Video.open(write_clip(path, images, 60))
