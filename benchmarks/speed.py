"""From raw file to `mesh.mp4` as a whole snakemake process, beside deface and a plain re-encode.

python benchmarks/speed.py DATA_FOLDER WORK_FOLDER --deface PATH/TO/deface
"""

import argparse
import shutil
from pathlib import Path

import pandas as pd
from footage import QUALITIES, RATE, SCENES, write_footage
from running import new_study, snakemake, timed

SECONDS = 30
# deface prefers onnxruntime if that is installed, which is slower here and would flatter us.
DEFACE_OPTIONS = ["--scale", "640x360", "--backend", "opencv"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--deface", type=Path, help="its command, from an environment of its own")
    parser.add_argument("--scenes", nargs="+", default=list(SCENES), choices=list(SCENES))
    parser.add_argument("--quality", default="camera", choices=list(QUALITIES))
    given = parser.parse_args()
    work = given.work.absolute() / given.quality
    work.mkdir(parents=True, exist_ok=True)

    for scene in given.scenes:
        video, study = work / f"{scene}.mp4", work / scene
        if not video.exists():
            write_footage(given.data, scene, SECONDS, video, given.quality)
        shutil.rmtree(study, ignore_errors=True)
        new_study(study, [{"session": scene, "video": video}], methods=["mesh"])
        x264 = ["-c:v", "libx264", "-preset", "veryfast", "-crf", "18"]
        commands = {
            "mesh": snakemake(f"results/videos/{scene}/mesh.mp4"),
            "re-encode": ["ffmpeg", "-i", video, *x264, "copy.mp4"],
        }
        if given.deface:
            commands["deface"] = [given.deface, video, *DEFACE_OPTIONS, "-o", "deface.mp4"]
        rates = {name: SECONDS * RATE / timed(command, study) for name, command in commands.items()}
        for name, rate in rates.items():
            print(f"{scene}: {name} {rate:.1f} frames/s; mesh is {rates['mesh'] / rate:.2f} of it")
        faces = pd.read_csv(study / f"results/videos/{scene}/mesh.faces.csv")
        print(f"{scene}:", faces.groupby(["role", "action"]).size().to_dict(), flush=True)


if __name__ == "__main__":
    main()
