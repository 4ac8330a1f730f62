"""Files as cameras write them come out upright, with the same frames, times and sound."""

import re
from dataclasses import asdict, replace
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
import pytest
from camera import CAMERAS, COLOURS, Camera, film, number_on, sound_of

from disguise.errors import DisguiseError
from disguise.video.decode import Video
from disguise.video.probe import probe, quick_probe
from disguise.video.write import write_video


def read_through(path):
    """As the workflow reads a file."""
    return list(Video(path, quick_probe(path)).pictures())


@pytest.fixture(scope="module", params=CAMERAS)
def footage(request, tmp_path_factory):
    camera = CAMERAS[request.param]
    folder = tmp_path_factory.mktemp("camera")
    path = film(folder / f"Zoë's visit [1]{camera.suffix}", camera)
    source = Video(path, quick_probe(path))
    write_video(source.pictures(), source, folder / "copy.mp4")
    return camera, source, Video.open(folder / "copy.mp4")


def test_pictures_that_are_not_copied_stay_the_same_while_later_ones_are_decoded(footage):
    _, source, _ = footage
    numbers = range(min(40, len(source.index)))
    views = list(source.pictures(numbers, writable=False))
    for (_, view), (_, copy) in zip(views, source.pictures(numbers), strict=True):
        assert np.array_equal(view.bgr(), copy.bgr())


def test_each_frame_is_kept_upright_and_in_colour(footage):
    camera, _, copy = footage
    images = [picture.bgr() for _, picture in copy.pictures()]
    assert [number_on(image) for image in images] == list(range(camera.frames))
    assert images[0].shape[1::-1] == camera.size
    assert (copy.index.rotation, copy.index.pixel_aspect) == (0, camera.pixel_aspect)
    patches = cv2.resize(images[0], (len(COLOURS) * 3, 6), interpolation=cv2.INTER_AREA)[4, 1::3]
    if camera.hdr:  # tone mapping changes the levels, but not which channel leads
        assert patches.argmax(axis=1).tolist() == COLOURS.argmax(axis=1).tolist()
        assert copy.index.color_trc == 1
    else:
        assert np.abs(patches - COLOURS).max() <= 10


def test_timestamps_are_kept(footage):
    camera, source, copy = footage
    assert np.allclose(copy.index.seconds[:-1], source.index.seconds[:-1], atol=1e-6, rtol=0)
    assert np.allclose(np.diff(copy.index.seconds[:-1]), np.diff(camera.times), atol=2e-3)


def test_sound_stays_in_step(footage):
    camera, source, copy = footage
    assert copy.index.has_audio == bool(camera.audio)
    if camera.audio:
        beeps = [times[np.abs(s) > 0.2][0] for times, s in map(sound_of, [source.path, copy.path])]
        assert beeps[1] == pytest.approx(beeps[0], abs=0.005)


def test_no_tag_or_extra_stream_survives(footage):
    camera, source, copy = footage
    assert b"Secret" not in copy.path.read_bytes()
    assert b"Secret" in source.path.read_bytes()
    with av.open(copy.path) as output:
        assert len(output.streams) == 1 + bool(camera.audio)
        assert not output.chapters()


def test_seeking_finds_the_same_frames(footage):
    camera, source, _ = footage
    for wanted in ([camera.frames - 1], [1, 47], [36, 37]):
        assert [number_on(picture.bgr()) for _, picture in source.pictures(wanted)] == wanted


def test_a_listed_index_equals_a_decoded_one(footage):
    _, source, copy = footage
    for path in (source.path, copy.path):
        np.testing.assert_equal(
            asdict(replace(quick_probe(path), decoded=True)), asdict(probe(path))
        )
    assert not quick_probe(copy.path).decoded


@pytest.mark.parametrize(
    ("camera", "listed"),
    [
        (Camera(options={"x264-params": "slices=4:aud=1"}), True),
        (Camera(options={"x264-params": "open-gop=1:b-adapt=0:bframes=4:scenecut=0"}), False),
        (Camera(options={"x264-params": "intra-refresh=1"}), False),
        (Camera(options={"flags": "+ildct"}), False),
        (Camera(start=-0.2, audio=None), False),  # trimmed: its first frames are never shown
    ],
)
def test_only_plain_files_are_listed_without_decoding(tmp_path, camera, listed):
    path = film(tmp_path / "in.mp4", camera)
    index = quick_probe(path)
    assert index.decoded != listed
    assert index.pts.tolist() == probe(path).pts.tolist()


def test_muted_frames_are_silent(tmp_path):
    source = Video.open(film(tmp_path / "in.mp4", CAMERAS["plain"]))
    write_video(source.pictures(), source, tmp_path / "out.mp4", [(25, 34)])
    times, samples = sound_of(tmp_path / "out.mp4")
    assert np.abs(samples[(times > 1.02) & (times < 1.38)]).max() < 0.01
    assert np.abs(samples[(times > 0.9) & (times < 0.98)]).max() > 0.3
    assert np.abs(samples[(times > 1.42) & (times < 1.5)]).max() > 0.3


@pytest.mark.parametrize("name", ["plain", "audio first", "mjpeg"])
def test_a_truncated_file_is_refused(tmp_path, name):
    path = film(tmp_path / f"cut{CAMERAS[name].suffix}", CAMERAS[name])
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(DisguiseError, match=rf"{path.name} .* at 0:00:0"):
        quick_probe(path)


