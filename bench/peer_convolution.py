#!/usr/bin/env python3
"""Times one submanifold convolution with its neighbour table on one core, beside spconv and ocnn, in ms.

Needs the mrc_bench target, and numpy, torch, spconv and ocnn. The cells are those of the scans, at 0.5% of their size.
"""

import argparse
import ctypes
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import ocnn
import spconv.pytorch as spconv
import torch
from torch import Tensor

CELL = 0.005
DEPTH = 8
ROUNDS = 9
Convolve = Callable[[], Tensor]
# A contender, and the row of its answer for each cell.
Contender = tuple[Convolve, Tensor]


def cells_of(path: Path) -> Tensor:
    points = np.loadtxt(path, usecols=(0, 1, 2)) if path.suffix != ".npy" else np.load(path)[:, :3]
    side = CELL * np.linalg.norm(np.ptp(points, axis=0))
    return torch.from_numpy(np.unique(((points - points.min(0)) / side).astype(np.int32), axis=0))


def in_order(values: Tensor, rows: Tensor) -> Tensor:
    return torch.empty_like(values).index_copy(0, rows, values)


def by_mrc(library: ctypes.CDLL, cells: Tensor, features: Tensor, weights: Tensor) -> Contender:
    centres, rows = cells.float() + 0.5, torch.empty(len(cells), dtype=torch.int32)

    def convolve() -> Tensor:
        out = torch.empty_like(features)
        first, *others = (ctypes.c_void_p(x.data_ptr()) for x in (centres, weights, features, out, rows))
        library.mrc_convolve(first, *map(ctypes.c_int64, features.shape), *others)
        return out

    convolve()
    features = in_order(features, rows.long())
    return convolve, rows.long()


def by_spconv(cells: Tensor, features: Tensor, weights: Tensor) -> Contender:
    width = features.shape[1]
    layer = spconv.SubMConv3d(width, width, 3, bias=False).eval()
    layer.weight.copy_(weights.view(3, 3, 3, width, width).permute(4, 0, 1, 2, 3))
    indices = torch.nn.functional.pad(cells, (1, 0))
    shape = (cells.amax(0) + 1).tolist()
    return lambda: layer(spconv.SparseConvTensor(features, indices, shape, 1)).features, torch.arange(len(cells))


def by_ocnn(cells: Tensor, features: Tensor, weights: Tensor) -> Contender:
    width = features.shape[1]
    layer = ocnn.nn.OctreeConv(width, width, nempty=True).eval()
    layer.weights.copy_(weights)
    points = ocnn.octree.Points((cells + 0.5) / 2 ** (DEPTH - 1) - 1)
    rows = ocnn.octree.xyz2key(*cells.long().T, depth=DEPTH).argsort().argsort()
    features = in_order(features, rows)

    def convolve() -> Tensor:
        octree = ocnn.octree.Octree(DEPTH, 2)
        octree.build_octree(points)
        octree.construct_all_neigh()
        return layer(features, octree, DEPTH)

    return convolve, rows


def time_by_turns(contenders: list[Contender]) -> list[float]:
    answers = [convolve()[rows] for convolve, rows in contenders]
    for answer in answers[1:]:
        torch.testing.assert_close(answer, answers[0], rtol=1e-4, atol=1e-3)
    times: list[list[float]] = [[] for _ in contenders]
    for _ in range(ROUNDS):
        for (convolve, _), taken in zip(contenders, times, strict=True):
            began = time.perf_counter()
            convolve()
            taken.append(1e3 * (time.perf_counter() - began))
    return [statistics.median(taken) for taken in times]


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scans", nargs="+", type=Path, help=".npy or .xyz files")
    parser.add_argument("--build", type=Path, default=Path("build"))
    arguments = parser.parse_args()
    library = ctypes.CDLL(str(arguments.build.resolve() / "bench/libmrc_bench_kernels.so"))
    torch.set_num_threads(1)
    print("| Cells | Width | mrc | spconv | ocnn | Lead |")
    for cells in map(cells_of, arguments.scans):
        for width in (16, 32, 64):
            job = cells, torch.randn(len(cells), width), torch.randn(27, width, width)
            ours, *peers = time_by_turns([by_mrc(library, *job), by_spconv(*job), by_ocnn(*job)])
            times = " | ".join(f"{x:.2f}" for x in (ours, *peers))
            print(f"| {len(cells)} | {width} | {times} | {min(peers) / ours:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
