"""The training loop. It needs only torch, NumPy and OpenCV, so it runs on a bare GPU machine."""

import math
import time
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from disguise.errors import DisguiseError
from disguise.files import digest, sha256
from disguise.methods.autoencoder.augment import FLIP_CHANCE, LIGHT, PAPER, training_pair
from disguise.methods.autoencoder.face_set import Faces
from disguise.methods.autoencoder.guides import Guides, unobstructed
from disguise.methods.autoencoder.losses import reconstruction_loss
from disguise.methods.autoencoder.model_file import read_model, save_model
from disguise.methods.autoencoder.network import SwapNetwork
from disguise.methods.autoencoder.recipe import Recipe
from disguise.runtime import log, progress

LOSS_NAMES = ("subject", "character", "guided swap")
CHECKPOINT_SECONDS = 20
SAVING_SHARE = 0.02  # a large model is saved less often, so that this share of the time goes on it
WARM_UP_STEPS = 30
LIGHT_SSIM_STRIDE = 3


class Trainer:
    """Trains both decoders. For pretraining, give the same faces as subject and character."""

    def __init__(
        self, recipe: Recipe, subject: Faces, character: Faces, pretrained: Path | None = None
    ) -> None:
        self.recipe, self.subject, self.character = recipe, subject, character
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        torch.backends.cudnn.benchmark = True
        torch.manual_seed(0)
        self.network = SwapNetwork(recipe)
        if pretrained:  # the inter starts afresh: it is what learns this pair of faces
            weights = read_model(pretrained)["weights"]
            kept = {name: value for name, value in weights.items() if not name.startswith("inter.")}
            self.network.load_state_dict(self.network.state_dict() | kept)
        self.network.to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        parameters, rate = self.network.parameters(), recipe.learning_rate
        self.optimiser = (
            torch.optim.Adam(parameters, rate, betas=(0.9, 0.99), fused=True)
            if recipe.light
            else torch.optim.RMSprop(parameters, rate, alpha=0.9, eps=1e-7)
        )
        on_gpu = self.device.type == "cuda"
        bfloat = not on_gpu or torch.cuda.is_bf16_supported(including_emulation=False)
        half = torch.bfloat16 if bfloat else torch.float16
        self._precision = torch.autocast(self.device.type, half, enabled=on_gpu)
        self._scaler = torch.amp.GradScaler(enabled=not bfloat)
        guided = recipe.light and subject is not character and len(subject)
        if guided:
            self.character = unobstructed(character)
        self._guides = Guides(subject, self.character) if guided else None
        start = sha256(pretrained) if pretrained else None
        self._key = digest(vars(recipe), subject.checksum(), character.checksum(), start)

    def run(self, steps: int, checkpoint: Path, every: float = CHECKPOINT_SECONDS) -> Tensor:
        """Train until `steps` are done, counting the checkpoint's. Returns each step's losses."""
        earlier = self._resume(checkpoint)
        done = len(earlier)
        losses = torch.zeros(max(steps, done), len(LOSS_NAMES), device=self.device)
        losses[:done] = earlier
        log.info("Training %s on %s from step %d", self.recipe.architecture, self.device, done)
        due = time.monotonic() + every
        for step in progress(range(done, steps), steps - done, "step"):
            losses[step] = self._step(step, steps)
            if time.monotonic() >= due or step == steps - 1:
                if not losses[step].isfinite().all():
                    raise DisguiseError("Training diverged. Lower `autoencoder.learning_rate`.")
                started, state = time.monotonic(), self.optimiser.state_dict()
                save_model(
                    checkpoint, self.network, losses[: step + 1], key=self._key, optimiser=state
                )
                due = time.monotonic() + max(every, (time.monotonic() - started) / SAVING_SHARE)
        return losses.cpu()

    def _resume(self, checkpoint: Path) -> Tensor:
        if checkpoint.is_file():
            stored = read_model(checkpoint)
            if stored["key"] == self._key:
                self.network.load_state_dict(stored["weights"])
                self.optimiser.load_state_dict(stored["optimiser"])
                return stored["losses"]
            log.info("The checkpoint is for other faces or settings, so training starts again.")
        return torch.zeros(0, len(LOSS_NAMES))

    def _step(self, step: int, steps: int) -> Tensor:
        # Seeded by the step, so that a resumed run draws the same faces as an unbroken one.
        rng = np.random.default_rng(step)
        subject, subject_target, drawn = self._batch(self.subject, rng)
        character, character_target, _ = self._batch(self.character, rng)
        targets = [subject_target, character_target]
        with self._precision:
            codes = self.network.encode(torch.cat([subject, character])).chunk(2)
            outputs = [self.network.subject(codes[0]), self.network.character(codes[1])]
            if self._guides:
                outputs.append(self.network.character(codes[0]))
                targets.append(self._tensor([self._guides.target(*face) for face in drawn]))
        stride = LIGHT_SSIM_STRIDE if self.recipe.light else 1
        losses = torch.stack(
            [
                reconstruction_loss(image, mask, target, stride)
                for (image, mask), target in zip(outputs, targets, strict=True)
            ]
        )
        if self.recipe.light:
            share = min((step + 1) / WARM_UP_STEPS, (1 + math.cos(math.pi * step / steps)) / 2)
            self.optimiser.param_groups[0]["lr"] = self.recipe.learning_rate * share
        self.optimiser.zero_grad()
        self._scaler.scale(losses.sum()).backward()
        self._scaler.step(self.optimiser)
        self._scaler.update()
        return torch.nn.functional.pad(losses.detach(), (0, len(LOSS_NAMES) - len(losses)))

    def _batch(
        self, faces: Faces, rng: np.random.Generator
    ) -> tuple[Tensor, Tensor, list[tuple[int, bool]]]:
        """Inputs, targets, and which faces were drawn and flipped."""
        size, how = self.recipe.batch_size, LIGHT if self.recipe.light else PAPER
        numbers, flips = rng.integers(len(faces), size=size), rng.random(size) < FLIP_CHANCE
        drawn = list(zip(numbers.tolist(), flips.tolist(), strict=True))
        pairs = [training_pair(faces.images[n], faces.points[n], f, how, rng) for n, f in drawn]
        inputs, targets = map(list, zip(*pairs, strict=True))
        return self._tensor(inputs), self._tensor(targets), drawn

    def _tensor(self, images: list[np.ndarray]) -> Tensor:
        return torch.from_numpy(np.stack(images)).to(self.device).permute(0, 3, 1, 2).contiguous()
