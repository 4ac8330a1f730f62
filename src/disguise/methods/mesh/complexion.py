"""Tell the subject's skin, by its hue, from glasses, a mask, a cup or a toy in front of it."""

from typing import NamedTuple

import cv2
import numpy as np

from disguise.boxes import around
from disguise.methods.mesh.geometry import SKIN
from disguise.video.picture import Picture

# Mesh points. The forehead and the lower face show skin when the cheeks are hidden.
SPARE = [109, 67, 104, 107, 338, 297, 333, 336, 216, 214, 202, 201, 436, 434, 422, 421]
AROUND_THE_MOUTH = [165, 186, 57, 43, 106, 83, 391, 410, 287, 273, 335, 313]
SAMPLES = np.concatenate([SKIN.ravel(), SPARE, AROUND_THE_MOUTH])
SKIN_HUE = (0.17, 0.28)  # the logs of green over blue, and of red over green
LIKELIEST = 9  # samples: those nearest to that hue give this face's own, whatever the lamp's colour
LAMPLIGHT = 0.3  # a lack of blue counts this little, or a warm lamp would make a blue mask the skin
HUE_SPREAD, HUE_GRAIN = 0.12, 5  # within one face; and grey levels, which blur a dark sample's hue


class Complexion(NamedTuple):
    colours: np.ndarray  # BGR at SKIN, with the skin's own where something else was found
    mouth_oddness: float  # how far most of the mouth's surroundings are from skin, in hue spreads


def complexion(picture: Picture, points: np.ndarray) -> Complexion:
    region = picture.region(around(points))
    if region is None:
        return Complexion(np.full((*SKIN.shape, 3), 128.0), 0)
    where = (points[None, SAMPLES, :2] - region[:2]).astype(np.float32)
    image = picture.bgr(region)
    colours = 1.0 + cv2.remap(image, where, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)[0]
    hues, mouth = np.diff(np.log(colours + 3)), len(SAMPLES) - len(AROUND_THE_MOUTH)
    yellower, redder = (hues[:mouth] - SKIN_HUE).T
    likeliest = np.argsort(np.hypot(np.minimum(yellower, LAMPLIGHT * yellower), redder))[:LIKELIEST]
    hue, skin = (np.sort(each[likeliest], axis=0)[LIKELIEST // 2] for each in (hues, colours))
    # A ratio is as unsure as its darker colour: under a warm lamp, skin has almost no blue.
    spreads = HUE_SPREAD + HUE_GRAIN / np.minimum(colours[:, :-1], colours[:, 1:])
    oddness = np.hypot(*((hues - hue) / spreads).T)
    colours += (oddness[:, None] - 1).clip(0, 1) * (skin - colours)
    most = np.sort(oddness[mouth:])[len(AROUND_THE_MOUTH) // 3]
    return Complexion(colours[: SKIN.size].reshape(*SKIN.shape, 3), float(most))
