"""The keys of `config.yaml`, with every default. The schema and the reference come from here."""

import difflib
from collections.abc import Mapping
from typing import Any, Literal, get_args

from pydantic import Field, ValidationError, field_validator

from disguise.errors import DisguiseError
from disguise.settings.evaluation import PAPER_EVALUATION, Evaluation, ExternalMethods
from disguise.settings.mesh import Mesh
from disguise.settings.section import DetectorName, MethodName, RecogniserName, Section


class Detection(Section):
    detector: DetectorName = Field("centerface", description="The face detector.")
    threshold: float | None = Field(
        None, gt=0, lt=1, description="Lowest score that counts. Empty: the detector's own."
    )
    thorough: bool = Field(
        False, description="Make `centerface` search all of every frame, not only what changed."
    )

    def second_opinion(self) -> Detection:
        """A different detector for the audit, set to raise few false alarms."""
        if self.detector == "mtcnn":
            return Detection(detector="centerface", threshold=0.5)
        return Detection(detector="mtcnn", threshold=0.95)


class Chains(Section):
    max_gap_seconds: float = Field(
        0.5, ge=0, description="A face lost for no longer than this stays in its chain."
    )
    max_distance: float = Field(
        0.8, gt=0, description="How far a face may move between frames, in face widths."
    )
    same_person: float = Field(
        0.93, ge=0, le=1, description="Cosine (dlib) at which chains count as one person."
    )


class Autoencoder(Section):
    architecture: Literal["light", "df", "dfhd"] = Field("light", description="The network.")
    resolution: int = Field(
        96, ge=32, le=512, multiple_of=16, description="Side of the aligned face, in pixels."
    )
    ae_dims: int = Field(32, ge=8, description="Length of the code between encoder and decoders.")
    encoder_dims: int = Field(8, ge=4, multiple_of=4, description="Width of the encoder.")
    decoder_dims: int = Field(8, ge=4, multiple_of=4, description="Width of each decoder.")
    mask_dims: int = Field(2, ge=1, description="Width of each mask decoder.")
    batch_size: int = Field(4, ge=2, description="Faces of each identity in a step.")
    learning_rate: float = Field(2e-3, gt=0, description="The optimiser's step size.")
    steps: int = Field(1000, ge=1, description="Training steps for each session.")
    max_faces: int = Field(300, ge=1, description="Most faces taken from a session or character.")
    pretrain_faces: str | None = Field(
        None, description="A video or a folder of faces to pretrain on. Empty: no pretraining."
    )
    pretrain_steps: int = Field(1000, ge=1, description="Steps of pretraining.")
    pretrain_max_faces: int = Field(2000, ge=1, description="Most faces taken for pretraining.")

    @property
    def light(self) -> bool:
        return self.architecture == "light"


class Settings(Section):
    preset: Literal["light", "paper"] = Field(
        "light", description="`light` runs on a CPU. `paper` has the paper's models and sizes."
    )
    methods: list[MethodName] = Field(
        ["mesh", "blur_strong"], min_length=1, description="A video is made with each."
    )
    others: Literal["cover", "keep"] = Field(
        "cover", description="What happens to unlabelled faces that are not the subject's."
    )
    model_sources: list[Literal["makers", "packages"]] = Field(
        ["makers"], description="Where missing models come from, in order. `[]`: nowhere."
    )
    models_dir: str | None = Field(
        None, description="The folder of model weights. Empty: your cache folder."
    )
    part_seconds: float = Field(
        600, ge=1, description="A longer video is split into jobs of at most this length."
    )
    use_gpu: bool | None = Field(
        None, description="Whether jobs that gain from a GPU ask for one. Empty: if one is here."
    )
    aligner: Literal["mesh", "fan"] = Field("mesh", description="Landmarks for the autoencoder.")
    recognisers: list[RecogniserName] = Field(
        ["dlib"], min_length=1, description="The recognisers that attack each video."
    )
    detection: Detection = Detection()
    chains: Chains = Chains()
    autoencoder: Autoencoder = Autoencoder()
    mesh: Mesh = Mesh()
    evaluation: Evaluation = Evaluation()
    external_methods: ExternalMethods = Field(
        {}, description="Other tools' videos to evaluate, as `name: path/{session}.mp4`."
    )

    @field_validator("methods", "model_sources", "recognisers", mode="before")
    @classmethod
    def _names(cls, value: Any) -> Any:
        """Accept `a, b` for `[a, b]`, and count a repeated name once."""
        names = value.replace(",", " ").split() if isinstance(value, str) else value
        if not isinstance(names, list):
            return value
        return list(dict.fromkeys(str(name).lower() for name in names))


