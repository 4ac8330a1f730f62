"""Build a video's index."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.video.frame import VideoFrame
from av.video.stream import VideoStream

from disguise.errors import DisguiseError
from disguise.files import fingerprint
from disguise.runtime import progress
from disguise.video.container import clock, fraction, open_video, stated_seconds
from disguise.video.index import VideoIndex
from disguise.video.packets import Listing, list_frames
from disguise.video.picture import BT601, BT709

HDR_TRANSFERS = (16, 18)  # PQ and HLG
UNSPECIFIED = 2
SHORTFALL_SECONDS = 0.5  # containers round their stated length
OPENING_FRAMES = 8  # decoded, to check a listing against


def probe(path: Path) -> VideoIndex:
    """Decodes every frame, which also proves that the file is whole."""
    stamps: list[int | None] = []
    keys = []
    with open_video(path) as (container, stream):
        stream.cctx.options = {"skip_loop_filter": "all"}  # the pixels are not used
        first = last = None
        for last in progress(_whole_frames(path, container, stream), stream.frames or None):
            first = first or last
            if last.key_frame:
                keys.append(len(stamps))
            stamps.append(last.pts)
        if first is None or last is None:
            raise DisguiseError(f"{path} holds no frames.")
        pts = _increasing(stamps, _usual_step(stream))
        frames = Listing(pts, keys if pts == stamps else [], last.duration)
        return _index(path, stream, first, frames)


def quick_probe(path: Path) -> VideoIndex:
    """The same index, without decoding where the file allows. Reading then finds any damage."""
    with open_video(path) as (container, stream):
        frames = list_frames(container, stream)
    if frames:
        with open_video(path) as (container, stream):
            opening = list(islice(_whole_frames(path, container, stream), OPENING_FRAMES))
            agree = [frame.pts for frame in opening] == frames.stamps[:OPENING_FRAMES]
            if agree and not any(frame.interlaced_frame for frame in opening):
                return replace(_index(path, stream, opening[0], frames), decoded=False)
    return probe(path)


def damaged(path: Path, what: str, seconds: float) -> DisguiseError:
    return DisguiseError(
        f"{path} {what} at {clock(seconds)}. Copy it from the camera again, or cut the damaged "
        "part off with a video editor."
    )


def _time_base(stream: VideoStream) -> Fraction:
    return fraction(stream.time_base, Fraction(1, 90000))


def _usual_step(stream: VideoStream) -> int:
    return max(1, round(1 / ((stream.guessed_rate or 25) * _time_base(stream))))


def _index(path: Path, stream: VideoStream, first: VideoFrame, frames: Listing) -> VideoIndex:
    rotation = round(first.rotation / 90) * 90 % 360
    aspect = fraction(stream.sample_aspect_ratio)
    sideways = rotation in (90, 270)
    colorspace, primaries, transfer = _decoded_colour(first)
    return VideoIndex(
        fingerprint=fingerprint(path),
        width=first.height if sideways else first.width,
        height=first.width if sideways else first.height,
        rotation=rotation,
        pixel_aspect=1 / aspect if sideways else aspect,
        time_base=_time_base(stream),
        pts=np.array(frames.stamps, dtype=np.int64),
        last_duration=frames.last_duration or _usual_step(stream),
        key_frames=np.array(frames.keys, dtype=np.int64),
        colorspace=colorspace,
        color_primaries=primaries,
        color_trc=transfer,
        has_audio=bool(stream.container.streams.audio),
    )


def _whole_frames(
    path: Path, container: InputContainer, stream: VideoStream
) -> Iterator[VideoFrame]:
    """Every frame, or an error that says where the file is damaged or cut short."""
    start = (container.start_time or 0) / av.time_base
    shown = reached = start
    try:
        for packet in container.demux():
            if packet.pts is not None and packet.time_base:
                end = (packet.pts + (packet.duration or 0)) * packet.time_base
                reached = max(reached, float(end))
            if packet.stream is not stream:
                continue
            for frame in stream.decode(packet):
                shown = frame.time or shown
                if frame.is_corrupt:
                    raise damaged(path, "has a corrupt frame", shown - start)
                yield frame
    except av.FFmpegError as error:
        raise damaged(path, f"cannot be decoded ({error.strerror})", shown - start) from error
    # Some containers count their length from zero and others from their first packet.
    stated = stated_seconds(container)
    if container.format.name == "avi":  # FFmpeg shrinks an AVI's length to fit a cut file
        stated = float(stream.frames * (stream.time_base or 0))
    if reached - min(start, 0) < stated - SHORTFALL_SECONDS:
        raise damaged(path, f"should last {clock(stated)} but is cut short", reached - start)


def _increasing(stamps: list[int | None], step: int) -> list[int]:
    """Repair timestamps that are missing, repeated or in decoding order, as in AVI and MPEG-1."""
    known = [stamp for stamp in stamps if stamp is not None]
    if len(known) == len(stamps) == len(set(known)):
        return sorted(known)
    repaired: list[int] = []
    for stamp in stamps:
        if not repaired:
            repaired.append(stamp or 0)
        elif stamp is None:
            repaired.append(repaired[-1] + step)
        else:
            repaired.append(max(stamp, repaired[-1] + 1))
    return repaired


def _decoded_colour(frame: VideoFrame) -> tuple[int, int, int]:
    """The colour space, primaries and transfer that the decoder will deliver."""
    if frame.color_trc in HDR_TRANSFERS:
        return BT709, BT709, BT709
    if frame.format.is_rgb or frame.format.has_palette:
        return BT601, UNSPECIFIED, UNSPECIFIED
    return int(frame.colorspace), int(frame.color_primaries), int(frame.color_trc)
