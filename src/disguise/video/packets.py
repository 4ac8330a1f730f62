"""List an H.264 MP4's frames from its packets, which is a hundred times quicker than decoding."""

from dataclasses import dataclass

import av
from av.container import InputContainer
from av.video.stream import VideoStream

SLICE, KEY_SLICE = 1, 5  # H.264's unit types. No frame after a key slice needs one before it.


@dataclass(frozen=True)
class Listing:
    stamps: list[int]  # in the order shown
    keys: list[int]
    last_duration: int


def list_frames(container: InputContainer, stream: VideoStream) -> Listing | None:
    """None unless the file is all there and each of its packets is sure to give one frame."""
    header = stream.cctx.extradata or b""
    is_mp4 = "mp4" in container.format.name.split(",")
    if not is_mp4 or stream.cctx.name != "h264" or len(header) < 5 or header[0] != 1:
        return None
    length_bytes = (header[4] & 3) + 1
    durations: dict[int, int] = {}
    keys: list[tuple[int, int]] = []
    try:
        for packet in container.demux(stream):
            if packet.pts is None and not packet.size:  # the end
                continue
            if packet.pts is None or packet.is_discard or packet.is_corrupt:
                return None
            expected = KEY_SLICE if packet.is_keyframe else SLICE
            if packet.pts in durations or _pictures(bytes(packet), length_bytes) != [expected]:
                return None
            if packet.is_keyframe:
                keys.append((len(durations), packet.pts))
            durations[packet.pts] = packet.duration or 0
    except av.FFmpegError:
        return None
    stamps = sorted(durations)
    if len(stamps) != stream.frames or not keys or keys[0][0] != 0:
        return None
    if any(stamps[number] != stamp for number, stamp in keys):
        return None
    return Listing(stamps, [number for number, _ in keys], durations[stamps[-1]])


def _pictures(packet: bytes, length_bytes: int) -> list[int]:
    """The type of each slice that starts a picture. Empty if the lengths do not add up."""
    kinds, position = [], 0
    while position + length_bytes < len(packet):
        start = position + length_bytes
        position = start + int.from_bytes(packet[position:start])
        kind = packet[start] & 0x1F
        # A slice opens with the number of its first block, and a set top bit stands for 0.
        if kind in (SLICE, KEY_SLICE) and packet[start + 1 : start + 2] >= b"\x80":
            kinds.append(kind)
    return kinds if position == len(packet) else []
