"""Who and what is evaluated, and the stored features of each video."""

import numpy as np
import pandas as pd
from pydantic import BaseModel

from disguise.evaluation import paths
from disguise.evaluation.conditions import CONTROLS, ORIGINAL
from disguise.methods.crossing import crossed_frames
from disguise.paths import FACES


class Sitting(BaseModel, frozen=True):
    session: str
    subject: str
    visit: str


class Cohort(BaseModel):
    sittings: list[Sitting]
    methods: list[str]  # ours and external ones, without the controls
    recognisers: list[str]

    @property
    def outputs(self) -> list[str]:
        return [*self.methods, *CONTROLS]

    @property
    def conditions(self) -> list[str]:
        return [ORIGINAL, *self.outputs]

    def measurements(self, session: str, method: str) -> pd.DataFrame:
        """One row for each measured frame; see `observer.Observer`."""
        return pd.read_parquet(paths.MEASUREMENTS.format(session=session, method=method))

    def crossed(self, session: str) -> pd.Series:
        """The frames in which another cover lies over the subject."""
        return crossed_frames(pd.read_parquet(FACES.format(session=session)))

    def embeddings(self, session: str, method: str, recogniser: str, kind: str) -> np.ndarray:
        """`kind` is `probes`, `best`, `photos` or a name in `conditions.BLUR_SCALES`."""
        with np.load(paths.EMBEDDINGS.format(session=session, method=method)) as stored:
            return stored.get(f"{recogniser} {kind}", np.zeros((0, 0), np.float32))

    def thumbnails(self, session: str, method: str) -> np.ndarray:
        """BGR crops of the best frames."""
        with np.load(paths.EMBEDDINGS.format(session=session, method=method)) as stored:
            return stored["thumbnails"]