def test_a_failed_write_leaves_no_file(tmp_path):
    source = Video.open(film(tmp_path / "in.mp4", CAMERAS["plain"]))

    def until_the_disk_fills():
        yield from source.pictures(range(30))
        raise OSError(28, "No space left on device")

    with pytest.raises(DisguiseError, match=r"out\.mp4 could not be made .*No space"):
        write_video(until_the_disk_fills(), source, tmp_path / "out.mp4")
    assert [path.name for path in tmp_path.iterdir()] == ["in.mp4"]


def test_a_picture_past_the_limit_is_refused(tmp_path):
    with av.open(tmp_path / "wide.mkv", "w") as output:
        stream = output.add_stream("ffv1", rate=Fraction(25), width=8200, height=16)
        output.mux(stream.encode(av.VideoFrame(8200, 16, "yuv420p")) + stream.encode(None))
    with pytest.raises(DisguiseError, match="the limit is 8192"):
        Video.open(tmp_path / "wide.mkv")


@pytest.mark.parametrize("aspect", [Fraction(9), Fraction(1, 5)])
def test_pixels_of_an_absurd_shape_are_refused(tmp_path, aspect):
    with pytest.raises(DisguiseError, match="the limit is 4 to 1"):
        quick_probe(film(tmp_path / "in.mp4", Camera(pixel_aspect=aspect)))


@pytest.mark.parametrize("read", [probe, read_through])
@pytest.mark.parametrize("key", [1, -1])
def test_a_corrupt_frame_is_refused_with_its_time(tmp_path, read, key):
    path = film(tmp_path / "scratched.mp4", CAMERAS["plain"])
    with av.open(path) as source:
        packet = [p for p in source.demux(video=0) if p.is_keyframe][key]
        start, length, time = packet.pos, packet.size, float(packet.pts * packet.time_base)
    content = bytearray(path.read_bytes())
    content[start + length // 2 : start + length] = bytes(length - length // 2)
    path.write_bytes(content)
    with pytest.raises(DisguiseError, match=r"scratched\.mp4 .* at 0:00:0") as refusal:
        read(path)
    assert float(re.search(r"0:00:([\d.]+\d)", str(refusal.value))[1]) == pytest.approx(
        time, abs=0.2
    )


def test_more_than_99999_frames_keep_their_order(tmp_path):
    frames = 100_003
    with av.open(tmp_path / "long.mkv", "w") as output:
        stream = output.add_stream("mjpeg", rate=50, width=16, height=16, pix_fmt="yuvj420p")
        shades = [np.full((16, 16, 3), 40 + 25 * n, np.uint8) for n in range(7)]
        coded = [bytes(p) for s in shades for p in stream.encode(av.VideoFrame.from_ndarray(s))]
        for number in range(frames):
            packet = av.Packet(coded[number % 7])
            packet.stream, packet.time_base = stream, Fraction(1, 50)
            packet.pts = packet.dts = number
            output.mux(packet)
    source = Video.open(tmp_path / "long.mkv")
    write_video(source.pictures(), source, tmp_path / "copy.mp4")
    copy = Video.open(tmp_path / "copy.mp4")
    assert np.allclose(copy.index.seconds[:-1], np.arange(frames) / 50)
    for number, picture in copy.pictures(range(99_998, frames)):
        assert round((picture.bgr().mean() - 40) / 25) == number % 7


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("structure", ["bframes=0", "bframes=2:b-pyramid=none", "bframes=5"])
def test_a_sample_of_frames_equals_the_same_frames_of_a_whole_read(tmp_path, structure, threads):
    options = {"g": "40", "x264-params": f"{structure}:b-adapt=0:scenecut=0"}
    path = film(tmp_path / "in.mp4", Camera(options=options, frames=130))
    video, rng = Video(path, quick_probe(path)), np.random.default_rng(0)
    whole = dict(video.pictures())
    assert not video.index.decoded
    for count in (1, 2, 5, 20, 60, 120):
        wanted = np.sort(rng.choice(len(whole), count, replace=False)).tolist()
        sample = dict(video.pictures(wanted, threads))
        assert list(sample) == wanted
        assert all(np.array_equal(sample[n].bgr(), whole[n].bgr()) for n in wanted)


@pytest.mark.parametrize("name", ["pipe:0.mp4", "visit%03d.mp4", "concat:a|b.mp4"])
def test_a_name_that_means_something_to_ffmpeg_is_only_a_name(tmp_path, monkeypatch, name):
    film(tmp_path / "in.mp4", CAMERAS["plain"]).rename(tmp_path / name)
    monkeypatch.chdir(tmp_path)
    source, output = Video.open(Path(name)), Path("out") / name
    write_video(source.pictures(), source, output)
    assert np.array_equal(Video.open(output).index.seconds, source.index.seconds)


def test_a_tag_that_is_not_utf_8_does_no_harm(tmp_path):
    path = film(tmp_path / "in.mp4", CAMERAS["plain"])
    frames, content = len(Video.open(path).index), path.read_bytes()
    assert b"Secret" in content
    path.write_bytes(content.replace(b"Secret", "Sécrèt".encode("latin-1")))
    assert len(list(Video.open(path).pictures())) == frames
