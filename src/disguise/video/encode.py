"""Encode pictures with the timestamps of the frames that they replace."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer
from av.video.reformatter import ColorRange

from disguise.ahead import ahead
from disguise.runtime import threads
from disguise.video.container import pixels_of
from disguise.video.index import VideoIndex
from disguise.video.picture import Picture

# No frames are reordered, so pieces join anywhere and an MP4's length is right at a variable rate.
# A fixed quantiser needs no analysis of each frame, and keeps a fast movement as sharp as a pause.
X264 = {"preset": "ultrafast", "qp": "20", "x264-params": "cabac=1:deblock=0,0:8x8dct=1"}


def open_mp4(path: Path, index: VideoIndex, **options: str) -> OutputContainer:
    """An untagged MP4 whose clocks can hold the index's timestamps exactly."""
    ticks = str(index.time_base.denominator)
    options |= {"video_track_timescale": ticks, "movie_timescale": ticks, "fflags": "+bitexact"}
    return av.open(path, "w", format="mp4", container_options=options)


def encode(pictures: Iterable[tuple[int, Picture]], index: VideoIndex, path: Path) -> None:
    """Write numbered pictures as a silent H.264 video. Only pixels cross over from the source."""
    durations = np.diff(index.edges)
    with open_mp4(path, index) as output:
        rate = Fraction(index.rate).limit_denominator(1001) or Fraction(1)
        stream = output.add_stream("libx264", rate=rate, options=dict(X264))
        codec = stream.cctx
        codec.width, codec.height, codec.pix_fmt = index.width, index.height, index.pixel_format
        stream.time_base = codec.time_base = index.time_base
        codec.sample_aspect_ratio = index.pixel_aspect
        codec.colorspace, codec.color_range = index.colorspace, ColorRange.MPEG
        codec.color_primaries, codec.color_trc = index.color_primaries, index.color_trc
        codec.thread_count, codec.thread_type = threads(), "FRAME"

        def write(frame: av.VideoFrame | None) -> None:
            for packet in stream.encode(frame):
                packet.duration = int(durations[np.searchsorted(index.pts, packet.pts or 0)])
                output.mux(packet)

        for number, picture in ahead(pictures):
            frame = av.VideoFrame(index.width, index.height, index.pixel_format)
            for plane, pixels in zip(frame.planes, (picture.y, picture.u, picture.v), strict=True):
                pixels_of(plane)[:] = pixels
            frame.pts, frame.time_base = int(index.pts[number]), index.time_base
            write(frame)
        write(None)
