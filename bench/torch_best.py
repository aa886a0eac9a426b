#!/usr/bin/env python3
"""Times the fastest forms of mrc_bench_cuda's rows that PyTorch and the installed peers offer, for tools/gpu-check.

It compiles one job's contenders, prints "ready", and waits for a line of input, so that the timing can have the GPU to
itself. Then it prints row, contender and milliseconds, with tabs between. On the CPU it only runs the eager forms.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec

import torch
import torch_peers
from torch import Tensor
from torch.fx.experimental.proxy_tensor import make_fx
from torch_baseline import Training, make_trainings, stepper, time_step
from torch_model import Model, Settings, random_weights

Work = Callable[[], object]
Contenders = Iterator[tuple[str, str, Work]]  # Row, name and work.
SHAPES = ((1, 2048), (32, 2048), (1, 100_000), (1, 1_000_000))
MOST_PAIRS = 10**10  # Beyond this, a search that stores every distance takes tens of seconds.


def graphed(*works: Work) -> Work:
    """The works in turn, as one CUDA graph."""
    graph, stream = torch.cuda.CUDAGraph(), torch.cuda.Stream()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        for work in works * 2:
            work()
    with torch.cuda.graph(graph, stream=stream):
        for work in works:
            work()
    return partial(lambda _: graph.replay(), works)  # The works keep their tensors alive.


def compiled(work: Work) -> Work:
    """Traces the backward pass and the update too, so that torch.compile can fuse across all three."""
    return torch.no_grad()(torch.compile(make_fx(work)(), dynamic=False))


def squared_distances(a: Tensor, b: Tensor) -> Tensor:
    """Written so that the compiler fuses it into a reduction, and stores no matrix."""
    x, y, z = (a[..., :, None, axis] - b[..., None, :, axis] for axis in range(3))
    return x * x + y * y + z * z


def nearest_fused(a: Tensor, b: Tensor, k: int) -> Tensor:
    return squared_distances(a, b).argmin(-1, keepdim=True)


@torch.compile(dynamic=False)
def sampling_round(a: Tensor, gaps: Tensor, newest: Tensor) -> tuple[Tensor, Tensor]:
    gaps = gaps.minimum(squared_distances(a.gather(1, newest[:, None, None].expand(-1, 1, 3)), a)[:, 0])
    return gaps, gaps.argmax(1)


def sample_fused(a: Tensor, count: int) -> Tensor:
    gaps, chosen = torch.full_like(a[..., 0], torch.inf), [a.new_zeros(len(a), dtype=torch.long)]
    while len(chosen) < count:
        gaps, farthest = sampling_round(a, gaps, chosen[-1])
        chosen.append(farthest)
    return torch.stack(chosen, 1)


def search_tree(a: Tensor, b: Tensor, k: int) -> Tensor:
    cupy, spatial = import_module("cupy"), import_module("cupyx.scipy.spatial")
    _, indices = spatial.KDTree(cupy.from_dlpack(b[0].detach())).query(cupy.from_dlpack(a[0].detach()), k)
    return torch.from_dlpack(indices).long().view(1, -1, k)


def kernel_contenders(kernel: str, a: Tensor, b: Tensor) -> Iterator[tuple[str, Work]]:
    def searching(search: torch_peers.Search) -> Work:
        if kernel == "chamfer":
            return partial(torch_peers.with_gradient(partial(torch_peers.chamfer, search=search)), a, b)
        return partial(search, a, b, int(kernel.removeprefix("knn")))

    affordable = kernel == "fps" or a.shape[1] ** 2 <= MOST_PAIRS
    for name, kernels in torch_peers.peers(a.device.type).items():
        if kernel in kernels and affordable:
            yield name, partial(kernels[kernel], a, b)
    if not a.is_cuda:
        return
    if kernel == "fps":
        yield "torch, graph", graphed(partial(torch_peers.farthest_points, a, torch_peers.samples(a)))
        yield "torch, compiled, graph", graphed(partial(sample_fused, a, torch_peers.samples(a)))
        return
    if a.shape[1] ** 2 < MOST_PAIRS:
        yield "torch, graph", graphed(searching(torch_peers.nearest))
    if kernel == "chamfer":
        yield "torch, compiled, graph", graphed(compiled_chamfer(a, b))
    if len(a) == 1 and find_spec("cupy"):
        yield "CuPy's k-d tree", searching(search_tree)


def compiled_chamfer(a: Tensor, b: Tensor) -> Work:
    loss_and_gradient = torch.func.grad_and_value(partial(torch_peers.chamfer, search=nearest_fused))
    return partial(torch.compile(loss_and_gradient, dynamic=False), a, b)


def kernel_rows(job: str, device: str) -> Contenders:
    for clouds, size in SHAPES if device == "cuda" else SHAPES[:1]:
        a, b = torch.randn(2, clouds, size, 3, device=device)
        for kernel in ("knn5", "knn16") if job == "knn" else (job,):
            for name, work in kernel_contenders(kernel, a, b):
                yield f"batched/{kernel}/{clouds}/{size}", name, work


class StaticModel(Model):
    """For graphs: the critics run in bfloat16, and the mask is a weight on each point, so that no shape varies."""

    def dense(self, name: str, x: Tensor) -> Tensor:
        with torch.autocast(x.device.type, torch.bfloat16, cache_enabled=False):
            return super().dense(name, x)

    def inversion_loss(self, latent: Tensor, clouds: list[Tensor], scans: list[Tensor], wanted: list[Tensor]) -> Tensor:
        loss = 1e-3 * latent.square().mean() / 2
        for level, (cloud, scan) in enumerate(zip(clouds, scans, strict=True)):
            with torch.no_grad():
                neighbours = squared_distances(scan, cloud).topk(5, largest=False).indices
                kept = torch.zeros_like(cloud[:, 0]).index_fill(0, neighbours.flatten(), 1)
                to_scan = squared_distances(cloud, scan).argmin(1)
            matched = cloud.index_select(0, neighbours[:, 0])
            there = (cloud - scan[to_scan]).square().sum(1).mul(kept).sum() / kept.sum()
            chamfer = there + (scan - matched).square().sum(1).mean()
            masked = torch.where(kept[:, None] > 0, cloud, matched[:1])  # A duplicate changes no maximum.
            loss = loss + 0.9 * chamfer / 2**level + 0.1 * (self.features(level, masked) - wanted[level]).abs().mean()
        return loss


def lean_stepper(training: Training) -> Work:
    """Adam without the first moment that its beta of 0 leaves unused."""
    moments = [torch.zeros_like(tensor) for tensor in training.tensors]
    steps = moments[0].new_zeros(())

    def step() -> None:
        gradients = torch.autograd.grad(training.loss(), training.tensors, allow_unused=True, materialize_grads=True)
        with torch.no_grad():
            correction = (1 - 0.99 ** steps.add_(1)).rsqrt()
            for tensor, moment, gradient in zip(training.tensors, moments, gradients, strict=True):
                moment.copy_(0.99 * moment + 0.01 * gradient * gradient)
                tensor.sub_(training.rate * gradient / (moment.sqrt() * correction + 1e-8))

    return step


def step_rows(job: str, device: str) -> Contenders:
    """A step pays for farthest point sampling of as many clouds as mrc's does, though not for using the samples."""
    row, weights = f"paper/{job}", random_weights(Settings())
    yield row, "torch, without FPS", stepper(make_trainings(Model(Settings(), weights, device), device)[job])
    if device == "cuda":
        step = compiled(lean_stepper(make_trainings(StaticModel(Settings(), weights, device), device)[job]))
        clouds = torch.randn(1 if job == "inversion_step" else 16, 2048, 3, device=device)
        yield row, "torch, compiled, graph, bf16, without FPS", graphed(step)
        yield row, "torch, compiled, graph, bf16", graphed(step, partial(sample_fused, clouds, 1024))


