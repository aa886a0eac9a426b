"""mrc and its CPU peers behind one interface, for peers.py. Every call builds its own index and returns indices."""

import ctypes
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import fpsample
import numpy as np
import open3d
import torch
import torch_peers
from peer_inputs import Array, sample_count
from pykdtree.kdtree import KDTree
from scipy.spatial import cKDTree

Kernel = Callable[[Array, Array], Array]
Search = Callable[[Array, Array, int], Array]
MOST_EXHAUSTIVE_PAIRS = 10**8


class Job(ctypes.Structure):
    """As in c_interface.hpp."""

    _fields_ = [
        *((name, ctypes.c_void_p) for name in ("a", "b", "squared_distances", "indices")),
        *((name, ctypes.c_int64) for name in ("a_size", "b_size", "count", "setting")),
        ("doubles", ctypes.c_bool),
    ]


def call(function: Callable[[object], None], a: Array, b: Array, answers: int, count: int, setting: int = 0) -> Array:
    distances, indices = np.empty(answers, a.dtype), np.empty(answers, np.int32)
    addresses = (array.ctypes.data for array in (a, b, distances, indices))
    function(ctypes.byref(Job(*addresses, len(a), len(b), count, setting, a.dtype == np.float64)))
    return indices


def pykdtree_search(a: Array, b: Array, k: int, leaf: int) -> Array:
    return KDTree(b, leafsize=leaf).query(a, k, sqr_dists=True)[1]


def scipy_search(a: Array, b: Array, k: int, leaf: int, compact: bool) -> Array:
    return cKDTree(b, leafsize=leaf, balanced_tree=False, compact_nodes=compact).query(a, k)[1]


def open3d_search(a: Array, b: Array, k: int) -> Array:
    index = open3d.core.nns.NearestNeighborSearch(open3d.core.Tensor.from_numpy(b))
    index.knn_index()
    return index.knn_search(open3d.core.Tensor.from_numpy(a), k)[0].numpy()


def torch_search(a: Array, b: Array, k: int) -> Array:
    return torch_peers.nearest(torch.from_numpy(a)[None], torch.from_numpy(b)[None], k).numpy()


def neighbours(kernel: str) -> int:
    return 1 if kernel == "chamfer" else int(kernel.removeprefix("knn"))


def searching(kernel: str, search: Search, a: Array, b: Array) -> Array:
    """A peer's chamfer is only its two searches."""
    if kernel == "chamfer":
        return np.concatenate([search(a, b, 1), search(b, a, 1)], axis=None)
    return search(a, b, neighbours(kernel))


@dataclass
class Libraries:
    mrc: ctypes.CDLL
    nanoflann: ctypes.CDLL

    @staticmethod
    def load(build: Path) -> "Libraries":
        return Libraries(*(ctypes.CDLL(str(build / f"bench/libmrc_bench_{x}.so")) for x in ("kernels", "nanoflann")))

    def ours(self, kernel: str, a: Array, b: Array, start: int = 0) -> Array:
        if kernel == "fps":
            return call(self.mrc.mrc_fps, a, b, sample_count(len(a)), sample_count(len(a)), start)
        if kernel == "chamfer":
            return call(self.mrc.mrc_chamfer, a, b, len(a) + len(b), 1)
        return call(self.mrc.mrc_knn, a, b, len(a) * neighbours(kernel), neighbours(kernel))

    def nanoflann_search(self, a: Array, b: Array, k: int, leaf: int) -> Array:
        return call(self.nanoflann.nanoflann_knn, a, b, len(a) * k, k, leaf)

    def peers(self, kernel: str, n: int, m: int) -> dict[str, list[Kernel]]:
        """Each peer in each setting worth trying, for n queries and m references. One that has no hope has none."""
        if kernel == "fps":
            return samplers(n)
        searches: dict[str, Iterable[Search]] = {
            "nanoflann": [partial(self.nanoflann_search, leaf=leaf) for leaf in (12, 24, 40)],
            "pykdtree": [partial(pykdtree_search, leaf=leaf) for leaf in (16, 32)],
            "scipy": [partial(scipy_search, leaf=32, compact=compact) for compact in (False, True)],
            "open3d": [open3d_search],
            "torch": [torch_search] * (n * m <= MOST_EXHAUSTIVE_PAIRS),
        }
        return {peer: [partial(searching, kernel, search) for search in each] for peer, each in searches.items()}


def samplers(n: int) -> dict[str, list[Kernel]]:
    count, middle = sample_count(n), n.bit_length() // 2

    def in_buckets(height: int, a: Array, _: Array) -> Array:
        return fpsample.bucket_fps_kdline_sampling(a, count, height, start_idx=0)

    def in_tree(a: Array, _: Array) -> Array:
        return fpsample.bucket_fps_kdtree_sampling(a, count, start_idx=0)

    def in_torch(a: Array, _: Array) -> Array:
        return torch_peers.farthest_points(torch.from_numpy(a)[None], count)[0].numpy()

    return {
        "fpsample": [in_tree, *(partial(in_buckets, height) for height in range(middle - 2, middle + 2))],
        "torch": [in_torch] * (n * count <= MOST_EXHAUSTIVE_PAIRS),
    }
