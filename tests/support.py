"""Real clips, small studies and the commands that run them."""

import os
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest
import yaml

from disguise.models.fetch import fetch
from disguise.scaffold import create_study
from disguise.video.decode import Video

ROOT = Path(__file__).parents[1]
SHARED = Path(os.environ.get("DISGUISE_TEST_DATA", ROOT.parent / "shared" / "data"))
CARPHONE, LEAVING, ACTOR = "carphone_pristine.mp4", "face_noface.mov", "WolfgangLanger_Pexels.mp4"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason=f"no public test data in {SHARED}")


def clip(name):
    return fetch(name, ["packages"])


def frames_of(path, numbers=None):
    """BGR images."""
    return [picture.bgr() for _, picture in Video.open(Path(path)).pictures(numbers)]


def write_clip(path, images, rate=25, sound=False, pixel_aspect=1):
    """H.264 from BGR images, with a 440 Hz tone if asked."""
    with av.open(str(path), "w") as output:
        stream = output.add_stream("libx264", rate=rate, options={"crf": "14", "preset": "faster"})
        stream.cctx.height, stream.cctx.width = images[0].shape[:2]
        stream.cctx.sample_aspect_ratio = Fraction(pixel_aspect)
        audio = output.add_stream("aac", rate=48000, layout="mono") if sound else None
        for image in images:
            output.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="bgr24")))
        output.mux(stream.encode(None))
        if audio:
            tone = 0.5 * np.sin(np.arange(48000 * len(images) // rate) * 2 * np.pi * 440 / 48000)
            frame = av.AudioFrame.from_ndarray(tone[None].astype(np.float32), "fltp", "mono")
            frame.pts, frame.sample_rate, frame.time_base = 0, 48000, Fraction(1, 48000)
            output.mux(audio.encode(frame))
            output.mux(audio.encode(None))
    return path


def make_study(folder, rows, **config):
    """A study as `disguise init` makes it. Each row is a dict of the sheet's columns."""
    create_study(folder)
    columns = list(dict.fromkeys(name for row in rows for name in row))
    lines = [columns, *([str(row.get(name, "")) for name in columns] for row in rows)]
    (folder / "sessions.tsv").write_text("".join("\t".join(line) + "\n" for line in lines))
    (folder / "config.yaml").write_text(yaml.safe_dump({"model_sources": ["packages"]} | config))
    return folder


def snakemake(folder, *arguments, check=True, env=None):
    """The finished process, with all that it printed in `stdout`."""
    run = subprocess.run(
        [sys.executable, "-m", "snakemake", *map(str, arguments), "--cores", "2"],
        cwd=folder,
        env=os.environ | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert not (check and run.returncode), run.stdout
    return run
