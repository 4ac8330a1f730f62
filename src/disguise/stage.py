"""`python -m disguise.stage SCRIPT --log FILE --name VALUE ...` runs a script of the workflow.

Rules call scripts by name, so that no install path enters Snakemake's record of a job.
"""

import argparse
import gc
import inspect
import json
import logging
import os
import runpy
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_origin

from pydantic import BaseModel, TypeAdapter

from disguise import gpus
from disguise.errors import DisguiseError
from disguise.paths import workflow_dir
from disguise.runtime import log


def _value(kind: Any, words: list[str]) -> Any:
    """Lists take every word, settings and mappings are JSON, and no word at all is None."""
    adapter = TypeAdapter(kind)
    if get_origin(kind) is list:
        return adapter.validate_python(words)
    if not any(words):
        return adapter.validate_python("" if kind is str else None)
    is_json = get_origin(kind) is dict or (inspect.isclass(kind) and issubclass(kind, BaseModel))
    return adapter.validate_python(json.loads(words[0]) if is_json else words[0])


def run(main: Callable[..., None], arguments: list[str]) -> int:
    parameters = inspect.signature(main).parameters
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--log", type=Path, required=True)
    parser.add_argument("--gpus", type=int, default=0)
    for name, parameter in parameters.items():
        required = parameter.default is parameter.empty
        parser.add_argument(f"--{name.replace('_', '-')}", nargs="*", required=required)
    given = vars(parser.parse_args(arguments))

    log_file, wants_gpu = given.pop("log"), given.pop("gpus") > 0
    job = "/".join(log_file.with_suffix("").parts[1:]).replace("%", "%%")
    log.setLevel(logging.INFO)
    log.propagate = False
    for handler in (logging.StreamHandler(), logging.FileHandler(log_file, encoding="utf-8")):
        handler.setFormatter(logging.Formatter(f"[{job}] %(levelname)s: %(message)s"))
        log.addHandler(handler)
    try:
        values = {n: _value(parameters[n].annotation, w) for n, w in given.items() if w is not None}
        with gpus.claimed(wants_gpu):
            main(**values)
    except (DisguiseError, OSError) as error:
        log.error(error)
        return 1
    except Exception:
        log.exception("Unexpected failure")
        return 1
    return 0


if __name__ == "__main__":
    # Our arrays are small, so these libraries' own threads only spin on cores that we need.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")
    # Torch's threads would spin too, and on a busy computer each would wait for the others' turns.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    gc.disable()  # imports make many objects that all stay, so the collector need never see them
    script = runpy.run_path(str(workflow_dir() / "scripts" / f"{sys.argv[1]}.py"))
    gc.freeze()
    gc.enable()
    sys.exit(run(script["main"], sys.argv[2:]))
