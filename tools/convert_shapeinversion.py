#!/usr/bin/env python3
"""Converts a ShapeInversion checkpoint to a prior of the paper's model, for scans from convert_crn.py."""

import argparse
import json
import pickle
import re
import struct
from pathlib import Path
from typing import Any

import numpy as np
from conversion import run, with_z_up

Tensors = dict[str, np.ndarray]

# The paper's model compares clouds at three resolutions. A PointNet takes any number of points, so ShapeInversion's
# one discriminator serves for all three.
RESOLUTIONS = 3


def read_checkpoint(path: Path) -> tuple[Tensors, Tensors]:
    """The generator's and the discriminator's tensors. No code in the file is run."""
    import torch  # Here, so that the rest can be used and tested without it.

    if torch.__version__ < "2.6":
        raise ValueError(f"loading it safely needs PyTorch 2.6 or later, not {torch.__version__}")
    # A checkpoint's history of scores can hold NumPy's numbers.
    scalar = np.float64().__reduce__()[0]
    numbers: list[Any] = [scalar, (scalar, "numpy.core.multiarray.scalar"), np.dtype]
    numbers += [type(np.dtype(kind)) for kind in (np.float32, np.float64)]
    try:
        with torch.serialization.safe_globals(numbers):
            checkpoint = torch.load(path, map_location="cpu", weights_only=True)
        generator, discriminator = (
            {key: tensor.detach().float().numpy() for key, tensor in checkpoint[network].items()}
            for network in ("G_state_dict", "D_state_dict")
        )
    except (pickle.UnpicklingError, EOFError, RuntimeError, LookupError, TypeError, AttributeError) as error:
        raise ValueError("expected a whole checkpoint with G_state_dict, D_state_dict and only plain data") from error
    return generator, discriminator


def layers(state: Tensors, pattern: str) -> list[str]:
    """The parts of the keys that match, in order of their numbers."""
    found = {int(match[1]): match[0] for key in state if (match := re.match(pattern, key))}
    if not found:
        raise ValueError(f"it has no tensor like {pattern}")
    return [found[number] for number in sorted(found)]


def convert_generator(state: Tensors) -> tuple[Tensors, dict[str, Any]]:
    if any(".W_loop.2." in key for key in state):
        raise ValueError("it was trained with --loop_non_linear, which mrc's generator does not have")
    tensors, widths, degrees = {}, [], []
    levels = layers(state, r"gcn\.TreeGCN_(\d+)")
    for level, theirs in enumerate(levels):
        ours = f"generator.{level}"
        # They put a parent's children side by side, and we stack them.
        branch = state[f"{theirs}.W_branch"]
        parents, width, _ = branch.shape
        widths.append(width)
        degrees.append(branch.shape[2] // width)
        tensors[f"{ours}.branch"] = branch.reshape(parents, width, -1, width).swapaxes(1, 2).reshape(-1, width)
        tensors[f"{ours}.u"] = state[f"{theirs}.W_loop.0.weight"].T

        outputs = {f"{ours}.ancestor.{i}": state[f"{theirs}.W_root.{i}.weight"].T for i in range(level + 1)}
        outputs[f"{ours}.v"] = state[f"{theirs}.W_loop.1.weight"].T
        if theirs == levels[-1]:
            tensors |= {name: with_z_up(weights) for name, weights in outputs.items()}
        else:
            tensors |= outputs | {f"{ours}.bias": state[f"{theirs}.bias"][0]}
    return tensors, {"widths": widths, "degrees": degrees, "support": tensors["generator.0.u"].shape[1] // widths[0]}


def convert_discriminator(state: Tensors) -> tuple[Tensors, dict[str, Any]]:
    point, head = layers(state, r"fc_layers\.(\d+)"), layers(state, r"final_layer\.(\d+)")
    names = [*(f"point.{i}" for i in range(len(point) - 1)), "pooled", *(f"head.{i}" for i in range(len(head)))]
    tensors, widths = {}, []
    for theirs, ours in zip(point + head, names, strict=True):
        bias = state[f"{theirs}.bias"]
        widths.append(len(bias))
        weights = state[f"{theirs}.weight"].reshape(len(bias), -1)
        if theirs == point[0]:
            weights = with_z_up(weights)
        for level in range(RESOLUTIONS):
            tensors[f"discriminator.{level}.{ours}.weights"] = weights if ours == "pooled" else weights.T
            tensors[f"discriminator.{level}.{ours}.bias"] = bias[np.newaxis]
    return tensors, {"point_widths": widths[: len(point)], "head_widths": widths[len(point) : -1]}


def checksum(metadata: dict[str, str], tensors: Tensors) -> int:
    """As docs/priors.md defines it."""
    parts = [np.frombuffer((key + value).encode(), np.uint8) for key, value in sorted(metadata.items())]
    for name, tensor in sorted(tensors.items()):
        parts += [np.frombuffer("{}{}x{}".format(name, *tensor.shape).encode(), np.uint8), tensor.view("<u4").ravel()]
    sums = np.cumsum(np.concatenate(parts), dtype=np.uint64) + np.uint64(1)
    a, b = int(sums[-1]), int(sums.sum())
    return (a << 32 | a >> 32) % 2**64 ^ b


def write_prior(path: Path, tensors: Tensors, settings: dict[str, Any]) -> None:
    tensors = {name: np.ascontiguousarray(tensor, "<f4") for name, tensor in tensors.items()}
    # A radius of 1 leaves scans at CRN's scale, which the weights were trained at.
    data = {"clouds": 0, "checksum": 0, "frame": {"centre": [0, 0, 0], "radius": 1}}
    aligned = {"centre": False, "scale": False, "rotation": "none"}
    training = dict(batch=16, critic_steps=5, rate=1e-4, penalty_weight=10, patch_weight=0.2, seed=0, placement=aligned)
    metadata = {"format": "mrc-prior", "format_version": "1", "model": "paper", "steps": "0"}
    metadata |= {"settings": json.dumps(settings), "training": json.dumps(training), "data": json.dumps(data)}

    header: dict[str, Any] = {"__metadata__": metadata | {"checksum": str(checksum(metadata, tensors))}}
    offset = 0
    for name, tensor in tensors.items():
        header[name] = {"dtype": "F32", "shape": tensor.shape, "data_offsets": [offset, offset + tensor.nbytes]}
        offset += tensor.nbytes
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8)
    with path.open("wb") as file:
        file.writelines([struct.pack("<Q", len(text)), text, *(tensor.data for tensor in tensors.values())])


def convert_networks(generator: Tensors, discriminator: Tensors, output: Path) -> None:
    try:
        (tensors, tree), (more_tensors, pointnet) = convert_generator(generator), convert_discriminator(discriminator)
    except KeyError as error:
        raise ValueError(f"it has no tensor {error}") from error
    write_prior(output, tensors | more_tensors, tree | pointnet | {"resolutions": RESOLUTIONS})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path, help="such as chair.pt")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a new file, such as chair.safetensors")
    arguments = parser.parse_args()
    run(lambda path, output: convert_networks(*read_checkpoint(path), output), arguments.checkpoint, arguments.output)
