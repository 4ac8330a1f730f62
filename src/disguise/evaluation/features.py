"""One pass over one video, which takes all that any table needs from it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from disguise.boxes import CORNERS
from disguise.errors import DisguiseError
from disguise.evaluation.conditions import BLUR_SCALES
from disguise.evaluation.embedding import Embedder
from disguise.evaluation.observer import MARGIN, Observation, Observer
from disguise.evaluation.sampling import apart_from_best
from disguise.methods.base import Face
from disguise.runtime import progress
from disguise.tracking.appearance import thumbnail_of
from disguise.video.decode import Video
from disguise.video.index import VideoIndex

THUMBNAIL_SIDE = 192
FRONTAL_POWER = 8  # a face turned by 24° must be twice as sharp to win
CALIBRATING = 300  # the gaze measure calibrates itself within the first so many rows of a plan
Features = tuple[pd.DataFrame, dict[str, np.ndarray]]


@dataclass(frozen=True)
class Candidate:
    clarity: float
    row: int
    chip: np.ndarray
    thumbnail: np.ndarray


def open_external(path: Path, source: VideoIndex) -> Video:
    video = Video.open(path)
    found, wanted = (
        f"{len(index)} frames of {index.width}×{index.height}" for index in (video.index, source)
    )
    if found != wanted:
        raise DisguiseError(
            f"{path} has {found}, but its session has {wanted}, so the subject's boxes would not "
            "fit it. Make it again without scaling, trimming or changing the frame rate."
        )
    # Many tools drop the shape of the pixels, and both videos must be measured alike.
    return Video(path, replace(video.index, pixel_aspect=source.pixel_aspect))


def actions(render_table: Path | None, frames: pd.Series) -> pd.Series:
    """What the renderer did to the subject in each frame; empty for a video made elsewhere."""
    if render_table is None:
        return pd.Series("", frames.index)
    done = pd.read_csv(render_table, usecols=["frame", "role", "action"])
    return frames.map(done[done["role"] == "subject"].set_index("frame")["action"])


def measure(
    video: Video,
    plan: pd.DataFrame,
    observe: Observer,
    embedder: Embedder,
    sweep: bool,
    frames: range,
) -> Features:
    """The plan's rows in `frames`, with observations, embeddings and thumbnails. See `finished`."""
    observations = []
    winners: dict[int, Candidate] = {}
    boxes = plan[CORNERS].to_numpy(float)
    first, stop = np.searchsorted(plan["frame"], [frames.start, frames.stop])
    # A later part of the video calibrates on the same frames as the first.
    for row, (_, picture) in enumerate(video.pictures(plan["frame"][: min(first, CALIBRATING)])):
        observe(picture, boxes[row], plan["roll"][row])
        if observe.calibrated:
            break
    plan = plan[first:stop]
    pictures = progress(video.pictures(plan["frame"]), len(plan))
    for (_, picture), row in zip(pictures, plan.itertuples(), strict=True):
        face = Face(boxes[row.Index], row.roll)
        observations.append(observe(picture, face.box, face.roll, row.Index < CALIBRATING))
        if row.probe:
            embedder.add("probes", picture, face)
        if row.sweep and sweep:
            embedder.add_blurred(picture, face)
        if row.contest >= 0:
            chip = embedder.cut(picture, face.box, face.roll)
            clarity = _sharpness(chip) * observations[-1].frontal ** FRONTAL_POWER
            if row.contest not in winners or clarity > winners[row.contest].clarity:
                thumbnail = thumbnail_of(picture, face.box, MARGIN, THUMBNAIL_SIDE)
                winners[row.contest] = Candidate(clarity, row.Index, chip, thumbnail)
    for winner in winners.values():
        embedder.add_chip("best", winner.chip)
    seen = pd.DataFrame(map(vars, observations), plan.index, [f.name for f in fields(Observation)])
    clarities = pd.Series({winner.row: winner.clarity for winner in winners.values()}, dtype=float)
    arrays = embedder.arrays() | {"thumbnails": np.array([w.thumbnail for w in winners.values()])}
    return plan.join(seen).assign(clarity=clarities.reindex(plan.index)), arrays


def finished(parts: Sequence[Features], rate: float) -> Features:
    """Join what `measure` gave for each part of a video, and choose the best frames."""
    tables = [table for table, _ in parts if len(table)] or [parts[0][0]]
    table, arrays = pd.concat(tables, ignore_index=True), {}
    for key in dict.fromkeys(key for _, each in parts for key in each):
        pieces = [each[key] for _, each in parts if len(each.get(key, ()))]
        arrays[key] = np.concatenate(pieces) if pieces else np.zeros(0)
    finalists = table["clarity"].notna()
    table["best"] = table.index.isin(table[finalists].groupby("contest")["clarity"].idxmax())
    # The best frames are known only now, so the probes near them are dropped only now.
    apart = apart_from_best(table["frame"].to_numpy(), table["best"].to_numpy(), rate)
    kept = dict.fromkeys(["best", "thumbnails"], table["best"][finalists].to_numpy())
    kept |= {"probes": apart[table["probe"]]} | dict.fromkeys(BLUR_SCALES, apart[table["sweep"]])
    arrays = {key: rows[kept.get(key.split(" ", 1)[-1], ...)] for key, rows in arrays.items()}
    table = table.assign(probe=table["probe"] & apart, sweep=table["sweep"] & apart)
    return table.drop(columns=["contest", "clarity"]), arrays


def _sharpness(chip: np.ndarray) -> float:
    """Of the chip's middle, which leaves out the hair and the room."""
    quarter = len(chip) // 4
    grey = cv2.cvtColor(chip[quarter:-quarter, quarter:-quarter], cv2.COLOR_BGR2GRAY)
    return float(cv2.Laplacian(grey, cv2.CV_32F).var())
