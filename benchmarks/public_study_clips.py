"""The videos of the public study, made from public data sets."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from disguise.boxes import sizes
from disguise.evaluation.synthetic import SHIFTS, move_irises
from disguise.files import atomic
from disguise.models.centerface import CenterFace
from disguise.models.face_mesh import FaceMesh
from disguise.models.iris import Iris
from disguise.tracking.detectors import main_faces
from disguise.video.decode import Video
from disguise.video.encode import encode
from disguise.video.index import VideoIndex
from disguise.video.picture import BT601, Picture
from disguise.video.stills import read_image

RATE = 25
SMALL_FACE, LARGE_FACE = 80, 200  # widths of the detector's box
HOLD_FRAMES = 12
GRAIN = 2.0


def speaker(clip: Path) -> list[np.ndarray]:
    """A clip scaled until its face is SMALL_FACE pixels wide."""
    pictures = [picture for _, picture in Video.open(clip).pictures()]
    scale = SMALL_FACE / _face_width(pictures[::10])
    return [_scaled(picture.bgr(), scale) for picture in pictures]


def actor(folder: Path) -> list[np.ndarray]:
    """All of one actor's clips in a row, so that the session as a whole has no one expression."""
    clips = sorted(folder.iterdir())
    return [picture.bgr() for clip in clips for _, picture in Video.open(clip).pictures()]


def smile(person: Path) -> list[np.ndarray]:
    """A neutral portrait and then a smiling one."""
    neutral, smiling = (read_image(person / name) for name in ("neutral.jpg", "smiling.jpg"))
    scale = LARGE_FACE / _face_width([neutral])
    stills = [neutral, smiling, smiling, neutral]
    return list(_held([_scaled(still.bgr(), scale) for still in stills]))


def moved_irises(person: Path) -> list[np.ndarray]:
    """Synthetic gaze: frame n looks in direction n // HOLD_FRAMES of `gaze.GAZES`."""
    portrait = read_image(person / "neutral.jpg")
    scale = LARGE_FACE / _face_width([portrait])
    return list(_held([_scaled(still, scale) for still in with_moved_irises(portrait).values()]))


def with_moved_irises(portrait: Picture) -> dict[str, np.ndarray]:
    """An image for each of `gaze.GAZES`."""
    _, face = next(main_faces([portrait], CenterFace()))
    mesh = FaceMesh().mesh(portrait, face[:4], face[5])
    assert mesh is not None
    eyes = Iris()(portrait, mesh)
    return {gaze: move_irises(portrait.bgr(), eyes, shift) for gaze, shift in SHIFTS.items()}


def write_clip(images: Sequence[np.ndarray], path: Path) -> None:
    height, width = images[0].shape[:2]
    index = VideoIndex(
        fingerprint="",
        width=width,
        height=height,
        rotation=0,
        pixel_aspect=Fraction(1),
        time_base=Fraction(1, RATE),
        pts=np.arange(len(images)),
        last_duration=1,
        key_frames=np.zeros(0, int),
        colorspace=BT601,
        color_primaries=BT601,
        color_trc=BT601,
        has_audio=False,
    )
    with atomic(path) as scratch:
        encode(enumerate(map(Picture.from_bgr, images)), index, scratch)


def _face_width(pictures: Sequence[Picture]) -> float:
    found = islice(main_faces(pictures, CenterFace()), 5)
    return float(np.median([sizes(face)[0] for _, face in found]))


def _scaled(image: np.ndarray, scale: float) -> np.ndarray:
    height, width = (round(side * scale / 2) * 2 for side in image.shape[:2])
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA)


def _held(stills: Sequence[np.ndarray]) -> Iterator[np.ndarray]:
    """Each still for HOLD_FRAMES frames, under a camera's grain."""
    random = np.random.default_rng(0)
    for still in stills:
        for _ in range(HOLD_FRAMES):
            grain = random.normal(0, GRAIN, (*still.shape[:2], 1))
            yield (still + grain).round().clip(0, 255).astype(np.uint8)
