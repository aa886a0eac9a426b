"""MRC-Net in plain PyTorch, over a dictionary of weights with mrc's names and layouts."""

import math
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

Weights = dict[str, Tensor]


@dataclass
class Settings:
    widths: list[int] = field(default_factory=lambda: [96, 256, 256, 256, 128, 128, 128])
    degrees: list[int] = field(default_factory=lambda: [1, 2, 2, 2, 2, 2, 64])
    support: int = 10
    point_widths: list[int] = field(default_factory=lambda: [64, 128, 256, 256, 512])
    head_widths: list[int] = field(default_factory=lambda: [128, 64])
    resolutions: int = 3


def leaky(x: Tensor) -> Tensor:
    return functional.leaky_relu(x, 0.2)


def farthest_points(clouds: Tensor, count: int) -> Tensor:
    rows = torch.arange(len(clouds))
    gaps, order = torch.full(clouds.shape[:2], torch.inf, dtype=clouds.dtype), [torch.zeros_like(rows)]
    while len(order) < count:
        gaps = gaps.minimum((clouds - clouds[rows, order[-1], None]).detach().square().sum(2))
        gaps[rows, order[-1]] = -1  # No point is taken twice, though its duplicates may be.
        order.append(gaps.argmax(1))
    return clouds[rows[:, None], torch.stack(order, 1)]


class Branch(torch.autograd.Function):
    """A batched product. For a single tree its weights' gradient is an outer product, at which BLAS is slow."""

    @staticmethod
    def forward(context: Any, parents: Tensor, weights: Tensor) -> Tensor:
        context.save_for_backward(parents, weights)
        return parents @ weights

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:
        parents, weights = context.saved_tensors
        return gradient @ weights.mT, parents.mT * gradient if parents.shape[1] == 1 else parents.mT @ gradient


class Model:
    def __init__(self, settings: Settings, weights: Weights, device: str = "cpu") -> None:
        self.settings = settings
        self.weights = {name: self.arrange(name, w).to(device).requires_grad_() for name, w in weights.items()}

    def arrange(self, name: str, tensor: Tensor) -> Tensor:
        """Joins siblings' matrices side by side, so that one batched product does a level."""
        if not name.endswith(".branch"):
            return tensor.clone()
        degree, width = self.settings.degrees[int(name.split(".")[1])], tensor.shape[1]
        return tensor.view(-1, degree, width, width).transpose(1, 2).reshape(-1, width, degree * width).clone()

    def part(self, prefix: str) -> Weights:
        return {name: tensor for name, tensor in self.weights.items() if name.startswith(prefix)}

    def generate(self, latents: Tensor) -> Tensor:
        tree = [latents[None]]  # Each level is nodes x batch x width.
        for level, degree in enumerate(self.settings.degrees):
            w = {name.split(".", 2)[2]: tensor for name, tensor in self.part(f"generator.{level}.").items()}
            parents, batch, width = tree[-1].shape
            children = leaky(Branch.apply(tree[-1], w["branch"])).view(parents, batch, degree, width)
            out = torch.linalg.multi_dot([children.view(-1, width), w["u"], w["v"]]).view(parents, batch, degree, -1)
            inherited = sum(
                (h @ w[f"ancestor.{i}"]).repeat_interleave(parents // len(h), dim=0)[:, :, None]
                for i, h in enumerate(tree)
            )
            out = leaky(out + inherited + w["bias"]) if "bias" in w else out + inherited
            tree.append(out.transpose(1, 2).flatten(0, 1))
        return tree[-1].transpose(0, 1)

    def dense(self, name: str, x: Tensor) -> Tensor:
        weights = self.weights[name + ".weights"]
        return functional.linear(x, weights if name.endswith("pooled") else weights.T, self.weights[name + ".bias"][0])

    def features(self, level: int, clouds: Tensor) -> Tensor:
        for layer in range(len(self.settings.point_widths) - 1):
            clouds = leaky(self.dense(f"discriminator.{level}.point.{layer}", clouds))
        return leaky(self.dense(f"discriminator.{level}.pooled", clouds).max(dim=-2).values)

    def score(self, level: int, clouds: Tensor) -> Tensor:
        x, hidden = self.features(level, clouds), len(self.settings.head_widths)
        for layer in range(hidden):
            x = leaky(self.dense(f"discriminator.{level}.head.{layer}", x))
        return self.dense(f"discriminator.{level}.head.{hidden}", x)

    def inversion_loss(self, latent: Tensor, clouds: list[Tensor], scans: list[Tensor], wanted: list[Tensor]) -> Tensor:
        """`clouds` and `scans` hold one cloud at each resolution, and `wanted` the scans' features."""
        loss = 1e-3 * latent.square().mean() / 2
        for level, (cloud, scan) in enumerate(zip(clouds, scans, strict=True)):
            with torch.no_grad():
                neighbours = torch.cdist(scan, cloud).topk(5, largest=False).indices
                kept, to_cloud = neighbours.unique(), neighbours[:, 0]
                to_scan = torch.cdist(cloud[kept], scan).min(1).indices
            masked = cloud[kept]
            chamfer = (scan - cloud[to_cloud]).square().sum(1).mean() + (masked - scan[to_scan]).square().sum(1).mean()
            loss = loss + 0.9 * chamfer / 2**level + 0.1 * (self.features(level, masked) - wanted[level]).abs().mean()
        return loss

    def critic_loss(self, reals: list[Tensor], fakes: list[Tensor], mix: Tensor) -> Tensor:
        loss = mix.new_zeros(())
        for level, (real, fake) in enumerate(zip(reals, fakes, strict=True)):
            blend = torch.lerp(real, fake, mix.view(-1, 1, 1)).requires_grad_()
            slope = torch.autograd.grad(self.score(level, blend).sum(), blend, create_graph=True)[0]
            penalty = (slope.flatten(1).norm(dim=1) - 1).square().mean()
            loss = loss + self.score(level, fake).mean() - self.score(level, real).mean() + 10 * penalty
        return loss


def random_weights(settings: Settings) -> Weights:
    shapes: dict[str, tuple[int, int]] = {}
    for level, (width, out) in enumerate(zip(settings.widths, [*settings.widths[1:], 3], strict=True)):
        name, hidden = f"generator.{level}", settings.support * width
        shapes[f"{name}.branch"] = (math.prod(settings.degrees[: level + 1]) * width, width)
        shapes |= {f"{name}.ancestor.{i}": (settings.widths[i], out) for i in range(level + 1)}
        shapes |= {f"{name}.u": (width, hidden), f"{name}.v": (hidden, out)}
        if level + 1 < len(settings.widths):
            shapes[f"{name}.bias"] = (settings.degrees[level], out)
    layers = [f"point.{i}" for i in range(len(settings.point_widths) - 1)] + ["pooled"]
    layers += [f"head.{i}" for i in range(len(settings.head_widths) + 1)]
    sizes = [3, *settings.point_widths, *settings.head_widths, 1]
    for level in range(settings.resolutions):
        for layer, inputs, outputs in zip(layers, sizes, sizes[1:], strict=False):
            name = f"discriminator.{level}.{layer}"
            shapes[f"{name}.weights"] = (outputs, inputs) if layer == "pooled" else (inputs, outputs)
            shapes[f"{name}.bias"] = (1, outputs)
    fan_in = {name: shape[1] if name.endswith((".branch", ".bias")) else shape[0] for name, shape in shapes.items()}
    return {name: torch.randn(shape) / fan_in[name] ** 0.5 for name, shape in shapes.items()}
