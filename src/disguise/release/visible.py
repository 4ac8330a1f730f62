"""Everyone whose real face a video shows, for the person who approves it."""

from itertools import groupby
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from disguise.boxes import CORNERS
from disguise.files import atomic
from disguise.tracking.appearance import thumbnail_of
from disguise.video.container import clock
from disguise.video.decode import Video

TILE, CAPTION, ACROSS = 96, 16, 12
SAMPLE_SECONDS = 60
MOST_NON_FACES = 120  # hands alone can give hundreds in an hour


def sightings(shown: pd.DataFrame, video: Video) -> pd.DataFrame:
    """The clearest frame of each chain in each minute, since a chain can change person."""
    shown = shown.sort_values("score", ascending=False, kind="stable")
    minute = shown["frame"] // video.index.frames_in(SAMPLE_SECONDS)
    return shown.groupby([shown["chain"], minute]).head(1).sort_values("frame")


def write_sheet(seen: pd.DataFrame, video: Video, path: Path) -> None:
    rows = -(-len(seen) // ACROSS)
    sheet = np.zeros((rows * (TILE + CAPTION), min(len(seen), ACROSS) * TILE, 3), np.uint8)
    boxes, frames = seen[CORNERS].to_numpy(float), seen["frame"].to_numpy()
    seconds = video.index.seconds - video.index.seconds[0]
    by_frame = groupby(range(len(seen)), frames.__getitem__)
    for (frame, picture), (_, tiles) in zip(
        video.pictures(np.unique(frames)), by_frame, strict=True
    ):
        for tile in tiles:
            top, left = tile // ACROSS * (TILE + CAPTION), tile % ACROSS * TILE
            face = thumbnail_of(picture, boxes[tile], 1.4, TILE)
            sheet[top : top + TILE, left : left + TILE] = face
            place, font = (left + 2, top + TILE + 12), cv2.FONT_HERSHEY_SIMPLEX
            cv2.putText(sheet, clock(seconds[frame]), place, font, 0.4, (255,) * 3, 1, cv2.LINE_AA)
    with atomic(path) as scratch:
        scratch.write_bytes(cv2.imencode(".png", sheet)[1].tobytes())
