"""The page in real Chromium, on made-up chains over video that shows its frame numbers."""

from contextlib import ExitStack
from dataclasses import replace

import cv2
import numpy as np
import pytest
from annotating import (
    LEFT,
    MIDDLE,
    RIGHT,
    Person,
    audit_of,
    chains_of,
    chromium,
    detected,
    finding,
    numbered_session,
    serving,
)
from camera import CAMERAS, Camera, number_on, numbered, sound_of
from playwright.sync_api import expect
from support import write_clip

from disguise.annotation.format import read_annotation
from disguise.annotation.resolve import resolve
from disguise.video.decode import Video

FRAMES = 250
CHAINS = chains_of(
    (0, 99, LEFT), (130, 249, LEFT), (0, 59, RIGHT), (80, 249, RIGHT), (105, 125, MIDDLE)
)
GROUPS = [0, 0, 1, 1, 0]
FILMED = CAMERAS | {
    "mpeg-1": Camera(".mpg", "mpeg1video", audio="mp2", options={"bf": "2", "qmax": "3"}),
    "b-frames in avi": Camera(".avi", "mpeg4", audio=None, options={"bf": "2", "qmax": "3"}),
}


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    camera = Camera(size=(320, 180), frames=FRAMES)
    return numbered_session(tmp_path_factory.mktemp("video"), camera)


@pytest.fixture
def visit(browser):
    """Opens a session's page, and at the end checks that it raised no error and stayed at home."""
    with ExitStack() as stack:

        def open_page(session):
            link = stack.enter_context(serving(session))
            person = Person(browser, link)
            person.link, person.saved = link, lambda: read_annotation(session.annotation)
            stack.callback(leave, person)
            return person

        def leave(person):
            person.page.context.close()
            assert person.errors == []
            assert all(url.startswith(person.link.partition("?")[0]) for url in person.requests)

        yield open_page


@pytest.fixture
def session(video, tmp_path):
    return detected(tmp_path, *video, CHAINS, GROUPS)


@pytest.fixture
def person(visit, session):
    return visit(session)


def pairs(intervals):
    return [(interval.first, interval.last) for interval in intervals]


def labels(annotation):
    return sorted((face.boxes[0][0], face.boxes[-1][0], face.label) for face in annotation.faces)


def number_on_screen(person, where="#picture"):
    area = person.page.locator(where).bounding_box()
    screenshot = np.frombuffer(person.page.screenshot(clip=area, type="jpeg"), np.uint8)
    return number_on(cv2.imdecode(screenshot, cv2.IMREAD_COLOR))


@pytest.mark.parametrize(
    "name",
    ["portrait", "variable rate", "avchd", "odd size", "late start", *list(FILMED)[-2:]],
)
def test_the_frame_on_screen_is_the_workflows_frame(visit, tmp_path, name):
    camera = FILMED[name]
    person = visit(detected(tmp_path, *numbered_session(tmp_path, camera), chains_of(), []))
    person.go(29, camera.frames)
    for key, expected in (("ArrowRight", 30), ("End", 49), ("Home", 0)):
        person.press(key)
        assert number_on_screen(person) == person.frame == expected
    area = person.page.locator("#picture").bounding_box()
    shape = camera.size[0] * camera.pixel_aspect / camera.size[1]
    assert area["width"] / area["height"] == pytest.approx(shape, rel=0.01)


@pytest.mark.parametrize("name", ["plain", "avchd", "audio first", "mjpeg", "late start"])
def test_the_proxys_sound_keeps_time_with_its_picture(tmp_path, name):
    times, samples = sound_of(numbered_session(tmp_path, CAMERAS[name])[1])
    assert times[np.argmax(np.abs(samples) > 0.2)] == pytest.approx(0.5, abs=0.03)


def test_playing_at_speed_and_hurried_keys_end_on_the_frame_named(person):
    person.press(".", "Space")
    person.sees("2×", "#transport")
    person.page.wait_for_function("() => document.body.dataset.frame > 10")
    assert person.page.evaluate("video.webkitAudioDecodedByteCount > 0 && !video.muted")
    person.press("Space")
    paused = person.frame
    person.page.evaluate("boxes.hidden = true")
    assert number_on_screen(person) == paused
    for _ in range(7):
        person.page.keyboard.press("ArrowLeft")
    person.wait()
    assert number_on_screen(person) == person.frame == paused - 7


def test_every_burst_of_keys_ends_with_the_picture_that_the_page_names(person):
    person.page.evaluate("boxes.hidden = true")
    for burst in range(1, 31):
        for _ in range(7):
            person.page.keyboard.press("ArrowRight")
        person.wait()
        assert number_on_screen(person) == person.frame == 7 * burst


