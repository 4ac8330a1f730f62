"""What one step of training minimises."""

import torch
from torch import Tensor, nn

from disguise.methods.autoencoder.losses import reconstruction_loss
from disguise.methods.autoencoder.network import SwapNetwork

LIGHT_SSIM_STRIDE = 3


class Objective(nn.Module):
    """A module, so that CUDA can record its hundreds of small kernels and replay them as one."""

    def __init__(self, network: SwapNetwork, half: torch.dtype | None) -> None:
        super().__init__()
        self.network, self._half = network, half

    def forward(self, inputs: Tensor, targets: Tensor) -> Tensor:
        """A loss for each batch of `targets`: the subject's, the character's and any guides.

        `inputs` are the first two batches, distorted. Both hold faces × side × side × channels.
        """
        network = self.network
        inputs, targets = (images.permute(0, 3, 1, 2).contiguous() for images in (inputs, targets))
        wanted = targets.split(network.recipe.batch_size)
        # A recording must cast the weights afresh at each replay.
        with torch.autocast(inputs.device.type, self._half, bool(self._half), cache_enabled=False):
            subject, character = network.encode(inputs).chunk(2)
            outputs = [network.subject(subject), network.character(character)]
            if len(wanted) > len(outputs):
                outputs.append(network.character(subject))
        stride = LIGHT_SSIM_STRIDE if network.recipe.light else 1
        pairs = zip(outputs, wanted, strict=True)
        return torch.stack(
            [reconstruction_loss(image, mask, target, stride) for (image, mask), target in pairs]
        )
