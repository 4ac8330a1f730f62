"""`disguise annotate`: make what is missing, then serve one session on loopback."""

import gc
import getpass
import secrets
import shlex
import socket
import subprocess
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import uvicorn

from disguise import paths
from disguise.annotation.app.server import create_app
from disguise.annotation.app.session import Detected
from disguise.annotation.proxy import PROXY
from disguise.errors import DisguiseError
from disguise.study import Study

LOOPBACK = "127.0.0.1"


def annotate(name: str, open_browser: bool) -> None:
    study = Study.open()
    name = study.session(name).name
    _run_detection(name)
    serve(Detected.load(Path(), name, study.settings), open_browser)


def _run_detection(name: str) -> None:
    print(f"Preparing {name}. The first time, this finds its faces and takes a while.", flush=True)
    needed = paths.PROPOSAL, paths.REMNANTS, paths.CAMERA, PROXY
    targets = [pattern.format(session=name) for pattern in needed]
    # --keep-going lets this session run while another row of sessions.tsv is wrong.
    # `--quiet all` would also hide why Snakemake refuses to start, such as a locked folder.
    options = ["--cores", "all", "--keep-going", "--quiet", "rules", "host", "progress"]
    if subprocess.run([sys.executable, "-m", "snakemake", *targets, *options]).returncode:
        raise DisguiseError(f"{name} could not be prepared. The lines above say why.")


def serve(session: Detected, open_browser: bool) -> None:
    token = secrets.token_urlsafe(24)
    config = uvicorn.Config(
        create_app(session, token),
        log_level="warning",
        lifespan="off",
        ws="none",
        timeout_graceful_shutdown=1,  # a browser holds the video's connection open
    )
    gc.freeze()  # a collection that walks an hour's boxes would hold up a save
    # asyncio turns off Nagle's 40 ms delay only for a socket that names its protocol.
    with socket.socket(proto=socket.IPPROTO_TCP) as listener:
        listener.bind((LOOPBACK, 0))
        listener.listen()
        port = listener.getsockname()[1]
        link = f"http://{LOOPBACK}:{port}/?token={token}"
        login = shlex.quote(f"{getpass.getuser()}@{socket.gethostname()}")
        print(
            f"\nAnnotate {session.name} at\n\n    {link}\n\n"
            "If this is a server, first run this on your own computer, then open the link there:"
            f"\n\n    ssh -L {port}:{LOOPBACK}:{port} {login}\n\n"
            f"Every edit is saved at once in {session.annotation}. Press Ctrl+C when you are done.",
            flush=True,
        )
        if open_browser:  # some browsers return only when they are closed
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
