"""Count the frames that show the subject's face when an adult's face is labelled to be shown.

python benchmarks/shown_faces.py DATA_FOLDER WORK_FOLDER [--pauses | --laps] [--doll]
    [--faint] [--mirror] [--moving] [--veil]

Seeds 3000 to 3069 are for reporting, 3070 to 3139 with a doll, 7000 to 7059 for pauses and 8000 to
8049 for laps. Tune on others.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from camera_scenes import with_a_moving_camera
from faint_scenes import with_a_faint_subject
from hard_footage import turning_heads
from lap_scenes import make_lap_scene
from leaks import judge
from meeting_scenes import Meeting, make_meeting_scene
from pause_scenes import make_pause_scene
from running import new_study, snakemake, timed
from scenes import RATE, heads
from veil_scenes import any_veil

from disguise import paths
from disguise.annotation.findings import Audit, Finding
from disguise.annotation.resolve import ROLES
from disguise.release.audit_checks import Pace
from disguise.release.mix_ups import looks_due, mix_ups
from disguise.settings import Chains
from disguise.tracking.appearance import looks_of
from disguise.video.decode import Video

METHOD = "solid"  # it draws nothing that the judge could take for the real face
LEAST_PLANTED = RATE // 2  # frames


def on_the_subject(findings: list[Finding], scene: Meeting) -> set[int]:
    """The frames in which a finding's box is on the subject's face."""
    boxes = (pair for finding in findings for pair in zip(*finding.every_frame(), strict=True))
    return {number for number, box in boxes if scene.shows_subject(number, box)}


def finds_a_wrong_label(source: Video, faces: pd.DataFrame, scene: Meeting) -> bool | None:
    """Give the others' label to the subject's shortest chain, if there are several, and check."""
    seen = faces.query("role == 'subject' and source == 'detected' and score > 0")
    lengths = seen["chain"].value_counts().loc[lambda frames: frames >= LEAST_PLANTED]
    if len(lengths) < 2:
        return None
    faces = faces[(faces["chain"] != lengths.idxmin()) | (faces["source"] != "padded")]
    wrong = ROLES.get(scene.others, scene.others)
    faces = faces.assign(role=faces["role"].mask(faces["chain"] == lengths.idxmin(), wrong))
    looks = looks_due(faces, Pace.of(source.index).likeness)
    found = mix_ups(faces, looks, looks_of(source, looks)[0], Chains().same_person)
    return bool(on_the_subject(list(found), scene))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--first-seed", type=int, default=3000)
    parser.add_argument("--scenes", type=int, default=70)
    kinds = parser.add_mutually_exclusive_group()
    for flag, maker, meaning in (
        ("--pauses", make_pause_scene, "faces are replaced where they are"),
        ("--laps", make_lap_scene, "a small subject is held by the adult"),
    ):
        kinds.add_argument(flag, dest="maker", action="store_const", const=maker, help=meaning)
    parser.set_defaults(maker=make_meeting_scene)
    parser.add_argument("--doll", action="store_true", help='for the adult, labelled "not a face"')
    parser.add_argument("--faint", action="store_true", help="the subject is hard to detect")
    parser.add_argument("--mirror", action="store_true", help="wrongly show the subject in one")
    parser.add_argument("--moving", action="store_true", help="the camera moves")
    parser.add_argument(
        "--veil", action="store_true", help="in sun through blinds, or behind a net"
    )
    given = parser.parse_args()

    casts = [
        [heads(clip, 12) for clip in sorted(given.data.glob("grid/*/1.*"))],
        [turning_heads(person) for person in sorted(given.data.glob("head-poses/*/"))],
    ]
    seeds, study = range(given.first_seed, given.first_seed + given.scenes), given.work
    make_scene = with_a_moving_camera(given.maker) if given.moving else given.maker
    if given.faint:
        make_scene = with_a_faint_subject(make_scene)
    scenes = {seed: make_scene(seed, casts) for seed in seeds}
    if given.veil:
        for seed, (_, scene) in scenes.items():
            scene.veil = any_veil(seed, scene.subject[0].heights[0])
    if given.doll:
        scenes = {s: (kind, scene.with_a_doll(s, casts[0])) for s, (kind, scene) in scenes.items()}
    if given.mirror:
        scenes = {s: (kind, scene.with_a_mirror(s)) for s, (kind, scene) in scenes.items()}

    def file(pattern: str, seed: int) -> Path:
        return study / pattern.format(session=seed, method=METHOD)

    if not study.exists():
        study.mkdir(parents=True)
        for seed, (_, scene) in scenes.items():
            scene.write(study / f"{seed}.mp4", seed)
        new_study(study, [{"session": s, "video": f"{s}.mp4"} for s in seeds], methods=[METHOD])
    timed(snakemake("detect"), study)
    sources = {seed: Video.open(study / f"{seed}.mp4") for seed in seeds}
    for seed, (_, scene) in scenes.items():
        chains = pd.read_parquet(file(paths.CHAINS, seed))
        scene.labelled(chains, sources[seed].index).save(file(paths.ANNOTATION, seed))
    timed(snakemake("audit"), study)

    rows = []
    for seed, (kind, scene) in scenes.items():
        leaks, needless = judge(scene, sources[seed].path, file(paths.VIDEO, seed))
        findings = Audit.load(file(paths.AUDIT, seed)).findings
        reported = on_the_subject(findings, scene).intersection(leaks)
        mirror = replace(scene, subject=scene.reflections)
        wrong = [
            f for f in findings if not any(on_the_subject([f], each) for each in (scene, mirror))
        ]
        if leaks:
            print(f"Seed {seed} ({kind}): {len(leaks)} frames, {len(reported)} in a finding")
        tables = [pd.read_parquet(file(table, seed)) for table in (paths.FACES, paths.NON_FACES)]
        faces = pd.concat(tables, ignore_index=True)
        planted = finds_a_wrong_label(sources[seed], faces, scene)
        rows.append(
            {
                "kind": kind,
                "chains": faces["chain"][faces["chain"] >= 0].nunique(),
                "scenes that leak": bool(leaks),
                "frames that leak": len(leaks),
                "of them in a finding": len(reported),
                "false mix-ups": sum(f.kind == "subject shown" for f in wrong),
                "other false alarms": sum(f.kind != "subject shown" for f in wrong),
                "reflections reported": bool(on_the_subject(findings, mirror)),
                "wrong labels": planted is not None,
                "of them found": bool(planted),
                "needless": needless,
            }
        )
    table = pd.DataFrame(rows)
    needless = np.mean(table.pop("needless"))
    counts = table.groupby("kind").sum()
    print(pd.concat([counts, counts.sum().to_frame("All").T]).to_string())
    print(f"Picture changed needlessly: {needless:.2%}")


if __name__ == "__main__":
    main()
