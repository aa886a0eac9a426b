#!/usr/bin/env python3
"""Loads one prior of the paper's model into mrc and PyTorch, and compares an inversion step and a critic step.

Both compute in float32. Needs torch and safetensors.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch_model import Model, Settings, Weights

TOLERANCE = 1e-3
RATE = 1e-3


def resolutions(clouds: Tensor, count: int) -> list[Tensor]:
    """Each cloud of a batch, then the first half and quarter of its farthest point samples."""
    rows, size = torch.arange(len(clouds)), clouds.shape[1]
    gaps, order = torch.full(clouds.shape[:2], torch.inf, dtype=clouds.dtype), [torch.zeros_like(rows)]
    while len(order) < size // 2:
        gaps = gaps.minimum((clouds - clouds[rows, order[-1], None]).detach().square().sum(2))
        order.append(gaps.argmax(1))
    sampled = clouds[rows[:, None], torch.stack(order, 1)]
    return [clouds, sampled, sampled[:, : size // 4]][:count]


def torch_results(model: Model, inputs: Weights) -> Weights:
    levels, batch = model.settings.resolutions, len(inputs["mix"])
    latent = inputs["latent"].clone().requires_grad_()
    cloud = model.generate(latent)
    clouds, scans = ([level[0] for level in resolutions(x, levels)] for x in (cloud, inputs["scan"][None]))
    inversion = model.inversion_loss(latent, clouds, scans, [model.features(i, x) for i, x in enumerate(scans)])
    reals, fakes = (resolutions(inputs[name].view(batch, -1, 3), levels) for name in ("real", "fake"))
    critic = model.critic_loss(reals, fakes, inputs["mix"])

    results = {"output/cloud": cloud, "inversion loss/": inversion, "critic loss/": critic}
    tuned = model.part("generator") | {"latent": latent}
    for step, loss, wanted in (("inversion", inversion, tuned), ("critic", critic, model.part("discriminator"))):
        gradients = torch.autograd.grad(loss, list(wanted.values()), materialize_grads=True)
        results |= {f"{step} gradients/{name}": g for name, g in zip(wanted, gradients, strict=True)}
    for name in tuned:  # Adam's first step
        gradient = results[f"inversion gradients/{name}"]
        results[f"fused Adam moves/{name}"] = -RATE * gradient / (gradient.abs() + 1e-8)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prior", type=Path)
    parser.add_argument("--program", default="build/bin/mrc_dump_steps")
    arguments = parser.parse_args()
    with safe_open(arguments.prior, "pt") as file:
        settings = Settings(**json.loads(file.metadata()["settings"]))
    weights = {name: w for name, w in load_file(arguments.prior).items() if not name.startswith("optimiser.")}
    model = Model(settings, weights)

    torch.manual_seed(0)
    with torch.no_grad():
        samples = model.generate(torch.randn(3, settings.widths[0])).contiguous()
    inputs = {
        "latent": torch.randn(1, settings.widths[0]),
        "scan": samples[2][samples[2, :, 0] < samples[2, :, 0].median()],
        "real": torch.rand_like(samples[:2]).flatten(0, 1) - 0.5,
        "fake": samples[:2].flatten(0, 1),
        "mix": torch.rand(2, 1),
        "rate": torch.full((1, 1), RATE),
    }
    with tempfile.TemporaryDirectory() as folder:
        save_file(inputs, f"{folder}/in")
        subprocess.run([arguments.program, arguments.prior, f"{folder}/in", f"{folder}/out"], check=True)
        ours = load_file(f"{folder}/out")

    worst: dict[str, float] = {}
    for key, expected in torch_results(model, inputs).items():
        group, name = key.split("/")
        error = (model.arrange(name, ours[key]).flatten() - expected.flatten()).norm() / (expected.norm() + 1e-6)
        worst[group] = max(worst.get(group, 0), error.nan_to_num(torch.inf).item())
    print("Largest relative error of a tensor, in the Euclidean norm:")
    for group, largest in worst.items():
        print(f"  {group:20} {largest:.1e}  {'ok' if largest < TOLERANCE else 'DIFFERS'}")
    sys.exit(max(worst.values()) >= TOLERANCE)


if __name__ == "__main__":
    main()
