"""A glance at a video. Damage further in is found by the workflow, which decodes all of it."""

from dataclasses import dataclass
from pathlib import Path

import av

from disguise.errors import DisguiseError
from disguise.video.container import open_video, stated_seconds


@dataclass(frozen=True)
class Footage:
    frames: int
    seconds: float
    pixels: int  # in a frame


def glance(path: Path) -> Footage:
    with open_video(path) as (container, stream):
        entries = stream.index_entries
        if len(entries) and entries[-1].pos + entries[-1].size > path.stat().st_size:
            raise DisguiseError(f"{path} is cut short. Copy it from the camera again.")
        if container.streams.audio and container.streams.audio[0].cctx is None:
            raise DisguiseError(f"The sound of {path} is in an unknown format.")
        try:
            first = next(container.decode(stream), None)
        except av.FFmpegError as error:
            raise DisguiseError(f"{path} cannot be decoded ({error.strerror}).") from error
        if first is None:
            raise DisguiseError(f"{path} holds no frames.")
        seconds = stated_seconds(container)
        frames = stream.frames or round(
            seconds * float(stream.average_rate or stream.guessed_rate or 0)
        )
        return Footage(frames, seconds, first.width * first.height)
