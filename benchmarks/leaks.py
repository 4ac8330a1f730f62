"""Judge a disguised scene by comparing its pixels with the original's at the true positions."""

from pathlib import Path

import cv2
import numpy as np
from scenes import Scene

from disguise.methods.render import Renderer
from disguise.video.decode import Video

PATCH = 0.11  # half the side of the square around an eye or the mouth, in face heights
SAME = 0.45  # a patch shows if it differs from the original by less than this share of its detail
MARK = 128  # grey levels, flipped in each pixel of a square
HEAD = 0.9  # changes within this many face heights of a face count as needed


def square(point: np.ndarray, height: float) -> tuple[slice, slice]:
    half = max(3, round(PATCH * height))
    x, y = point.astype(int)
    return np.s_[max(0, y - half) : y + half + 1, max(0, x - half) : x + half + 1]


def shows(original: np.ndarray, output: np.ndarray, point: np.ndarray, height: float) -> bool:
    """A drawn eye or mouth counts too, if it happens to resemble the real one."""
    window = square(point, height)
    # Smoothing takes out the grain, which the encoder does not keep.
    before, after = (
        cv2.blur(image[window].astype(np.float32), (3, 3)) for image in (original, output)
    )
    return bool(np.abs(after - before).mean() < max(SAME * before.std(), 1) and after.std() > 1)


def judge(scene: Scene, original: Path, output: Path) -> tuple[list[int], float]:
    """The frames that show a real eye or mouth, and the share of the picture changed needlessly."""
    leaks, needless = [], []
    pairs = zip(Video.open(original).pictures(), Video.open(output).pictures(), strict=True)
    for (number, before), (_, after) in pairs:
        faces = list(scene.faces(number))
        if any(shows(before.y, after.y, p, height) for points, height in faces for p in points):
            leaks.append(number)
        changed = (cv2.blur(cv2.absdiff(before.y, after.y), (5, 5)) > 10).astype(np.uint8)
        for points, height in faces:
            if len(points):
                cv2.circle(changed, points.mean(axis=0).astype(int), round(HEAD * height), 0, -1)
        needless.append(changed.mean())
    return leaks, float(np.mean(needless))


def passing(scene: Scene, original: Path, renderer: Renderer, frames: list[int]) -> list[int]:
    """Those of `frames` whose drawing changes with the pixels of a real eye or mouth.

    This tells a leak from a likeness, but before encoding, so it does not replace `judge`.
    """
    video, found = Video.open(original), []
    for (number, plain), (_, marked) in zip(
        *(video.pictures(frames) for _ in range(2)), strict=True
    ):
        squares = [square(p, height) for points, height in scene.faces(number) for p in points]
        for window in squares:
            marked.y[window] = plain.y[window] ^ MARK
        one, other = (renderer.draw(number, picture).y for picture in (plain, marked))
        if any((one[window] != other[window]).any() for window in squares):
            found.append(number)
    return found
