"""Follow the subject's face through a session with the mesh and iris networks."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd

from disguise.ahead import ahead
from disguise.boxes import CORNERS
from disguise.methods.mesh.doubts import HAND_SECONDS
from disguise.methods.mesh.geometry import face_width
from disguise.methods.mesh.sighting import SIGHTING, Frame, Tracker
from disguise.runtime import progress, threads
from disguise.video.decode import Video

RESET_FRAMES = 120  # nothing carries over a multiple of this, so any split gives the same rows
LOOKS_A_SECOND = 30
CALM_HEAD, CALM_FEATURES = 0.05, 0.02  # face widths: frames are skipped only under these


def follow(frames: Iterable[Frame], stride: int) -> Iterator[tuple[int, np.ndarray]]:
    """Look at every `stride`th frame, and at those between only if the face moved fast."""
    tracker = Tracker()
    waiting: list[Frame] = []

    def catch_up() -> Iterator[tuple[int, np.ndarray]]:
        return ((frame.number, tracker.look(frame)) for frame in waiting)

    before, previous = np.zeros((), SIGHTING), -2
    for frame in frames:
        if frame.number != previous + 1 or frame.number % RESET_FRAMES == 0:
            yield from catch_up()
            tracker.reset()
            before, waiting = np.zeros((), SIGHTING), []
        previous = frame.number
        if frame.number % stride and before["seen"]:
            waiting.append(frame)
            continue
        row = tracker.look(frame)
        if waiting and row["seen"] and _is_calm(before, row):
            for step, skipped in enumerate(waiting, 1):
                yield skipped.number, _between(before, row, step / (len(waiting) + 1))
        else:
            yield from catch_up()
        yield frame.number, row
        before, waiting = row, []
    yield from catch_up()


def _is_calm(one: np.ndarray, other: np.ndarray) -> bool:
    head = np.abs(one["pose"] - other["pose"]).max() / face_width(one["pose"])
    features = np.abs(one["shape"][:, :2].astype(np.float32) - other["shape"][:, :2]).max()
    return bool(head < CALM_HEAD and features < CALM_FEATURES)


def _between(one: np.ndarray, other: np.ndarray, share: float) -> np.ndarray:
    row = one.copy()
    for field in ("pose", "shape", "cues", "light"):
        row[field] = (1 - share) * one[field].astype("f4") + share * other[field].astype("f4")
    return row


def fill_track(track: np.ndarray, video: Video, subject: pd.DataFrame, frames: range) -> None:
    """`track` has a row for each of `frames`; `subject` is the subject's part of the face table."""
    subject = subject[subject["frame"].between(frames.start, frames.stop - 1)]
    numbers, boxes = subject["frame"].to_numpy(), subject[CORNERS].to_numpy(float)
    rolls, stride = subject["roll"].to_numpy(), max(1, round(video.index.rate / LOOKS_A_SECOND))
    # A multiple of the stride, since a frame between two looks may be skipped.
    hand_stride = stride * max(1, round(HAND_SECONDS * video.index.rate) // stride)

    def fill(share: np.ndarray) -> None:
        pictures = ahead(video.pictures(numbers[share], thread_count=1, writable=False))
        looks = (
            Frame(number, picture, boxes[row], rolls[row], number % hand_stride == 0)
            for row, (number, picture) in zip(share, progress(pictures, len(share)), strict=True)
        )
        for number, row in follow(looks, stride):
            track[number - frames.start] = row

    with ThreadPoolExecutor(threads()) as pool:
        list(pool.map(fill, _shares(numbers, threads())))


def _shares(numbers: np.ndarray, count: int) -> list[np.ndarray]:
    """Positions in `numbers`, in about equal shares that each start at a reset."""
    if not len(numbers):
        return []
    starts = numbers[np.arange(1, count) * len(numbers) // count] // RESET_FRAMES * RESET_FRAMES
    shares = np.split(np.arange(len(numbers)), np.searchsorted(numbers, starts))
    return [share for share in shares if len(share)]
