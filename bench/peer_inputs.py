"""The clouds that peers.py times the kernels on. Each input is a pair: the queries, then the references."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray
Pair = tuple[Array, Array]
random = np.random.default_rng(0)


def sample_count(points: int) -> int:
    return min(points // 4, 4096)


def volume(n: int) -> Array:
    return random.normal(size=(n, 3))


def sphere(n: int) -> Array:
    points = volume(n)
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def ordered(n: int) -> Array:
    """In Morton order, which is the best case for a tree that answers one query at a time."""
    points = sphere(n)
    cells = ((points + 1) * 511).astype(np.int64)
    return points[np.argsort(sum((cells >> bit & 1) << 3 * bit for bit in range(10)) @ np.array([1, 2, 4]))]


def hemisphere(n: int) -> Array:
    points = sphere(n)
    return points * np.sign(points[:, 2:])


def clustered(n: int) -> Array:
    centres = np.random.default_rng(1).normal(size=(20, 3))
    return centres[random.integers(20, size=n)] + volume(n) / 1000


def with_outliers(n: int) -> Array:
    return sphere(n) * np.where(np.arange(n) % 1000 == 0, 1e6, 1)[:, None]


def twice(make: Callable[[int], Array]) -> Callable[[int], Pair]:
    return lambda n: (make(n), make(n))


# The first group differs in its queries, so it is also worth sampling from.
SAMPLED: dict[str, Callable[[int], Pair]] = {
    "shuffled": twice(sphere),
    "ordered": twice(ordered),
    "volume": twice(volume),
    "flat": twice(lambda n: random.uniform(size=(n, 3)) * [1, 1, 0]),
    "clustered": twice(clustered),
    "duplicates": twice(lambda n: random.permutation(np.repeat(sphere(n // 16), 16, axis=0))),
    "outliers": twice(with_outliers),
}
KINDS: dict[str, Callable[[int], Pair]] = SAMPLED | {
    "partial": lambda n: (sphere(n), hemisphere(n)),
    "far-apart": lambda n: (sphere(n), sphere(n) + [100, 0, 0]),
    "map-double": twice(lambda n: 20 * sphere(n) + [5e5, 5e6, 100]),
    "few-queries": lambda n: (sphere(300), sphere(n)),
    "few-references": lambda n: (sphere(n), sphere(300)),
}


def generated(kind: str, n: int) -> list[Pair]:
    """Several draws of a small input, because a processor learns the branches of one that it meets again and again."""
    random.bit_generator.state = np.random.PCG64(0).state
    scalar = np.float64 if kind == "map-double" else np.float32
    return [(a.astype(scalar), b.astype(scalar)) for a, b in (KINDS[kind](n) for _ in range(1 + 16_000 // n))]


def scanned(path: Path) -> list[Pair]:
    """A scan's even points and its odd ones, in the file's order."""
    if path.suffix in (".ply", ".pcd"):
        points = np.asarray(import_module("open3d").io.read_point_cloud(str(path)).points)
    else:
        points = np.loadtxt(path, usecols=(0, 1, 2))
    return [(points[::2].astype(np.float32), points[1::2].astype(np.float32))]
