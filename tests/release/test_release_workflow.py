"""Approving, releasing and forgetting, in copies of one finished study."""

import html
import json
import shutil
import zipfile
from base64 import urlsafe_b64decode
from pathlib import Path

import av
import cv2
import jsonschema
import numpy as np
import pandas as pd
import pytest
from camera import sound_of
from releasing import (
    ROWS,
    STREAM_TAGS,
    TAGS,
    XAVI,
    YURI,
    ZOE,
    approve,
    build,
    disguise,
    dismiss_findings,
    edit,
    file,
)
from support import ROOT, frames_of, snakemake

from disguise import paths as results
from disguise.annotation.findings import Audit, Finding
from disguise.errors import DisguiseError
from disguise.files import sha256
from disguise.release import paths
from disguise.release.approval import Approval, review
from disguise.release.folder import take_out_void
from disguise.release.key import Key
from disguise.release.package import release
from disguise.study import Study

LEAK = Finding(first=3, last=3, boxes=[(3, 60, 30, 110, 90)], kind="unchanged face", strength=1)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clinic_share")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        build(folder)
    return folder


@pytest.fixture(autouse=True)
def study(finished, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(finished, tmp_path / "study"))
    return Path.cwd()


def released(session):
    name = next(names.released_video for names in Key.open().names if names.session == session)
    return paths.released(name)


def in_release():
    return set(paths.FOLDER.iterdir())


def replace_text(path, old, new):
    Path(path).write_text(Path(path).read_text().replace(old, new))


def plant_leak():
    path = file(results.AUDIT)
    Audit.load(path).model_copy(update={"findings": [LEAK]}).save(path)


def append_to_video():
    with file(results.VIDEO).open("ab") as video:
        video.write(bytes(8))


def mentions(files, secrets):
    """Secrets in the files' names and bytes, however encoded, and inside archives."""
    found = set()
    for path in files:
        parts = [str(path).encode(), *([path.read_bytes()] if path.is_file() else [])]
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                parts += map(archive.read, archive.namelist())
        content = b"\n".join(parts).lower()
        for secret in secrets:
            texts = (secret, html.escape(secret), json.dumps(secret)[1:-1])
            codecs = ("utf-8", "latin-1", "utf-16-le", "utf-16-be")
            if any(text.encode(codec).lower() in content for text in texts for codec in codecs):
                found.add(secret)
    return found


def test_nothing_that_went_in_is_in_the_release(finished):
    tags = {*TAGS.values(), *STREAM_TAGS.values()} - {TAGS["creation_time"]}
    names = {cell for row in ROWS for cell in row.values()} | {"Quist", "yuri", "ward7", "_cam"}
    secrets = {*tags, *names, "R. Approver", finished.name, str(ROOT), "/private", "2019-"}
    # The search must be able to find them.
    assert mentions([*Path("ward7").iterdir(), Path("sessions.tsv")], secrets) >= tags | names
    assert in_release() == {
        *(paths.MANIFEST, paths.REPORT),
        *(path for session in (ZOE, YURI) for path in released(session).values()),
    }
    assert not mentions(paths.FOLDER.rglob("*"), secrets)
    for session in (ZOE, YURI):
        with av.open(str(released(session)["video"])) as video:
            # MP4 stores dates as numbers, which no search for text finds.
            assert not any("creation_time" in part.metadata for part in (video, *video.streams))
            assert video.start_time == 0


def test_the_release_holds_what_was_approved():
    manifest = pd.read_csv(paths.MANIFEST, index_col="video")
    for session in (ZOE, YURI):
        files = released(session)
        row = manifest.loc[files["video"].name]
        assert all(row[f"{kind}_sha256"] == sha256(path) for kind, path in files.items())
        assert np.array_equal(frames_of(files["video"]), frames_of(file(results.VIDEO, session)))
    assert manifest["subject"].nunique() == 2
    assert "Videos: 2. Subjects: 2." in paths.REPORT.read_text()
    assert not file(results.INDEX, XAVI).exists()
    for name, path in (("approval", paths.approval(ZOE)), ("key", paths.KEY)):
        schema = json.loads((ROOT / f"workflow/schemas/{name}.schema.json").read_text())
        jsonschema.validate(json.loads(path.read_text()), schema)


