"""What `mesh` itself costs: processor time for each frame, and memory for an hour.

    python benchmarks/mesh_cost.py DATA

DATA holds `grid`. A speaker is played at 60 frames a second by blending neighbouring frames.
"""

import resource
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from mesh_photos import located

from disguise.boxes import CORNERS, sizes
from disguise.methods.base import Face
from disguise.methods.mesh.character import Character
from disguise.methods.mesh.doubts import HAND_SECONDS, spread_doubts
from disguise.methods.mesh.fitting import fit
from disguise.methods.mesh.refusals import drop_glimpses
from disguise.methods.mesh.sighting import SIGHTING, Frame
from disguise.methods.mesh.smoothing import smooth
from disguise.methods.mesh.swap import MeshSwap
from disguise.methods.mesh.track import LOOKS_A_SECOND, follow
from disguise.video.decode import Video
from disguise.video.picture import Picture

RATE, HOUR = 60, 216_000


def main(data: Path) -> None:
    cv2.setNumThreads(1)
    video = Video.open(data / "grid/s1/1.mpg")
    pairs = list(pairwise(picture.bgr() for _, picture in video.pictures()))
    pictures = [
        Picture.from_bgr(cv2.addWeighted(one, 1 - at % 1, other, at % 1, 0))
        for at in np.arange(0, len(pairs), video.index.rate / RATE)
        for one, other in [pairs[int(at)]]
    ]
    frames = [
        Frame(number, picture, face.box, face.roll, number % round(HAND_SECONDS * RATE) == 0)
        for number, (picture, face) in enumerate(located(pictures))
    ]
    print(f"{len(frames)} frames of a face {sizes(frames[0].box)[0]:.0f} pixels wide")

    started = time.process_time()
    rows = dict(follow(frames, RATE // LOOKS_A_SECOND))
    track = np.array([rows[frame.number] for frame in frames])
    print(f"track: {(time.process_time() - started) / len(frames) * 1000:.1f} ms a frame")

    swap, started = MeshSwap(fit(track, Character.shipped(), 1)), time.process_time()
    for frame, row in zip(frames, track, strict=True):
        swap.apply(frame.picture, Face(frame.box, frame.roll, 0, row, frame.number))
    print(f"draw: {(time.process_time() - started) / len(frames) * 1000:.1f} ms a frame")

    with tempfile.TemporaryDirectory() as folder:
        hour = np.lib.format.open_memmap(Path(folder) / "track.npy", "w+", SIGHTING, (HOUR,))
        for start in range(0, HOUR, len(track)):
            hour[start : start + len(track)] = track[: HOUR - start]
        subject = pd.DataFrame(np.resize([frame.box for frame in frames], (HOUR, 4)), None, CORNERS)
        subject = subject.assign(frame=range(HOUR), margin=0.0)
        started = time.process_time()
        smooth(hour, RATE)
        spread_doubts(hour, RATE)
        drop_glimpses(hour, subject, RATE)
        fit(hour, Character.shipped(), 1)
        print(f"smooth and fit: {(time.process_time() - started) / HOUR * 1000:.2f} ms a frame")
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
        print(f"an hour's track: {hour.nbytes / 1e6:.0f} MB on disk, {peak:.0f} MB at the peak")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
