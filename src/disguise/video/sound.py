"""A source's sound for an MP4, with chosen stretches silenced."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

import av
import numpy as np
from av.audio.stream import AudioStream
from av.container import InputContainer, OutputContainer

from disguise.errors import DisguiseError

AAC_RATES = (8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000)
DRIFT_SECONDS = 0.02  # past this, a hole or overlap in the sound is real and not rounding
Stretch = tuple[float, float]


def sound_packets(
    source: InputContainer, output: OutputContainer, mutes: Sequence[Stretch]
) -> Iterator[av.Packet]:
    """Adds a stream to `output` at once, if the source has sound."""
    if not source.streams.audio:
        return iter(())
    sound = source.streams.audio[0]
    if sound.cctx is None:
        raise DisguiseError(f"The sound of {source.name} is in an unknown format.")
    # AAC without a header, as in transport streams, cannot be copied into MP4.
    if sound.cctx.name == "aac" and sound.cctx.extradata and not mutes:
        return _copied(source, sound, output)
    return _encoded(source, sound, output, mutes)


def _copied(
    source: InputContainer, stream: AudioStream, output: OutputContainer
) -> Iterator[av.Packet]:
    copy = output.add_stream_from_template(stream)

    def packets() -> Iterator[av.Packet]:
        for packet in source.demux(stream):
            if packet.size:
                packet.stream = copy
                yield packet

    return packets()


def _encoded(
    source: InputContainer, stream: AudioStream, output: OutputContainer, mutes: Sequence[Stretch]
) -> Iterator[av.Packet]:
    rate = stream.cctx.rate if stream.cctx.rate in AAC_RATES else 48000
    layout = "mono" if stream.cctx.channels == 1 else "stereo"
    encoder = output.add_stream("aac", rate=rate, layout=layout)
    encoder.cctx.bit_rate = min(96000, 4 * rate) * encoder.cctx.channels

    def packets() -> Iterator[av.Packet]:
        for position, samples in _samples(source, stream, rate, layout):
            for start, end in mutes:
                first, stop = (max(0, round(time * rate) - position) for time in (start, end))
                samples[:, first:stop] = 0
            frame = av.AudioFrame.from_ndarray(samples, format="fltp", layout=layout)
            frame.pts, frame.time_base, frame.sample_rate = position, Fraction(1, rate), rate
            yield from encoder.encode(frame)
        yield from encoder.encode(None)

    return packets()


def _samples(
    source: InputContainer, stream: AudioStream, rate: int, layout: str
) -> Iterator[tuple[int, np.ndarray]]:
    """Gapless blocks of samples, each with its position on the file's clock."""
    resampler = av.AudioResampler("fltp", layout, rate)
    position = None
    for decoded in source.decode(stream):
        for frame in resampler.resample(decoded):
            samples: np.ndarray = frame.to_ndarray().copy()
            stamped = None if frame.time is None else round(frame.time * rate)
            if position is None:
                position = stamped or 0
            late = 0 if stamped is None else stamped - position
            if late > DRIFT_SECONDS * rate:
                samples = np.pad(samples, ((0, 0), (late, 0)))
            elif late < -DRIFT_SECONDS * rate:
                samples = np.ascontiguousarray(samples[:, -late:])
            if samples.size:
                yield position, samples
                position += samples.shape[1]