def test_sound_is_removed_or_muted_when_the_table_says():
    with av.open(str(released(YURI)["video"])) as video:
        assert [stream.type for stream in video.streams] == ["video"]
    table = released(ZOE)["elan"].read_text().splitlines()
    assert "sound\t00:00:00.160\t00:00:00.360\tmuted" in table
    assert "subject\t00:00:00.000\t00:00:00.480\tswapped" in table
    times, samples = sound_of(released(ZOE)["video"])
    assert np.abs(samples[(times > 0.17) & (times < 0.35)]).max() < 0.03
    for start in (0.14, 0.37):
        assert np.abs(samples[(times > start) & (times < start + 0.01)]).max() > 0.3


def test_approve_shows_who_is_visible_and_asks():
    before = released(ZOE)
    result = disguise("approve", ZOE, "--by", "S. Second", answer="y\n")
    sheet = file(paths.VISIBLE)
    assert result.output.startswith(f"LEFT VISIBLE: the real faces in {sheet}")
    assert cv2.imread(str(sheet))[:96].std() > 20
    approval = Approval.load(paths.approval(ZOE))
    assert (approval.by, approval.method, approval.sound) == ("S. Second", "mesh", "remove")
    # The earlier approval kept the sound, so its copy goes. The name stays.
    assert released(ZOE) == before
    assert in_release() == set(released(YURI).values())


def test_approve_shows_what_is_labelled_not_a_face_and_the_audit_looks_at_it(study):
    assert "not a face" not in disguise("approve", ZOE).output
    replace_text(file(results.ANNOTATION), "other: show", "not a face")
    snakemake(study, str(file(results.AUDIT)))
    kinds = {finding.kind for finding in Audit.load(file(results.AUDIT)).findings}
    assert kinds == {"subject shown", "unexpected face"}  # it is the subject's mirror image
    dismiss_findings(ZOE)
    sheet = file(paths.NON_FACES)
    assert f'"not a face", in {sheet}' in disguise("approve", ZOE).output
    assert cv2.imread(str(sheet))[:96].std() > 20


def test_without_an_answer_nothing_is_approved_or_deleted():
    paths.approval(ZOE).unlink()
    assert disguise("approve", ZOE).exit_code == disguise("forget", "MRN-4471").exit_code == 1
    assert not paths.approval(ZOE).exists() and not paths.WITHDRAWALS.exists()
    assert file(results.VIDEO).exists()


@pytest.mark.parametrize(
    ("change", "arguments", "cause"),
    [
        (lambda: edit(reviewed=False), [], "is unreviewed"),
        (lambda: file(results.ANNOTATION).unlink(), [], "is unreviewed"),
        (lambda: edit(mutes=[]), [], "stale, since the annotation changed"),
        (lambda: replace_text("config.yaml", "methods", "others: keep\nmethods"), [], "a setting"),
        (plant_leak, [], "suspected leaks: 1 (the worst: unchanged face, frames 3 to 3)"),
        (append_to_video, [], "not been audited"),
        (None, ["--method", "solid"], "not been audited"),
        (None, ["--method", "blur_weak"], "add --allow-weak-blur"),
        (None, ["--method", "blur_weak", "--allow-weak-blur"], "has not been made"),
        (None, ["--method", "original"], "is no method"),
        (None, ["--by", " "], "needs a name"),
    ],
)
def test_approve_refuses(change, arguments, cause):
    paths.approval(ZOE).unlink()
    if change:
        change()
    result = disguise("approve", ZOE, "--yes", *arguments)
    assert result.exit_code == 1 and cause in result.output
    assert not paths.approval(ZOE).exists()


