from pathlib import Path

import pandas as pd

from disguise.settings import Chains
from disguise.tables import write_parquet
from disguise.tracking.appearance import describe
from disguise.tracking.camera import Camera
from disguise.tracking.chains import link
from disguise.tracking.detectors import DETECTORS
from disguise.tracking.handovers import cut_at_handovers, cut_crossings
from disguise.tracking.remnants import trace_remnants
from disguise.video.decode import Video


def main(
    video: Path,
    index: Path,
    detections: Path,
    camera: Path,
    settings: Chains,
    detector: str,
    output: Path,
    appearance: Path,
    remnants: Path,
) -> None:
    source = Video.open(video, index)
    stride = DETECTORS[detector].stride
    linked = link(pd.read_parquet(detections), settings, source.index.rate, stride)
    chains = cut_at_handovers(source, linked, stride)
    people = describe(source, chains, settings.same_person)
    people.save(appearance)
    traced = trace_remnants(source, chains, people.groups, Camera.load(camera, source.index))
    crossings = cut_crossings(linked, chains, source.index)
    write_parquet(pd.concat([traced, crossings], ignore_index=True), remnants)
    write_parquet(chains, output)
