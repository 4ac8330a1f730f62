"""Read frames by their number in the index."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.video.frame import VideoFrame
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from av.video.stream import VideoStream

from disguise.errors import DisguiseError
from disguise.runtime import threads
from disguise.video.container import open_video, pixels_of
from disguise.video.index import VideoIndex
from disguise.video.picture import BT601, Picture
from disguise.video.probe import HDR_TRANSFERS, damaged, probe

SEEK_GAIN = 30  # frames that a seek must save to be worth flushing the decoder


@dataclass(frozen=True)
class Video:
    path: Path
    index: VideoIndex

    @classmethod
    def open(cls, path: Path, index: Path | None = None) -> Video:
        """Use a stored index, or probe the file."""
        return cls(path, VideoIndex.load(index) if index else probe(path))

    def pictures(
        self,
        numbers: Iterable[int] | None = None,
        thread_count: int | None = None,
        writable: bool = True,
    ) -> Iterator[tuple[int, Picture]]:
        """The given frames, which must increase, or all of them. Seeks over long gaps.

        Pictures that need not be `writable` are views of the decoder's memory, which saves a copy.
        """
        reformatter = VideoReformatter()
        asked = np.fromiter(range(len(self.index)) if numbers is None else numbers, int)
        stamps = set(self.index.pts[asked].tolist())
        with open_video(self.path) as (container, stream):
            stream.cctx.thread_count = thread_count or threads()
            frames = self._numbered(self._decoded(container, stream, stamps), 0)
            position = -1
            try:
                for wanted in asked.tolist():
                    if self._key_before(wanted) > position + SEEK_GAIN:
                        frames = self._seek(container, stream, wanted, stamps)
                    for position, frame in frames:
                        if frame.is_corrupt and not self.index.decoded:
                            raise self._damaged("has a corrupt frame", position)
                        if position >= wanted:
                            break
                    else:
                        raise self._lacks(wanted)
                    if position != wanted or not self._is_frame(frame, wanted):
                        raise self._lacks(wanted)
                    yield wanted, self._upright(frame, reformatter, writable)
            except av.FFmpegError as error:
                what = f"cannot be decoded ({error.strerror})"
                raise self._damaged(what, max(position, self._key_before(wanted))) from error

    def _damaged(self, what: str, number: int) -> DisguiseError:
        seconds = self.index.seconds
        return damaged(self.path, what, seconds[number] - seconds[0])

    def _lacks(self, number: int) -> DisguiseError:
        if not self.index.decoded:
            return self._damaged("was changed during the run, or lacks a frame", number)
        return DisguiseError(
            f"{self.path} has no frame {number} where its index expects it. "
            "Was the file changed during the run?"
        )

    def _is_frame(self, frame: VideoFrame, number: int) -> bool:
        return not len(self.index.key_frames) or frame.pts == self.index.pts[number]

    def _key_before(self, number: int) -> int:
        after = int(np.searchsorted(self.index.key_frames, number, side="right"))
        return int(self.index.key_frames[after - 1]) if after else 0

    def _decoded(
        self, container: InputContainer, stream: VideoStream, stamps: set[int]
    ) -> Iterator[VideoFrame]:
        """In a listed file a packet is a frame, so one that nothing needs can be passed over."""
        for packet in container.demux(stream):
            is_needed = self.index.decoded or packet.pts in stamps
            stream.cctx.skip_frame = "DEFAULT" if is_needed else "NONREF"
            yield from stream.decode(packet)

    def _numbered(
        self, frames: Iterator[VideoFrame], first: int
    ) -> Iterator[tuple[int, VideoFrame]]:
        if self.index.decoded:
            return enumerate(frames, first)
        return ((int(self.index.pts.searchsorted(frame.pts or 0)), frame) for frame in frames)

    def _seek(
        self, container: InputContainer, stream: VideoStream, wanted: int, stamps: set[int]
    ) -> Iterator[tuple[int, VideoFrame]]:
        """Numbered frames from a key frame at or before `wanted`."""
        pts, key = self.index.pts, self._key_before(wanted)
        # Transport streams seek by estimate and may land late, so step back until one is early.
        while key > 0:
            container.seek(int(pts[key]), stream=stream)
            frames = self._decoded(container, stream, stamps)
            first = next((frame for frame in frames if frame.key_frame), None)
            if first is not None and first.pts is not None and first.pts <= pts[wanted]:
                number = int(np.searchsorted(pts, first.pts))
                if pts[number] == first.pts:
                    yield number, first
                    yield from self._numbered(frames, number + 1)
                    return
            key = self._key_before(key - 1)
        with open_video(self.path) as (rewound, rewound_stream):
            yield from enumerate(rewound.decode(rewound_stream))

    def _upright(self, frame: VideoFrame, reformatter: VideoReformatter, writable: bool) -> Picture:
        index = self.index
        interlaced = frame.interlaced_frame
        turns = index.rotation // 90
        width, height = (index.height, index.width) if turns % 2 else (index.width, index.height)
        wanted = (index.pixel_format, width, height)
        changes: dict = {}
        if frame.color_trc in HDR_TRANSFERS:
            changes = {
                "dst_colorspace": Colorspace.ITU709,
                "dst_color_trc": index.color_trc,
                "dst_color_primaries": index.color_primaries,
            }
        elif frame.format.is_rgb or frame.format.has_palette:
            changes = {"dst_colorspace": Colorspace.ITU601}
        if (
            changes
            or frame.color_range == ColorRange.JPEG
            or (frame.format.name, frame.width, frame.height) != wanted
        ):
            frame = reformatter.reformat(
                frame, width, height, index.pixel_format, dst_color_range=ColorRange.MPEG, **changes
            )
        planes = []
        for plane in frame.planes:
            pixels = pixels_of(plane)
            pixels.flags.writeable = False  # the decoder predicts later frames from this memory
            if interlaced:
                _keep_top_field(pixels := pixels.copy())
            if turns or writable:
                pixels = np.rot90(pixels, turns).copy()
            planes.append(pixels)
        y, u, v = planes
        return Picture(y, u, v, index.colorspace or BT601, float(index.pixel_aspect))


def _keep_top_field(plane: np.ndarray) -> None:
    """Deinterlace within the frame: a face is then in one place, and no neighbour bleeds in."""
    kept = plane[::2]
    below = np.concatenate([kept[1:], kept[-1:]])
    plane[1::2] = ((kept.astype(np.uint16) + below + 1) // 2)[: len(plane) // 2]
