"""Draw the character over the subject. The picture under the face is never read."""

from functools import cache, cached_property

import cv2
import numpy as np

from disguise.boxes import around, centres
from disguise.methods.base import CannotDisguise, Face
from disguise.methods.mesh.cues import TEETH_CUES
from disguise.methods.mesh.doubts import doubt_of
from disguise.methods.mesh.edge import FEATHER, Edge
from disguise.methods.mesh.features import Features
from disguise.methods.mesh.fitting import Fitting
from disguise.methods.mesh.geometry import (
    OVAL,
    face_width,
    posed,
    template,
    turn,
    with_skirt,
)
from disguise.methods.mesh.raster import texture_map
from disguise.methods.mesh.rays import outline, ray_ends
from disguise.methods.mesh.refusals import refusals, wipe_padding, with_forehead
from disguise.methods.mesh.rig import Look, brow_changes, retarget
from disguise.methods.mesh.sighting import Frame, Tracker
from disguise.methods.mesh.skin import Skin
from disguise.video.picture import BT601, RED_BLUE_WEIGHTS, Picture

MAX_DRAWN_WIDTH = 200  # a larger face is drawn at this width and enlarged, as its texture would be
NOISE_SIDE, NOISE_SHIFT = 512, 256


class MeshSwap:
    action = "swapped"

    def __init__(self, fitting: Fitting) -> None:
        self._fitting = fitting
        self._features = Features(lambda colours: fitting.black + colours * fitting.gain)
        red, blue = RED_BLUE_WEIGHTS[BT601]
        grey = np.tile([blue, 1 - red - blue, red], (3, 1))
        self._fading = grey + fitting.saturation * (np.eye(3) - grey)
        self._tone = self._fading @ fitting.tone
        self._skin = cache(lambda level: Skin(fitting, 2 ** (level / 4)))
        noise = np.random.default_rng(0).standard_normal((NOISE_SIDE, NOISE_SIDE), np.float32)
        self._noise = cv2.merge([noise * np.float32(fitting.grain)] * 3)

    @cached_property
    def _tracker(self) -> Tracker:
        return Tracker()

    def locate(self, picture: Picture, box: np.ndarray, roll: float) -> np.ndarray:
        """`Face.landmarks` for a lone photograph of the subject."""
        self._tracker.reset()
        return self._tracker.look(Frame(0, picture, box, roll))

    def apply(self, picture: Picture, face: Face) -> str:
        fitting, row = self._fitting, _trusted_row(face)
        pose, shape = row["pose"].astype(float), row["shape"].astype(np.float32)
        width, turned = float(face_width(pose)), float(turn(pose))
        brows = brow_changes(row["cues"].astype(float), fitting.cues, turned)
        look = retarget(shape, brows, fitting.neutral, fitting.shape)

        real, drawn = (posed(with_forehead(each), pose)[:, :2] for each in (shape, look.shape))
        centre = centres(around(real)).round()
        wiped = outline(real - centre, float(wipe_padding(pose)) + face.margin)
        own = outline(drawn - centre, FEATHER * width / 4)
        region = picture.region(around(centre + ray_ends(np.maximum(wiped + 3, own) + 2)))
        if region is None:
            raise CannotDisguise("outside the picture")

        x1, y1, x2, y2 = region
        pose[:2, 3] -= x1, y1
        image = self._character(look, pose, row, x2 - x1, y2 - y1)
        edge = Edge(centre - (x1, y1), wiped, own, pose)
        image, alpha = edge.blended(image, picture.bgr(region), self._tone)
        image += self._grain(face.frame, x2 - x1, y2 - y1)
        picture.paste(region, cv2.convertScaleAbs(np.maximum(image, 0, out=image)), alpha)
        return doubt_of(row)

    def _character(
        self, look: Look, pose: np.ndarray, row: np.ndarray, width: int, height: int
    ) -> np.ndarray:
        """The lit character, as float BGR."""
        fitting, mean, shape = self._fitting, template(), look.shape
        zoom = min(1, MAX_DRAWN_WIDTH / float(face_width(pose)))
        columns, rows = max(1, round(width * zoom)), max(1, round(height * zoom))
        pose = pose * np.array([[columns / width], [rows / height], [zoom]])
        size, points = float(face_width(pose)), with_skirt(posed(shape, pose))
        where = texture_map(points, mean.layout, mean.triangles, columns, rows)
        image = self._skin(round(4 * np.log2(size))).at(where, look)
        for side in np.argsort(-pose[2, 0] * np.array([-1, 1])):  # the far eye first
            self._features.draw_eye(image, shape, pose, side)
        self._features.draw_mouth(image, look, pose, row["cues"][TEETH_CUES])

        light = row["light"].astype(np.float32)
        across = (where[..., 0].clip(0.2, 0.8) - 0.5) / np.ptp(mean.layout[OVAL, 0])
        gain = cv2.exp(across * light[3] + np.log(light[:3] / fitting.skin).mean())
        image = cv2.transform(image * cv2.merge([gain] * 3), self._fading)
        blur = np.sqrt(max(0.1, float(fitting.blur * zoom) ** 2 - 0.8))
        image = cv2.GaussianBlur(image, (5, 5), min(blur, 0.003 * size + 0.3))
        return image if zoom == 1 else cv2.resize(image, (width, height))

    def _grain(self, frame: int, width: int, height: int) -> np.ndarray:
        x, y = frame * 37 % NOISE_SHIFT, frame * 101 % (NOISE_SHIFT - 5)
        noise = self._noise
        if max(width, height) > NOISE_SIDE - NOISE_SHIFT:
            noise = cv2.repeat(noise, height // NOISE_SIDE + 2, width // NOISE_SIDE + 2)
        return noise[y : y + height, x : x + width]


def _trusted_row(face: Face) -> np.ndarray:
    row = face.landmarks
    if row is None:
        raise CannotDisguise("no landmarks")
    if reason := refusals(row[None], face.box[None], np.array([face.margin]))[0]:
        raise CannotDisguise(reason)
    return row
