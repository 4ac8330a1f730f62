"""Whether `mesh` draws a look the way that it really goes, at three sizes of face.

    python benchmarks/mesh_gaze.py DATA

DATA holds `london`, whose people all look at the camera. Every second one is used: the tracker's
constants were fitted on the others. Their irises are also moved by known amounts.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from mesh_photos import located
from public_study_clips import GRAIN, with_moved_irises

from disguise.boxes import sizes
from disguise.evaluation.gaze import COLUMNS
from disguise.evaluation.synthetic import ACROSS, DOWN
from disguise.methods.mesh.character import Character
from disguise.methods.mesh.features import IRIS_RADIUS
from disguise.methods.mesh.geometry import EYES, IRISES, eye_centres, eye_widths
from disguise.methods.mesh.rig import at_rest, retarget
from disguise.video.picture import Picture
from disguise.video.stills import read_image

WIDTHS = (50, 80, 200)
WHITE_SHOWS = IRIS_RADIUS + 0.03  # eye widths from the lower lid to the iris's centre
AHEAD = "centre-centre"


def direction(drawn: np.ndarray) -> str:
    """Up once white shows under the iris. Down or aside once it is half as far as it was moved."""
    widths = eye_widths(drawn)
    across, down, _ = ((drawn[IRISES] - eye_centres(drawn)) / widths[:, None]).mean(axis=0)
    height = ((drawn[EYES[:, 4], 1] - drawn[IRISES, 1]) / widths).mean()
    row = "up" if height > WHITE_SHOWS else "down" if down > DOWN[-1] / 2 else "centre"
    return f"{row}-{COLUMNS[np.abs(across - np.array(ACROSS)).argmin()]}"


def trials(person: Path, random: np.random.Generator) -> Iterator[tuple[int, str, bool]]:
    """The face's width, the kind of look, and whether it was drawn so."""
    neutral, smiling = (read_image(person / name) for name in ("neutral.jpg", "smiling.jpg"))
    moved = with_moved_irises(neutral)
    looks = [("camera", AHEAD, neutral.bgr()), ("camera", AHEAD, smiling.bgr())]
    looks += [(row, f"{row}-centre", moved[f"{row}-centre"]) for row in ("up", "down")]
    looks += [("aside", gaze, moved[gaze]) for gaze in ("centre-left", "centre-right")]
    full_width, character = sizes(located([neutral])[0][1].box)[0], Character.shipped().shape
    for width in WIDTHS:
        scale, resting = width / full_width, None
        for kind, truth, image in looks:
            small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            small = cv2.convertScaleAbs(small + random.normal(0, GRAIN, (*small.shape[:2], 1)))
            [(_, face)] = located([Picture.from_bgr(small)])
            shape = face.landmarks["shape"].astype(np.float32)
            resting = at_rest(shape) if resting is None else resting
            drawn = retarget(shape, np.zeros(3), resting, character).shape
            yield width, kind, direction(drawn) == truth


def main(data: Path) -> None:
    people, random = sorted((data / "london").iterdir())[::2], np.random.default_rng(0)
    rows = [trial for person in people for trial in trials(person, random)]
    table = pd.DataFrame(rows, columns=["width", "look", "kept"])
    print(
        table.groupby(["width", "look"])["kept"].agg(lambda k: f"{k.sum()} of {len(k)}").unstack()
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
