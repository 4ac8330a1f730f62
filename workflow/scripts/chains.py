from pathlib import Path

import pandas as pd

from disguise.settings import Chains
from disguise.tables import write_parquet
from disguise.tracking.appearance import describe
from disguise.tracking.chains import link
from disguise.tracking.detectors import DETECTORS
from disguise.tracking.handovers import cut_at_handovers
from disguise.tracking.remnants import trace_remnants
from disguise.video.decode import Video


def main(
    video: Path,
    index: Path,
    detections: Path,
    settings: Chains,
    detector: str,
    output: Path,
    appearance: Path,
    remnants: Path,
) -> None:
    source = Video.open(video, index)
    stride = DETECTORS[detector].stride
    chains = link(pd.read_parquet(detections), settings, source.index.rate, stride)
    chains = cut_at_handovers(source, chains, stride)
    people = describe(source, chains, settings.same_person)
    people.save(appearance)
    write_parquet(trace_remnants(source, chains, people.groups), remnants)
    write_parquet(chains, output)
