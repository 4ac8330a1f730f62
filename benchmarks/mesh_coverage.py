"""How often `mesh` swaps a face and does not cover it, and whether it then hides the whole face.

    python benchmarks/mesh_coverage.py DATA FOLDER

DATA holds `head-poses` and `signers`. The signers' clips run as an ordinary study in FOLDER, one
session for each person. The head poses are photographs, so each is detected on its own.
"""

import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from mesh_photos import located, swap_for
from public_study_clips import write_clip
from running import new_study, snakemake

from disguise import paths
from disguise.methods.base import Face
from disguise.methods.crossing import crossed_frames
from disguise.methods.render import disguise_face
from disguise.models.crops import box_matrix, restored
from disguise.models.dlib_points import DlibPoints
from disguise.video.decode import Video
from disguise.video.picture import Picture, Region
from disguise.video.stills import read_image

CROP = 256
JAW = 17  # of dlib's points come first


class Watched(Picture):
    """A picture that remembers where its own pixels were wholly replaced."""

    def paste(self, region: Region, image: np.ndarray, alpha: np.ndarray | None = None) -> None:
        x1, y1, x2, y2 = region
        self.replaced = np.zeros(self.y.shape, bool)
        self.replaced[y1:y2, x1:x2] = alpha is None or alpha > 0.99


def hidden_points(picture: Watched, face: Face, dlib: DlibPoints) -> dict[str, float]:
    """Judged by dlib's landmarks, which the method does not use."""
    matrix = box_matrix(face.box, face.roll, 1.7, CROP)
    points = dlib(cv2.cvtColor(picture.warp(matrix, CROP), cv2.COLOR_BGR2GRAY))
    if points is None:
        return {}
    x, y = restored(points, matrix).round().astype(int).T
    hidden = picture.replaced[y.clip(0, picture.height - 1), x.clip(0, picture.width - 1)]
    return {"features hidden": hidden[JAW:].mean(), "jaw hidden": hidden[:JAW].mean()}


def head_poses(folder: Path) -> pd.DataFrame:
    rows, dlib = [], DlibPoints()
    for person in sorted(folder.iterdir()):
        for series in ("series1", "series2"):
            photos = {
                path: located([Watched(**vars(read_image(path)))])
                for path in sorted(person.glob(f"{series}_*"))
            }
            swap = swap_for([photo for found in photos.values() for photo in found])
            for path, found in photos.items():
                row = {"yaw": abs(int(path.stem.split("pan")[1])), "swapped": 0.0}
                for picture, face in found:
                    if disguise_face(swap, picture, face)[0] == swap.action:
                        row |= {"swapped": 1.0, **hidden_points(picture, face, dlib)}
                rows.append(row)
    by_yaw = pd.DataFrame(rows).groupby("yaw")
    counts = by_yaw.count()
    return (100 * by_yaw.mean()).assign(photos=counts["swapped"], judged=counts["jaw hidden"])


def signers(folder: Path, study: Path) -> pd.DataFrame:
    people = sorted(person.name for person in folder.iterdir())
    if not study.exists():
        sheet = [{"session": person, "video": f"{person}.mp4"} for person in people]
        new_study(study, sheet, methods=["mesh"])
        for person in people:
            clips = map(Video.open, sorted((folder / person).iterdir()))
            images = [picture.bgr() for clip in clips for _, picture in clip.pictures()]
            write_clip(images, study / f"{person}.mp4")
    subprocess.run(snakemake("videos"), cwd=study, check=True, stdout=sys.stderr)
    rows = {}
    for person in people:
        table = pd.read_csv(study / paths.RENDER_TABLE.format(session=person, method="mesh"))
        frames = len(Video.open(study / f"{person}.mp4").index)  # the signer is in every frame
        subject = table[table["role"] == "subject"]
        faces = pd.read_parquet(study / paths.FACES.format(session=person))
        crossed = subject["frame"].isin(crossed_frames(faces))
        drawn = crossed.map({True: "under another cover", False: "swapped"})
        outcomes = subject["reason"].astype(object).fillna(drawn).value_counts()
        rows[person] = {"frames": frames, **outcomes, "not the subject": frames - len(subject)}
    counts = pd.DataFrame(rows).T.fillna(0).astype(int)
    counts.loc["all"] = counts.sum()
    return counts.assign(percent=100 * counts["swapped"] / counts["frames"])


def main(data: Path, folder: Path) -> None:
    print(head_poses(data / "head-poses").round(1).to_string(), end="\n\n", flush=True)
    print(signers(data / "signers", folder).round(1).to_string())


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
