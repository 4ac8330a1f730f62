"""A study folder: its settings and sessions, checked before any work starts."""

import unicodedata
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from disguise import paths
from disguise.annotation.format import Annotation, read_annotation
from disguise.errors import DisguiseError
from disguise.files import fingerprint
from disguise.models.catalog import DEMO_CLIPS, NEEDS, search_roles
from disguise.release.withdrawals import Withdrawals
from disguise.settings import Settings, merged, parse_settings
from disguise.sheet import Session, read_sheet, read_typed_text
from disguise.video.container import open_video, stated_seconds
from disguise.video.stills import media_digest, media_files

VIDEOS_AT_ONCE = 4


@dataclass(frozen=True)
class Study:
    """Paths are relative to the working directory, which is the study folder."""

    settings: Settings
    sessions: dict[str, Session]  # only those that can run
    problems: list[str]  # why the other rows cannot
    withdrawn: list[str]  # sessions that are skipped
    seconds: dict[str, float] = field(default_factory=dict)  # as each video states its length

    @classmethod
    def open(cls, overrides: Mapping[str, Any] | None = None) -> Study:
        study, faults = cls.survey(read_settings(overrides))
        if faults:
            raise DisguiseError("\n".join(faults))
        return study

    @classmethod
    def survey(cls, settings: Settings) -> tuple[Study, list[str]]:
        """The study, and the faults of its config, with which no session can run."""
        rows, problems = read_sheet(Path("sessions.tsv"))
        withdrawals = Withdrawals.open()
        withdrawn = [session.name for session in rows if withdrawals.of(session.subject)]
        sessions, seconds = {}, {}
        active = [session for session in rows if session.name not in withdrawn]
        # Opening an hour's MP4 reads its whole index, and each job on a cluster opens them all.
        with ThreadPoolExecutor(VIDEOS_AT_ONCE) as pool:
            lengths = [pool.submit(_checked_seconds, session) for session in active]
        for session, length in zip(active, lengths, strict=True):
            found = list(_problems(session, settings, withdrawals))
            try:
                seconds[session.name] = length.result()
            except DisguiseError as error:
                found.insert(0, str(error))
            problems += [f"{session.row}: {each}" for each in found]
            if not found:
                sessions[session.name] = session
        if not sessions and not problems:
            but = " but withdrawn ones" if withdrawn else ""
            problems.append(f"sessions.tsv lists no sessions{but}. Add a row for each video.")
        faults = list(_config_faults(settings, {session.name for session in rows}, withdrawals))
        return cls(settings, sessions, problems, withdrawn, seconds), faults

    def session(self, name: str) -> Session:
        name = unicodedata.normalize("NFC", name)
        if name in self.withdrawn:
            raise DisguiseError(f"The subject of {name} has withdrawn.")
        if name not in self.sessions:
            usable = ", ".join(self.sessions) or "none"
            refusal = f"{name} is not a usable session of sessions.tsv. Usable sessions: {usable}."
            raise DisguiseError("\n".join([*self.problems, refusal]))
        return self.sessions[name]

    def needed_models(self) -> list[str]:
        settings = self.settings
        searching = [settings.detection.detector, *settings.evaluation.detectors]
        needed = [
            *(role for detector in searching for role in search_roles(detector)),
            settings.detection.second_opinion().detector,
            "dlib",
            "behaviour",
            *settings.recognisers,
        ]
        if "autoencoder" in settings.methods:
            needed += ["centerface", settings.aligner]
        if any(session.reference for session in self.sessions.values()):
            needed += [settings.aligner]
        if "mesh" in settings.methods:
            needed += ["centerface", "mesh_swap"]
        return sorted({name for role in needed for name in NEEDS[role]})

    def annotation(self, session: str) -> Annotation | None:
        return read_annotation(Path(paths.ANNOTATION.format(session=session)))


def external_video(settings: Settings, method: str, session: str) -> Path:
    return Path(settings.external_methods[method].replace("{session}", session)).expanduser()


