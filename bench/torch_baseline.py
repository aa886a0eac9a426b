#!/usr/bin/env python3
"""Times mrc_bench's paper/ steps in PyTorch on the CPU, and prints median milliseconds as JSON.

It favours PyTorch: Adam is fused, and farthest point sampling and patch variance, which mrc pays for, are left out.
"""

import argparse
import ctypes
import json
import math
import statistics
import time
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor
from torch_model import Model, Settings, random_weights

BATCH = 16


def thinned(clouds: Tensor) -> list[Tensor]:
    return [clouds[..., ::stride, :] for stride in (1, 2, 4)]


class Training(NamedTuple):
    tensors: list[Tensor]
    rate: float
    loss: Callable[[], Tensor]


def stepper(training: Training) -> Callable[[], None]:
    adam = torch.optim.Adam(training.tensors, training.rate, betas=(0.0, 0.99), fused=True)

    def step() -> None:
        adam.zero_grad()
        training.loss().backward(inputs=training.tensors)
        adam.step()

    return step


def make_trainings(model: Model, device: str) -> dict[str, Training]:
    generator, critics = (list(model.part(name).values()) for name in ("generator", "discriminator"))
    latent = torch.randn(1, 96, device=device, requires_grad=True)
    real = torch.rand(BATCH, 2048, 3, device=device) - 0.5

    def sample() -> Tensor:
        return model.generate(torch.randn(BATCH, 96, device=device))

    with torch.no_grad():
        whole = model.generate(latent)[0]
        scans = thinned(whole[whole[:, 0].argsort()[:1024]])
        wanted = [model.features(level, scan) for level, scan in enumerate(scans)]

    def inversion() -> Tensor:
        return model.inversion_loss(latent, thinned(model.generate(latent)[0]), scans, wanted)

    def critic() -> Tensor:
        with torch.no_grad():
            fake = sample()
        return model.critic_loss(thinned(real), thinned(fake), torch.rand(BATCH, device=device))

    def adversarial() -> Tensor:
        return -torch.stack([model.score(level, fake).mean() for level, fake in enumerate(thinned(sample()))]).sum()

    return {
        "inversion_step": Training([latent, *generator], 1e-9, inversion),
        "critic_step": Training(critics, 1e-4, critic),
        "generator_step": Training(generator, 1e-4, adversarial),
    }


def time_step(step: Callable[[], object], device: str, seconds: float, long_enough: float = math.inf) -> float:
    """The median of `seconds` of calls after the first. A first call of over `long_enough` seconds is the only one."""

    def once() -> float:
        began = time.perf_counter()
        step()
        getattr(torch, device).synchronize()
        return time.perf_counter() - began

    first = once()
    times = [first] if first > long_enough else [once(), once()]
    while sum(times) < seconds:
        times.append(once())
    return round(1000 * statistics.median(times), 3)


def keep_freed_memory() -> None:
    """Stops glibc from returning each step's gradients to the system, which would cost PyTorch a fault per page."""
    for option, value in {-1: -1, -4: 0}.items():  # M_TRIM_THRESHOLD and M_MMAP_MAX
        ctypes.CDLL(None).mallopt(option, value)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=3, help="the least time to spend on each step")
    arguments = parser.parse_args()
    keep_freed_memory()
    torch.manual_seed(0)
    trainings = make_trainings(Model(Settings(), random_weights(Settings())), "cpu")
    print(json.dumps({name: time_step(stepper(x), "cpu", arguments.seconds) for name, x in trainings.items()}))


if __name__ == "__main__":
    main()
