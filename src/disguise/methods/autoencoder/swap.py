"""Put the character's decoded face over the subject's."""

from pathlib import Path

import cv2
import numpy as np
import torch

from disguise.boxes import around, grown, padded, sizes
from disguise.methods.autoencoder.geometry import alignment, hull_mask, outline
from disguise.methods.autoencoder.model_file import read_model, stored_network
from disguise.methods.base import CannotDisguise, Face
from disguise.models.crops import transformed
from disguise.models.store import torch_device
from disguise.video.picture import Picture

MIN_MASK_SHARE = 0.7  # of the subject's face, that the decoder must claim to have drawn
MAX_TURN = 1.15  # the nose's offset from the middle of the jaw, in half-widths: about 55°
MAX_MARGIN = 0.25  # of the box; past it, nothing says that the landmarks are on the face
FEATHER = 0.025  # of the face's size
CONTRAST_LIMITS = (0.6, 1.25)


class Swap:
    action = "swapped"

    def __init__(self, model: Path) -> None:
        stored = read_model(model)
        self._trained = len(stored["losses"]) > 0
        self._device = torch_device()
        self._network = stored_network(stored).to(self._device).eval()

    def apply(self, picture: Picture, face: Face) -> None:
        points = self._trusted_points(face)
        recipe = self._network.recipe
        matrix = alignment(points, recipe.resolution, recipe.architecture)
        crop = picture.warp(matrix, recipe.resolution).astype(np.float32) / 255
        drawn, claimed = self._decode(crop)
        real = hull_mask(crop.shape, transformed(outline(points), matrix))
        area = cv2.contourArea(cv2.convexHull(transformed(outline(points), matrix).astype("f4")))
        # Written so that a NaN fails too.
        if not ((real * claimed).sum() >= MIN_MASK_SHARE * area and np.isfinite(drawn).all()):
            raise CannotDisguise("empty mask")
        drawn = _recoloured(_extended(drawn, claimed), crop, real * claimed)
        _merge(picture, drawn, matrix, outline(points))

    def _trusted_points(self, face: Face) -> np.ndarray:
        points = face.landmarks
        if not self._trained:
            raise CannotDisguise("no faces to train on")
        if points is None or not np.isfinite(points).all():
            raise CannotDisguise("no landmarks")
        if face.margin > MAX_MARGIN * sizes(face.box).mean():
            raise CannotDisguise("uncertain position")
        across = points[15] - points[1]
        if abs(2 * (points[30] - points[1]) @ across - across @ across) >= MAX_TURN * (
            across @ across
        ):
            raise CannotDisguise("profile")
        return points

    @torch.inference_mode()
    def _decode(self, crop: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        images, masks = self._network.swap(
            torch.from_numpy(crop).to(self._device).permute(2, 0, 1)[None]
        )
        return images[0].permute(1, 2, 0).cpu().numpy(), masks[0, 0].cpu().numpy()


def _extended(image: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """Carry the skin outwards, for wherever the subject's face is wider than the character's."""
    side = len(image)
    # The rim of the character's mask holds hair and background, so it is left out.
    rim = np.ones((3, side // 10 | 1), np.uint8)
    weight = cv2.GaussianBlur(cv2.erode(mask, rim), None, side / 64)[..., None] ** 2
    weighted = np.dstack([image * weight, weight])
    small = cv2.resize(weighted, (side // 4, side // 4), interpolation=cv2.INTER_AREA)
    spread = cv2.GaussianBlur(small, None, side / 100) + 1e-3 * small.mean(axis=(0, 1))
    skin = cv2.resize(spread[..., :3] / spread[..., 3:], (side, side))
    return image * weight + skin * (1 - weight)


def _recoloured(image: np.ndarray, scene: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Reinhard's transfer in LAB, with a tilted mean so that light from one side carries over."""
    new, old = (cv2.cvtColor(i, cv2.COLOR_BGR2LAB).reshape(-1, 3) for i in (image, scene))
    weights = weight.reshape(-1, 1) / weight.sum()
    plane = np.column_stack([np.ones(weight.size), *np.indices(weight.shape).reshape(2, -1)])
    fit = np.linalg.solve(plane.T @ (plane * weights), (plane * weights).T)
    new_detail, old_light = new - plane @ (fit @ new), plane @ (fit @ old)
    spreads = [np.sqrt((weights * d**2).sum(axis=0)) for d in (old - old_light, new_detail)]
    contrast = np.clip(spreads[0] / (spreads[1] + 1e-6), *CONTRAST_LIMITS)
    matched = (old_light + new_detail * contrast).reshape(image.shape).astype(np.float32)
    return cv2.cvtColor(matched, cv2.COLOR_LAB2BGR)


def _merge(picture: Picture, drawn: np.ndarray, matrix: np.ndarray, edge: np.ndarray) -> None:
    """The feather lies wholly outside the edge, so none of the real face shows through."""
    feather = max(1.5, FEATHER * float(sizes(around(edge)).mean()))
    region = picture.region(grown(padded(around(edge), 0.15), 4))
    if region is None:
        raise CannotDisguise("landmarks outside the picture")
    width, height = region[2] - region[0], region[3] - region[1]
    outside = hull_mask((height, width), edge - region[:2]) < 0.5
    distance = cv2.distanceTransform(outside.astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    ramp = (1 - (distance - 1) / (2 * feather)).clip(0, 1)
    local = np.column_stack([matrix[:, :2], matrix[:, 2] + matrix[:, :2] @ region[:2]])
    if (shrink := np.hypot(*matrix[0, :2])) > 1:  # a small face would alias
        drawn = cv2.GaussianBlur(drawn, None, 0.4 * shrink)
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    image = cv2.warpAffine(
        drawn, local, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE
    )
    picture.paste(
        region, (image.clip(0, 1) * 255).round().astype(np.uint8), ramp**2 * (3 - 2 * ramp)
    )
