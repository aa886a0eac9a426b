"""The kernels in plain PyTorch, and in PyTorch3D, Kaolin and pointnet2_ops where installed, for the benchmarks."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec

import torch
from peer_inputs import sample_count
from torch import Tensor

Kernel = Callable[[Tensor, Tensor], object]
Search = Callable[[Tensor, Tensor, int], Tensor]


def samples(a: Tensor) -> int:
    return sample_count(a.shape[1])


def nearest(a: Tensor, b: Tensor, k: int) -> Tensor:
    """In slices of queries, so that a million points fit in memory."""
    parts = (torch.cdist(part, b) for part in a.detach().split(max(2**30 // b.numel(), 1), dim=1))
    return torch.cat([d.argmin(2, keepdim=True) if k == 1 else d.topk(k, largest=False).indices for d in parts], 1)


def chamfer(a: Tensor, b: Tensor, search: Search = nearest) -> Tensor:
    there, back = (search(x.detach(), y.detach(), 1).expand(-1, -1, 3) for x, y in ((a, b), (b, a)))
    return (a - b.gather(1, there)).square().mean() + (b - a.gather(1, back)).square().mean()


def farthest_points(a: Tensor, count: int) -> Tensor:
    gaps, chosen = torch.full_like(a[..., 0], torch.inf), [a.new_zeros(len(a), dtype=torch.long)]
    while len(chosen) < count:
        newest = a.gather(1, chosen[-1][:, None, None].expand(-1, 1, 3))
        gaps = gaps.minimum((a - newest).square().sum(2))
        chosen.append(gaps.argmax(1))
    return torch.stack(chosen, 1)


def with_gradient(loss: Callable[[Tensor, Tensor], Tensor]) -> Kernel:
    def run(a: Tensor, b: Tensor) -> object:
        a = a.detach().requires_grad_()
        return torch.autograd.grad(loss(a, b).sum(), a)

    return run


def peers(device: str) -> dict[str, dict[str, Kernel]]:
    found: dict[str, dict[str, Kernel]] = {"torch": {"chamfer": with_gradient(chamfer)}}
    found["torch"]["fps"] = lambda a, _: farthest_points(a, samples(a))
    found["torch"] |= {f"knn{k}": partial(nearest, k=k) for k in (5, 16)}
    if find_spec("pytorch3d"):
        ops, losses = import_module("pytorch3d.ops"), import_module("pytorch3d.loss")
        found["pytorch3d"] = {f"knn{k}": partial(ops.knn_points, K=k) for k in (5, 16)}
        found["pytorch3d"]["chamfer"] = with_gradient(lambda a, b: losses.chamfer_distance(a, b)[0])
        found["pytorch3d"]["fps"] = lambda a, _: ops.sample_farthest_points(a, K=samples(a))
    if device == "cuda" and find_spec("kaolin"):
        found["kaolin"] = {"chamfer": with_gradient(import_module("kaolin.metrics.pointcloud").chamfer_distance)}
    if device == "cuda" and find_spec("pointnet2_ops"):
        sample = import_module("pointnet2_ops.pointnet2_utils").furthest_point_sample
        found["pointnet2_ops"] = {"fps": lambda a, _: sample(a, samples(a))}
    return found
