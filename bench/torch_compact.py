#!/usr/bin/env python3
"""Times a training step of the compact model in mrc and in PyTorch by turns, and prints their ratio.

It favours PyTorch: making the scans, which mrc pays for, is left out, and farthest point sampling is timed apart and
divided by the cores, as if a data loader shared it out perfectly. Needs torch, safetensors, pykdtree and fpsample.
"""

import argparse
import json
import statistics
import subprocess
from collections.abc import Callable
from pathlib import Path

import fpsample
import torch
from check_against_torch import dump_steps, load_prior
from torch_baseline import keep_freed_memory, time_step
from torch_compact_model import Batch, CompactModel, Muon, completion_loss

PRIOR = Path("priors/carton.safetensors")  # It has the default sizes.
PERIOD = 16  # In one step of so many, the latent draws the shape alone.


def make_period(batch: Batch, compiled: bool, bfloat16: bool) -> Callable[[], None]:
    model = CompactModel(*load_prior(PRIOR)[1:])
    muon = Muon(model.weights, 1e-4)
    forward = torch.compile(model, dynamic=False) if compiled else model

    def period() -> None:
        for step in range(PERIOD):
            with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16):
                growth = forward(batch.samples) if step else model(batch.coarse[:, : batch.samples.shape[1]], True)
            completion_loss(growth, batch).backward()
            muon.step()

    return period


def time_sampling(batch: Batch) -> float:
    """The encoder's 512 points and the loss's 768, at the best height of fpsample's tree."""
    jobs = [(scan.numpy(), 512) for scan in batch.scans] + [(truth.numpy(), 768) for truth in batch.truth]

    def at(height: int) -> float:
        return time_step(lambda: [fpsample.bucket_fps_kdline_sampling(*job, height) for job in jobs], "cpu", 0.05)

    return min(at(height) for height in (4, 5, 6)) / torch.get_num_threads()


def time_mrc(program: Path) -> float:
    options = ["--benchmark_filter=compact/training_step", "--benchmark_format=json"]
    report = subprocess.run([program, *options], check=True, capture_output=True).stdout
    return json.loads(report)["benchmarks"][0]["real_time"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, default="build/bin", help="where mrc_bench and mrc_dump_steps are")
    parser.add_argument("--compile", action="store_true", help="also time torch.compile, which takes minutes to start")
    parser.add_argument("--bfloat16", action="store_true", help="also time autocast; mrc stays in float32")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    keep_freed_memory()
    batch = Batch.of(dump_steps(arguments.programs / "mrc_dump_steps", PRIOR, {}), load_prior(PRIOR)[1]["scan_points"])
    periods = {"PyTorch": make_period(batch, False, False)}
    if arguments.compile:
        periods["PyTorch, compiled"] = make_period(batch, True, False)
    if arguments.bfloat16:
        periods["PyTorch, bfloat16"] = make_period(batch, False, True)
    for period in periods.values():
        period()

    times: dict[str, list[float]] = {name: [] for name in ("mrc", *periods)}
    for _ in range(arguments.rounds):
        times["mrc"].append(time_mrc(arguments.programs / "mrc_bench"))
        for name, period in periods.items():
            times[name].append(time_step(period, "cpu", seconds=0, long_enough=0) / PERIOD)
    ours, sampling = statistics.median(times.pop("mrc")), time_sampling(batch)
    print(f"{'mrc':18} {ours:5.1f} ms, {1000 * len(batch.truth) / ours:.0f} samples a second")
    for name, each in times.items():
        bare = statistics.median(each)
        whole = bare + sampling
        print(f"{name:18} {whole:5.1f} ms ({whole / ours:.2f}x), or {bare:.1f} ({bare / ours:.2f}x) without sampling")


if __name__ == "__main__":
    main()
