"""The audit reports the subject's face where a label says to show it."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_handovers import ADULT, CHILD, LEFT, RIGHT, box_at, filmed

from disguise.annotation.format import Annotation, Cover, LabelledFace
from disguise.annotation.resolve import non_faces, resolve
from disguise.boxes import CORNERS, intersection
from disguise.methods.render import Renderer
from disguise.methods.solid import Solid
from disguise.release.audit import audit, findings
from disguise.release.mix_ups import looks_due, mix_ups
from disguise.settings import Chains, Detection
from disguise.video.decode import Video
from disguise.video.write import write_video

SECOND, SAME = Detection().second_opinion(), Chains().same_person
UNCOVERING = ["other: show", "not a face"]


def label(name, first, last, place):
    return LabelledFace(label=name, boxes=[(n, *box_at(place)) for n in (first, last)])


def rendered(tmp_path, people, labels, covers=()):
    video, chains = filmed(tmp_path / "a.mp4", *people)
    work = Annotation.blank(video.index).model_copy(update={"faces": labels, "covers": covers})
    faces = resolve(chains, work, [], video.index)
    write_video(Renderer(faces, Solid()).pictures(video), video, tmp_path / "out.mp4")
    labelled = pd.concat([faces, non_faces(chains, work)]).sort_values("frame", ignore_index=True)
    return video, Video.open(tmp_path / "out.mp4"), labelled


def reported(*arguments):
    return [f for f in audit(*rendered(*arguments), SECOND, SAME) if f.kind == "subject shown"]


@pytest.mark.parametrize("shown", UNCOVERING)
@pytest.mark.parametrize("adult_from", [0, 25], ids=["seen together", "never together"])
def test_someone_else_is_not_taken_for_the_subject(tmp_path, adult_from, shown):
    people = (CHILD, 0, 19, LEFT), (ADULT, adult_from, 49, RIGHT)
    labels = [label("subject", 0, 19, LEFT), label(shown, adult_from, 49, RIGHT)]
    assert reported(tmp_path, people, labels) == []


@pytest.mark.parametrize("wrong", UNCOVERING)
@pytest.mark.parametrize("with_adult", [True, False])
def test_a_chain_of_the_subject_that_a_label_uncovers_is_found_whole(tmp_path, with_adult, wrong):
    people = [(CHILD, 0, 19, LEFT), (CHILD, 42, 45, LEFT), (ADULT, 0, 49, RIGHT)][: 2 + with_adult]
    labels = [label("subject", 0, 19, LEFT), label(wrong, 42, 45, LEFT)]
    (found,) = reported(tmp_path, people, [*labels, label("other: show", 0, 49, RIGHT)])
    assert (found.first, found.last) == (42, 45)


def test_a_bystander_who_is_labelled_not_a_face_is_still_an_unexpected_face(tmp_path):
    people = (CHILD, 0, 49, LEFT), (ADULT, 0, 49, RIGHT)
    labels = [label("subject", 0, 49, LEFT), label("not a face", 0, 49, RIGHT)]
    found = audit(*rendered(tmp_path, people, labels), SECOND, SAME)
    assert {finding.kind for finding in found} == {"unexpected face"}


def test_a_face_that_passes_a_doll_has_its_own_finding_which_is_listed_first(tmp_path):
    video, chains = filmed(tmp_path / "a.mp4", (ADULT, 0, 49, LEFT))
    work = Annotation.blank(video.index)
    work = work.model_copy(update={"faces": [label("not a face", 0, 49, LEFT)]})
    # The second detector sees the doll, then for two looks the face in its stead.
    hits = [(n, LEFT + 40, 0.8) if n in (20, 22) else (n, LEFT, 0.99) for n in range(0, 50, 2)]
    rows = [("unexpected face", n, np.array(box_at(at)), score, None) for n, at, score in hits]
    seen = pd.DataFrame(rows, columns=["kind", "frame", "box", "strength", "embedding"])
    face, *doll = findings(seen, non_faces(chains, work), video.index, SAME)
    assert [box[0] for box in face.boxes] == [20, 22]
    assert sum(len(finding.boxes) for finding in doll) == len(hits) - 2


@pytest.mark.parametrize("child_until", [49, 24], ids=["both in view", "then only the reflection"])
def test_a_shown_reflection_of_the_subject_is_found_whole(tmp_path, child_until):
    people = (CHILD, 0, child_until, LEFT), (CHILD, 0, 49, RIGHT)
    labels = [label("subject", 0, child_until, LEFT), label("other: show", 0, 49, RIGHT)]
    (found,) = reported(tmp_path, people, labels)
    assert (found.first, found.last) == (0, 49)


SWAPPED = (CHILD, 0, 32, LEFT), (ADULT, 0, 32, RIGHT), (ADULT, 33, 49, LEFT), (CHILD, 33, 49, RIGHT)
UNCUT = [label("subject", 0, 49, LEFT), label("other: show", 0, 49, RIGHT)]


def test_covering_the_finding_hides_all_of_a_chain_that_changed_person(tmp_path):
    (found,) = reported(tmp_path, SWAPPED, UNCUT)
    assert 25 < found.first <= 33
    assert found.last == 49
    assert (intersection(found.every_frame()[1], np.array(box_at(RIGHT))) == 50 * 64).all()
    cover = Cover(**found.model_dump(exclude={"kind", "strength"}))
    assert reported(tmp_path, SWAPPED, UNCUT, [cover]) == []


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(100, 290), st.integers(20, 100), st.integers(0, 10**6))
def test_a_finding_holds_the_subjects_whole_stretch_and_little_more(first, length, seed):
    rng, stride, last = np.random.default_rng(seed), 10, min(first + length, 300) - 1
    rows = [(n, *box_at(LEFT), 0, "subject") for n in range(100)]
    rows += [(n, *box_at(RIGHT), 1, "show") for n in range(300)]
    faces = pd.DataFrame(sorted(rows), columns=["frame", *CORNERS, "chain", "role"])
    faces = faces.assign(source="detected", score=rng.uniform(0.4, 0.9, len(faces)))
    looks = looks_due(faces, stride)
    is_child = (looks["role"] == "subject") | looks["frame"].between(first, last)
    embeddings = np.where(is_child.to_numpy()[:, None], [1, 0], [0.9, 0.436])
    (found,) = mix_ups(faces, looks, embeddings, SAME)
    assert first - 2 * stride < found.first <= first
    assert last <= found.last < last + 2 * stride
