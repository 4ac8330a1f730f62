"""Guess who the subject is, until a person says."""

from pathlib import Path

import numpy as np
import pandas as pd

from disguise.boxes import CORNERS, centres, sizes
from disguise.errors import DisguiseError
from disguise.tracking.appearance import Appearance
from disguise.tracking.detectors import Network, main_faces
from disguise.video.stills import stills

MAX_REFERENCES = 10
TIE = 0.98  # people on screen for this share of the longest time count as equal
THING_WEIGHT = 0.2  # not 0, or a passer-by would be preferred to someone who sits very still
FIXED, FIXED_FRAMES = 0.05, 3600  # face sizes from its place, and for how long
MOSTLY = 0.9  # of its frames, since a passing head can push a poster's box aside


def propose(
    chains: pd.DataFrame, appearance: Appearance, reference: np.ndarray | None = None
) -> list[int]:
    """The chains of the person most like the reference, else of the one on screen longest."""
    if chains.empty:
        return []
    groups = appearance.groups[chains["chain"]]
    if reference is not None:
        likeness = pd.Series((appearance.embeddings @ reference)[chains["chain"]])
        chosen = likeness.groupby(groups).mean().idxmax()
    else:
        people = chains.groupby(groups)
        time = people.size() * [THING_WEIGHT if _is_a_thing(rows) else 1 for _, rows in people]
        chosen = people["score"].mean()[time >= TIE * time.max()].idxmax()
    return np.flatnonzero(appearance.groups == chosen).tolist()


def _is_a_thing(rows: pd.DataFrame) -> bool:
    """A poster outstays every person and never moves. Faintness is no sign: children are faint."""
    if len(rows) < FIXED_FRAMES:
        return False
    boxes = rows[CORNERS].to_numpy()
    away = np.linalg.norm(centres(boxes) - np.median(centres(boxes), axis=0), axis=1)
    return bool(np.quantile(away, MOSTLY) < FIXED * np.median(sizes(boxes)))


def reference_embedding(source: Path, network: Network) -> np.ndarray:
    from disguise.models.recognisers import ChipCutter, DlibResnet, unit

    cut = ChipCutter()
    faces = main_faces(stills(source, MAX_REFERENCES), network)
    chips = [cut(picture, face[:4], face[5]) for picture, face in faces]
    if not chips:
        raise DisguiseError(f"No face was found in the reference {source}. Use clearer photos.")
    return unit(DlibResnet()(chips).mean(axis=0))
