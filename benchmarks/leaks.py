"""Judge a disguised scene by comparing its pixels with the original's at the true positions."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from scenes import Scene

from disguise.video.decode import Video

PATCH = 0.11  # half the side of the square around an eye or the mouth, in face heights
SAME = 0.45  # a patch shows if it differs from the original by less than this share of its detail
COPIED = 2  # times the error of an untouched copy
HEAD = 0.9  # changes within this many face heights of a face count as needed


@dataclass(frozen=True)
class Verdict:
    leaks: list[int]  # frames in which an eye or a mouth is like the original's
    copied: list[int]  # those in which it is about as near as in an untouched copy
    needless: float  # the share of the picture that was changed far from any face


def patch(image: np.ndarray, point: np.ndarray, height: float) -> np.ndarray:
    half = max(3, round(PATCH * height))
    x, y = point.astype(int)
    window = np.s_[max(0, y - half) : y + half + 1, max(0, x - half) : x + half + 1]
    # Smoothing takes out the grain, which the encoder does not keep.
    return cv2.blur(image[window].astype(np.float32), (3, 3))


def shows(before: np.ndarray, after: np.ndarray) -> bool:
    """A drawn eye or mouth passes too, if it happens to resemble the real one."""
    return bool(np.abs(after - before).mean() < max(SAME * before.std(), 1) and after.std() > 1)


def is_copied(before: np.ndarray, after: np.ndarray, control: np.ndarray) -> bool:
    return bool(np.abs(after - before).mean() <= COPIED * np.abs(control - before).mean())


def judge(scene: Scene, original: Path, output: Path, untouched: Path) -> Verdict:
    leaks, copied, needless = [], [], []
    videos = (Video.open(path).pictures() for path in (original, output, untouched))
    for (number, before), (_, after), (_, control) in zip(*videos, strict=True):
        faces = list(scene.faces(number))
        patches = [
            [patch(picture.y, point, height) for picture in (before, after, control)]
            for points, height in faces
            for point in points
        ]
        if showing := [each for each in patches if shows(*each[:2])]:
            leaks.append(number)
        if any(is_copied(*each) for each in showing):
            copied.append(number)
        changed = (cv2.blur(cv2.absdiff(before.y, after.y), (5, 5)) > 10).astype(np.uint8)
        for points, height in faces:
            if len(points):
                cv2.circle(changed, points.mean(axis=0).astype(int), round(HEAD * height), 0, -1)
        needless.append(changed.mean())
    return Verdict(leaks, copied, float(np.mean(needless)))
