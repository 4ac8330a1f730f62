"""Made-up sessions, a running tool, and a person at its page."""

import re
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import uvicorn
from camera import Camera, film
from playwright.sync_api import expect, sync_playwright

from disguise.annotation.app.server import create_app
from disguise.annotation.app.session import Detected, Output
from disguise.annotation.findings import Audit, Finding
from disguise.annotation.format import Annotation, VideoIdentity, content_digest
from disguise.annotation.proxy import write_proxy
from disguise.boxes import CORNERS
from disguise.files import sha256
from disguise.tracking.appearance import EMBEDDING_LENGTH, THUMBNAIL_SIDE, Appearance
from disguise.video.decode import Video
from disguise.video.index import VideoIndex

WINDOW = {"width": 1366, "height": 768}
WIDE = Camera(size=(320, 180))
LEFT, MIDDLE, RIGHT = (20, 20, 60, 70), (140, 20, 180, 70), (260, 20, 300, 70)


def index_of(frames, rate=25, size=(320, 180)):
    return VideoIndex(
        fingerprint="made up",
        width=size[0],
        height=size[1],
        rotation=0,
        pixel_aspect=Fraction(1),
        time_base=Fraction(1, rate),
        pts=np.arange(frames),
        last_duration=1,
        key_frames=np.array([0]),
        colorspace=1,
        color_primaries=1,
        color_trc=1,
        has_audio=False,
    )


def chains_of(*chains):
    """Each chain is (first, last, box) or (first, last, box, score). A box may vary by frame."""
    rows = [np.zeros((0, 7))]
    for number, (first, last, box, *score) in enumerate(chains):
        frames = np.arange(first, last + 1)
        facts = np.tile([*(score or [0.9]), number], (len(frames), 1))
        rows.append(np.column_stack([frames, np.broadcast_to(box, (len(frames), 4)), facts]))
    columns = ["frame", *CORNERS, "score", "chain"]
    table = pd.DataFrame(np.concatenate(rows).astype(np.float32), columns=columns)
    table = table.astype({"frame": np.int32, "chain": np.int32})
    table = table.assign(roll=np.float32(0), source="detected", link=table["chain"])
    return table.sort_values(["frame", "chain"], ignore_index=True)


def face(label, first, last, box):
    return {"label": label, "boxes": [(frame, *box) for frame in {first, last}]}


def spans(*pairs):
    return [{"first": first, "last": last} for first, last in pairs]


def annotation_of(index, **fields):
    return Annotation(format_version=1, video=VideoIdentity.of(index), **fields)


def finding(kind, first, last, box):
    return Finding(kind=kind, first=first, last=last, boxes=[(first, *box)], strength=1)


def audit_of(video, findings):
    """As if the video was rendered without an annotation."""
    checksum, digest = sha256(video), content_digest(None)
    return Audit(method="solid", video_sha256=checksum, annotation=digest, findings=findings)


def detected(folder, index, proxy, chains, groups):
    """A session whose first group is proposed. Later chains are less typical."""
    groups = np.array(groups, dtype=int)
    appearance = Appearance(
        embeddings=np.eye(EMBEDDING_LENGTH, dtype=np.float32)[groups % EMBEDDING_LENGTH],
        thumbnails=np.zeros((len(groups), THUMBNAIL_SIDE, THUMBNAIL_SIDE, 3), np.uint8),
        groups=groups,
        typicality=1 - np.arange(len(groups)) / 1e4,
    )
    proposal = np.flatnonzero(groups == 0).tolist()
    file = folder / "annotations" / "visit.json"
    outputs = {"solid": Output(folder / "solid.mp4", folder / "solid.json")}
    return Detected("visit", index, chains, appearance, proposal, "cover", 1, proxy, file, outputs)


def numbered_session(folder, camera=WIDE):
    """The index and the proxy of a video that shows each frame's number."""
    video = Video.open(film(folder / f"video{camera.suffix}", camera))
    write_proxy(video, folder / "proxy.mp4")
    return video.index, folder / "proxy.mp4"


@contextmanager
def serving(session):
    """The link to a server in this process."""
    server = uvicorn.Server(
        uvicorn.Config(create_app(session, "token"), log_level="critical", lifespan="off")
    )
    server.force_exit = True
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/?token=token"
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def running_tool(study, session):
    """`disguise annotate` as a process, its link, and all that it printed up to then."""
    command = [shutil.which("disguise", path=Path(sys.executable).parent), "annotate", session]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*command, "--no-browser"], cwd=study, **pipes) as process:
        try:
            printed = ""
            while "Ctrl+C" not in printed:
                line = process.stdout.readline()
                assert line, printed
                printed += line
            yield process, re.search(r"http://\S+", printed)[0], printed
        finally:
            process.kill()


@contextmanager
def chromium():
    program = shutil.which("chromium")
    assert program, "The annotation tests need chromium on PATH. On Debian: apt install chromium"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


class Person:
    """Uses the page through its keys and mouse alone, and counts both. A drag is one click."""

    def __init__(self, browser, link, size=(320, 180)):
        self.page, self.size = browser.new_page(viewport=WINDOW), size
        self.keys = self.clicks = 0
        self.errors, self.requests = [], []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.goto(link)
        self.page.wait_for_selector("#panel h2")
        self.wait()

    @property
    def frame(self):
        return int(self.page.get_attribute("body", "data-frame"))

    def wait(self):
        """Until edits are saved or refused, and the frame asked for is on screen."""
        self.page.evaluate(
            """async () => {
              const player = await import(new URL("player.js", document.baseURI));
              const deadline = performance.now() + 30000;
              do {
                await new Promise(requestAnimationFrame);
                if (performance.now() > deadline) throw new Error("The page did not settle.");
              } while (
                document.getElementById("saved").textContent === "Saving…" ||
                player.video.seeking || player.video.readyState < 2 ||
                player.shown !== player.frame
              );
            }"""
        )

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.keys += 1
            self.wait()

    def click(self, selector, position=0):
        self.page.locator(selector).nth(position).click()
        self.clicks += 1
        self.wait()

    def drag(self, x1, y1, x2, y2):
        """From one pixel of the video to another."""
        area = self.page.locator("#picture").bounding_box()
        across, down = area["width"] / self.size[0], area["height"] / self.size[1]
        self.drag_on_screen(
            (area["x"] + x1 * across, area["y"] + y1 * down),
            (area["x"] + x2 * across, area["y"] + y2 * down),
        )

    def drag_on_screen(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=2)
        self.page.mouse.up()
        self.clicks += 1
        self.wait()

    def on_timeline(self, frame, frames, height=8):
        """Where a frame is on the screen, while the timeline shows the whole video."""
        area = self.page.locator("#timeline").bounding_box()
        return area["x"] + 104 + (frame + 0.5) / frames * (area["width"] - 118), area["y"] + height

    def go(self, frame, frames):
        self.drag_on_screen(*[self.on_timeline(frame, frames)] * 2)
        assert self.frame == frame

    def sees(self, text, where="body"):
        expect(self.page.locator(where)).to_contain_text(text)
