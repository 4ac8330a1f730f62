"""Looped 720p60 sessions with sound, from raw file to audited `mesh` video.

python benchmarks/long_session.py DATA_FOLDER WORK_FOLDER --minutes 6 60
python benchmarks/long_session.py DATA_FOLDER WORK_FOLDER --minutes 60 --plan 200
"""

import argparse
import json
import time
from pathlib import Path

import av
import numpy as np
from footage import QUALITIES, write_footage
from running import new_study, snakemake, timed
from watching import watch

from disguise import paths
from disguise.video.index import VideoIndex

LOOP_SECONDS = 6  # the clips there and back
PART_SECONDS = 300  # so that six minutes are split too, and keep both cores busy as an hour does


def looped(loop: Path, minutes: int, path: Path) -> Path:
    """With a beep at each whole second. AC-3 sound makes the workflow encode it again."""
    if not path.exists():
        beeps = "aevalsrc='0.5*sin(2765*t)*lt(mod(t,1),0.1)':s=48000"
        sources = ["-stream_loop", "-1", "-i", loop, "-f", "lavfi", "-i", beeps]
        copy = ["-t", minutes * 60, "-c:v", "copy", "-c:a", "ac3", path]
        timed(["ffmpeg", *sources, *copy], path.parent)
    return path


def end_of_sound(path: Path, second: int) -> np.ndarray:
    """When that second's beep starts, and when the sound ends, in seconds.

    The beeps are all alike, so only the end would show a slip of whole seconds.
    """
    with av.open(path) as video:
        video.seek((second - 1) * av.time_base)
        frames = list(video.decode(audio=0))
    times = np.concatenate([f.time + np.arange(f.samples) / f.sample_rate for f in frames])
    loud = times[np.abs(np.concatenate([f.to_ndarray()[0] for f in frames])) > 0.2]
    return np.array([loud[loud > second - 0.5][0], times[-1]])


def frame_times(path: Path) -> list:
    with av.open(path) as video:
        return sorted(p.pts * p.time_base for p in video.demux(video=0) if p.size)


def run(video: Path, study: Path) -> None:
    rows = [{"session": "a", "video": video}]
    new_study(study, rows, methods=["mesh"], part_seconds=PART_SECONDS)
    index, output, record, audit = (
        study / pattern.format(session="a", method="mesh")
        for pattern in (paths.INDEX, paths.VIDEO, paths.RENDER_RECORD, paths.AUDIT)
    )
    started = time.monotonic()
    stages, disk = watch(snakemake("audit"), study)
    seconds, frames = time.monotonic() - started, len(VideoIndex.load(index))
    beyond = disk - sum(file.stat().st_size for file in output.parent.iterdir())
    print(f"{frames} frames in {seconds:.0f} s: {seconds / frames * 1000:.2f} ms a frame")
    print(stages.to_string())
    times = frame_times(video)
    print("Same frames and timestamps:", times == frame_times(output))
    second = round(times[-1]) - 1
    late = (end_of_sound(output, second) - end_of_sound(video, second)) * 1000
    print("The last beep is {:.1f} ms late, and the sound ends {:.1f} ms late".format(*late))
    megabytes = (size // 10**6 for size in (video.stat().st_size, output.stat().st_size, beyond))
    print("Input {} MB, output {} MB, peak disk beyond the outputs {} MB".format(*megabytes))
    print("The subject:", json.loads(record.read_text())["subject_frames"])
    print("Audit findings:", len(json.loads(audit.read_text())["findings"]), flush=True)


def plan(video: Path, study: Path, sessions: int) -> None:
    new_study(study, [{"session": f"s{number}", "video": video} for number in range(sessions)])
    seconds = timed(snakemake("--dry-run", "--quiet", "rules"), study)
    print(f"A dry run of {sessions} sessions with default settings: {seconds:.0f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--minutes", type=int, nargs="+", default=[6, 60])
    parser.add_argument("--quality", default="camera", choices=list(QUALITIES))
    parser.add_argument("--empty", type=int, default=0, help="seconds of each loop without people")
    parser.add_argument("--plan", type=int, help="only time a dry run of so many such sessions")
    given = parser.parse_args()
    work = given.work.absolute() / (
        f"{given.quality}-{given.empty}" if given.empty else given.quality
    )
    work.mkdir(parents=True, exist_ok=True)
    if not (loop := work / "loop.mp4").exists():
        write_footage(given.data, "talking", LOOP_SECONDS, loop, given.quality, given.empty)
    for minutes in given.minutes:
        video = looped(loop, minutes, work / f"{minutes}.mp4")
        if given.plan:
            plan(video, work / f"{given.plan}x{minutes}", given.plan)
        else:
            run(video, work / str(minutes))


if __name__ == "__main__":
    main()
