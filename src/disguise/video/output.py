"""Open one of our own videos by its source's index, without decoding it first."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from disguise.errors import DisguiseError
from disguise.video.container import fraction, open_video
from disguise.video.decode import Video
from disguise.video.index import VideoIndex


def open_output(path: Path, source: VideoIndex) -> Video:
    """Reading it checks each frame's timestamp against the source's."""
    with open_video(path) as (_, stream):
        # Our frames are stored in the order in which they are shown.
        keys = np.array([entry.is_keyframe for entry in stream.index_entries], bool)
        shape = len(keys), stream.cctx.width, stream.cctx.height
        time_base = fraction(stream.time_base)
    if shape != (len(source), source.width, source.height):
        raise DisguiseError(f"{path} does not have the frames and size of its session's video.")
    ticks = int(source.time_base / time_base)
    clock: dict = {"pts": source.pts * ticks, "last_duration": source.last_duration * ticks}
    index = replace(source, rotation=0, key_frames=np.flatnonzero(keys), time_base=time_base)
    return Video(path, replace(index, **clock))