def runs(row: str, name: str, work: Work) -> bool:
    """A peer that fails is named, and the others are still timed."""
    try:
        work()
    except Exception as error:
        print(f"{name} cannot run {row}: {error!r:.300}")
        return False
    return True


def back_to_back(work: Work, device: str) -> float:
    """Milliseconds for a call among many with no wait between, as mrc's rows are timed."""
    alone = time_step(work, device, seconds=0, long_enough=0.2)
    calls = min(int(20 / alone), 100)
    return alone if calls < 2 else time_step(lambda: [work() for _ in range(calls)], device, seconds=0.05) / calls


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=("chamfer", "knn", "fps", "inversion_step", "critic_step", "generator_step"))
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cuda")
    arguments = parser.parse_args()
    is_step = arguments.job.endswith("_step")
    torch.set_float32_matmul_precision("high" if is_step else "highest")  # TF32 would spoil a search's answers.
    contenders = [x for x in (step_rows if is_step else kernel_rows)(arguments.job, arguments.device) if runs(*x)]
    getattr(torch, arguments.device).synchronize()
    print("ready", flush=True)
    if sys.stdin.readline():
        for row, name, work in contenders:
            print(row, name, back_to_back(work, arguments.device), sep="\t", flush=True)


if __name__ == "__main__":
    main()