def is_demo_clip(path: Path) -> bool:
    """Such a file need not exist yet: a rule fetches it."""
    return path.parent == Path("clips") and path.name in DEMO_CLIPS


def content_digest(source: Path | None) -> str:
    """Names the content of a video or folder, so that an older file copied in is noticed."""
    return source.name if source and is_demo_clip(source) else media_digest(source)


def read_settings(overrides: Mapping[str, Any] | None = None) -> Settings:
    return parse_settings(merged(read_config(), overrides or {}))


def read_config() -> Mapping[str, Any]:
    path = Path("config.yaml")
    try:
        config = yaml.safe_load(read_typed_text(path).expandtabs(2)) or {}
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else "?"
        raise DisguiseError(
            f"{path} line {line} is not valid YAML ({error.problem}). Write `key: value`, with "
            "a space after the colon, and put Windows paths in single quotes."
        ) from error
    except yaml.YAMLError as error:
        raise DisguiseError(f"{path} is not valid YAML: {error}") from error
    if not isinstance(config, dict):
        raise DisguiseError(f"{path} must hold `key: value` lines, with a space after the colon.")
    return config


def named_sources(settings: Settings) -> Iterator[tuple[str, str]]:
    sources = {
        "autoencoder.pretrain_faces": settings.autoencoder.pretrain_faces,
        "evaluation.distractors": settings.evaluation.distractors,
        "evaluation.benchmark": settings.evaluation.benchmark,
    }
    return ((key, source) for key, source in sources.items() if source)


def _config_faults(settings: Settings, known: set[str], withdrawals: Withdrawals) -> Iterator[str]:
    for key, source in named_sources(settings):
        path = Path(source).expanduser()
        if problem := _media_problem(path) or withdrawals.objection(path):
            yield f"config.yaml: `{key}` {problem}"
    named = dict.fromkeys(settings.evaluation.best_frames, "best_frames")
    if settings.evaluation.detector_session:
        named[settings.evaluation.detector_session] = "detector_session"
    for session, key in named.items():
        if session not in known:
            yield (
                f"config.yaml: `evaluation.{key}` names {session}, which is no session of "
                "sessions.tsv. Correct the name, or remove it."
            )


def _problems(session: Session, settings: Settings, withdrawals: Withdrawals) -> Iterator[str]:
    sources = (session.video, session.character, session.reference)
    yield from filter(None, map(withdrawals.objection, sources))
    if session.character is None and "autoencoder" in settings.methods:
        yield (
            "the method autoencoder needs a character. Put a video, image or folder of the new "
            "face in the `character` column, or take autoencoder out of `methods`."
        )
    for column, source in (("character", session.character), ("reference", session.reference)):
        if source and not is_demo_clip(source) and (problem := _media_problem(source)):
            yield f"the {column} {problem}"
    for method in settings.external_methods:
        if not (video := external_video(settings, method, session.name)).is_file():
            yield f"{video} does not exist. Make it, or take {method} out of `external_methods`."


def _checked_seconds(session: Session) -> float:
    """The length of a video that opens, and whose annotation does. 0 for an unfetched demo clip."""
    seconds, video = 0.0, None
    if session.video.is_file():
        try:
            with open_video(session.video) as (container, _):
                seconds, video = stated_seconds(container), fingerprint(session.video)
        except DisguiseError as error:
            raise DisguiseError(f"{error} Name another file in the `video` column.") from error
    elif not is_demo_clip(session.video):
        raise DisguiseError(
            f"the video {session.video} does not exist. Give its path from the study folder."
        )
    read_annotation(Path(paths.ANNOTATION.format(session=session.name)), video)
    return seconds


def _media_problem(source: Path) -> str | None:
    if not source.exists():
        return f"{source} does not exist. Give its path from the study folder."
    if not media_files(source):
        return f"{source} holds no images or videos. Add some, or name another folder."
    return None
