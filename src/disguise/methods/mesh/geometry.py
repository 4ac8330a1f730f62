"""The parts of the face mesh, and the frame of the head.

A *shape* is the 468 mesh points and then the two iris centres, in the head's frame: x to the
picture's right, y down, z away from the camera, and a typical face 1 wide. A *pose* is the 3×4
map that takes a shape to picture pixels: a similarity, unless it is `squeezed`.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from disguise.models.iris import LIDS

DATA = Path(__file__).parent / "characters"
POINTS = 470
DOWN = np.array([0, 1, 0])
IRISES = np.array([468, 469])
# In eye widths. An iris that looks ahead lies nearer the outer corner than the inner.
IRISES_OUTWARDS = np.array([[-0.03, 0], [0.03, 0]])
EYES = np.array(LIDS)
EYE_CORNERS = EYES[:, [0, 8]]
LOWER_LIDS, UPPER_LIDS = EYES[:, 1:8], EYES[:, 9:]  # point by point opposite each other
EYE_OUTLINES = np.hstack([EYES[:, :9], UPPER_LIDS[:, ::-1]])
UPPER_LIP = np.array([191, 80, 81, 82, 13, 312, 311, 310, 415])  # the inner edges
LOWER_LIP = np.array([95, 88, 178, 87, 14, 317, 402, 318, 324])
MOUTH_OUTLINE = np.array([78, *UPPER_LIP, 308, *LOWER_LIP[::-1]])
OVAL = np.array(
    [
        *(10, 338, 297, 332, 284, 251, 389, 356, 454, 323, 361, 288, 397, 365, 379, 378, 400, 377),
        *(152, 148, 176, 149, 150, 136, 172, 58, 132, 93, 234, 127, 162, 21, 54, 103, 67, 109),
    ]
)
# Points that expressions hardly move: eye corners, the nose's ridge, forehead, temples, cheekbones.
RIGID = np.array(
    [
        *(33, 133, 362, 263, 168, 6, 197, 195, 5, 4, 10, 109, 338, 67, 297),
        *(21, 251, 162, 389, 127, 356, 234, 454, 93, 323, 116, 345),
    ]
)
# Bare skin on most people, in mirrored pairs: the picture's left, then its right.
SKIN = np.array(
    [
        (50, 101, 118, 117, 123, 205, 36, 142, 100, 187, 147, 119, 47, 198, 108, 69),
        (280, 330, 347, 346, 352, 425, 266, 371, 329, 411, 376, 348, 277, 420, 337, 299),
    ]
)


def _averaging(points: np.ndarray) -> np.ndarray:
    """Weights that take the mean of each row of `points`: a product is quicker than indexing."""
    return (points[..., None] == np.arange(468)).mean(axis=-2, dtype=np.float32).T


_EYE_HEIGHTS = _averaging(LOWER_LIDS[:, 2:5]) - _averaging(UPPER_LIDS[:, 2:5])
_EYE_SPANS = _averaging(EYE_CORNERS[:, 1:]) - _averaging(EYE_CORNERS[:, :1])
_BETWEEN_CORNERS, _BETWEEN_LIDS = _averaging(EYE_CORNERS), _averaging(EYES[:, [4, 12]])
_MOUTH_HEIGHT = _averaging(LOWER_LIP[3:6]) - _averaging(UPPER_LIP[3:6])


@dataclass(frozen=True)
class Template:
    """What all characters share. `tools/make_characters.py` derives it."""

    shape: np.ndarray  # the mean face at rest
    layout: np.ndarray  # where each vertex of `with_skirt` lies in a texture, from 0 to 1
    triangles: np.ndarray
    smile: np.ndarray  # how a full smile moves each point
    smile_weights: np.ndarray  # their product with a change of shape is 1 for a full smile
    jaw: np.ndarray  # how each point moves as the lips part by 1


@cache
def template() -> Template:
    with np.load(DATA / "template.npz") as stored:
        return Template(**stored)


def fit_pose(shape: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The pose that best lays a shape on 3D picture points (Procrustes)."""
    source, target = shape[RIGID], points[RIGID]
    source_centre, target_centre = source.mean(axis=0), target.mean(axis=0)
    source = source - source_centre
    left, spread, right = np.linalg.svd((target - target_centre).T @ source)
    linear = left @ right * spread.sum() / np.square(source).sum()
    return np.column_stack([linear, target_centre - linear @ source_centre])


def squeezed(pose: np.ndarray, stretch: np.ndarray) -> np.ndarray:
    """A pose in a picture that was stretched, as one in the stored picture."""
    pose = pose / np.append(stretch, 1)[:, None]
    pose[:2, 3] += (1 / stretch - 1) / 2  # pixels' corners keep their places, not their centres
    return pose


def posed(shape: np.ndarray, pose: np.ndarray) -> np.ndarray:
    return shape @ pose[..., :3].mT + pose[..., None, :, 3]


def unposed(points: np.ndarray, pose: np.ndarray) -> np.ndarray:
    return (points - pose[:, 3]) @ pose[:, :3] / face_width(pose) ** 2


def face_width(pose: np.ndarray) -> np.ndarray:
    """In square pixels, as if the face were frontal. Depth is never squeezed."""
    return np.sqrt(np.vecdot(pose[..., 2, :3], pose[..., 2, :3]))


def turn(pose: np.ndarray) -> np.ndarray:
    """Degrees between where the face points and the camera: yaw and pitch together."""
    return np.degrees(np.arccos((pose[..., 2, 2] / face_width(pose)).clip(-1, 1)))


def eye_widths(shape: np.ndarray) -> np.ndarray:
    return np.abs(shape[..., :468, 0] @ _EYE_SPANS)


def eye_openings(shape: np.ndarray) -> np.ndarray:
    """The height of the middle of each eye."""
    return shape[..., :468, 1] @ _EYE_HEIGHTS


def eye_centres(shape: np.ndarray) -> np.ndarray:
    """Between the corners, and between the lids."""
    centres = _BETWEEN_CORNERS.T @ shape[:468]
    centres[:, 1] = shape[:468, 1] @ _BETWEEN_LIDS
    return centres


def mouth_opening(shape: np.ndarray) -> np.ndarray:
    return shape[..., :468, 1] @ _MOUTH_HEIGHT


def smile_of(change: np.ndarray) -> np.ndarray:
    return change.reshape(*change.shape[:-2], POINTS * 3) @ template().smile_weights.ravel()


def with_skirt(points: np.ndarray) -> np.ndarray:
    """The 468 points and a ring around them, behind all else, that carries the skin outwards."""
    rim = points[OVAL]
    ring = rim + 0.3 * (rim - rim.mean(axis=0))
    ring[:, 2] = points[:, 2].max() + 10 * np.ptp(points[:, 2])
    return np.concatenate([points[:468], ring])
