"""Write a finished video: the picture, in one piece or several, and the source's sound."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import av
from av.container import OutputContainer

from disguise.errors import DisguiseError
from disguise.files import atomic
from disguise.video.container import open_video
from disguise.video.decode import Video
from disguise.video.encode import encode, open_mp4
from disguise.video.picture import Picture
from disguise.video.sound import sound_packets

Pictures = Iterable[tuple[int, Picture]]
Muted = Sequence[tuple[int, int]]  # first and last frames


def write_video(pictures: Pictures, source: Video, path: Path, muted: Muted = ()) -> None:
    """Write `pictures` with the source's timestamps and sound. `path` appears only when whole."""
    with _writing(path, source) as scratch:
        silent = scratch.with_name(f"{scratch.name}.silent")
        try:
            encode(pictures, source.index, silent)
            _assemble([silent], source, scratch, muted)
        finally:
            silent.unlink(missing_ok=True)


def write_piece(pictures: Pictures, source: Video, path: Path) -> None:
    """Silent frames for `join_video`. Without any, the file is empty."""
    with _writing(path, source) as scratch:
        scratch.touch()
        encode(pictures, source.index, scratch)


def join_video(pieces: Sequence[Path], source: Video, path: Path, muted: Muted = ()) -> None:
    """The picture is copied, not encoded again. The sound is never cut, so it cannot click."""
    with _writing(path, source) as scratch:
        _assemble([piece for piece in pieces if piece.stat().st_size], source, scratch, muted)


@contextmanager
def _writing(path: Path, source: Video) -> Iterator[Path]:
    try:
        with atomic(path) as scratch:
            yield scratch
    except (av.FFmpegError, OSError) as error:
        raise DisguiseError(
            f"{path} could not be made from {source.path} ({error.strerror})."
        ) from error


def _assemble(pieces: Sequence[Path], source: Video, path: Path, muted: Muted) -> None:
    seconds = source.index.seconds
    mutes = [(float(seconds[first]), float(seconds[last + 1])) for first, last in muted]
    with (
        open_video(source.path) as (original, _),
        open_mp4(path, source.index, movflags="+faststart") as output,
    ):
        tracks = _picture_packets(pieces, source, output), sound_packets(original, output, mutes)
        for packet in heapq.merge(*tracks, key=lambda p: (p.dts or 0) * (p.time_base or 0)):
            output.mux(packet)


def _picture_packets(
    pieces: Sequence[Path], source: Video, output: OutputContainer
) -> Iterator[av.Packet]:
    """Adds a stream to `output` at once."""
    with open_video(pieces[0]) as (_, first):
        copy, header = output.add_stream_from_template(first), first.cctx.extradata

    def packets() -> Iterator[av.Packet]:
        count = 0
        for piece in pieces:
            with open_video(piece) as (container, stream):
                if stream.cctx.extradata != header:
                    raise DisguiseError(f"{piece} was made by another encoder. Delete it.")
                for packet in container.demux(stream):
                    if packet.size:
                        packet.stream, count = copy, count + 1
                        yield packet
        if count != len(source.index):
            raise DisguiseError(f"The picture made from {source.path} lacks frames. Run again.")

    return packets()
