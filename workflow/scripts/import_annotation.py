import json
from pathlib import Path

import pandas as pd

from disguise.annotation.format import annotation_for, content_digest
from disguise.annotation.resolve import non_faces, resolve
from disguise.errors import DisguiseError
from disguise.runtime import log
from disguise.tables import write_parquet
from disguise.tracking.camera import Camera
from disguise.tracking.detectors import DETECTORS
from disguise.video.index import VideoIndex


def main(
    index: Path,
    chains: Path,
    remnants: Path,
    camera: Path,
    proposal: Path,
    annotation: Path,
    digest: str,
    others: str,
    detector: str,
    output: Path,
    left_out: Path,
) -> None:
    frames = VideoIndex.load(index)
    work = annotation_for(annotation, frames)
    if content_digest(work) != digest:
        raise DisguiseError(f"{annotation} was edited after this run started. Run snakemake again.")
    subject = json.loads(proposal.read_text())
    stride = DETECTORS[detector].stride
    seen, traced = pd.read_parquet(chains), pd.read_parquet(remnants)
    faces = resolve(
        seen, work, subject, frames, others, stride, traced, Camera.load(camera, frames)
    )
    if faces.empty:
        log.warning("No face was found, so the videos will be unchanged copies. Watch them first.")
    elif not work.reviewed:
        log.warning("This session is unreviewed. Check it with `disguise annotate`.")
    # The render reads these from here, so that its picture and sound follow one annotation.
    faces.attrs = {"annotation": digest, "mutes": [[mute.first, mute.last] for mute in work.mutes]}
    write_parquet(non_faces(seen, work), left_out)
    write_parquet(faces, output)
