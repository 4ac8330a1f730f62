"""What to train, as plain values."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any


@dataclass(frozen=True)
class Recipe:
    """The `autoencoder` keys of the config that shape a model."""

    architecture: str
    resolution: int
    ae_dims: int
    encoder_dims: int
    decoder_dims: int
    mask_dims: int
    batch_size: int
    learning_rate: float

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> Recipe:
        return cls(**{field.name: settings[field.name] for field in fields(cls)})

    @property
    def light(self) -> bool:
        return self.architecture == "light"
