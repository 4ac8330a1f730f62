"""Count the frames that show a real face in seeded hard scenes, disguised with no annotation.

python benchmarks/hard_footage.py DATA_FOLDER WORK_FOLDER --deface PATH/TO/deface

Seeds 60 to 79 are for reporting. Tune on others, with --first-seed.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import pandas as pd
from camera_scenes import make_camera_scene, with_a_moving_camera
from edit_scenes import make_edit_scene
from faint_scenes import with_a_faint_subject
from hiding_scenes import make_hiding_scene
from leaks import judge, passing
from mixed_scenes import make_mixed_scene, posed_heads
from play_scenes import make_play_scene
from recorder_scenes import make_recorder_scene
from room_scenes import make_room_scene
from running import new_study, snakemake, timed
from scenes import FRAMES, Scene, heads, make_scene
from veil_scenes import make_veil_scene

from disguise import paths
from disguise.boxes import runs
from disguise.methods.registry import METHODS as DISGUISES
from disguise.methods.render import Renderer
from disguise.video.decode import Video
from disguise.video.write import write_video

# `solid` hides the same boxes, and draws nothing that the judge could take for the real face.
METHODS = ["mesh", "solid"]
MAKERS = {
    "--rooms": make_room_scene,
    "--hiding": make_hiding_scene,
    "--edits": make_edit_scene,
    "--recorders": make_recorder_scene,
    "--play": make_play_scene,
    "--veils": make_veil_scene,
    "--cameras": make_camera_scene,
    "--hiding-moving": with_a_moving_camera(make_hiding_scene),
    "--hiding-faint": with_a_faint_subject(make_hiding_scene),
}
PANS = (0, 30, 60, 90)
FRAMES_A_PAN = 8
# The judge compares pixels, so deface must keep the picture's size and encode as finely as we do.
DEFACE_ENCODING = json.dumps(
    {
        "codec": "libx264",
        "macro_block_size": 1,
        "quality": None,
        "output_params": ["-crf", "20"],
    }
)


def turning_heads(person: Path) -> list[np.ndarray]:
    photos = (person / f"series1_tilt+0_pan+{pan}.jpg" for pan in PANS)
    return [head for photo in photos for head in heads(photo) * FRAMES_A_PAN]


def mesh_renderer(study: Path, seed: int) -> Renderer:
    faces, fitting, track = (
        study / pattern.format(session=seed)
        for pattern in (paths.FACES, paths.MESH_FITTING, paths.MESH_TRACK)
    )
    return Renderer(pd.read_parquet(faces), DISGUISES["mesh"](fitting), np.load(track))


def mesh_outcomes(study: Path, seed: int, scene: Scene) -> pd.DataFrame:
    """What a coder is told in each frame, beside how well the subject could be seen."""
    table = pd.read_csv(study / paths.RENDER_TABLE.format(session=seed, method="mesh"))
    subject = table[table["role"] == "subject"].set_index("frame").reindex(range(FRAMES))
    told = subject["action"].where(subject["doubt"].isna(), "swapped, with a mark")
    return pd.DataFrame({"view": map(scene.view, range(FRAMES)), "told": told.fillna("no subject")})


def listed(frames: list[int]) -> str:
    stretches = (f"{first}-{last}" for first, last in runs(np.array(frames, int)))
    return f"{len(frames)} frames {', '.join(stretches)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--deface", type=Path, help="its command, from an environment of its own")
    parser.add_argument("--first-seed", type=int, default=60)
    parser.add_argument("--scenes", type=int, default=20)
    parser.add_argument("--step", type=int, default=1, help="the number of kinds gives one kind")
    others = parser.add_mutually_exclusive_group()
    for flag, make in MAKERS.items():
        about = f"see {make.__module__}.py"
        others.add_argument(flag, dest="make", action="store_const", const=make, help=about)
    others.add_argument("--mixed", action="store_true", help="the scenes of mixed_scenes.py")
    given = parser.parse_args()

    frontal = [heads(clip, 12) for clip in sorted(given.data.glob("grid/*/1.*"))]
    seeds = range(given.first_seed, given.first_seed + given.scenes * given.step, given.step)
    if given.mixed:
        posed = [posed_heads(person) for person in sorted(given.data.glob("head-poses/*/"))]
        scenes = {seed: make_mixed_scene(seed, posed) for seed in seeds}
    elif given.make:  # the London Set has the skin tones that GRID lacks
        people = frontal + [
            heads(photo) for photo in sorted(given.data.glob("london/*/smiling.jpg"))
        ]
        scenes = {seed: given.make(seed, people) for seed in seeds}
    else:
        turning = [turning_heads(person) for person in sorted(given.data.glob("head-poses/*/"))]
        scenes = {seed: make_scene(seed, frontal, turning) for seed in seeds}
    study = given.work
    if not study.exists():
        study.mkdir(parents=True)
        for seed, (_, scene) in scenes.items():
            scene.write(study / f"{seed}.mp4", seed)
        new_study(study, [{"session": s, "video": f"{s}.mp4"} for s in seeds], methods=METHODS)
    timed(snakemake("videos"), study)

    rows = []
    for seed, (kind, scene) in scenes.items():
        source = Video.open(study / f"{seed}.mp4")
        # The judge must see every face of an untouched copy, or its zeros mean nothing.
        outputs = {"untouched": f"{seed}.copy.mp4"}
        outputs |= {method: f"results/videos/{seed}/{method}.mp4" for method in METHODS}
        if not (study / outputs["untouched"]).exists():
            write_video(source.pictures(), source, study / outputs["untouched"])
        if given.deface:
            outputs["deface"] = f"{seed}.deface.mp4"
            if not (study / outputs["deface"]).exists():
                options = ["-o", outputs["deface"], "--ffmpeg-config", DEFACE_ENCODING]
                timed([given.deface, f"{seed}.mp4", *options], study)
        for tool, output in outputs.items():
            leaks, needless = judge(scene, source.path, study / output)
            rows.append({"kind": kind, "tool": tool, "leaks": len(leaks), "needless": needless})
            if leaks and tool in METHODS:
                print(f"Seed {seed} ({kind}): {tool} is like the real face in {listed(leaks)}")
            if leaks and tool == "mesh":
                real = passing(scene, source.path, mesh_renderer(study, seed), leaks)
                print(f"  Real pixels pass in {listed(real)}")
    table = pd.DataFrame(rows)
    print(f"Frames with an eye or a mouth like the original's, of {FRAMES} a scene:")
    print(table.pivot_table("leaks", "kind", "tool", "sum", margins=True).iloc[:, :-1].to_string())
    print("Per cent of the picture changed needlessly:")
    print((table.groupby("tool")["needless"].mean() * 100).round(2).to_string())
    outcomes = pd.concat(mesh_outcomes(study, seed, scene) for seed, (_, scene) in scenes.items())
    if len(outcomes := outcomes.dropna(ignore_index=True)):
        print(pd.crosstab(outcomes["view"], outcomes["told"], margins=True).to_string())


if __name__ == "__main__":
    main()
