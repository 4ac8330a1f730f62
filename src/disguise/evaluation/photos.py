"""Faces that come from outside the sessions: reference photos and distractors."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Protocol, runtime_checkable

import numpy as np

from disguise.errors import DisguiseError
from disguise.evaluation.embedding import Embedder
from disguise.evaluation.sampling import BEST_FRAMES
from disguise.methods.base import Face, Method
from disguise.methods.render import disguise_face
from disguise.runtime import log, progress
from disguise.tracking.detectors import Network, main_faces
from disguise.tracking.landmarks import Aligner
from disguise.video.picture import Picture
from disguise.video.stills import media_files, stills

DISTRACTOR_PHOTOS = 3  # as many as a subject has in Figure 6's gallery
Photo = tuple[Picture, Face]


@runtime_checkable
class HasOwnLandmarks(Protocol):
    """A method that is not driven by the aligner's 68 points."""

    def locate(self, picture: Picture, box: np.ndarray, roll: float) -> np.ndarray | None: ...


def faces_in(source: Path, limit: int, detector: Network) -> Iterator[Photo]:
    for picture, found in main_faces(stills(source, limit), detector):
        yield picture, Face(found[:4], found[5])


def reference_photos(source: Path, detector: Network) -> Iterable[Photo]:
    if not (photos := list(faces_in(source, BEST_FRAMES, detector))):
        raise DisguiseError(f"No face was found in the reference {source}. Use clearer photos.")
    return photos


def disguised(photos: Iterable[Photo], method: Method, aligner: Aligner) -> Iterator[Photo]:
    """What an attacker who has the same tool would do to the gallery."""
    locate = method.locate if isinstance(method, HasOwnLandmarks) else aligner
    for picture, face in photos:
        landmarks = locate(picture, face.box, face.roll)
        action, reason, _ = disguise_face(method, picture, replace(face, landmarks=landmarks))
        if reason:
            log.warning("A reference photo was %s instead: %s", action, reason)
        yield picture, face


def people_in(folder: Path) -> list[Path]:
    """Each sub-folder is one person, and so is each loose file."""
    return sorted({folder / path.relative_to(folder).parts[0] for path in media_files(folder)})


def embed_distractors(folder: Path, detector: Network, embedder: Embedder) -> dict[str, np.ndarray]:
    people, owners = people_in(folder), []
    for number, person in enumerate(progress(people, len(people), "person")):
        for picture, face in faces_in(person, DISTRACTOR_PHOTOS, detector):
            embedder.add("gallery", picture, face)
            owners.append(number)
    if not owners:
        raise DisguiseError(f"No face was found in the distractors {folder}.")
    log.info("%d photos of %d of the %d people", len(owners), len(set(owners)), len(people))
    return embedder.arrays() | {"gallery people": np.array(owners)}
