"""Rough time and disk. Either can be out by a factor of two or more."""

from collections.abc import Iterator

from disguise.evaluation.conditions import CONTROLS
from disguise.preflight.footage import Footage
from disguise.settings import Settings

REFERENCE_PIXELS = 1280 * 720
# Frames a second from the source to one method's video, at that size on two cores.
RATES = {"mesh": 38, "autoencoder": 30, "blur_weak": 68, "blur_strong": 68, "solid": 68}
LIGHT_STEP_SECONDS = 0.075
START_SECONDS = 15  # starting one session's jobs
BITS_PER_PIXEL = 0.1  # of an encoded frame


def seconds(footage: list[Footage], settings: Settings) -> float:
    # Work on faces does not shrink with the picture.
    frames = sum(each.frames * max(0.5, each.pixels / REFERENCE_PIXELS) for each in footage)
    steps, autoencoder = 0, settings.autoencoder
    if "autoencoder" in settings.methods and autoencoder.light:
        steps = len(footage) * autoencoder.steps
        steps += autoencoder.pretrain_steps if autoencoder.pretrain_faces else 0
    videos = sum(frames / RATES[method] for method in settings.methods)
    return videos + steps * LIGHT_STEP_SECONDS + len(footage) * START_SECONDS


def not_counted(settings: Settings) -> Iterator[str]:
    yield from ("the audit", "the evaluation")
    if settings.detection.detector != "centerface" or settings.detection.thorough:
        yield "the far slower detector"
    if "autoencoder" in settings.methods and not settings.autoencoder.light:
        name = settings.autoencoder.architecture
        yield f"training {name} and rendering with it, which take days without a GPU"


def disk_bytes(footage: list[Footage], settings: Settings) -> float:
    # Each method, the evaluation's controls, the annotation tool's copy and the release's.
    copies = len({*settings.methods, *CONTROLS}) + 2
    videos = copies * sum(each.frames * each.pixels for each in footage) * BITS_PER_PIXEL / 8
    autoencoder = settings.autoencoder
    faces = sum(min(each.frames, autoencoder.max_faces) for each in footage) * 2
    face_sets = faces * 3 * autoencoder.resolution**2 if "autoencoder" in settings.methods else 0
    return videos + face_sets


def duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.0f} h"


def size(count: float) -> str:
    return f"{max(1, count / 1e6):.0f} MB" if count < 2e9 else f"{count / 1e9:.0f} GB"
