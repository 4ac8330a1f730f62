"""Opening a video file, with errors that name it."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition
from av.video.plane import VideoPlane
from av.video.stream import VideoStream

from disguise.errors import DisguiseError
from disguise.runtime import threads

MAX_SIDE = 8192
MAX_HOURS = 12
MAX_PIXEL_ASPECT = 4  # either way


@contextmanager
def open_video(path: Path) -> Iterator[tuple[InputContainer, VideoStream]]:
    """The file and its main picture stream. Refuses what is past the limits before decoding."""
    try:
        container = av.open(path)  # in a string, a colon would name a protocol
    except av.FFmpegError as error:
        raise DisguiseError(f"{path} cannot be read as a video ({error.strerror}).") from error
    with container:
        pictures = [
            stream
            for stream in container.streams.video
            if stream.cctx and not stream.disposition & Disposition.attached_pic
        ]
        if not pictures:
            raise DisguiseError(f"{path} has no picture that can be decoded.")
        stream, codec = pictures[0], pictures[0].cctx
        if max(codec.width, codec.height) > MAX_SIDE:
            raise DisguiseError(
                f"{path} is {codec.width}×{codec.height}; the limit is {MAX_SIDE} pixels a side."
            )
        aspect = stream.sample_aspect_ratio or 1
        if not 1 / MAX_PIXEL_ASPECT <= aspect <= MAX_PIXEL_ASPECT:
            raise DisguiseError(
                f"{path} says that its pixels are {float(aspect):.3g} times as wide as high; "
                f"the limit is {MAX_PIXEL_ASPECT} to 1 either way. Correct its aspect ratio."
            )
        if stated_seconds(container) > MAX_HOURS * 3600:
            raise DisguiseError(f"{path} is longer than the limit of {MAX_HOURS} hours.")
        codec.thread_type = "AUTO"
        codec.thread_count = threads()
        yield container, stream


def fraction(ratio: av.AVRational, unset: Fraction | int = 1) -> Fraction:
    return Fraction(ratio.num, ratio.den) if ratio else Fraction(unset)


def stated_seconds(container: InputContainer) -> float:
    return (container.duration or 0) / av.time_base


def pixels_of(plane: VideoPlane) -> np.ndarray:
    """A view of an 8-bit plane, without the padding of its rows."""
    rows = np.frombuffer(plane, np.uint8)  # type: ignore[call-overload]
    return rows.reshape(-1, plane.line_size)[: plane.height, : plane.width]


def clock(seconds: float) -> str:
    minutes, rest = divmod(max(0.0, seconds), 60)
    return f"{int(minutes // 60)}:{int(minutes % 60):02}:{rest:05.2f}"
