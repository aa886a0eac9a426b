#!/usr/bin/env python3
"""Loads one prior into mrc and PyTorch, and compares an inversion step and a critic step of the paper's model, or a
training step of the compact model.

Both compute in float32. Needs torch, safetensors and pykdtree.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch_compact_model import Batch, CompactModel, Muon, completion_loss
from torch_model import Model, Settings, Weights, farthest_points

TOLERANCE = 1e-3
# Among the compact model's millions of activations, rounding puts one or two on the other side of a kink. That moves a
# gradient by up to 2e-3, between PyTorch's own float32 and float64 too.
TOLERANCES = {"gradients": 5e-3}
RATE = 1e-3


def resolutions(clouds: Tensor, count: int) -> list[Tensor]:
    """Each cloud of a batch, then the first half and quarter of its farthest point samples."""
    sampled = farthest_points(clouds, clouds.shape[1] // 2)
    return [clouds, sampled, sampled[:, : clouds.shape[1] // 4]][:count]


def load_prior(prior: Path) -> tuple[str, dict[str, Any], Weights]:
    """The model's name, settings and weights."""
    with safe_open(prior, "pt") as file:
        metadata = file.metadata()
    weights = {name: w for name, w in load_file(prior).items() if not name.startswith("optimiser.")}
    return metadata["model"], json.loads(metadata["settings"]), weights


def dump_steps(program: Path, prior: Path, inputs: Weights) -> Weights:
    with tempfile.TemporaryDirectory() as folder:
        save_file(inputs | {"rate": torch.full((1, 1), RATE)}, f"{folder}/in")
        subprocess.run([program, prior, f"{folder}/in", f"{folder}/out"], check=True)
        return load_file(f"{folder}/out")


def paper_results(model: Model, inputs: Weights) -> Weights:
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


def paper_steps(program: Path, prior: Path, settings: Settings, weights: Weights) -> tuple[Weights, Weights]:
    """mrc's results and PyTorch's."""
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
    }
    ours = {key: model.arrange(key.split("/")[1], x) for key, x in dump_steps(program, prior, inputs).items()}
    return ours, paper_results(model, inputs)


def compact_steps(program: Path, prior: Path, model: CompactModel) -> tuple[Weights, Weights]:
    """mrc's results and PyTorch's."""
    ours = dump_steps(program, prior, {})
    batch = Batch.of(ours, model.settings["scan_points"])
    growth = model(batch.samples)
    loss = completion_loss(growth, batch)
    theirs = {"output/cloud": growth[0], "output/logits": growth[3], "output/log errors": growth[4]}
    theirs |= {"output/latent alone": model(batch.samples, latent_only=True)[0], "loss/": loss}
    loss.backward()
    theirs |= {f"gradients/{name}": w.grad for name, w in model.weights.items()}
    # Muon magnifies the rounding in a gradient several hundred times, so both optimisers are given the same one.
    for name, w in model.weights.items():
        w.grad = ours[f"gradients/{name}"].clone()
    before = {name: w.detach().clone() for name, w in model.weights.items()}
    Muon(model.weights, RATE).step()
    return ours, theirs | {f"Muon moves/{name}": w - before[name] for name, w in model.weights.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prior", type=Path)
    parser.add_argument("--program", type=Path, default="build/bin/mrc_dump_steps")
    arguments = parser.parse_args()
    name, settings, weights = load_prior(arguments.prior)
    if name == "compact":
        ours, theirs = compact_steps(arguments.program, arguments.prior, CompactModel(settings, weights))
    else:
        ours, theirs = paper_steps(arguments.program, arguments.prior, Settings(**settings), weights)

    worst: dict[str, float] = {}
    for key, expected in theirs.items():
        group = key.split("/")[0]
        error = (ours[key].flatten() - expected.flatten()).norm() / (expected.norm() + 1e-6)
        worst[group] = max(worst.get(group, 0), error.nan_to_num(torch.inf).item())
    print("Largest relative error of a tensor, in the Euclidean norm:")
    agrees = {group: largest < TOLERANCES.get(group, TOLERANCE) for group, largest in worst.items()}
    for group, largest in worst.items():
        print(f"  {group:20} {largest:.1e}  {'ok' if agrees[group] else 'DIFFERS'}")
    sys.exit(not all(agrees.values()))


if __name__ == "__main__":
    main()
