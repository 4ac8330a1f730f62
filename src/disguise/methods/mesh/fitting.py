"""What stays the same through a session: the character, the subject at rest, and the light."""

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from disguise.boxes import spread
from disguise.files import atomic
from disguise.methods.mesh.character import Character
from disguise.methods.mesh.cues import CUES
from disguise.methods.mesh.geometry import template, turn
from disguise.methods.mesh.rig import neutral_face

SAMPLES = 2000
STUDIO_WHITE, STUDIO_BLACK = 235, 12  # in the photographs that the characters come from
DRAWN_EYE_WHITE = 170
MAX_GLOW = 1.5  # drawn eyes' white over the filmed one; evenly lit faces stay under it
GREY_SKIN = (0.04, 0.15)  # the spread of its BGR over their mean: grey, and in colour
MAX_BLACK = 0.6  # of the skin's level: a room with nothing dark in it is not a fog


@dataclass(frozen=True)
class Fitting:
    shape: np.ndarray  # the character's, as are the textures
    textures: np.ndarray
    neutral: np.ndarray  # the subject's, as are the cues at rest and the skin's usual colour
    cues: np.ndarray
    skin: np.ndarray
    tone: np.ndarray  # BGR of the drawn skin
    gain: np.ndarray  # BGR: what the room's light does to eyes and teeth, above its black
    black: np.ndarray
    blur: np.ndarray
    grain: np.ndarray

    @property
    def saturation(self) -> float:
        """0 for monochrome footage, and 1 once the skin shows any colour to speak of."""
        return float(np.interp(np.ptp(self.skin) / self.skin.mean(), GREY_SKIN, [0, 1]))

    def save(self, path: Path) -> None:
        with atomic(path) as scratch:
            np.savez(scratch, **asdict(self))

    @classmethod
    def load(cls, path: Path) -> Fitting:
        with np.load(path) as stored:
            return cls(**stored)


def fit(track: np.ndarray, character: Character, match_tone: float) -> Fitting:
    """`match_tone` is the share of the way from the character's skin colour to the subject's."""
    seen = np.flatnonzero(track["seen"])
    neutral, cues, skin = template().shape, np.zeros(len(CUES)), character.skin
    scene = np.array([*[STUDIO_WHITE] * 3, 0, 0, 0, 0])
    if len(seen):
        rows = track[seen[spread(len(seen), SAMPLES)]]
        shapes, cues = rows["shape"].astype(np.float32), rows["cues"].astype(np.float32)
        neutral, cues = neutral_face(shapes, cues, turn(rows["pose"]))
        skin = np.median(rows["light"][:, :3].astype(np.float32), axis=0)
        scene = np.median(rows["scene"].astype(np.float32), axis=0)
    black = np.clip(scene[3] - STUDIO_BLACK, 0, MAX_BLACK * min(skin.min(), scene[:3].min()))
    gain = (scene[:3] - black) / STUDIO_WHITE
    tint = ((skin - black) / np.maximum(character.skin * gain, 1)) ** match_tone
    tone = black + character.skin * gain * tint
    # Part of a skin's colour is the light on it, which the eyes and teeth share.
    shared = gain * np.sqrt(tint * max(1, tint.mean()))
    # Dark skin is no dim light, and the whites of the eyes tell the two apart.
    by_eyes = gain / gain.mean() * (scene[4] - black) / DRAWN_EYE_WHITE
    gain = np.maximum(shared, by_eyes).clip(max=1.2)
    # Against a window the room's white says nothing of the light on the face.
    brightest = MAX_GLOW * (max(scene[4], tone.mean()) - black) / DRAWN_EYE_WHITE
    gain *= min(1, brightest / max(gain.mean(), 1e-6))
    return Fitting(
        character.shape, character.textures, neutral, cues, skin, tone, gain, black, *scene[5:]
    )
