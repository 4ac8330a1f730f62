"""How long each autoencoder takes to draw one face, with untrained weights.

python benchmarks/swap_cost.py
"""

import statistics
import timeit

import torch

from disguise.methods.autoencoder.network import SwapNetwork
from disguise.methods.autoencoder.recipe import Recipe
from disguise.models.store import torch_device
from disguise.settings import parse_settings

NETWORKS = {"light": "light", "df": "paper", "dfhd": "paper"}  # each with the preset of its sizes
REPEATS, FACES_AN_HOUR = 11, 60 * 3600


@torch.inference_mode()
def seconds_a_face(recipe: Recipe) -> float:
    network = SwapNetwork(recipe).to(torch_device()).eval()
    face = torch.rand(1, 3, recipe.resolution, recipe.resolution, device=torch_device())
    # Fetching the image makes a GPU finish its work.
    times = timeit.repeat(lambda: network.swap(face)[0].cpu(), number=1, repeat=REPEATS)
    return statistics.median(times)


def main() -> None:
    for architecture, preset in NETWORKS.items():
        settings = parse_settings({"preset": preset, "autoencoder": {"architecture": architecture}})
        seconds = seconds_a_face(Recipe.of(settings.autoencoder.model_dump()))
        hours = seconds * FACES_AN_HOUR / 3600
        print(f"{architecture} on {torch_device()}: {seconds:.3f} s, {hours:.1f} h for an hour")


if __name__ == "__main__":
    main()
