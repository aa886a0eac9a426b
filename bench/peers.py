#!/usr/bin/env python3
"""Times mrc's chamfer, KNN and FPS beside their peers on one core, checks that the answers agree, and prints a table.

Needs the mrc_bench target, and numpy, scipy, pykdtree, open3d, fpsample, torch and matplotlib. See docs/kernels.md.
"""

import argparse
import json
import math
import multiprocessing
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from peer_inputs import KINDS, SAMPLED, Array, Pair, generated, scanned

Row = dict[str, Any]  # kernel, input, points, and in "ms" each contender's milliseconds or why there are none
OURS = ("mrc", "mrc, AVX2")
INEXACT = ("torch",)  # cdist expands the square, which loses near neighbours' digits.


def squared_distances(a: Array, b: Array) -> Array:
    return np.square(a.astype(np.float64) - b).sum(-1)


def same_neighbours(a: Array, b: Array, ours: Array, theirs: Array) -> bool:
    """Peers round differently and break ties as they like, so it is the distances that must agree."""
    ours, theirs = ours.reshape(len(a), -1), theirs.reshape(len(a), -1)
    rows = (ours != theirs).any(1)
    return np.allclose(*(squared_distances(a[rows, None], b[x[rows]]) for x in (ours, theirs)), rtol=1e-5, atol=0)


def same_samples(a: Array, ours: Array, theirs: Array) -> bool:
    """Two samplings part for good at a near tie, so they must agree until then."""
    first = int(np.argmax(ours != theirs))
    gaps = (squared_distances(a[x[first]], a[ours[: max(first, 1)]]).min() for x in (ours, theirs))
    return math.isclose(*gaps, rel_tol=1e-5)


def agrees(kernel: str, ours: Callable[..., Array], a: Array, b: Array, theirs: Array) -> bool:
    if kernel == "fps":  # fpsample does not start where it is told to.
        return same_samples(a, ours(a, b, start=int(theirs[0])), theirs)
    found, n = ours(a, b), len(a)
    if kernel == "chamfer":
        return same_neighbours(a, b, found[:n], theirs[:n]) and same_neighbours(b, a, found[n:], theirs[n:])
    return same_neighbours(a, b, found, theirs)


def best_time(work: Callable[[Array, Array], Array], pairs: list[Pair]) -> tuple[float, Array]:
    """A call's milliseconds in the best round, and the first answer. The slower the rounds, the fewer there are."""
    times: list[float] = []
    while sum(times) < {1: 1.0, 2: 0.25}.get(len(times), 0.05):
        began = time.perf_counter()
        answers = [work(a, b) for a, b in pairs]
        times.append(time.perf_counter() - began)
    return 1000 * min(times) / len(pairs), answers[0]


