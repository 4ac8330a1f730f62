"""How many faces that never move are found, at any roll. Only a block's first search sees them.

python benchmarks/still_faces.py DATA_FOLDER WORK_FOLDER
"""

import argparse
from itertools import islice, product
from pathlib import Path

import numpy as np
import pandas as pd
from public_study_clips import write_clip
from scenes import Actor, Scene, heads

from disguise.boxes import CORNERS
from disguise.settings import Detection
from disguise.tracking.detectors import detect
from disguise.video.decode import Video

HEIGHTS = (26, 32, 40, 55, 80, 110)  # a face 26 pixels high is 20 wide
SEEDS, FRAMES = range(1000, 1096), 25  # tune on other seeds
SEATS = [complex(96 + 192 * column, 90 + 180 * row) for column, row in product(range(5), range(3))]


def is_found(actor: Actor, detections: pd.DataFrame) -> bool:
    """Whether a box holds the middle of the face in every frame that shows it."""
    shown = detections[detections["frame"].between(*actor.frames)]
    middles = np.array([actor.pose(n)[0] for n in shown["frame"]], complex).view(float)
    boxes, middles = shown[CORNERS].to_numpy(), middles.reshape(-1, 2)
    holds = ((boxes[:, :2] < middles) & (boxes[:, 2:] > middles)).all(axis=1)
    return shown["frame"][holds].nunique() == np.ptp(actor.frames) + 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    given = parser.parse_args()
    sources = [*given.data.glob("grid/*/1.*")]
    sources += given.data.glob("head-poses/*/series1_tilt+0_pan+[36]0.jpg")
    people = [found for source in sorted(sources) if (found := heads(source, 1))]

    rows = []
    for seed in SEEDS:
        rng, light = np.random.default_rng(seed), 1 if seed % 2 else 0.3
        actors = [
            Actor(
                people[rng.integers(len(people))][:1],
                [0, FRAMES - 1],
                [seat + complex(*rng.uniform(-10, 10, 2))],
                [rng.choice(HEIGHTS)],
                [rng.uniform(0, 360)],
            )
            for seat in SEATS
        ]
        video = given.work / f"{seed}.mp4"
        write_clip(list(islice(Scene(actors, light).images(seed), FRAMES)), video)
        detections = detect(Video.open(video), Detection())
        rows += [(light, actor.heights[0], is_found(actor, detections)) for actor in actors]
    table = pd.DataFrame(rows, columns=["light", "height", "found"])
    print(table.groupby(["light", "height"])["found"].agg(["sum", "size"]).to_string())
    print(f"Found {table['found'].sum()} of {len(table)}")


if __name__ == "__main__":
    main()
