"""Where a coder cannot trust the face or the sound, as tables for ELAN and BORIS."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from disguise.annotation.format import Interval
from disguise.boxes import runs
from disguise.files import atomic, write_text
from disguise.methods.crossing import as_seen, crossed_frames
from disguise.methods.solid import Solid
from disguise.video.index import VideoIndex


def intervals(
    done: pd.DataFrame, faces: pd.DataFrame, mutes: Iterable[Interval], index: VideoIndex
) -> pd.DataFrame:
    """`done` is the table of a render of `faces`. Times are milliseconds from the first frame.

    The intervals of one tier never overlap, as ELAN requires.
    """
    times = np.round((index.edges - index.pts[0]) * float(index.time_base) * 1000).astype(int)
    rows = [
        (tier, times[first], times[last + 1], what)
        for tier, what, frames in _states(done, faces, mutes)
        for first, last in runs(frames)
    ]
    table = pd.DataFrame(rows, columns=["tier", "begin", "end", "annotation"])
    return table.sort_values(["begin", "tier"], ignore_index=True)


def write_elan(table: pd.DataFrame, path: Path) -> None:
    clocks = {column: table[column].map(_clock) for column in ("begin", "end")}
    write_text(path, table.assign(**clocks).to_csv(sep="\t", index=False))


def write_boris(table: pd.DataFrame, path: Path) -> None:
    """BORIS imports only spreadsheets, and takes every other event of a code as a state's end."""
    table = table.assign(code=table["tier"] + " " + table["annotation"])
    events = table.melt("code", ["end", "begin"], "comment", "time")
    events = events.assign(time=events["time"] / 1000, subject="", modifier="")
    events = events.sort_values("time", kind="stable")
    with atomic(path) as scratch:
        events[["time", "subject", "code", "modifier", "comment"]].to_excel(scratch, index=False)


def _states(
    done: pd.DataFrame, faces: pd.DataFrame, mutes: Iterable[Interval]
) -> Iterator[tuple[str, str, np.ndarray]]:
    subject, others = done[done["role"] == "subject"], done[done["role"] != "subject"]
    for action, frames in subject["frame"].groupby(as_seen(subject, crossed_frames(faces))):
        yield "subject", str(action), frames.to_numpy()
    if "doubt" in done:  # a render that is still valid may be older than this column
        for doubt, frames in subject["frame"].groupby(subject["doubt"]):
            yield "doubt", str(doubt), frames.to_numpy()
    for role, tier in (("cover", "hidden face"), ("show", "real face"), ("region", "region")):
        what = "shown" if role == "show" else Solid.action
        yield tier, what, others["frame"][others["role"] == role].to_numpy()
    muted = [np.arange(mute.first, mute.last + 1) for mute in mutes]
    yield "sound", "muted", np.concatenate([np.zeros(0, int), *muted])


def _clock(milliseconds: int) -> str:
    minutes, rest = divmod(milliseconds, 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{rest / 1000:06.3f}"