def test_a_frame_that_the_browser_does_not_report_is_asked_for_again(person):
    person.page.evaluate(
        """() => {
          boxes.hidden = true;
          video.requestVideoFrameCallback = (callback) => {
            delete video.requestVideoFrameCallback;
            video.requestVideoFrameCallback(() => video.requestVideoFrameCallback(callback));
          };
        }"""
    )
    person.press("ArrowRight", "ArrowRight")
    assert number_on_screen(person) == person.frame == 2


def test_the_paused_picture_gives_way_to_the_playing_video(person):
    person.page.evaluate("boxes.hidden = true")
    person.page.keyboard.press("Space")
    person.page.wait_for_function("() => document.body.dataset.frame > 10")
    assert number_on_screen(person) > 0


def test_presence_is_marked_by_keys_and_dragged_on_the_timeline(person):
    for frame, key in ((100, "o"), (120, "i"), (200, "o")):
        person.go(frame, FRAMES)
        person.press(key)
    assert pairs(person.saved().presence) == [(0, 100), (120, 200)]
    for frame, key in ((105, "i"), (110, "o")):
        person.go(frame, FRAMES)
        person.press(key)
    assert pairs(person.saved().presence) == [(0, 100), (105, 110), (120, 200)]
    person.drag_on_screen(*(person.on_timeline(frame, FRAMES, 27) for frame in (200, 230)))
    assert pairs(person.saved().presence)[-1] == (120, 230)
    person.press("[", "[")
    assert person.frame == 110
    person.press("Control+z", "Control+z", "Control+Shift+z")
    assert pairs(person.saved().presence) == [(0, 100), (105, 110), (120, 200)]


def test_a_stranger_is_pulled_out_a_chain_is_split_and_sheets_take_one_key(person):
    person.press("2")
    person.click(".thumbs .thumb", 0)
    person.press("x", "s", "v")
    person.click(".person", 2)
    person.go(200, FRAMES)
    person.press("k")
    assert labels(person.saved()) == [
        (0, 59, "other: show"),
        (0, 99, "subject"),
        (80, 199, "other: show"),
        (105, 125, "not a face"),
        (130, 249, "subject"),
        (200, 249, "other: cover"),
    ]


def test_hundreds_of_groups_take_a_few_decisions_and_no_key_uncovers_them_all(
    visit, video, tmp_path
):
    chains = chains_of((0, 249, LEFT), *((n, n, RIGHT) for n in range(200)))
    person = visit(detected(tmp_path, *video, chains, range(201)))
    person.press("2")
    person.sees("11 sheets to go")
    person.click(".person", 10)
    person.press("v", "x")
    assert person.saved() is None or not person.saved().faces
    person.press("Enter")
    assert [face.label for face in person.saved().faces] == ["subject", *["other: cover"] * 200]


def test_boxes_are_drawn_moved_resized_and_removed(person):
    person.press("3")
    frame = person.frame
    person.drag(100, 100, 140, 150)
    person.drag(120, 125, 130, 135)
    person.drag(150, 160, 170, 170)
    assert person.saved().added_boxes == [pytest.approx((frame, 110, 110, 170, 170), abs=1)]
    person.press("Delete")
    assert person.saved().added_boxes == []
    person.press("Enter", "x")
    person.sees("No gap is left")
    assert len(person.saved().checked) == 1
    assert len(person.saved().presence) == 2


def test_a_box_drawn_away_from_an_unsure_chain_takes_over_that_stretch(visit, video, tmp_path):
    chains = chains_of((0, 95, LEFT), (96, 155, RIGHT, 0.4), (156, 249, LEFT))
    person = visit(detected(tmp_path, *video, chains, [0, 0, 0]))
    person.press("3")
    person.sees("Unsure")
    person.drag(*LEFT)
    person.press("ArrowRight", "4")
    person.go(140, FRAMES)
    person.page.wait_for_selector(".box.subject.interpolated")
    faces = resolve(chains, person.saved(), [0, 1, 2], video[0]).query("frame == 140")
    assert faces.sort_values("x1")["role"].tolist() == ["subject", "cover"]


def test_covers_are_fixed_moving_or_offered_for_a_lost_bystander(person):
    person.press("3", "Enter", "Enter")
    person.sees("In 1 place another person’s face is lost")
    person.press("c", "0", "g")
    person.go(20, FRAMES)
    person.drag(100, 100, 140, 150)
    person.go(90, FRAMES)
    person.drag(120, 125, 220, 125)
    person.press("ArrowRight", "o", "f")
    person.drag(5, 160, 80, 175)
    lapse, moving, fixed = person.saved().covers
    assert pairs([lapse, moving, fixed]) == [(60, 79), (20, 91), (0, 249)]
    assert moving.boxes[1] == pytest.approx((90, 200, 100, 240, 150), abs=1)
    person.press("Delete", "b")
    assert len(person.saved().covers) == 2
    expect(person.page.locator("#panel")).not_to_contain_text("is lost")