PRESETS: dict[str, dict[str, Any]] = {
    "light": {},
    "paper": {
        "methods": ["autoencoder", "blur_weak", "blur_strong"],
        "aligner": "fan",
        "recognisers": ["facenet", "deepface", "arcface"],
        "detection": {"detector": "s3fd_modified"},
        "evaluation": PAPER_EVALUATION,
        "autoencoder": {
            "architecture": "dfhd",
            "resolution": 128,
            "ae_dims": 128,
            "encoder_dims": 64,
            "decoder_dims": 64,
            "mask_dims": 22,
            "batch_size": 8,
            "learning_rate": 5e-5,
            "steps": 100_000,
            "max_faces": 10_000,
            "pretrain_steps": 100_000,
            "pretrain_max_faces": 100_000,
        },
    },
}


def merged(base: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with `overrides` laid over it, section by section. An empty value changes nothing."""
    result = dict(base)
    for key, value in overrides.items():
        if isinstance(value, Mapping):
            below = result.get(key)
            result[key] = merged(below if isinstance(below, Mapping) else {}, value)
        elif value is not None:
            result[key] = value
    return result


def parse_settings(config: Mapping[str, Any]) -> Settings:
    """The settings that a config asks for, or one error that lists all that is wrong with it."""
    config = _in_lower_case(config, Settings)
    preset = PRESETS.get(str(config.get("preset")), {})
    try:
        return Settings.model_validate(merged(preset, config))
    except ValidationError as error:
        raise DisguiseError("\n".join(map(_explained, error.errors()))) from error


def _in_lower_case(config: Mapping[str, Any], section: type[Section]) -> dict[str, Any]:
    """Keys and named choices, but not paths or sessions' names."""
    result = {}
    for typed, value in config.items():
        key = str(typed).lower()
        if key in result:
            raise DisguiseError(f"config.yaml sets `{key}` twice. Remove one.")
        if field := section.model_fields.get(key):
            kinds = (field.annotation, *get_args(field.annotation))
            choices = [choice for kind in kinds for choice in get_args(kind)]
            if isinstance(field.default, Section) and isinstance(value, Mapping):
                value = _in_lower_case(value, type(field.default))
            elif isinstance(value, str) and value.lower() in choices:
                value = value.lower()
        result[key] = value
    return result


def _explained(problem: Mapping[str, Any]) -> str:
    key = ".".join(part for part in problem["loc"] if isinstance(part, str))
    if problem["type"] != "extra_forbidden":
        return f"config.yaml: `{key}` cannot be {problem['input']!r}. {problem['msg']}."
    misplaced = [known for known in _keys(Settings) if known.endswith(f".{key}")]
    near = misplaced or difflib.get_close_matches(key, _keys(Settings), n=1, cutoff=0.5)
    cure = f"Did you mean `{near[0]}`?" if near else "Remove it; docs/config.md lists the keys."
    return f"config.yaml: `{key}` is not a setting. {cure}"


def _keys(section: type[Section]) -> list[str]:
    keys = []
    for name, field in section.model_fields.items():
        keys.append(name)
        if isinstance(field.default, Section):
            keys += [f"{name}.{key}" for key in _keys(type(field.default))]
    return keys
