"""Write the jobs' conda environment from the packages that are installed here, as locked."""

import tomllib
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ENVS = Path(__file__).parents[1] / "workflow/envs"
PYTHON = (ENVS.parents[1] / ".python-version").read_text().strip()
LEFT_OUT = ("snakemake", "fastapi", "uvicorn")  # jobs neither plan nor serve pages
# These ask for an OpenCV that needs a display, and would overwrite ours.
WITHOUT_DEPENDENCIES = ("deepface", "face-alignment", "retina-face")
MADE = "# Written by `make schemas`."
ENVIRONMENT = f"""\
{MADE} The script beside this file completes the environment.
channels:
  - conda-forge
dependencies:
  - python={PYTHON}
  - pip
  - pip:
"""
SCRIPT = f"""\
#!/usr/bin/env bash
{MADE}
set -euo pipefail
python -m pip install --quiet --no-deps {{}}
# Jobs run the very code that planned them, through the link that rules/conda.smk makes.
packages=$(python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
echo 'import os, sys; sys.path.append(os.path.abspath(".snakemake/package"))' >"$packages/study.pth"
"""


def pins() -> dict[str, str]:
    lines = (ENVS.parents[1] / "requirements.lock").read_text().splitlines()
    locked = {canonicalize_name(n.partition("==")[0]): n for n in lines if "==" in n}
    project = tomllib.loads((ENVS.parents[1] / "pyproject.toml").read_text())["project"]
    found, waiting = {}, [*project["dependencies"], *project["optional-dependencies"]["paper"]]
    while waiting:
        needed = Requirement(waiting.pop())
        name = canonicalize_name(needed.name)
        wanted = name in locked and (not needed.marker or needed.marker.evaluate({"extra": ""}))
        if wanted and not name.startswith(LEFT_OUT) and name not in found:
            found[name] = locked[name]
            waiting += metadata.requires(name) or []
    return dict(sorted(found.items()))


def files() -> dict[Path, str]:
    listed = pins()
    alone = [listed.pop(name) for name in WITHOUT_DEPENDENCIES]
    return {
        ENVS / "disguise.yaml": ENVIRONMENT + "".join(f"      - {p}\n" for p in listed.values()),
        ENVS / "disguise.post-deploy.sh": SCRIPT.format(" ".join(alone)),
    }


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text, encoding="utf-8")
