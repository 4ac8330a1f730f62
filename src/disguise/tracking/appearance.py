"""What each chain looks like, and which chains are probably one person."""

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from disguise.boxes import CORNERS
from disguise.files import atomic
from disguise.models.crops import box_matrix
from disguise.runtime import progress
from disguise.tracking.chains import spans
from disguise.tracking.veils import is_veiled
from disguise.video.decode import Video
from disguise.video.picture import Picture
from disguise.video.stretch import displayed_face

THUMBNAIL_SIDE = 96
MAX_SAMPLES = 3
EMBEDDING_LENGTH = 128


@dataclass(frozen=True)
class Appearance:
    """One row per chain."""

    embeddings: np.ndarray
    thumbnails: np.ndarray  # BGR
    groups: np.ndarray
    typicality: np.ndarray  # cosine to the mean of the chain's group

    def save(self, path: Path) -> None:
        with atomic(path) as scratch:
            np.savez(scratch, **asdict(self))

    @classmethod
    def load(cls, path: Path) -> Appearance:
        with np.load(path) as stored:
            return cls(**stored)


def thumbnail_of(picture: Picture, box: np.ndarray, margin: float, side: int) -> np.ndarray:
    """For a person to look at: as displayed, and not levelled."""
    picture, box, _ = displayed_face(picture, box, 0)
    return picture.warp(box_matrix(box, 0, margin, side), side)


def looks_of(video: Video, faces: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """For each row: its embedding, and whether a veil lies over the face."""
    from disguise.models.recognisers import ChipCutter, DlibResnet

    embeddings = np.zeros((len(faces), EMBEDDING_LENGTH), np.float32)
    veiled, cut, recognise = np.zeros(len(faces), bool), ChipCutter(), DlibResnet()
    rows = faces.groupby("frame").indices
    boxes, rolls = faces[CORNERS].to_numpy(float), faces["roll"].to_numpy()
    for number, picture in progress(video.pictures(sorted(rows), writable=False), len(rows)):
        here = rows[number]
        embeddings[here] = recognise([cut(picture, boxes[row], rolls[row]) for row in here])
        veiled[here] = [is_veiled(picture, boxes[row]) for row in here]
    return embeddings, veiled


def describe(video: Video, chains: pd.DataFrame, same_person: float) -> Appearance:
    from disguise.models.recognisers import ChipCutter, DlibResnet, unit

    extents = spans(chains)
    embeddings = np.zeros((len(extents), EMBEDDING_LENGTH), np.float32)
    thumbnails = np.zeros((len(extents), THUMBNAIL_SIDE, THUMBNAIL_SIDE, 3), np.uint8)
    samples = _clearest(chains, video.index.rate).groupby("frame")
    cut, recognise = ChipCutter(), DlibResnet()
    for number, picture in progress(video.pictures(samples.groups), len(samples)):
        for _, face in samples.get_group(number).iterrows():
            box, chain = face[CORNERS].to_numpy(float), face["chain"]
            embeddings[chain] += recognise([cut(picture, box, face["roll"])])[0]
            thumbnails[chain] = thumbnail_of(picture, box, 1.4, THUMBNAIL_SIDE)
    embeddings = unit(embeddings)
    groups = group_chains(embeddings, extents, same_person)
    means = np.zeros_like(embeddings)
    np.add.at(means, groups, embeddings)
    return Appearance(
        embeddings, thumbnails, groups, (unit(means)[groups] * embeddings).sum(axis=1)
    )


def _clearest(chains: pd.DataFrame, rate: float) -> pd.DataFrame:
    """The best-scoring detection in each part of each chain; longer chains have more parts."""
    seen = chains[chains["source"] == "detected"]
    by_chain = seen.groupby("chain")["frame"]
    count = by_chain.transform("size")
    parts = np.clip(count // max(1, round(rate)), 1, MAX_SAMPLES)
    part = by_chain.cumcount() * parts // count
    return seen.loc[seen.groupby([seen["chain"], part])["score"].idxmax()]


def strangers_to(group: int, groups: np.ndarray, extents: np.ndarray) -> np.ndarray:
    """Which chains surely show someone else: their group and this one's were seen together."""
    own = extents[groups == group]
    together = ((extents[:, :1] <= own[:, 1]) & (extents[:, 1:] >= own[:, 0])).any(axis=1)
    return np.isin(groups, groups[together]) & (groups != group)


def group_chains(embeddings: np.ndarray, extents: np.ndarray, same_person: float) -> np.ndarray:
    """A group for each chain. Chains that share a frame never share a group."""
    groups = np.full(len(extents), -1)
    sums = np.zeros_like(embeddings)
    count = 0
    lengths = extents[:, 1] - extents[:, 0] + 1
    # Long chains go first: their embeddings are the surest, so they found the groups.
    for chain in np.argsort(-lengths, kind="stable"):
        likeness = sums[:count] @ embeddings[chain] / np.linalg.norm(sums[:count], axis=1)
        together = (extents[:, 0] <= extents[chain, 1]) & (extents[:, 1] >= extents[chain, 0])
        likeness[groups[together & (groups >= 0)]] = -np.inf
        if count and likeness.max() >= same_person:
            groups[chain] = likeness.argmax()
        else:
            groups[chain], count = count, count + 1
        sums[groups[chain]] += embeddings[chain] * np.sqrt(lengths[chain])
    return groups
