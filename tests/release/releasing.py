"""A small finished study, full of names that must not get out."""

import os
import shutil
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pandas as pd
from support import CARPHONE, clip, frames_of, make_study, snakemake
from typer.testing import CliRunner

from disguise import paths
from disguise.annotation.findings import Audit
from disguise.annotation.format import Annotation, Dismissal, Interval, read_annotation
from disguise.annotation.tracks import make_tracks
from disguise.cli import app
from disguise.files import fingerprint
from disguise.release import signoff
from disguise.study import Study
from disguise.video.index import VideoIndex

ZOE, YURI, XAVI = "Zoë Quist [1]", "yuri_baseline", "xavier_pilot"
ROWS = [
    {"session": ZOE, "video": "ward7/quist_camA.mov", "subject": "MRN-4471", "visit": "2019-03-07"},
    {"session": YURI, "video": "ward7/yuri_camB.mov", "subject": "MRN-9082", "visit": "2020-11-23"},
    {"session": XAVI, "video": "ward7/xavi_camC.mov", "subject": "MRN-1356", "visit": "2021-06-30"},
]
TAGS = {
    "title": "Assessment of a child",
    "artist": "Northside Clinic",
    "location": "+47.6062-122.3321/",
    "creation_time": "2019-03-07T09:41:00Z",
}
STREAM_TAGS = {"handler_name": "Camcorder HX-5521"}
FRAMES, RATE, START_SECONDS = 12, 25, 34860  # the camera's clock is the time of day
MUTE = Interval(first=4, last=8)


def record(path, images, comment):
    """With tags, and a tone throughout."""
    path.parent.mkdir(exist_ok=True)
    with av.open(str(path), "w") as output:
        output.metadata.update(TAGS, comment=comment)
        video = output.add_stream("libx264", rate=RATE, options={"crf": "14"})
        video.cctx.height, video.cctx.width = images[0].shape[:2]
        audio = output.add_stream("aac", rate=48000, layout="mono")
        for stream in (video, audio):
            stream.metadata.update(STREAM_TAGS)
        for number, image in enumerate(images):
            frame = av.VideoFrame.from_ndarray(image, format="bgr24")
            frame.pts, frame.time_base = START_SECONDS * RATE + number, Fraction(1, RATE)
            output.mux(video.encode(frame))
        tone = 0.5 * np.sin(np.arange(48000 * len(images) // RATE) * 2 * np.pi * 440 / 48000)
        frame = av.AudioFrame.from_ndarray(tone[None].astype(np.float32), "fltp", "mono")
        frame.pts, frame.sample_rate = START_SECONDS * 48000, 48000
        frame.time_base = Fraction(1, 48000)
        output.mux(video.encode(None) + audio.encode(frame) + audio.encode(None))


def file(pattern, session=ZOE, method="mesh"):
    return Path(pattern.format(session=session, method=method))


def edit(session=ZOE, **changes):
    path = file(paths.ANNOTATION, session)
    read_annotation(path).model_copy(update=changes).save(path)


def disguise(*arguments, answer=None):
    return CliRunner().invoke(app, arguments, input=answer, catch_exceptions=False)


def approve(session, method="mesh", sound="remove"):
    """Without the command's dry run of Snakemake, which costs seconds."""
    row = Study.open().session(session)
    signoff.record(signoff.draft(row, method, sound, "R. Approver", False), row)


def dismiss_findings(session):
    audit = Audit.load(file(paths.AUDIT, session))
    seen = [finding.model_dump(exclude={"strength"}) for finding in audit.findings]
    edit(session, dismissals=[Dismissal(method="mesh", **each) for each in seen])


def build(folder):
    """Zoë and Yuri are released, and Xavier is only a row. Works in the current folder."""
    make_study(folder, ROWS, methods=["mesh"], evaluation={"stride": 4})
    images = [np.hstack([i, i[:, ::-1]]) for i in frames_of(clip(CARPHONE), range(FRAMES))]
    for row in ROWS:
        record(Path(row["video"]), images, row["session"])
    snakemake(folder, file(paths.CHAINS))
    _annotate()
    measured = [
        f"results/private/sessions/{ZOE}/features/{method}.npz"
        for method in ("original", "mesh", "solid", "untouched")
    ]
    snakemake(folder, file(paths.AUDIT), *measured)
    dismiss_findings(ZOE)
    _copy_results(YURI, Path(ROWS[1]["video"]))
    approve(ZOE, sound="keep")
    approve(YURI)
    snakemake(folder, "release")


def _annotate():
    """The subject is on the left, and the face on the right is shown."""
    blank = Annotation.blank(VideoIndex.load(file(paths.INDEX)))
    tracks = make_tracks(pd.read_parquet(file(paths.CHAINS)), blank, [])
    faces = [t.labelled("subject" if t.face.boxes[0][1] < 176 else "other: show") for t in tracks]
    work = {"faces": [track.face for track in faces], "mutes": [MUTE], "reviewed": True}
    blank.model_copy(update=work).save(file(paths.ANNOTATION))


def _copy_results(session, video):
    """That video has Zoë's pixels, so running it would only repeat her results."""
    for pattern in (paths.INDEX, paths.VIDEO):
        shutil.copytree(file(pattern).parent, file(pattern, session).parent)
    stored = file(paths.INDEX, session)
    index, made = replace(VideoIndex.load(stored), fingerprint=fingerprint(video)), stored.stat()
    index.save(stored)
    os.utime(stored, ns=(made.st_atime_ns, made.st_mtime_ns))
    shutil.copy(file(paths.ANNOTATION), file(paths.ANNOTATION, session))
    edit(session, video=Annotation.blank(index).video)
