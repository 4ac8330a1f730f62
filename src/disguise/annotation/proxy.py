"""A copy of a session that any browser plays and seeks quickly, with the index's own frames."""

import heapq
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import cast

import av
import cv2
import numpy as np
from av.container import InputContainer, OutputContainer
from av.filter import Graph

from disguise import paths
from disguise.errors import DisguiseError
from disguise.files import atomic
from disguise.runtime import progress, threads
from disguise.video.container import open_video
from disguise.video.decode import Video
from disguise.video.index import VideoIndex

PROXY = str(Path(paths.INDEX).with_name("proxy.mp4"))
LONGEST_SIDE = 960
TICKS_PER_SECOND = 10_000
MIN_FRAME_TICKS = 20  # a browser may round its clock to the millisecond
SOUND_RATE = 32_000
# A jump decodes at most `g` frames, and without B-frames the file needs no edit list.
X264 = {"preset": "superfast", "crf": "24", "g": "15", "bf": "0"}


def proxy_ticks(index: VideoIndex) -> np.ndarray:
    """When each frame of the proxy starts, and then its end. Its clock starts at zero."""
    ticks = np.round((index.seconds - index.seconds[0]) * TICKS_PER_SECOND).astype(np.int64)
    least = np.arange(len(ticks)) * MIN_FRAME_TICKS
    return np.maximum.accumulate(ticks - least) + least


def write_proxy(video: Video, path: Path) -> None:
    options = {"movflags": "+faststart", "video_track_timescale": str(TICKS_PER_SECOND)}
    try:
        with (
            atomic(path) as scratch,
            open_video(video.path) as (source, _),
            av.open(scratch, "w", container_options=options) as output,
        ):
            tracks = [_pictures(video, output)]
            if source.streams.audio and source.streams.audio[0].cctx:
                tracks.append(_sound(source, float(video.index.seconds[0]), output))
            for packet in heapq.merge(*tracks, key=lambda p: (p.dts or 0) * (p.time_base or 0)):
                output.mux(packet)
    except av.FFmpegError as error:
        raise DisguiseError(f"{path} could not be made from {video.path} ({error}).") from error


def _pictures(video: Video, output: OutputContainer) -> Iterator[av.Packet]:
    index, ticks = video.index, proxy_ticks(video.index)
    scale = min(1, LONGEST_SIDE / max(index.width, index.height))
    width, height = (2 * max(1, round(side * scale / 2)) for side in (index.width, index.height))
    stream = output.add_stream("libx264", rate=max(1, round(index.rate)), options=X264)
    codec = stream.cctx
    codec.width, codec.height, codec.pix_fmt = width, height, "yuv420p"
    stream.time_base = codec.time_base = Fraction(1, TICKS_PER_SECOND)
    codec.colorspace, codec.thread_count, codec.thread_type = index.colorspace, threads(), "FRAME"

    def frames() -> Iterator[av.VideoFrame | None]:
        for number, picture in progress(video.pictures(), len(index)):
            planes = [
                cv2.resize(plane, (width // step, height // step)).ravel()
                for plane, step in ((picture.y, 1), (picture.u, 2), (picture.v, 2))
            ]
            frame = av.VideoFrame.from_ndarray(np.concatenate(planes).reshape(-1, width), "yuv420p")
            frame.pts, frame.time_base = int(ticks[number]), codec.time_base
            yield frame
        yield None

    def packets() -> Iterator[av.Packet]:
        encoded = (packet for frame in frames() for packet in stream.encode(frame))
        for packet, duration in zip(encoded, np.diff(ticks).tolist(), strict=True):
            packet.duration = duration
            yield packet

    return packets()


def _sound(source: InputContainer, start: float, output: OutputContainer) -> Iterator[av.Packet]:
    """The sound on the proxy's clock. Holes are filled, since a browser would close them up."""
    stream = output.add_stream("aac", rate=SOUND_RATE, layout="mono", options={"aac_coder": "fast"})
    stream.cctx.bit_rate = 64_000
    graph = Graph()
    graph.link_nodes(
        graph.add_abuffer(template=source.streams.audio[0]),
        graph.add("asetpts", f"PTS-({start:f})/TB"),
        graph.add("aresample", f"{SOUND_RATE}:async=1:min_hard_comp=0.02:first_pts=0"),
        graph.add("abuffersink"),
    ).configure()

    def packets() -> Iterator[av.Packet]:
        for frame in source.decode(audio=0):
            graph.push(frame)
            with suppress(BlockingIOError):
                while True:
                    yield from stream.encode(cast(av.AudioFrame, graph.pull()))
        yield from stream.encode(None)

    return packets()
