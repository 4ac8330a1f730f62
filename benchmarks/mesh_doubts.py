"""Whether the doubts that `mesh` records mark the frames that a coder should not trust.

    python benchmarks/mesh_doubts.py DATA FOLDER

DATA holds `london` and `signers`. The signers and a demo clip run as an ordinary study in FOLDER.
The London people are the half that the limit on the irises' contrast was not chosen on.
"""

import subprocess
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from mesh_gaze import AHEAD, direction
from mesh_photos import located
from play_scenes import WORN
from public_study_clips import GRAIN, with_moved_irises, write_clip
from running import new_study, snakemake
from scenes import FACE, SPRITE, heads
from skin_tones import GROUP, lightness

from disguise import paths
from disguise.boxes import sizes
from disguise.methods.mesh.character import Character
from disguise.methods.mesh.doubts import EYES_UNCLEAR, FACE_UNCLEAR, HAND, MOUTH_HIDDEN, doubt_of
from disguise.methods.mesh.rig import at_rest, retarget
from disguise.methods.mesh.sighting import Frame, Tracker
from disguise.models.fetch import fetch
from disguise.video.decode import Video
from disguise.video.picture import Picture
from disguise.video.stills import read_image

# Model-labelled from every third or fourth frame: first and last frame with a hand over an eye,
# the nose or the mouth, and with one at the face's rim.
OVER = {"A": [(93, 102)], "B": [(15, 39)], "actor": [(60, 224)]}
AT_RIM = {
    "A": [(90, 105), (168, 183)],
    "B": [(12, 42), (273, 282)],
    "C": [(21, 30), (132, 150)],
    "D": [(18, 30)],
    "actor": [(57, 228)],
}
DOUBTS = (HAND, MOUTH_HIDDEN, EYES_UNCLEAR)
SCALES = (1, 0.5)
WIDTHS, BLURS, LIGHTS = (35, 50, 80), (0, 1, 2.5), (1, 0.2)
# A camera that raises the saturation takes yet more blue from a warm picture.
LAMPS = {"white": np.eye(3), "warm": np.column_stack([np.diag([0.55, 0.9, 1.1]), [-25, 0, 0]])}
GAZES = (AHEAD, "centre-left", "centre-right", "down-centre", "up-centre")


def clips(data: Path) -> Iterator[tuple[str, list[Path]]]:
    for person in sorted(data.glob("signers/*")):
        yield person.name, sorted(person.iterdir())
    yield "actor", [fetch("WolfgangLanger_Pexels.mp4", ["packages"])]


def hand_frames(data: Path, study: Path) -> pd.DataFrame:
    """The subject's swapped frames, each with its doubt and its label."""
    sessions = {f"{clip[0]}-{scale}": (*clip, scale) for clip in clips(data) for scale in SCALES}
    if not study.exists():
        rows = [{"session": name, "video": f"{name}.mp4"} for name in sessions]
        new_study(study, rows, methods=["mesh"])
        for session, (_, files, scale) in sessions.items():
            images = [p.bgr() for file in files for _, p in Video.open(file).pictures()]
            small = [cv2.resize(i, None, None, scale, scale, cv2.INTER_AREA) for i in images]
            write_clip(small, study / f"{session}.mp4")
    files = [paths.RENDER_TABLE.format(session=name, method="mesh") for name in sessions]
    subprocess.run(snakemake(*files), cwd=study, check=True, stdout=sys.stderr)
    tables = []
    for file, (person, _, scale) in zip(files, sessions.values(), strict=True):
        table = pd.read_csv(study / file).query("action == 'swapped'").assign(hand="none")
        for label, stretches in (("at the rim", AT_RIM), ("over the features", OVER)):
            for first, last in stretches.get(person, []):
                table.loc[table["frame"].between(first, last), "hand"] = label
        tables.append(table.assign(person=person, scale=scale))
    return pd.concat(tables)


def glances(person: Path, tracker: Tracker, random: np.random.Generator) -> Iterator[dict]:
    """Known looks on a face that is made small, soft and dim."""
    neutral, character = read_image(person / "neutral.jpg"), Character.shipped().shape
    moved, box = with_moved_irises(neutral), located([neutral])[0][1].box
    for width, blur, light in product(WIDTHS, BLURS, LIGHTS):
        scale, resting = width / sizes(box)[0], None
        for gaze in GAZES:
            image = cv2.resize(moved[gaze], None, None, scale, scale, cv2.INTER_AREA) * float(light)
            image = cv2.GaussianBlur(image, None, blur) if blur else image
            image += random.normal(0, GRAIN, (*image.shape[:2], 1))
            tracker.reset()
            picture = Picture.from_bgr(cv2.convertScaleAbs(image.clip(0)))
            row = tracker.look(Frame(0, picture, box * scale, 0))
            if not row["seen"]:
                break
            shape = row["shape"].astype(np.float32)
            resting = at_rest(shape) if resting is None else resting
            yield {
                "person": person,
                "look": "at the camera" if gaze == AHEAD else "away",
                "clean": blur == 0 and light == 1,
                "marked": doubt_of(row) != "",
                "right": direction(retarget(shape, np.zeros(3), resting, character).shape) == gaze,
            }


def mouths(person: Path, tracker: Tracker, random: np.random.Generator) -> Iterator[dict]:
    """A face at rest and smiling, bare or behind a drawn thing of any colour."""
    box = SPRITE / 2 + FACE * np.array([-0.4, -0.5, 0.4, 0.5])
    for head, thing, lamp in product(heads(person), ("nothing", "a mask", "a cup"), LAMPS):
        image = head.copy()
        if thing in WORN:
            WORN[thing][0](image, random.integers(30, 230, 3).tolist())
        image = cv2.GaussianBlur(cv2.transform(image, LAMPS[lamp]), None, 1)
        tracker.reset()
        row = tracker.look(Frame(0, Picture.from_bgr(image), box, 0))
        if row["seen"]:
            marked = doubt_of(row) in (MOUTH_HIDDEN, FACE_UNCLEAR)
            yield {"lamp": lamp, "thing": thing, "marked": marked}


def counts(table: pd.DataFrame, groups: list[str], column: str) -> str:
    shares = table.groupby(groups)[column].agg(lambda each: f"{each.sum()} of {len(each)}")
    return shares.to_frame().to_string() + "\n"


def main(data: Path, folder: Path) -> None:
    frames = hand_frames(data, folder)
    frames = frames.assign(**{doubt: frames["doubt"] == doubt for doubt in DOUBTS})
    print(counts(frames, ["scale", "hand"], HAND))
    print(counts(frames, ["scale", "hand"], MOUTH_HIDDEN))
    print(counts(frames, ["scale", "person"], EYES_UNCLEAR), flush=True)
    people, random = sorted((data / "london").iterdir())[::2], np.random.default_rng(0)
    tracker = Tracker()
    looks = pd.DataFrame([row for person in people for row in glances(person, tracker, random)])
    print(counts(looks, ["look", "marked"], "right"))
    print(counts(looks, ["clean"], "marked"))
    people_by_tone = sorted(people, key=lambda person: lightness(heads(person / "neutral.jpg")[0]))
    ends = {"darkest": people_by_tone[:GROUP], "lightest": people_by_tone[-GROUP:]}
    looks["skin"] = looks["person"].map({each: end for end in ends for each in ends[end]})
    for column in ("right", "marked"):
        print(counts(looks[looks["look"] == "away"], ["clean", "skin"], column))
    hidden = pd.DataFrame([row for person in people for row in mouths(person, tracker, random)])
    print(counts(hidden, ["lamp", "thing"], "marked"))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
