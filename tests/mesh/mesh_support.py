"""Real faces, tracked and drawn."""

from functools import cache

import numpy as np
from support import clip, frames_of

from disguise.methods.base import Face
from disguise.methods.mesh.character import Character
from disguise.methods.mesh.fitting import fit
from disguise.methods.mesh.sighting import Frame, Tracker
from disguise.methods.mesh.swap import MeshSwap
from disguise.models.centerface import CenterFace
from disguise.tracking.detectors import main_faces
from disguise.video.picture import Picture

detector = cache(CenterFace)
AT_REST, SMILING = 0, 45  # frames of LEAVING
EYES_OPEN, CRYING, LAUGHING = 185, 40, 260  # of ACTOR


@cache
def still(name, number):
    return frames_of(clip(name), [number])[0]


def box_of(image):
    return next(main_faces([Picture.from_bgr(image)], detector(), 320))[1][:4]


def face_in(image, box=None, roll=0.0):
    box = box_of(image) if box is None else box
    return Face(box, roll, landmarks=Tracker().look(Frame(0, Picture.from_bgr(image), box, roll)))


def swap_for(*faces, character=None, match_tone=1):
    track = np.array([face.landmarks for face in faces])
    return MeshSwap(fit(track, character or Character.shipped(), match_tone))


def drawn(swap, image, face):
    swap.apply(picture := Picture.from_bgr(image), face)
    return picture
