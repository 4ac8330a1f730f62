"""The detectors of the config: which network runs, and on which frames."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np
import pandas as pd

from disguise.boxes import CORNERS, areas, suppress
from disguise.runtime import progress
from disguise.settings import Detection
from disguise.tracking.camera import CameraWatch, no_steps
from disguise.tracking.changes import face_change, thumbnail
from disguise.video.decode import Video
from disguise.video.picture import Picture
from disguise.video.stretch import DisplayedVideo, stretch_of, stretched

COLUMNS = ["frame", *CORNERS, "score", "roll", "change"]  # see `changes.face_change`
BLOCK_SECONDS = 8  # a detector that follows faces starts afresh this often


class Network(Protocol):
    def __call__(self, image: np.ndarray) -> np.ndarray:
        """Rows of (x1, y1, x2, y2, score, roll) for a BGR image. Roll is in clockwise radians."""


@dataclass(frozen=True)
class Detector:
    load: Callable[[float], Network]
    threshold: float
    stride: int = 1
    follows: bool = False  # by `tracking.search`, instead of looking at whole frames
    load_for_audit: Callable[[float], Network] | None = None
    whole_face: float = 0.7  # a score that a part of a face, such as an ear, hardly reaches


# Each network is imported when it is asked for, since torch takes seconds to load.
def _centerface(threshold: float) -> Network:
    from disguise.models.centerface import CenterFace

    return CenterFace(threshold)


def _mtcnn(threshold: float) -> Network:
    from disguise.models.mtcnn import Mtcnn

    return Mtcnn(threshold)


def _careful_mtcnn(threshold: float) -> Network:
    from disguise.models.careful_mtcnn import CarefulMtcnn

    return CarefulMtcnn(threshold)


def _s3fd(threshold: float, full_resolution: bool = False) -> Network:
    from disguise.models.s3fd import S3fd

    return S3fd(threshold, full_resolution)


DETECTORS: dict[str, Detector] = {
    "centerface": Detector(_centerface, 0.35, follows=True),
    "mtcnn": Detector(_mtcnn, 0.7, load_for_audit=_careful_mtcnn, whole_face=0.99),
    "s3fd": Detector(_s3fd, 0.5),
    "s3fd_modified": Detector(lambda threshold: _s3fd(threshold, True), 0.5, stride=10),
}


def least_score(settings: Detection) -> float:
    return settings.threshold or DETECTORS[settings.detector].threshold


def load_network(settings: Detection) -> Network:
    return DETECTORS[settings.detector].load(least_score(settings))


def detect(video: Video, settings: Detection, frames: range | None = None) -> pd.DataFrame:
    """One row per face found."""
    frames = range(len(video.index)) if frames is None else frames
    found = detection_table(survey(video, settings, frames)[0], settings)
    return found[found["frame"].between(frames.start, frames.stop - 1)]


def survey(video: Video, settings: Detection, frames: range) -> tuple[np.ndarray, np.ndarray]:
    """Rows of COLUMNS, and the camera's steps. Strides and blocks count from frame 0."""
    steps = no_steps(video.index)
    rows = _in_square_pixels(DisplayedVideo(video), settings, frames, steps)
    rows[:, 1:5], rows[:, 6] = stretched(rows[:, 1:5], rows[:, 6], 1 / stretch_of(video.index))
    return rows, steps


def _in_square_pixels(
    video: Video, settings: Detection, frames: range, steps: np.ndarray
) -> np.ndarray:
    detector, last = DETECTORS[settings.detector], len(video.index) - 1
    if detector.follows:
        from disguise.tracking.search import search

        return search(video, least_score(settings), settings.thorough, frames, steps)
    numbers = [n for n in frames if n % detector.stride == 0 or n == last]
    watch = CameraWatch(steps, video.index.frames_in(BLOCK_SECONDS))
    rows = _in_whole_frames(video, load_network(settings), numbers, detector.stride, watch)
    return np.fromiter(rows, (np.float32, len(COLUMNS)))


def _in_whole_frames(
    video: Video, network: Network, numbers: list[int], stride: int, watch: CameraWatch
) -> Iterator[list[float]]:
    read, before = numbers, None
    if numbers and numbers[0] > 0:  # a part's first change counts from the look before it
        read = [(numbers[0] - 1) // stride * stride, *numbers]
    for number, picture in progress(video.pictures(read), len(read)):
        small = thumbnail(picture)
        watch.see(number, small)
        if number >= numbers[0]:
            for face in network(picture.bgr()):
                yield [number, *face, face_change(face, small, before)]
        before = small


def detection_table(rows: np.ndarray, settings: Detection) -> pd.DataFrame:
    rows = rows[np.argsort(rows[:, 0], kind="stable")]
    if DETECTORS[settings.detector].follows:  # two blocks may both have followed a face
        kept = np.zeros(len(rows), bool)
        _, firsts, counts = np.unique(rows[:, 0], return_index=True, return_counts=True)
        for first, count in zip(firsts.tolist(), counts.tolist(), strict=True):
            kept[first + (suppress(rows[first : first + count, 1:], 0.5) if count > 1 else 0)] = 1
        rows = rows[kept]
    return pd.DataFrame(rows, columns=COLUMNS).astype({"frame": np.int32})


def main_faces(
    pictures: Iterable[Picture], network: Network, longest_side: int = 480
) -> Iterator[tuple[Picture, np.ndarray]]:
    """Each portrait with the detection row of its most prominent face, if it has one."""
    for picture in pictures:
        image = picture.bgr()
        # A portrait's face is large, so a small copy is tried first.
        for scale in dict.fromkeys(
            [min(1, longest_side / max(image.shape)), min(1, 1920 / max(image.shape))]
        ):
            faces = network(
                cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            )
            if len(faces):
                face = faces[np.argmax(areas(faces) * faces[:, 4] ** 4)]
                face[:4] /= scale
                yield picture, face
                break
