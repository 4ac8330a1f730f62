"""What `mesh.match_tone` costs in privacy, among people of many skin tones.

    python benchmarks/mesh_tone.py DATA FOLDER

DATA holds `london`. FaceNet is installed into FOLDER. Each person's neutral photograph is
disguised, and compared with everybody's original of that same photograph.
"""

import sys
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
from mesh_photos import located, swap_for
from public_study_facenet import FaceNet

from disguise.methods.mesh.character import DEFAULT, Character
from disguise.methods.mesh.geometry import posed
from disguise.methods.render import disguise_face
from disguise.methods.solid import Solid
from disguise.models.recognisers import ChipCutter, DlibResnet
from disguise.video.picture import Picture

SIDE = 256  # of a photograph, which makes the faces about 80 pixels wide


def ranks_of(likeness: np.ndarray) -> np.ndarray:
    return (likeness >= likeness.diagonal()[:, None]).sum(axis=1)


def face_alone(disguised: Picture, pose: np.ndarray) -> Picture:
    """Grey outside the character's outline, which hides the subject's hair, ears and neck."""
    points = posed(Character.shipped(DEFAULT).shape, pose)[:, :2].round().astype(np.int32)
    inside = cv2.fillConvexPoly(np.zeros((SIDE, SIDE, 1), np.uint8), cv2.convexHull(points), 1)
    return Picture.from_bgr(np.where(inside, disguised.bgr((0, 0, SIDE, SIDE)), np.uint8(128)))


def main(data: Path, folder: Path) -> None:
    cut, chips = ChipCutter(), defaultdict(list)
    for path in sorted(data.glob("london/*/neutral.jpg")):
        image = cv2.resize(cv2.imread(str(path)), (SIDE, SIDE), interpolation=cv2.INTER_AREA)
        [(picture, face)] = photos = located([Picture.from_bgr(image)])
        methods = {f"match_tone: {tone}": swap_for(photos, tone) for tone in (0, 0.5, 1)}
        chips["original"].append(cut(picture, face.box))
        for name, method in (methods | {"solid": Solid()}).items():
            disguise_face(method, disguised := picture.copy(), face)
            chips[name].append(cut(disguised, face.box))
            if name in methods:
                alone = face_alone(disguised, face.landmarks["pose"].astype(float))
                chips[f"{name}, face alone"].append(cut(alone, face.box))

    originals = chips.pop("original")
    print(f"{len(originals)} people: chance is {1 / len(originals):.1%} at rank 1")
    for judge, recogniser in (("dlib", DlibResnet()), ("FaceNet", FaceNet(folder))):
        gallery = recogniser(originals)
        for name, probes in chips.items():
            likeness = recogniser(probes) @ gallery.T
            # One original always resembles the character most. An attacker can allow for that.
            ranks, centred = ranks_of(likeness), ranks_of(likeness - likeness.mean(axis=0))
            print(
                f"{judge:8} {name:28} rank 1: {np.mean(ranks == 1):5.1%}, "
                f"within 5: {np.mean(ranks <= 5):5.1%}, median rank: {np.median(ranks):.0f}; "
                f"centred: rank 1: {np.mean(centred == 1):5.1%}, median: {np.median(centred):.0f}"
            )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
