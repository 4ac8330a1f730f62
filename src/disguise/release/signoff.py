"""`disguise approve`: refuse what is not ready, show the rest, and record the answer."""

import json
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import cast, get_args

import pandas as pd

from disguise import paths as results
from disguise.annotation.findings import Audit
from disguise.annotation.format import Annotation, content_digest
from disguise.boxes import runs
from disguise.errors import DisguiseError
from disguise.files import sha256
from disguise.release import folder, paths, visible
from disguise.release.approval import (
    UNAUDITED,
    Approval,
    Sound,
    annotation_sha256,
    audit_objection,
    current_annotation,
)
from disguise.release.key import Key
from disguise.release.stored import exclusively, now
from disguise.settings.section import MethodName
from disguise.sheet import Session
from disguise.video.container import clock
from disguise.video.decode import Video

LISTED_STRETCHES = 10


def draft(session: Session, method: str, sound: Sound, by: str, allow_weak_blur: bool) -> Approval:
    """The approval of the video as it is now, or an error with the reason against it."""
    if method not in get_args(MethodName):
        raise DisguiseError(f"{method} is no method. Choose {', '.join(get_args(MethodName))}.")
    if method == "blur_weak" and not allow_weak_blur:
        raise DisguiseError(
            "blur_weak leaves faces recognisable. Choose another method, or add --allow-weak-blur."
        )
    if not by.strip():
        raise DisguiseError("An approval needs a name. Give yours with --by.")
    annotate = shlex.join(["disguise", "annotate", session.name])
    annotation = current_annotation(session) if session.video.exists() else None
    if annotation is None or not annotation.reviewed:
        raise DisguiseError(f"{session.name} is unreviewed. Review it with `{annotate}`.")
    video, made_from = (
        Path(pattern.format(session=session.name, method=method))
        for pattern in (results.VIDEO, results.RENDER_RECORD)
    )
    if not (video.is_file() and made_from.is_file()):
        raise _not_ready(session.name, method, "its video has not been made")
    if json.loads(made_from.read_text())["annotation"] != content_digest(annotation):
        raise _not_ready(session.name, method, "its video is stale, since the annotation changed")
    approval = Approval(
        session=session.name,
        subject=session.subject,
        visit=session.visit,
        method=cast(MethodName, method),
        sound=sound,
        by=by.strip(),
        at=now(),
        video_sha256=sha256(video),
        annotation_sha256=annotation_sha256(annotation),
    )
    if objection := audit_objection(approval, annotation):
        cure = f"Cover or dismiss each with `{annotate}`, and after a cover run"
        raise _not_ready(session.name, method, objection, "Run" if objection == UNAUDITED else cure)
    return approval


def refuse_stale(approval: Approval) -> None:
    """Only Snakemake knows whether a setting, a character or the code has changed since."""
    command = [sys.executable, "-m", "snakemake", str(approval.file(results.AUDIT)), "--dry-run"]
    plan = subprocess.run(command, capture_output=True, text=True)
    if plan.returncode:
        raise DisguiseError(f"Snakemake cannot plan this video:\n{plan.stdout}{plan.stderr}")
    if "Nothing to be done" not in plan.stdout + plan.stderr:
        reason = "its video or audit is stale, since a setting or an input changed"
        raise _not_ready(approval.session, approval.method, reason)


def describe(approval: Approval, session: Session) -> Iterator[str]:
    """What would be shared. Also writes a picture of everyone left visible."""
    annotation = cast(Annotation, current_annotation(session))
    video = Video.open(session.video, approval.file(results.INDEX))
    faces = pd.read_parquet(approval.file(results.FACES))
    yield from _visible(faces, video, approval.file(paths.VISIBLE))
    non_faces = pd.read_parquet(approval.file(results.NON_FACES))
    yield from _left_out(non_faces, video, approval.file(paths.NON_FACES))
    yield f"Video: {approval.file(results.VIDEO)}, {len(video.index)} frames."
    done = json.loads(approval.file(results.RENDER_RECORD).read_text())["subject_frames"]
    counts = ", ".join(f"{action} in {count} frames" for action, count in done.items())
    yield f"The subject: {counts or 'NOT FOUND IN ANY FRAME'}."
    dismissed = len(Audit.load(approval.file(results.AUDIT)).findings)
    yield f"Audit: no open finding; {dismissed} dismissed."
    if approval.sound == "remove" or not video.index.has_audio:
        yield "Sound: none."
    else:
        yield f"Sound: KEPT, with voices and names. Muted stretches: {len(annotation.mutes)}."
    yield "Hair, body, clothes and the room are unchanged."


def record(approval: Approval, session: Session) -> None:
    with exclusively():
        key = Key.open().including(session)
        # What an earlier approval released may have another method or sound.
        folder.take_out(n.released_video for n in key.names if n.session == session.name)
        key.save(paths.KEY)
        approval.save(paths.approval(session.name))


def _visible(faces: pd.DataFrame, video: Video, sheet: Path) -> Iterator[str]:
    sheet.unlink(missing_ok=True)
    shown = faces[faces["role"] == "show"]
    stretches = runs(shown["frame"].to_numpy())
    if not stretches:
        yield "Left visible: none of the faces that were found."
        return
    visible.write_sheet(visible.sightings(shown, video), video, sheet)
    yield f"LEFT VISIBLE: the real faces in {sheet}. Look at each. They are shown"
    seconds = video.index.seconds - video.index.seconds[0]
    for first, last in stretches[:LISTED_STRETCHES]:
        yield f"  from {clock(seconds[first])} to {clock(seconds[last + 1])}"
    if later := stretches[LISTED_STRETCHES:]:
        yield f"  and {len(later)} more times, until {clock(seconds[later[-1][1] + 1])}"


def _left_out(non_faces: pd.DataFrame, video: Video, sheet: Path) -> Iterator[str]:
    sheet.unlink(missing_ok=True)
    if non_faces.empty:
        return
    seen = visible.sightings(non_faces, video)
    clearest = seen.nlargest(visible.MOST_NON_FACES, "score").sort_values("frame")
    visible.write_sheet(clearest, video, sheet)
    yield f'LEFT AS IT IS: what is labelled "not a face", in {sheet}. Check that none is a person.'
    if len(clearest) < len(seen):
        yield f"  It has the {len(clearest)} views most like a face, of {len(seen)}."


def _not_ready(session: str, method: str, reason: str, cure: str = "Run") -> DisguiseError:
    audit = results.AUDIT.format(session=session, method=method)
    command = shlex.join(["snakemake", "--cores", "all", audit])
    return DisguiseError(
        f"{session} cannot be approved with {method}: {reason}. {cure} `{command}`."
    )
