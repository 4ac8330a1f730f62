# Loads and checks the study, and holds the functions that rules use for inputs and params.

import json
import os
import re
import shutil
import sys
from functools import cache
from pathlib import Path
from typing import get_args

from disguise import paths
from disguise.annotation import format as annotation_format
from disguise.errors import DisguiseError
from disguise.models.catalog import DEMO_CLIPS, NEEDS, search_roles
from disguise.models.store import MODELS_DIR_VARIABLE
from disguise.settings import MethodName
from disguise.study import Study, is_demo_clip
from disguise.study import content_digest as uncached_digest


def stop(message):
    """Snakemake would wrap an exception in a traceback; a user needs only the message."""
    print(message, file=sys.stderr, flush=True)
    os._exit(1)


def open_study():
    try:
        study = Study.open(config)
    except DisguiseError as error:
        stop(error)
    if study.problems and workflow.is_main_process:
        print(*study.problems, sep="\n", file=sys.stderr)
    return study


def unusable_rows(wildcards):
    """An input of each target that spans all sessions: it must not pass for whole without one."""
    if not SESSIONS:
        stop("No session can run.")
    if STUDY.problems and not getattr(workflow.execution_settings, "keep_going", False):
        stop("Correct that, or add --keep-going to run the other sessions.")
    return rules.unusable_rows.output if STUDY.problems else []


STUDY = open_study()
SETTINGS = STUDY.settings
SESSIONS = STUDY.sessions
SECOND_DETECTOR = SETTINGS.detection.second_opinion()
needed_models = STUDY.needed_models
# Thousands of jobs ask for these, and must all get the same answer.
content_digest, annotation_of = cache(uncached_digest), cache(STUDY.annotation)
annotation_content = cache(lambda session: annotation_format.content_digest(annotation_of(session)))
ENVIRONMENT = "../envs/disguise.yaml"

# Jobs call `python`, which must be this one even if its environment was never activated.
os.environ.update(PATH=os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]))
if SETTINGS.models_dir:
    os.environ[MODELS_DIR_VARIABLE] = str(Path(SETTINGS.models_dir).expanduser().absolute())


wildcard_constraints:
    session="|".join(map(re.escape, SESSIONS)) or "(?!)",
    method="[a-z_]+",


def each_session(pattern, **wildcards):
    return expand(pattern, session=list(SESSIONS), **wildcards)


def source_video(wildcards):
    return str(SESSIONS[wildcards.session].video)


def video_digest(wildcards):
    return content_digest(SESSIONS[wildcards.session].video)


def argument(path):
    """A user's path as one word that cannot be taken for an option."""
    return "" if path is None else os.path.join(os.curdir, path)


def fetched(path):
    """Only a demo clip is an input; other pictures are tracked by their content."""
    return [str(path)] if path and is_demo_clip(path) else []


def model_names(*roles):
    return sorted({name for role in roles for name in NEEDS[role]})


def models_for(*roles):
    """Fetching a model again must not redo hours of work, hence `ancient`."""
    return [ancient(paths.MODEL_RECEIPT.format(model=name)) for name in model_names(*roles)]


def search_models(detector):
    return models_for(*search_roles(detector))


def annotation_digest(wildcards):
    return annotation_content(wildcards.session)


def annotation_path(wildcards):
    return paths.ANNOTATION.format(session=wildcards.session)


def reference_path(wildcards):
    return argument(SESSIONS[wildcards.session].reference)


def reference_digest(wildcards):
    return content_digest(SESSIONS[wildcards.session].reference)


def reference_clip(wildcards):
    return fetched(SESSIONS[wildcards.session].reference)


def reviewed_sessions(wildcards):
    annotations = {name: annotation_of(name) for name in SESSIONS}
    return json.dumps({name: bool(a and a.reviewed) for name, a in annotations.items()})
