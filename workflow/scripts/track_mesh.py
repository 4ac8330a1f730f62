from pathlib import Path

import pandas as pd

from disguise.annotation.resolve import subject_rows
from disguise.methods.mesh.character import DEFAULT, Character
from disguise.methods.mesh.doubts import spread_doubts
from disguise.methods.mesh.fitting import fit
from disguise.methods.mesh.refusals import drop_glimpses
from disguise.methods.mesh.sighting import SIGHTING
from disguise.methods.mesh.smoothing import smooth
from disguise.methods.mesh.track import RESET_FRAMES, fill_track
from disguise.parts import WHOLE, fill_from_parts, frame_array, frames_of
from disguise.settings.mesh import Mesh
from disguise.video.decode import Video


def main(
    video: Path,
    index: Path,
    faces: Path,
    settings: Mesh,
    character: Path | None,
    part: str,
    parts: list[Path],
    outputs: list[Path],
) -> None:
    """The outputs are the track and, unless this is a part, the fitting."""
    if character:
        from disguise.methods.mesh.portraits import own_character  # the detector is slow to import

        drawn = own_character(character)
    else:
        drawn = Character.shipped(settings.character or DEFAULT)
    source, subject = Video.open(video, index), subject_rows(pd.read_parquet(faces))
    frames = frames_of(part, len(source.index), RESET_FRAMES)
    with frame_array(outputs[0], len(frames), SIGHTING) as track:
        if parts:
            fill_from_parts(track, parts)
        else:
            fill_track(track, source, subject, frames)
        if part == WHOLE:
            smooth(track, source.index.rate)
            spread_doubts(track, source.index.rate)
            drop_glimpses(track, subject, source.index.rate)
            fit(track, drawn, settings.match_tone).save(outputs[1])
