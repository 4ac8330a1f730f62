from pathlib import Path

import numpy as np

from disguise.files import atomic
from disguise.parts import WHOLE, frames_of
from disguise.settings import Detection
from disguise.tables import write_parquet
from disguise.tracking.detectors import BLOCK_SECONDS, detection_table, survey
from disguise.video.decode import Video


def main(
    video: Path, index: Path, settings: Detection, part: str, parts: list[Path], outputs: list[Path]
) -> None:
    """`parts` and `outputs` hold pairs: the faces, then the camera's steps."""
    source = Video.open(video, index)
    frames = frames_of(part, len(source.index), source.index.frames_in(BLOCK_SECONDS))
    if parts:
        rows = np.vstack([np.load(path) for path in parts[::2]])
        steps = np.sum([np.load(path) for path in parts[1::2]], axis=0)
    else:
        rows, steps = survey(source, settings, frames)
    faces, camera = outputs
    with atomic(camera) as scratch:
        np.save(scratch, steps)
    if part == WHOLE:
        write_parquet(detection_table(rows, settings), faces)
    else:
        with atomic(faces) as scratch:
            np.save(scratch, rows)
