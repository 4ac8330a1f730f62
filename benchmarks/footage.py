"""720p60 footage of two people in a room, with sensor grain, made by looping public clips."""

from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from disguise.video.decode import Video

WIDTH, HEIGHT, RATE = 1280, 720, 60
GRAIN = 3  # standard deviation, in grey levels
# A camera's bit rate keeps the grain. x264's default quality drops most of it, and decodes faster.
QUALITIES = {
    "camera": {"b": "12M"},
    "recorder": {"b": "5M"},
    "stream": {"b": "2M"},
    "compressed": {"crf": "23"},
}
# Each scene's two clips and their scales. Faces come out 70 to 100 pixels wide.
SCENES = {
    "talking": (("grid/uA/1.mpg", 0.8), ("grid/s1/1.mpg", 0.7)),
    "signing": (("signers/A/brother.mkv", 0.95), ("signers/C/book.mkv", 0.95)),
}


def room(rng: np.random.Generator, width: int = WIDTH, height: int = HEIGHT) -> np.ndarray:
    """A wall with shelves of coloured things."""
    image = np.full((height, width, 3), (170, 185, 195), np.uint8)
    for _ in range(width * height // 9000):
        corner = rng.integers(0, (width, height))
        colour = rng.integers(30, 230, 3).tolist()
        cv2.rectangle(image, corner, corner + rng.integers(8, 110, 2), colour, -1)
    return cv2.GaussianBlur(image, None, 0.8)


def write_footage(
    data: Path, scene: str, seconds: int, path: Path, quality: str = "camera", empty: int = 0
) -> Path:
    """The people stay for `seconds`. Then the room is shown without them for `empty` more."""
    rng = np.random.default_rng(0)
    wall, clips = room(rng), []
    for name, scale in SCENES[scene]:
        video = Video.open(data / name)
        images = [cv2.resize(p.bgr(), None, fx=scale, fy=scale) for _, p in video.pictures()]
        clips.append((images + images[::-1], video.index.rate))
    grain = rng.normal(0, GRAIN, (HEIGHT * 2, WIDTH * 2, 3)).round().astype(np.int16)
    with av.open(str(path), "w") as output:
        options = {"preset": "veryfast", "g": str(RATE)} | QUALITIES[quality]
        stream = output.add_stream("libx264", Fraction(RATE), options, width=WIDTH, height=HEIGHT)
        for number in range((seconds + empty) * RATE):
            image = wall.copy()
            people = zip((WIDTH // 4, WIDTH * 3 // 4), clips, strict=True)
            for middle, (images, rate) in people if number < seconds * RATE else ():
                # Neighbouring frames are blended, so that things move in every frame.
                earlier, share = divmod(number * rate / RATE, 1)
                first, second = (images[(int(earlier) + step) % len(images)] for step in (0, 1))
                person = cv2.addWeighted(first, 1 - share, second, share, 0)
                height, width = person.shape[:2]
                left = middle - width // 2
                image[200 : 200 + height, left : left + width] = person
            x, y = rng.integers(0, (WIDTH, HEIGHT))
            image = cv2.add(image, grain[y : y + HEIGHT, x : x + WIDTH], dtype=cv2.CV_8U)
            output.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="bgr24")))
        output.mux(stream.encode(None))
    return path