def test_findings_are_seen_beside_the_output_and_covered_or_dismissed(person, session):
    person.press("4", "Control+Enter", "5")
    person.sees("solid: not audited yet")
    person.sees("snakemake --cores 4 audit")
    output, whole = session.outputs["solid"], (0, 0, 320, 180)
    write_clip(output.video, [numbered(255 - n, (320, 180)) for n in range(FRAMES)])
    found = [finding("unchanged face", 40, 40, whole), finding("unexpected face", 90, 99, RIGHT)]
    audit = audit_of(output.video, found)
    audit.save(output.audit)
    person.press("r")
    person.sees("2 suspected leaks")
    person.press("ArrowRight")
    person.sees("frame 41", "#output-caption")
    assert (number_on_screen(person), number_on_screen(person, "#output-picture")) == (41, 214)
    person.press("d")
    person.sees("1 suspected leak")
    assert audit.open_findings(person.saved()) == found[1:]
    person.press("c")
    person.sees("solid: the audit is out of date")
    (cover,) = person.saved().covers
    assert (cover.first, cover.last, cover.boxes) == (90, 99, found[1].boxes)
    assert person.saved().reviewed
    person.press("Control+z")
    person.sees("1 suspected leak")
    person.press("d")
    person.sees("No finding is open")


def test_a_shown_subject_goes_before_a_new_face_and_asks_who_it_is(person, session):
    output = session.outputs["solid"]
    write_clip(output.video, [numbered(n, (320, 180)) for n in range(FRAMES)])
    found = [finding("unexpected face", 10, 19, LEFT), finding("subject shown", 90, 99, RIGHT)]
    audit_of(output.video, found).save(output.audit)
    person.press("5")
    person.sees("Is it the subject")
    person.sees("frame 94", "#output-caption")
    person.sees("Someone else: dismiss it")
    person.press("d")
    person.sees("Does a real face show")
    assert [dismissal.kind for dismissal in person.saved().dismissals] == ["subject shown"]


def test_shadows_of_the_original_and_the_output_are_brightened_on_request(visit, tmp_path):
    dark = Video.open(write_clip(tmp_path / "solid.mp4", np.full((5, 180, 320, 3), 20, np.uint8)))
    session = detected(tmp_path, dark.index, dark.path, chains_of((0, 4, LEFT)), [0])
    audit_of(dark.path, [finding("unexpected face", 0, 4, RIGHT)]).save(tmp_path / "solid.json")
    person = visit(session)
    person.press("5")
    person.sees("frame 0", "#output-caption")

    def levels():
        shots = (person.page.locator(pane).screenshot() for pane in ("#stage", "#output"))
        return [np.median(cv2.imdecode(np.frombuffer(shot, np.uint8), 0)) for shot in shots]

    assert levels() == pytest.approx([20, 20], abs=4)
    person.press("l")
    assert levels() == pytest.approx([90, 90], abs=8)
    person.press("l")
    assert levels() == pytest.approx([20, 20], abs=4)


def test_a_second_tab_cannot_overwrite_newer_work(browser, person):
    second = Person(browser, person.link)
    person.press("m")
    second.press("Enter")
    second.sees("changed in another tab", "#failure[open]")
    assert (len(person.saved().mutes), person.saved().presence) == (1, [])
    with second.page.expect_navigation():
        second.page.click("#failure button")
    second.page.wait_for_selector("#panel h2")
    second.press("Enter")
    assert len(person.saved().mutes) == len(person.saved().presence) == 1
    second.page.context.close()


def test_a_failed_save_blocks_the_page_until_it_is_retried(person, session):
    session.annotation.parent.write_text("a file in the folder's place")
    person.press("m", "Escape", "Escape", "2")
    person.sees("NOT saved", "#failure[open]")
    person.sees("Presence", ".tab[aria-current]")
    session.annotation.parent.unlink()
    person.page.click("#failure button")
    expect(person.page.locator("#saved")).to_have_text("Saved")
    assert pairs(person.saved().mutes) == [(0, 25)]


def test_a_sessions_name_stays_text_and_the_keys_are_listed(visit, session):
    person = visit(replace(session, name="<img src=x>"))
    person.sees("<img src=x>", "h1")
    person.press("?")
    person.sees("Face enters here", "#help[open]")
