"""The audit reports the subject's face where a label says to show it."""

import numpy as np
import pytest
from test_handovers import ADULT, CHILD, LEFT, RIGHT, box_at, filmed

from disguise.annotation.format import Annotation, Cover, LabelledFace
from disguise.annotation.resolve import resolve
from disguise.boxes import intersection
from disguise.methods.render import Renderer
from disguise.methods.solid import Solid
from disguise.release.audit import audit
from disguise.settings import Chains, Detection
from disguise.video.decode import Video
from disguise.video.write import write_video

SECOND, SAME = Detection().second_opinion(), Chains().same_person


def label(name, first, last, place):
    return LabelledFace(label=name, boxes=[(n, *box_at(place)) for n in (first, last)])


def rendered(tmp_path, people, labels, covers=()):
    video, chains = filmed(tmp_path / "a.mp4", *people)
    work = Annotation.blank(video.index).model_copy(update={"faces": labels, "covers": covers})
    faces = resolve(chains, work, [], video.index)
    write_video(Renderer(faces, Solid()).pictures(video), video, tmp_path / "out.mp4")
    return video, Video.open(tmp_path / "out.mp4"), faces


def mix_ups(*arguments):
    return [f for f in audit(*rendered(*arguments), SECOND, SAME) if f.kind == "subject shown"]


@pytest.mark.parametrize("adult_from", [0, 25], ids=["seen together", "never together"])
def test_right_labels_give_no_finding(tmp_path, adult_from):
    people = (CHILD, 0, 19, LEFT), (ADULT, adult_from, 49, RIGHT)
    labels = [label("subject", 0, 19, LEFT), label("other: show", adult_from, 49, RIGHT)]
    assert mix_ups(tmp_path, people, labels) == []


@pytest.mark.parametrize("with_adult", [True, False])
def test_a_chain_of_the_subject_that_is_labelled_show_is_found_whole(tmp_path, with_adult):
    people = [(CHILD, 0, 19, LEFT), (CHILD, 42, 45, LEFT), (ADULT, 0, 49, RIGHT)][: 2 + with_adult]
    labels = [label("subject", 0, 19, LEFT), label("other: show", 42, 45, LEFT)]
    (found,) = mix_ups(tmp_path, people, [*labels, label("other: show", 0, 49, RIGHT)])
    assert (found.first, found.last) == (42, 45)


SWAPPED = (CHILD, 0, 32, LEFT), (ADULT, 0, 32, RIGHT), (ADULT, 33, 49, LEFT), (CHILD, 33, 49, RIGHT)
UNCUT = [label("subject", 0, 49, LEFT), label("other: show", 0, 49, RIGHT)]


def test_covering_the_finding_hides_all_of_a_chain_that_changed_person(tmp_path):
    (found,) = mix_ups(tmp_path, SWAPPED, UNCUT)
    assert 25 < found.first <= 33
    assert found.last == 49
    assert (intersection(found.every_frame()[1], np.array(box_at(RIGHT))) == 50 * 64).all()
    cover = Cover(**found.model_dump(exclude={"kind", "strength"}))
    assert mix_ups(tmp_path, SWAPPED, UNCUT, [cover]) == []
