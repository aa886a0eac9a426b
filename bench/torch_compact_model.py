"""The compact model, its loss and its optimiser in PyTorch, over weights with mrc's names and layouts."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import torch
from pykdtree.kdtree import KDTree
from torch import Tensor
from torch.nn import functional
from torch_model import Weights, farthest_points, leaky


@dataclass
class Batch:
    scans: Tensor
    samples: Tensor  # What the encoder reads.
    truth: Tensor
    coarse: Tensor  # Farthest point samples of the truth.
    hidden: Tensor
    units: Tensor

    @staticmethod
    def of(dump: Weights, scan_points: int) -> "Batch":
        """The batch that mrc_dump_steps drew."""
        units = dump["batch/units"]
        scans, truth = (dump[f"batch/{name}"].view(len(units), -1, 3) for name in ("scans", "truth"))
        samples, coarse = farthest_points(scans, scan_points), farthest_points(truth, truth.shape[1] // 2)
        return Batch(scans, samples, truth, coarse, dump["batch/hidden"].view(len(units), -1), units)


def normalise(x: Tensor) -> Tensor:
    return functional.rms_norm(x, x.shape[-1:], eps=1e-6)


def distances(a: Tensor, b: Tensor) -> Tensor:
    return torch.cdist(a.detach(), b.detach(), compute_mode="donot_use_mm_for_euclid_dist")


def pick(clouds: Tensor, indices: Tensor) -> Tensor:
    return clouds.gather(1, indices.flatten(1)[..., None].expand(-1, -1, 3))


class CompactModel:
    def __init__(self, settings: dict[str, int], weights: Weights) -> None:
        self.settings = settings
        self.weights = {name: w.requires_grad_() for name, w in weights.items() if name.startswith(("enc", "dec"))}
        self.slopes = torch.tensor([-2.0 * h * (h + 1) for h in range(settings["heads"])]).view(-1, 1, 1)

    def dense(self, name: str, x: Tensor) -> Tensor:
        return functional.linear(x, self.weights[name + ".weights"].T, self.weights[name + ".bias"][0])

    def perceptron(self, name: str, x: Tensor) -> Tensor:
        return self.dense(name + ".output", leaky(self.dense(name + ".hidden", x)))

    def nearness(self, places: Tensor) -> Tensor:
        return self.slopes * distances(places, places)[:, None]

    def block(self, name: str, tokens: Tensor, nearness: Tensor | None = None) -> Tensor:
        projection = torch.cat([self.weights[f"{name}.{part}"] for part in ("queries", "keys", "values")], 1)
        parts = (normalise(tokens) @ projection).unflatten(2, (3, self.settings["heads"], -1))
        queries, keys, values = (part.transpose(1, 2) for part in parts.unbind(2))
        heard = functional.scaled_dot_product_attention(queries, keys, values, nearness)
        tokens = tokens + heard.transpose(1, 2).flatten(2) @ self.weights[name + ".output"]
        return tokens + self.perceptron(name + ".perceptron", normalise(tokens))

    def encode(self, samples: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The latents, and the patches' tokens and centres."""
        centres = samples[:, : self.settings["patches"]]
        members = torch.cdist(centres, samples).topk(self.settings["patch_points"], largest=False, sorted=False).indices
        offsets = pick(samples, members).view(*members.shape, 3) - centres[:, :, None]
        tokens = self.dense("encoder.patch", self.perceptron("encoder.point", 12 * offsets).max(2).values)
        tokens = tokens + self.perceptron("encoder.position", 3 * centres)
        nearness = self.nearness(centres)
        for i in range(self.settings["encoder_blocks"]):
            tokens = self.block(f"encoder.block.{i}", tokens, nearness)
        return normalise(self.perceptron("encoder.latent", normalise(tokens).max(1).values)), tokens, centres

    def __call__(self, samples: Tensor, latent_only: bool = False) -> list[Tensor]:
        """The leaves, twigs and tokens as clouds, then the leaves' logits and log errors."""
        latent, patches, centres = self.encode(samples)
        clouds, nodes = len(latent), self.settings["nodes"]
        children = leaky(latent @ self.weights["decoder.branch"].unflatten(0, (nodes, -1))).transpose(0, 1)
        tokens = self.dense("decoder.node", children) + self.weights["decoder.roles"]
        tokens = self.block("decoder.block.0", tokens if latent_only else torch.cat([tokens, patches], 1))
        places = 0.5 * self.dense("decoder.place", normalise(tokens[:, :nodes])).float()
        places = places if latent_only else torch.cat([places, centres], 1)
        tokens = tokens + self.perceptron("decoder.position", 3 * places.detach())
        nearness = self.nearness(places)
        for i in range(1, self.settings["decoder_blocks"]):
            tokens = self.block(f"decoder.block.{i}", tokens, nearness)

        def grow(parents: Tensor, offsets: Tensor) -> Tensor:
            return (parents[:, :, None] + offsets.reshape(*parents.shape[:2], -1, 3)).flatten(1, 2)

        twigs = leaky(self.dense("decoder.twig", normalise(tokens))).view(clouds, -1, 64)
        twigs = twigs + self.perceptron("decoder.twig_perceptron", twigs)
        twig_places = grow(places, 0.2 * self.dense("decoder.twig_offset", twigs))
        leaves = leaky(self.dense("decoder.leaf", twigs))
        offsets, logits, errors = (self.dense(f"decoder.leaf_{name}", leaves) for name in ("offset", "logit", "error"))
        return [grow(twig_places, 0.1 * offsets), twig_places, places, logits.flatten(1), errors.flatten(1) - 4]


