"""Pictures from what a user names as a character, a reference or a face set."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from disguise.boxes import spread
from disguise.errors import DisguiseError
from disguise.files import digest, fingerprint
from disguise.video.decode import Video
from disguise.video.picture import Picture
from disguise.video.stretch import displayed

IMAGE_SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp"}
VIDEO_SUFFIXES = {".mp4", ".m4v", ".mov", ".mkv", ".avi", ".mpg", ".mpeg", ".mts", ".m2ts"}
VIDEO_SUFFIXES |= {".webm", ".flv", ".wmv", ".gif"}


def media_files(source: Path) -> list[Path]:
    """A file itself, or the images and videos anywhere in a folder."""
    if not source.is_dir():
        return [source]
    return sorted(
        path
        for path in source.rglob("*")
        if path.suffix.lower() in IMAGE_SUFFIXES | VIDEO_SUFFIXES and not path.name.startswith(".")
    )


def media_digest(source: Path | None) -> str:
    """Changes when the pictures do, whatever their dates."""
    return digest([fingerprint(path) for path in media_files(source)]) if source else ""


def read_image(path: Path) -> Picture:
    content = np.fromfile(path, np.uint8)
    image = cv2.imdecode(content, cv2.IMREAD_COLOR) if content.size else None
    if image is None:
        raise DisguiseError(f"{path} cannot be read as an image.")
    return Picture.from_bgr(image)


def stills(source: Path, limit: int) -> Iterator[Picture]:
    """Up to `limit` pictures, spread evenly over a video, an image or a folder of either."""
    files = media_files(source)
    files = [files[position] for position in spread(len(files), limit)]
    for path in files:
        if path.suffix.lower() in IMAGE_SUFFIXES:
            yield read_image(path)
        else:
            video = Video.open(path)
            for _, picture in video.pictures(spread(len(video.index), limit // len(files))):
                yield displayed(picture)
