"""Cut a chain where it passes from one person to another, since one label goes to all of it.

A recogniser often fails to know a face that has turned, so unlikeness alone cuts nothing where
a chain runs smoothly. The face after that joint must be more like a companion of the face before
it, or the other way round. An abrupt joint is cut unless both sides are surely one person: a
needless cut costs one more label, and a missed one can show the subject. Without a companion,
it is cut only if they are unlike: a newcomer or a toy may still have taken the place.
A jolt is rare in unbroken footage, so it is held to the stricter test even without a companion.
Behind a net or in stripes of sun, any two faces look alike to a recogniser, so it is never sure.
"""

from itertools import product

import numpy as np
import pandas as pd

from disguise.boxes import CORNERS, grown, sizes
from disguise.tracking.appearance import looks_of
from disguise.tracking.joints import Joint, Side, doubtful_joints
from disguise.tracking.padding import REMNANT_MARGIN, with_margins
from disguise.tracking.pieces import in_pieces
from disguise.video.decode import Video
from disguise.video.index import VideoIndex

SIDE_SECONDS, LOOK_SECONDS = 1.5, 0.5  # a side is known by the clearest view in each of its looks
MARGIN, SURELY_SAME, UNLIKE = 0.01, 0.96, 0.92  # cosines


def cut_at_handovers(video: Video, chains: pd.DataFrame, stride: int = 1) -> pd.DataFrame:
    """`chains` as `link` gives them, but more. The rows in a gap that is cut are dropped."""
    seen = in_pieces(chains, video.index, stride)
    joints = list(doubtful_joints(seen, video.index, stride))
    if not joints:
        return chains
    sides = {side for joint in joints for side in joint.sides}
    faces, veiled = _faces(video, seen, sides)
    for joint in reversed(joints):  # a chain's start keeps its number
        if _is_unsure(joint, faces, veiled) or _gain_of_a_swap(joint, faces) > MARGIN:
            chains = cut_between(chains, joint.before.chain, joint.before.frame, joint.after.frame)
    return chains.sort_values(["frame", "chain"], ignore_index=True)


def cut_between(chains: pd.DataFrame, chain: int, last: int, first: int) -> pd.DataFrame:
    """The chain ends at `last`, and what it had from `first` on is a new one with the same link."""
    own = chains["chain"] == chain
    later = own & (chains["frame"] >= first)
    chains = chains.assign(chain=chains["chain"].mask(later, chains["chain"].max() + 1))
    return chains[~own | later | (chains["frame"] <= last)]


def cut_crossings(linked: pd.DataFrame, cut: pd.DataFrame, index: VideoIndex) -> pd.DataFrame:
    """Remnants for the gaps that were cut, which reach as far as the dropped rows did.

    The cut may be needless, so the way between stays hidden if either end is.
    """
    rows = with_margins(linked, index).sort_values(["link", "frame"], ignore_index=True)
    pieces = cut[["link", "frame", "chain"]]
    rows = rows.drop(columns="chain").merge(pieces, how="left")
    seen, dropped = rows[rows["source"] == "detected"], rows[rows["chain"].isna()]
    later = seen.index.searchsorted(dropped.index)
    boxes = dropped[CORNERS].to_numpy()
    lacking = dropped["margin"].to_numpy() - REMNANT_MARGIN * sizes(boxes).max(axis=1)
    way = pd.DataFrame(grown(boxes, lacking.clip(min=0)[:, None]), columns=CORNERS)
    return pd.concat(
        way.assign(
            frame=dropped["frame"].to_numpy(),
            chain=end["chain"].to_numpy(np.int32),
            end=end["frame"].to_numpy(),
        )
        for end in (seen.iloc[later - 1], seen.iloc[later])
    )


def _is_unsure(joint: Joint, faces: dict[Side, np.ndarray], veiled: set[Side]) -> bool:
    if joint.before in veiled or joint.after in veiled:
        return joint.is_jolt or joint.is_abrupt
    likeness = float(faces[joint.before] @ faces[joint.after])
    if joint.is_jolt or (joint.is_abrupt and (joint.earlier_companions or joint.later_companions)):
        return likeness < SURELY_SAME
    return joint.is_abrupt and likeness < UNLIKE


def _gain_of_a_swap(joint: Joint, faces: dict[Side, np.ndarray]) -> float:
    """How much better the faces on both sides match if each carries on as a companion."""
    before, after = joint.before, joint.after

    def likeness(*pairs: tuple[Side | None, Side | None]) -> float:
        return float(np.mean([faces[one] @ faces[other] for one, other in pairs if one and other]))

    # Either side may also go without: its companion may be a third face, which swapped with no one.
    pairs = product([*joint.earlier_companions, None], [*joint.later_companions, None])
    gains = (
        likeness((earlier, after), (before, later)) - likeness((before, after), (earlier, later))
        for earlier, later in pairs
        if earlier or later
    )
    return max(gains, default=0)


def _faces(
    video: Video, seen: pd.DataFrame, sides: set[Side]
) -> tuple[dict[Side, np.ndarray], set[Side]]:
    """An embedding of each side, in which long and clear looks count most, and the veiled sides."""
    from disguise.models.recognisers import unit

    step, length = map(video.index.frames_in, (LOOK_SECONDS, SIDE_SECONDS))
    looks = seen["score"].groupby([seen["piece"], seen["frame"] // step])
    views, weights = seen.loc[looks.idxmax()], looks.sum().to_numpy()
    chains, frames = views[["chain", "frame"]].to_numpy().T
    chosen = {}
    for side in sides:
        away = side.direction * (frames - side.frame)
        chosen[side] = np.flatnonzero((chains == side.chain) & (away >= 0) & (away <= length))
    needed = np.unique(np.concatenate([*chosen.values()]))
    (embeddings, veiled), weights = looks_of(video, views.iloc[needed]), weights[needed]
    chosen = {side: np.searchsorted(needed, rows) for side, rows in chosen.items()}
    faces = {side: unit(weights[rows] @ embeddings[rows]) for side, rows in chosen.items()}
    return faces, {side for side, rows in chosen.items() if veiled[rows].any()}
