"""Copy an approved video's packets into a fresh file whose clock starts at zero."""

from pathlib import Path

import av

from disguise.errors import DisguiseError
from disguise.files import atomic
from disguise.video.container import open_video
from disguise.video.encode import open_mp4
from disguise.video.index import VideoIndex

LEAD_IN_SAMPLES = 1024  # an AAC packet decodes only with the one before it


def remux(video: Path, index: VideoIndex, path: Path, keep_sound: bool) -> None:
    """A camera's start time can be the time of day, and players disagree on what to do with it."""
    start, end = (int(edge) * index.time_base for edge in index.edges[[0, -1]])
    try:
        with (
            atomic(path) as scratch,
            open_video(video) as (source, picture),
            open_mp4(scratch, index, movflags="+faststart") as output,
        ):
            streams = [picture, *(source.streams.audio if keep_sound else ())]
            copies = {stream: output.add_stream_from_template(stream) for stream in streams}
            for packet in source.demux(*streams):
                if packet.pts is None or packet.dts is None or packet.stream is None:
                    continue
                shift, stop = (round(time / packet.time_base) for time in (start, end))
                # Nobody can mute sound that has no frame. MP4 counts sound in samples.
                if packet.stream is picture or shift - LEAD_IN_SAMPLES <= packet.pts < stop:
                    packet.pts, packet.dts = packet.pts - shift, packet.dts - shift
                    packet.stream = copies[packet.stream]
                    output.mux(packet)
    except (av.FFmpegError, OSError) as error:
        raise DisguiseError(f"{path} could not be made from {video} ({error.strerror}).") from error