def apart(work: Callable[[], Any], seconds: float) -> Any:
    """The result of `work` in a process of its own, since some inputs stall a peer. None if it ran out of time."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=lambda: sender.send(work()))
    process.start()
    sender.close()
    result = receiver.recv() if receiver.poll(seconds) else None
    process.kill()
    process.join()
    return result


def measure(libraries: Any, kernel: str, pairs: list[Pair], patience: float) -> Row:
    ours, (a, b) = partial(libraries.ours, kernel), pairs[0]

    def on_avx2(a: Array, b: Array) -> Array:
        return ours(a, b)

    def trial(setting: Callable[[Array, Array], Array]) -> tuple[float, bool]:
        if setting is on_avx2:
            libraries.mrc.mrc_limit_to_avx2()
        milliseconds, answer = best_time(setting, pairs)
        return milliseconds, agrees(kernel, ours, a, b, answer)

    row: Row = {"ms": {}, "differs": []}
    for name, settings in ({OURS[0]: [ours], OURS[1]: [on_avx2]} | libraries.peers(kernel, len(a), len(b))).items():
        trials = [result for setting in settings if (result := apart(partial(trial, setting), patience))]
        row["ms"][name] = min(trials)[0] if trials else f"over {patience:g} s" if settings else "skipped"
        row["differs"] += [name] * (not all(agreed for _, agreed in trials))
    return row


def lead(row: Row, ours: str = OURS[0]) -> float:
    """How many times as fast as the fastest peer."""
    peers = [ms for name, ms in row["ms"].items() if name not in OURS and not isinstance(ms, str)]
    return min(peers, default=math.nan) / row["ms"][ours]


def print_tables(rows: list[Row]) -> None:
    def cell(row: Row, name: str) -> str:
        ms = row["ms"][name]
        text = ms if isinstance(ms, str) else np.format_float_positional(ms, 3, fractional=False, trim="-")
        return text + " (differs)" * (name in row["differs"])

    for kernel in dict.fromkeys(row["kernel"] for row in rows):
        chosen = sorted((row for row in rows if row["kernel"] == kernel), key=lambda row: row["points"])
        names = list(chosen[0]["ms"])
        lines = [[f"{kernel}, ms", "Points", *names, "Lead"], ["---"] * (len(names) + 3)]
        lines += [[r["input"], str(r["points"]), *(cell(r, x) for x in names), f"{lead(r):.1f}x"] for r in chosen]
        print("".join(f"| {' | '.join(line)} |\n" for line in lines))


def draw_chart(rows: list[Row], path: Path) -> None:
    pyplot = import_module("matplotlib.pyplot")
    kernels, inputs = (list(dict.fromkeys(row[key] for row in rows)) for key in ("kernel", "input"))
    size = (1.5 + 2.1 * len(kernels), 1.2 + 0.25 * len(inputs))
    figure, panels = pyplot.subplots(1, len(kernels), figsize=size, sharey=True, squeeze=False, layout="constrained")
    classes = {"under 10,000 points": (0, 1e4, "o"), "to 100,000": (1e4, 1e5, "s"), "a million": (1e5, math.inf, "D")}
    for panel, kernel in zip(panels[0], kernels, strict=True):
        for label, (low, high, marker) in classes.items():
            chosen = [row for row in rows if row["kernel"] == kernel and low < row["points"] <= high]
            places = [inputs.index(row["input"]) for row in chosen]
            panel.scatter([lead(row) for row in chosen], places, s=24, marker=marker, label=label, zorder=2)
        panel.axvline(1, color="black", linewidth=1)
        panel.set(title=kernel, xscale="log", xlim=(0.8, 128), ylim=(len(inputs) - 0.5, -0.5))
        panel.set_xticks([1, 2, 4, 8, 16, 64], [f"{x}x" for x in (1, 2, 4, 8, 16, 64)])
        panel.set_yticks(range(len(inputs)), inputs)
        panel.minorticks_off()
        panel.grid(color="0.9")
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    figure.suptitle("Speed of mrc over the fastest peer, on one core")
    figure.savefig(path, dpi=100)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("scans", nargs="*", type=Path, help="real scans: .ply, .pcd, or text that starts each line with x y z")
    add("--kernels", nargs="*", default=["chamfer", "knn5", "knn16", "fps"], help="knn takes any k")
    add("--kinds", nargs="*", default=list(KINDS), choices=KINDS, metavar="KIND", help="generated inputs")
    add("--sizes", nargs="*", type=int, default=[2048, 100_000, 1_000_000], help="their points")
    add("--patience", type=float, default=15, help="seconds to wait for one setting of a peer")
    add("--build", type=Path, default=Path("build"), help="the build folder")
    add("--results", type=Path, help="a JSON file that gathers the rows of several runs")
    add("--chart", type=Path, help="a picture to write")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})  # Before the peers load, and count their cores.
    libraries = import_module("peer_kernels").Libraries.load(arguments.build)
    inputs = [(kind, partial(generated, kind, size)) for size in arguments.sizes for kind in arguments.kinds]
    inputs += [(path.stem, partial(scanned, path)) for path in arguments.scans]

    kept = arguments.results and arguments.results.exists()
    rows: dict[str, Row] = json.loads(arguments.results.read_text()) if kept else {}
    for name, make in inputs:
        pairs = make()
        for kernel in arguments.kernels:
            if kernel == "fps" and name in KINDS.keys() - SAMPLED.keys():
                continue
            case = {"kernel": kernel, "input": name, "points": max(map(len, pairs[0]))}
            rows["{kernel}/{input}/{points}".format(**case)] = case | measure(
                libraries, kernel, pairs, arguments.patience
            )
            if arguments.results:
                arguments.results.write_text(json.dumps(rows))

    print("nanoflann {}.{}.{}\n".format(*f"{libraries.nanoflann.nanoflann_version():x}"))
    print_tables(list(rows.values()))
    if arguments.chart:
        draw_chart(list(rows.values()), arguments.chart)
    if any(name not in INEXACT for row in rows.values() for name in row["differs"]):
        sys.exit("Some answers differ.")


if __name__ == "__main__":
    main()
