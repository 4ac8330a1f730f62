"""Make a character from pictures of a face."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from disguise.boxes import around
from disguise.errors import DisguiseError
from disguise.methods.mesh.character import SIDE, Character, skin_colour
from disguise.methods.mesh.eyes import with_eyes
from disguise.methods.mesh.geometry import (
    EYE_OUTLINES,
    MOUTH_OUTLINE,
    OVAL,
    eye_openings,
    face_width,
    fit_pose,
    mouth_opening,
    posed,
    smile_of,
    template,
    turn,
    unposed,
    with_skirt,
)
from disguise.methods.mesh.raster import texture_map
from disguise.methods.mesh.rig import at_rest
from disguise.models.attention_mesh import AttentionMesh
from disguise.models.centerface import CenterFace
from disguise.models.crops import box_matrix, transformed
from disguise.models.face_mesh import mesh_roll
from disguise.models.iris import Iris
from disguise.tracking.detectors import main_faces
from disguise.video.picture import Picture
from disguise.video.stills import stills

MAX_PICTURES = 24
MAX_TURN = 35
CROP = 384
PARTED = 0.025  # face widths
LID_SHADE = np.array([0.66, 0.66, 0.72])


@dataclass(frozen=True)
class Portrait:
    image: np.ndarray
    points: np.ndarray  # 3D, in the image

    @property
    def pose(self) -> np.ndarray:
        return fit_pose(template().shape, self.points)

    @property
    def shape(self) -> np.ndarray:
        return unposed(self.points, self.pose)

    def texture(self) -> np.ndarray:
        layout = np.pad(template().layout * SIDE, [(0, 0), (0, 1)])
        sources = with_skirt(self.points)[:, :2]
        where = texture_map(layout, sources, template().triangles, SIDE, SIDE)
        return cv2.remap(self.image, where, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def portraits(pictures: Iterable[Picture]) -> Iterator[Portrait]:
    mesh, iris = AttentionMesh(), Iris()
    for picture, face in main_faces(pictures, CenterFace()):
        if (found := mesh.mesh(picture, face[:4], face[5])) is not None:
            points = posed(*with_eyes(picture, found, iris(picture, found))[:2])
            matrix = box_matrix(around(points), mesh_roll(points), 1.4, CROP)
            depth = points[:, 2] * np.hypot(*matrix[0, :2])
            image = picture.warp(matrix, CROP)
            yield Portrait(image, np.column_stack([transformed(points, matrix), depth]))


def _mask(outlines: Iterable[np.ndarray]) -> np.ndarray:
    polygons = [(template().layout[each] * SIDE).round().astype(np.int32) for each in outlines]
    return cv2.fillPoly(np.zeros((SIDE, SIDE), np.uint8), polygons, 1)


def _depth(mask: np.ndarray) -> np.ndarray:
    """How far each texel lies inside a mask, in sides of the texture."""
    return cv2.distanceTransform(mask, cv2.DIST_L2, 5)[..., None] / SIDE


def only_skin(texture: np.ndarray) -> np.ndarray:
    """Carry the skin out over hair and background, and close the eyes' and the mouth's holes."""
    # Lashes go too: they are drawn afresh, or a closing lid would stretch them over the eye.
    lashes = cv2.dilate(_mask(EYE_OUTLINES), np.ones((9, 9), np.uint8), anchor=(4, 2))
    texture = cv2.inpaint(texture, lashes | _mask([MOUTH_OUTLINE]), 2, cv2.INPAINT_TELEA)
    lids = cv2.GaussianBlur(lashes.astype(np.float32), None, 1.5)[..., None]
    texture = texture + 0.7 * lids * (LID_SHADE * skin_colour(texture) - texture)
    keep = ((_depth(_mask([OVAL])) - 0.035) / 0.06).clip(0, 1)
    known = np.dstack([texture * keep, keep]).astype(np.float32)
    blurs = [cv2.GaussianBlur(known, None, SIDE * s) * s**-4 for s in (0.015, 0.05, 0.15)]
    spread = np.sum(blurs, axis=0)
    beyond = spread[..., :3] / spread[..., 3:]
    return (beyond + keep * (texture - beyond)).round().clip(0, 255).astype(np.uint8)


def _unfitness(portrait: Portrait, model: Character) -> float:
    """Lowest for a large, frontal face at rest, with its eyes open and nothing in front of it."""
    shape, mean = portrait.shape, template().shape
    closed = max(0, 0.8 - eye_openings(shape).mean() / eye_openings(mean).mean())
    expression = abs(smile_of(shape - mean)) + 20 * mouth_opening(shape) + 4 * closed
    detail = _detail(portrait.texture())
    clear = np.corrcoef(np.reshape([detail, detail[:, ::-1], _detail(model.textures[0])], (3, -1)))
    pose = turn(portrait.pose) / 10 + 100 / face_width(portrait.pose)
    return float(pose + expression - 10 * clear[0, 1:].sum())


def _detail(texture: np.ndarray) -> np.ndarray:
    """The features of the middle of a face, without its light."""
    grey = np.log1p(texture.mean(axis=-1))
    detail = cv2.GaussianBlur(grey, None, 1.5) - cv2.GaussianBlur(grey, None, 10)
    return detail[SIDE * 2 // 5 : SIDE * 5 // 6, SIDE * 3 // 10 : SIDE * 7 // 10 + 1]


def own_character(source: Path) -> Character:
    """From the best picture in a user's image, video or folder. Our own lends it a smile."""
    model = Character.shipped()
    frontal = (p for p in portraits(stills(source, MAX_PICTURES)) if turn(p.pose) < MAX_TURN)
    best = min(frontal, key=lambda portrait: _unfitness(portrait, model), default=None)
    if best is None:
        raise DisguiseError(
            f"The character {source} shows no face that looks at the camera. Name a frontal "
            "portrait, or leave `character` empty to use one of ours."
        )
    own, (rest, smiling) = only_skin(best.texture()), model.textures.astype(np.float32)
    smile = float(smile_of(best.shape - template().shape).clip(0, 1))
    creases = cv2.GaussianBlur((smiling + 30) / (rest + 30), None, 1.5)
    lent = rest * skin_colour(own) / model.skin
    # Ours also stands in for the rim, which hair often hides, and for lips that were parted.
    keep = ((_depth(_mask([OVAL])) - 0.07) / 0.07).clip(0, 1)
    if mouth_opening(best.shape) > PARTED:
        keep *= ((_depth(1 - _mask([MOUTH_OUTLINE])) - 0.035) / 0.04).clip(0, 1)
    texture = lent + keep * (own * creases**-smile - lent)
    textures = np.stack([texture, texture * creases]).clip(0, 255).astype(np.uint8)
    # One view says little of depth, and some of its expression is still in the shape.
    return Character(model.shape + [0.6, 0.6, 0] * (at_rest(best.shape) - model.shape), textures)
