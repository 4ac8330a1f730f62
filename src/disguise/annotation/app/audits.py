"""The audits of a session's outputs, and single frames of those outputs, for the audit pass."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

import cv2
from av.video.frame import VideoFrame
from pydantic import ValidationError

from disguise.annotation.app.session import Detected, Output
from disguise.annotation.findings import Audit
from disguise.annotation.format import Annotation, content_digest
from disguise.annotation.proxy import LONGEST_SIDE
from disguise.errors import DisguiseError
from disguise.files import sha256
from disguise.video.container import open_video
from disguise.video.index import VideoIndex

MAX_SKIP = 120  # frames worth decoding to spare a seek


def audits_view(session: Detected, annotation: Annotation) -> list[dict[str, Any]]:
    digest = content_digest(annotation)
    return [
        {"method": method} | _audit_view(output, annotation, digest)
        for method, output in session.outputs.items()
    ]


def _audit_view(output: Output, annotation: Annotation, digest: str) -> dict[str, Any]:
    try:
        audit, checksum = Audit.load(output.audit), _checksum(output.video, _stamp(output.video))
    except FileNotFoundError:
        return {"status": "missing", "findings": []}
    except ValidationError:
        return {"status": "damaged", "findings": []}
    if checksum != audit.video_sha256:  # its findings are about pictures that are gone
        return {"status": "stale", "findings": []}
    is_current, still_open = audit.annotation == digest, {*map(id, audit.open_findings(annotation))}
    # A cover that the output was already rendered with has evidently not helped.
    covers = [] if is_current else [(c.first, c.last, c.boxes) for c in annotation.covers]
    findings = []
    for finding in audit.findings:
        verdict = "open" if id(finding) in still_open else "dismissed"
        is_covered = (finding.first, finding.last, finding.boxes) in covers
        findings.append(dict(finding) | {"verdict": "covered" if is_covered else verdict})
    return {"status": "current" if is_current else "stale", "findings": findings}


def _stamp(path: Path) -> tuple[int, int, int]:
    facts = path.stat()
    return facts.st_ino, facts.st_size, facts.st_mtime_ns


@lru_cache(maxsize=16)
def _checksum(path: Path, stamp: tuple[int, int, int]) -> str:
    return sha256(path)


class OutputFrames:
    """Finds a frame by its timestamp, which an output keeps. Reading on needs no new seek."""

    def __init__(self, index: VideoIndex) -> None:
        self._seconds, self._slack = index.seconds, float(index.time_base) / 2
        self._lock = Lock()
        self._source: object = None
        self._position = 0
        self._frames: Iterator[VideoFrame] = iter(())

    def jpeg(self, video: Path, number: int) -> bytes:
        wanted = float(self._seconds[number])
        with self._lock:
            source = (video, _stamp(video))
            if source != self._source or not 0 < number - self._position <= MAX_SKIP:
                self._frames = _decoded_from(video, wanted)
            self._source, self._position = source, number
            frame = next((f for f in self._frames if (f.time or 0) >= wanted - self._slack), None)
            if frame is None or (frame.time or 0) > wanted + self._slack:
                self._source = None
                raise DisguiseError(f"{video} has no frame {number}. Render it again.")
            scale = min(1, LONGEST_SIDE / max(frame.width, frame.height))
            small = frame.reformat(round(frame.width * scale), round(frame.height * scale), "bgr24")
            return cv2.imencode(".jpg", small.to_ndarray())[1].tobytes()


def _decoded_from(video: Path, seconds: float) -> Iterator[VideoFrame]:
    """Frames from a key frame that is shown at or before this time."""
    with open_video(video) as (container, stream):
        container.seek(round(seconds / (stream.time_base or 1)), stream=stream)
        yield from container.decode(stream)