@torch.compiler.disable
def nearest(queries: Tensor, references: Tensor) -> Tensor:
    if queries.shape[1] * references.shape[1] < 50_000:  # Too small to pay for a tree.
        return torch.cdist(queries.detach(), references.detach()).min(2).indices
    pairs = zip(queries.detach().contiguous().numpy(), references.detach().contiguous().numpy(), strict=True)
    return torch.from_numpy(np.stack([KDTree(r).query(q, sqr_dists=True)[1] for q, r in pairs]).astype(np.int64))


def completion_loss(growth: list[Tensor], batch: Batch) -> Tensor:
    """With the default weights of CompactTraining."""

    def gaps(queries: Tensor, references: Tensor) -> Tensor:
        return (queries - pick(references, nearest(queries, references))).norm(dim=2) * batch.units

    leaves, twigs, places, logits, log_errors = growth
    strays = gaps(leaves, batch.truth)
    loss = (strays.mean() + (gaps(batch.truth, leaves) * (1 + batch.hidden)).mean()) / 2
    for weight, level in (0.5, twigs), (0.25, places):
        coarse = batch.coarse[:, : 2 * level.shape[1]]
        loss = loss + weight * (gaps(level, coarse).mean() + gaps(coarse, level).mean()) / 2
    entropy = functional.binary_cross_entropy_with_logits(logits.float(), (strays < 0.03).float())
    return loss + 0.02 * (entropy + 0.5 * (log_errors - (strays.detach() + 0.003).log()).abs().mean())


def orthogonalise(x: Tensor) -> Tensor:
    if x.shape[1] > x.shape[2]:
        return orthogonalise(x.mT).mT
    x = functional.normalize(x, dim=(1, 2), eps=1e-30)
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=-4.7750, alpha=2.0315), x, beta=3.4445)
    return x


class Muon:
    """As torch.optim.Muon beside fused Adam, but with all the matrices of one shape in one batch."""

    def __init__(self, weights: Weights, rate: float) -> None:
        self.rate, self.weights = rate, list(weights.values())
        self.adam = torch.optim.Adam([w for w in self.weights if min(w.shape) < 16], rate, (0.9, 0.99), fused=True)
        self.alike: dict[torch.Size, list[Tensor]] = defaultdict(list)
        for w in self.weights:
            if min(w.shape) >= 16:
                self.alike[w.shape].append(w)
        self.momenta = {shape: torch.zeros(len(group), *shape) for shape, group in self.alike.items()}

    @torch.no_grad()
    def step(self) -> None:
        self.adam.step()
        for shape, group in self.alike.items():
            gradients, momenta = torch.stack([w.grad for w in group]), self.momenta[shape]
            torch.add(gradients, momenta, alpha=0.9, out=momenta)
            directions = orthogonalise(gradients.add_(momenta, alpha=0.9))
            torch._foreach_mul_(group, 1 - 0.05 * self.rate)
            torch._foreach_add_(group, directions.unbind(), alpha=-0.2 * self.rate * max(shape) ** 0.5)
        for w in self.weights:
            w.grad = None
