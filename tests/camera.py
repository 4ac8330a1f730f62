"""Small videos in the formats that cameras write, with each frame's number drawn in."""

from dataclasses import dataclass, field
from fractions import Fraction

import av
import cv2
import numpy as np

BITS = 8
COLOURS = np.array([[200, 60, 60], [60, 200, 60], [60, 60, 200]])


@dataclass(frozen=True)
class Camera:
    suffix: str = ".mp4"
    codec: str = "libx264"
    pixels: str = "yuv420p"
    size: tuple = (160, 96)  # upright
    rotation: int = 0
    pixel_aspect: Fraction = Fraction(1)
    audio: str | None = "aac"
    audio_first: bool = False
    start: float = 0
    uneven: bool = False
    hdr: bool = False
    options: dict = field(default_factory=dict)
    frames: int = 50

    @property
    def times(self):
        steps = np.resize([0.04, 0.017, 0.1, 0.033] if self.uneven else [0.04], self.frames - 1)
        return self.start + np.concatenate([[0], np.cumsum(steps)])


CAMERAS = {
    "plain": Camera(),
    "portrait": Camera(".mov", rotation=90, size=(96, 160)),
    "upside down": Camera(rotation=180),
    "variable rate": Camera(uneven=True),
    "avchd": Camera(".MTS", pixel_aspect=Fraction(4, 3), audio="ac3", options={"flags": "+ildct"}),
    "hdr": Camera(".mov", "libx265", "yuv420p10le", hdr=True),
    "odd size": Camera(pixels="yuv444p", size=(371, 301)),
    "silent": Camera(audio=None),
    "audio first": Camera(".mkv", audio_first=True),
    "mjpeg": Camera(".avi", "mjpeg", "yuvj420p", audio="pcm_s16le", options={"qmax": "3"}),
    "late start": Camera(start=12.52),
}  # fmt: skip


def numbered(number, size):
    """The number in binary along the top, and three colours under it."""
    bits = np.repeat((number >> np.arange(BITS) & 1) * 255, len(COLOURS))[:, None].repeat(3, axis=1)
    cells = np.array([bits, COLOURS.repeat(BITS, axis=0)], np.uint8)
    return cv2.resize(cells, size, interpolation=cv2.INTER_NEAREST)


def number_on(image):
    cells = cv2.resize(image, (BITS * 3, 6), interpolation=cv2.INTER_AREA)[1, 1::3].mean(axis=1)
    return int((cells > 100) @ 2 ** np.arange(BITS))


def film(path, camera):
    """A tone starts half a second in."""
    flags = {"movflags": "+faststart"} if camera.suffix in (".mp4", ".mov") else {}
    with av.open(str(path), "w", container_options=flags) as output:
        output.metadata.update(title="Secret", service_name="Secret", location="+47.6-122.3/")
        if camera.audio_first:
            audio = output.add_stream(camera.audio, rate=48000, layout="mono")
        video = _picture_stream(output, camera)
        if camera.audio and not camera.audio_first:
            audio = output.add_stream(camera.audio, rate=48000, layout="mono")
        packets = []
        for number, time in enumerate(camera.times):
            image = np.rot90(numbered(number, camera.size), -camera.rotation // 90)
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(image), format="bgr24")
            frame.time_base = video.cctx.time_base
            frame.pts = round(time / frame.time_base)
            packets += video.encode(frame)
        packets += video.encode(None)
        if camera.audio:
            times = np.arange(2 * 48000) / 48000
            tone = 0.5 * np.sin(times * 2 * np.pi * 440) * (times > 0.5)
            frame = av.AudioFrame.from_ndarray(tone[None].astype(np.float32), "fltp", "mono")
            frame.pts, frame.sample_rate = round(camera.start * 48000), 48000
            frame.time_base = Fraction(1, 48000)
            packets += audio.encode(frame) + audio.encode(None)
        output.mux(sorted(packets, key=lambda packet: packet.dts * packet.time_base))
    return path


def _picture_stream(output, camera):
    stream = output.add_stream(camera.codec, rate=25, options={"g": "12"} | camera.options)
    stream.cctx.width, stream.cctx.height = camera.size[:: -1 if camera.rotation % 180 else 1]
    stream.cctx.pix_fmt = camera.pixels
    stream.cctx.sample_aspect_ratio = camera.pixel_aspect
    stream.cctx.time_base = Fraction(1, 1000 if camera.uneven else 25)
    if camera.rotation:
        stream.set_display_rotation(camera.rotation)
    if camera.hdr:  # BT.2020 with hybrid log-gamma, as phones film
        codec = stream.cctx
        codec.colorspace, codec.color_primaries, codec.color_trc = 9, 9, 18
    return stream


def sound_of(path):
    """Each sample's time on the file's clock, and its value."""
    times, samples = [], []
    resampler = av.AudioResampler("fltp", "mono")
    with av.open(str(path)) as source:
        for decoded in source.decode(audio=0):
            for frame in resampler.resample(decoded):
                times.append(frame.time + np.arange(frame.samples) / frame.sample_rate)
                samples.append(frame.to_ndarray()[0])
    return np.concatenate(times), np.concatenate(samples)
