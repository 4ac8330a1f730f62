"""What the workflow found in one session. The tool reads it and never changes it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import pandas as pd

from disguise import paths
from disguise.annotation.proxy import PROXY
from disguise.settings import MethodName, Settings
from disguise.tracking.appearance import Appearance
from disguise.tracking.camera import Camera
from disguise.tracking.detectors import DETECTORS
from disguise.video.index import VideoIndex


@dataclass(frozen=True)
class Output:
    video: Path
    audit: Path


@dataclass(frozen=True)
class Detected:
    name: str
    index: VideoIndex
    chains: pd.DataFrame
    appearance: Appearance
    proposal: list[int]
    others: str
    stride: int
    proxy: Path
    annotation: Path
    outputs: dict[str, Output]  # by method; the files need not exist yet
    remnants: pd.DataFrame | None = None
    camera: Camera | None = None

    @classmethod
    def load(cls, study: Path, name: str, settings: Settings) -> Detected:
        def file(pattern: str, method: str = "") -> Path:
            return study / pattern.format(session=name, method=method)

        audited = [method for method in get_args(MethodName) if file(paths.AUDIT, method).exists()]
        index = VideoIndex.load(file(paths.INDEX))
        return cls(
            name=name,
            index=index,
            chains=pd.read_parquet(file(paths.CHAINS)),
            appearance=Appearance.load(file(paths.APPEARANCE)),
            proposal=json.loads(file(paths.PROPOSAL).read_text()),
            others=settings.others,
            stride=DETECTORS[settings.detection.detector].stride,
            proxy=file(PROXY),
            annotation=file(paths.ANNOTATION),
            outputs={
                method: Output(file(paths.VIDEO, method), file(paths.AUDIT, method))
                for method in (*settings.methods, *audited)
            },
            remnants=pd.read_parquet(file(paths.REMNANTS)),
            camera=Camera.load(file(paths.CAMERA), index),
        )
