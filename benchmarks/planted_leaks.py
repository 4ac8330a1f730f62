"""Plant leaks in a finished study's `mesh` videos. Report the audit's recall and false alarms.

python benchmarks/planted_leaks.py DATA_FOLDER STUDY [STUDY ...] [--sessions N] [--against ROLE]

The videos must have no leak of their own: each finding in them counts as a false alarm.
`--against subject` holds smaller strangers against the swapped face. `--against show` does so
in the original, with every face labelled to be shown.
"""

import argparse
import contextlib
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scenes import Actor, heads

from disguise import paths
from disguise.annotation.findings import Finding
from disguise.boxes import CORNERS, centres, intersection, padded, sizes
from disguise.release.audit import audit
from disguise.settings import Settings
from disguise.study import Study
from disguise.tracking.following import SURE
from disguise.video.decode import Video
from disguise.video.picture import Picture
from disguise.video.write import write_video

SLOT_SECONDS = 1.3  # each has one leak in a known box, and one stranger


def strangers(
    video: Video, faces: pd.DataFrame, people: list[list[np.ndarray]], rng: np.random.Generator
) -> Iterator[tuple[str, Actor]]:
    """Faces of 30 to 110 px, clear of the known ones."""
    index = video.index
    slot = index.frames_in(SLOT_SECONDS)
    for start in range(1, len(index) - slot, slot):
        brief, upright = rng.random(2) < 0.5
        frames = [start] if brief else [start, start + index.frames_in(1) - 1]
        known = padded(faces[faces["frame"].between(start, frames[-1])][CORNERS].to_numpy(), 0.5)
        size = rng.uniform(30, 110)
        for place in rng.uniform(size, (index.width - size, index.height - size), (50, 2)):
            if not intersection(known, np.concatenate([place - size, place + size])).any():
                roll = rng.uniform(-20, 20) if upright else rng.uniform(45, 315)
                kind = f"{'upright' if upright else 'rolled'}, {'one frame' if brief else '1 s'}"
                person = people[rng.integers(len(people))]
                yield kind, Actor(person, frames, [complex(*place)], [size], [roll])
                break


def held_close(
    video: Video, faces: pd.DataFrame, people: list[list[np.ndarray]], rng: np.random.Generator
) -> Iterator[tuple[str, Actor]]:
    """Faces 45 to 85% as high as a clear one, before its chin or cheek."""
    index, clear = video.index, faces[faces["score"] >= SURE]
    slot = index.frames_in(SLOT_SECONDS)
    for start in range(1, len(index) - slot, slot):
        brief, here = rng.random() < 0.5, clear[clear["frame"] == start]
        frames = [start] if brief else [start, start + index.frames_in(1) - 1]
        for box in here[CORNERS].to_numpy()[:1]:
            size, person = sizes(box)[1], people[rng.integers(len(people))]
            way = size * rng.uniform(0.35, 0.7) * np.exp(1j * rng.uniform(0, np.pi))
            place, height = centres(box) @ [1, 1j] + way, size * rng.uniform(0.45, 0.85)
            actor = Actor(person, frames, [place], [height], [rng.uniform(-20, 20)])
            yield f"against a face, {'one frame' if brief else '1 s'}", actor


def caught(findings: list[Finding], kind: str, frames: list[float], point: complex) -> bool:
    return any(
        frames[0] <= frame <= frames[-1] and x1 < point.real < x2 and y1 < point.imag < y2
        for finding in findings
        if finding.kind == kind
        for frame, x1, y1, x2, y2 in finding.boxes
    )


def try_session(
    name: str, source: Video, people: list[list[np.ndarray]], rng: np.random.Generator, against: str
) -> tuple[list[Finding], list[tuple[str, bool]]]:
    """The findings in the sound video, and whether each planted leak was caught."""
    faces, settings = pd.read_parquet(paths.FACES.format(session=name)), Settings()
    output = Video.open(Path(paths.VIDEO.format(session=name, method="mesh")))
    count = round(len(source.index) / source.index.frames_in(SLOT_SECONDS))
    if against == "show":
        faces, output = faces[faces["source"] != "padded"].assign(role="show"), source
    if against:
        bared = faces[:0]
        added = list(held_close(source, faces[faces["role"] == against], people, rng))
    else:
        bared = faces[faces["source"] == "detected"].sample(count, random_state=rng)
        added = list(strangers(source, faces, people, rng))

    def tampered() -> Iterator[tuple[int, Picture]]:
        for (number, real), (_, picture) in zip(source.pictures(), output.pictures(), strict=True):
            for box in bared[bared["frame"] == number][CORNERS].to_numpy():
                if region := picture.region(box):
                    picture.paste(region, real.bgr(region))
            for _, actor in added:
                if actor.present(number):
                    actor.draw(image := picture.bgr(), number)
                    picture = Picture.from_bgr(image, picture.colorspace)
            yield number, picture

    with tempfile.TemporaryDirectory() as folder:
        write_video(tampered(), source, Path(folder) / "leaky.mp4")
        sound, found = (
            audit(
                source, v, faces, settings.detection.second_opinion(), settings.chains.same_person
            )
            for v in (output, Video.open(Path(folder) / "leaky.mp4"))
        )
    trials = [(kind, caught(found, "unexpected face", a.frames, a.places[0])) for kind, a in added]
    for frame, x1, y1, x2, y2 in bared[["frame", *CORNERS]].to_numpy():
        middle = complex(x1 + x2, y1 + y2) / 2
        trials.append(("known box, one frame", caught(found, "unchanged face", [frame], middle)))
    return sound, trials


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("studies", type=Path, nargs="+")
    parser.add_argument("--sessions", type=int, help="use only the first so many of each study")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--against", choices=["subject", "show"], default="")
    given = parser.parse_args()
    people = [heads(clip, 2) for clip in sorted(given.data.glob("grid/*/1.*"))]
    rng, trials = np.random.default_rng(given.seed), []
    for study in given.studies:
        alarms, minutes = [], 0.0
        with contextlib.chdir(study):
            for name, session in list(Study.open().sessions.items())[: given.sessions]:
                source = Video.open(session.video)
                sound, tried = try_session(name, source, people, rng, given.against)
                alarms += [finding.kind for finding in sound]
                minutes += len(source.index) / source.index.rate / 60
                trials += tried
        print(f"{study.name}: false alarms in {minutes:.2f} minutes: {dict(Counter(alarms))}")
    table = pd.DataFrame(trials, columns=["leak", "found"]).groupby("leak")["found"]
    print(table.agg(found="sum", planted="size").to_string())


if __name__ == "__main__":
    main()
