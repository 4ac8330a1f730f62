"""The frame index: frame n is the nth decoded frame in presentation order."""

import json
from dataclasses import dataclass, fields
from fractions import Fraction
from pathlib import Path

import numpy as np

from disguise.files import atomic

FRACTIONS = ("time_base", "pixel_aspect")
ARRAYS = ("pts", "key_frames")


@dataclass(frozen=True)
class VideoIndex:
    fingerprint: str
    width: int  # after rotation, as are the height and the pixel aspect
    height: int
    rotation: int  # degrees anticlockwise that turn a stored frame upright
    pixel_aspect: Fraction
    time_base: Fraction
    pts: np.ndarray
    last_duration: int
    key_frames: np.ndarray  # empty where the file's own timestamps cannot identify a frame
    colorspace: int  # of decoded pictures; these three use FFmpeg's numbers
    color_primaries: int
    color_trc: int
    has_audio: bool
    decoded: bool = True  # whether probing decoded every frame, and so ruled out damage

    def __len__(self) -> int:
        return len(self.pts)

    @property
    def edges(self) -> np.ndarray:
        """The timestamp at which each frame starts, and then the end of the last."""
        return np.append(self.pts, self.pts[-1] + self.last_duration)

    @property
    def seconds(self) -> np.ndarray:
        """`edges` in seconds, on the file's own clock."""
        return self.edges * float(self.time_base)

    @property
    def rate(self) -> float:
        """Mean frames per second."""
        return len(self) / float((self.pts[-1] + self.last_duration - self.pts[0]) * self.time_base)

    @property
    def pixel_format(self) -> str:
        # H.264 cannot store an odd side in 4:2:0.
        return "yuv444p" if self.width % 2 or self.height % 2 else "yuv420p"

    def frames_in(self, seconds: float) -> int:
        return max(1, round(seconds * self.rate))

    def save(self, path: Path) -> None:
        facts = {f.name: getattr(self, f.name) for f in fields(self) if f.name not in ARRAYS}
        with atomic(path) as scratch:
            np.savez_compressed(
                scratch,
                facts=json.dumps(facts, default=str),
                pts=self.pts,
                key_frames=self.key_frames,
            )

    @classmethod
    def load(cls, path: Path) -> VideoIndex:
        with np.load(path) as stored:
            facts = json.loads(str(stored["facts"]))
            facts |= {name: Fraction(facts[name]) for name in FRACTIONS}
            return cls(**facts, **{name: stored[name] for name in ARRAYS})