def test_a_dismissed_finding_no_longer_stands_in_the_way():
    plant_leak()
    dismiss_findings(ZOE)
    approve(ZOE)
    assert review(rendered=True)[1] == {}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda: edit(mutes=[]), "annotation has changed"),
        (lambda: edit(reviewed=False), "annotation has changed"),
        (append_to_video, "video has changed"),
        (plant_leak, "open suspected leaks"),
        (lambda: shutil.copy(ROWS[2]["video"], ROWS[0]["video"]), "another video"),
        (lambda: replace_text("sessions.tsv", "MRN-4471", "MRN-1"), "subject or visit"),
        (lambda: replace_text("sessions.tsv", ZOE, "renamed"), "no longer in the study"),
        (lambda: paths.approval(ZOE).write_text("{"), "is damaged"),
        (lambda: shutil.copy(paths.approval(YURI), paths.approval(ZOE)), "subject or visit"),
    ],
)
def test_any_change_voids_an_approval_and_takes_its_video_out(change, cause):
    change()
    assert cause in review(rendered=True)[1][ZOE]
    take_out_void()
    assert in_release() == set(released(YURI).values())


def test_looking_at_a_session_voids_nothing():
    before = in_release()
    edit(seconds_spent=90)
    take_out_void()
    assert in_release() == before


def test_a_void_video_leaves_even_when_the_run_fails(study):
    edit(mutes=[])
    Path("config.yaml").write_text("methods: [mosaic]")
    snakemake(study, "release", "--dry-run", check=False)
    assert released(ZOE)["video"].exists()
    assert snakemake(study, "release", check=False).returncode
    assert in_release() == set(released(YURI).values())


def test_the_next_release_has_the_same_names_and_only_what_still_holds(study):
    before = {path: path.read_bytes() for path in Path("annotations").rglob("*.json")}
    video = sha256(released(YURI)["video"])
    shutil.rmtree(paths.FOLDER)
    append_to_video()
    # As if the workflow had made these again, which cannot restore the approval.
    file(results.AUDIT).touch()
    for features in file(results.INDEX).parent.glob("features/*.*"):
        features.touch()
    run = snakemake(study, "release")
    assert f"{ZOE} is left out, since its approval is void: its video has changed" in run.stdout
    assert in_release() == {*released(YURI).values(), paths.MANIFEST, paths.REPORT}
    assert list(pd.read_csv(paths.MANIFEST)["video_sha256"]) == [video]
    assert "Videos: 1. Subjects: 1." in paths.REPORT.read_text()
    assert before == {path: path.read_bytes() for path in Path("annotations").rglob("*.json")}


def test_a_strange_file_stops_the_release_and_is_not_deleted():
    stranger = Path(shutil.copy(ROWS[0]["video"], paths.FOLDER))
    with pytest.raises(DisguiseError, match=f"nobody approved: {stranger.name}"):
        release([ZOE, YURI], ["dlib"])
    assert in_release() == {stranger}


def test_forget_leaves_only_the_source_and_the_withdrawal(study):
    source, name = Path(ROWS[0]["video"]), released(ZOE)["video"].stem
    checksum = sha256(source)
    theirs = {path for path in Path().rglob("*") if YURI in str(path)}
    result = disguise("forget", "mrn-4471", answer="y\n")
    assert str(file(results.VIDEO)) in result.output and f"delete them: {name}" in result.output
    left = set(Path().rglob("*")) - {source, Path("sessions.tsv"), paths.WITHDRAWALS}
    assert not mentions(left, ["Quist", "MRN-4471", name])
    records = Path(".snakemake/metadata").iterdir()
    assert not any(b"Quist" in urlsafe_b64decode(record.name) for record in records)
    assert sha256(source) == checksum and theirs <= left
    assert in_release() == set(released(YURI).values())

    assert list(Study.open().sessions) == [YURI, XAVI]
    assert "has withdrawn" in disguise("approve", ZOE).output
    plan = snakemake(study, "--dry-run").stdout
    assert XAVI in plan and "Quist" not in plan
