"""What this computer has: models, libraries and a GPU. Importing torch would take seconds."""

from collections.abc import Sequence
from importlib import metadata
from importlib.util import find_spec

from disguise import gpus
from disguise.errors import DisguiseError
from disguise.models.catalog import MODELS
from disguise.models.fetch import fetch
from disguise.models.store import models_dir
from disguise.settings import Settings

LIBRARIES = {"s3fd": "face_alignment", "fan": "face_alignment"}
LIBRARIES |= dict.fromkeys(["facenet", "deepface", "arcface"], "deepface")


def models(names: list[str], sources: Sequence[str]) -> tuple[str, list[str]]:
    """A line on where the models stand, and their problems. Nothing is fetched."""
    absent = [name for name in names if not (models_dir() / MODELS[name].file).is_file()]
    problems = []
    for name in names:
        if name not in absent:
            try:
                fetch(name, sources=[])
            except DisguiseError as error:
                problems.append(str(error))
        elif not ("makers" in sources or (sources and MODELS[name].package)):
            problems.append(
                f"The model {name} is not at {models_dir() / MODELS[name].file}, and model_sources "
                "has no copy. Put the file there, or add `makers` to model_sources."
            )
    if lacking := [name for name in names if name in LIBRARIES and not find_spec(LIBRARIES[name])]:
        problems.append(f"The `paper` extra is needed for {', '.join(lacking)}. See docs/paper.md.")
    line = f"Models: {len(names) - len(absent)} of {len(names)} are in {models_dir()}."
    return line + (f" To be fetched: {', '.join(absent)}." if absent and sources else ""), problems


def gpu(settings: Settings) -> str:
    cards = gpus.installed()
    if settings.use_gpu is False or not (cards or settings.use_gpu):
        return f"GPU: {'`use_gpu` is off' if cards else 'none found'}, so all runs on the CPU."
    card = cards[0] if cards else "one that jobs ask the cluster for"
    if metadata.version("torch").endswith("+cpu"):
        return f"GPU: {card} will not be used, since this build of torch is for the CPU alone."
    uses = ["detection"] if settings.detection.detector in gpus.GAINERS else []
    if "autoencoder" in settings.methods:
        uses += ["training"] if settings.autoencoder.light else ["training", "rendering"]
    if not uses:
        return f"GPU: {card} will not be used, since these methods gain nothing from it."
    return f"GPU: {card} will be used for {', '.join(uses)}."
