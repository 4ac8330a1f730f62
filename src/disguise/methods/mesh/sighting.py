"""What is known of the subject's face in one frame: a row of the track file."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from disguise.boxes import around, centres, iou, sizes
from disguise.methods.mesh.complexion import complexion
from disguise.methods.mesh.cues import CUES, read_cues
from disguise.methods.mesh.doubts import hides_features
from disguise.methods.mesh.eyes import with_eyes
from disguise.methods.mesh.geometry import POINTS, face_width, squeezed
from disguise.methods.mesh.scene import light_on_face, scene_facts
from disguise.models.attention_mesh import AttentionMesh
from disguise.models.face_mesh import PRESENT_LOGIT, mesh_roll
from disguise.models.hands import Hands
from disguise.models.iris import Iris
from disguise.video.picture import Picture
from disguise.video.stretch import displayed_face, stretch_of

# An hour at 60 frames a second takes 630 MB.
SIGHTING = np.dtype(
    [
        ("seen", bool),
        ("hand", bool),  # see `doubts`, for these four
        ("iris_contrast", np.float16),
        ("mouth_oddness", np.float16),
        ("presence", np.float16),
        ("pose", np.float32, (3, 4)),
        ("shape", np.float16, (POINTS, 3)),
        ("cues", np.float16, len(CUES)),
        ("light", np.float16, 4),  # see `scene.light_on_face`
        ("scene", np.float16, 7),  # see `scene.scene_facts`
    ],
    align=True,
)
MIN_BOX_OVERLAP = 0.4
OFF_CENTRE = 0.08  # face widths: a crop this far off is taken again


@dataclass(frozen=True)
class Frame:
    number: int
    picture: Picture
    box: np.ndarray
    roll: float
    search_hands: bool = False


class Tracker:
    def __init__(self) -> None:
        self._mesh, self._iris = AttentionMesh(), Iris()
        self.reset()

    @cached_property
    def _hands(self) -> Hands:
        return Hands()

    def reset(self) -> None:
        self._last: np.ndarray | None = None
        self._scene: np.ndarray | None = None

    def look(self, frame: Frame) -> np.ndarray:
        """The frame's sighting. The last one, if any, says where to look first."""
        stretch = stretch_of(frame.picture)
        picture, box, roll = displayed_face(frame.picture, frame.box, frame.roll)
        frame = replace(frame, picture=picture, box=box, roll=roll)
        row, mesh = np.zeros((), SIGHTING), None
        if self._last is not None:
            mesh, presence = self._settled(frame, around(self._last), mesh_roll(self._last))
        if mesh is None:
            mesh, presence = self._settled(frame, frame.box, frame.roll, rough=True)
        self._last = mesh
        if mesh is not None:
            shape, pose, contrast = with_eyes(picture, mesh, self._iris(picture, mesh))
            if self._scene is None:
                self._scene = scene_facts(picture, mesh)
            colours, oddness = complexion(picture, mesh)
            cues, light = read_cues(picture, mesh), light_on_face(colours)
            hand = frame.search_hands and hides_features(
                self._hands.near(picture, around(mesh), mesh_roll(mesh)), mesh, face_width(pose)
            )
            pose = squeezed(pose, stretch)
            row[()] = True, hand, contrast, oddness, presence, pose, shape, cues, light, self._scene
        return row

    def _settled(
        self, frame: Frame, box: np.ndarray, roll: float, rough: bool = False
    ) -> tuple[np.ndarray | None, float]:
        mesh, presence = self._mesh.once(frame.picture, box, roll)
        found = around(mesh)
        if rough or np.abs(centres(found) - centres(box)).max() > OFF_CENTRE * sizes(box).min():
            mesh, presence = self._mesh.once(frame.picture, found, mesh_roll(mesh))
        fits = iou(around(mesh), frame.box) >= MIN_BOX_OVERLAP
        return mesh if presence > PRESENT_LOGIT and fits else None, presence
