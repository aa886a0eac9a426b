"""Times each feature through the API and the command, and the file readers beside their peers.

Run it from the top of the source tree, after tools/build. It needs numpy, open3d, laspy[lazrs] and GNU time.
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import laspy
import numpy as np
import open3d

MRC = str(Path("build/bin/mrc").resolve())
SIZES = {"small": 2_000, "large": 1_000_000, "huge": 10_000_000}
READERS: dict[str, dict[str, Callable[[str], object]]] = {
    "ply": {"Open3D": open3d.io.read_point_cloud, "Open3D tensor": open3d.t.io.read_point_cloud},
    "pcd": {"Open3D": open3d.io.read_point_cloud, "Open3D tensor": open3d.t.io.read_point_cloud},
    "las": {"laspy, records only": laspy.read, "laspy, with coordinates": lambda name: laspy.read(name).xyz},
    "laz": {"laspy, with coordinates": lambda name: laspy.read(name).xyz},
    "xyz": {"numpy.loadtxt": np.loadtxt},
    "csv": {"numpy.loadtxt": partial(np.loadtxt, delimiter=",", skiprows=1)},
    "npy": {"numpy.load": np.load},
}
COMMANDS = {
    "fast": "complete {0}.ply -o out/c.ply --preset fast",
    "best": "complete {0}.ply -o out/c.ply --preset best",
    "traits": "complete {0}.ply -o out/c.ply --report out/report.csv",
    "normals": "complete {0}.ply -o out/c.ply --normals",
    "picture": "complete {0}.ply -o out/c.ply --preview out/c.png",
    "page": "complete {0}.ply -o out/c.ply --preview out/c.html",
    "default": "complete {0}.ply -o out/c.ply",
    "eval": "eval out/c.ply {0}.ply",
}


def best_of(work: Callable[[], object], seconds: float = 0.5) -> float:
    """In milliseconds, of at least two runs."""
    times: list[float] = []
    while len(times) < 2 or sum(times) < seconds:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1e3 * min(times)


def mrc(folder: Path, arguments: str) -> None:
    command = ["time", "-f", "%M", "-o", "out/peak", MRC, *arguments.split(), "--quiet"]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)


def peak_bytes(folder: Path) -> int:
    """Of the last command."""
    return 1024 * int((folder / "out/peak").read_text())


def make_files(folder: Path) -> None:
    """A coloured scan of a generated plant, in map coordinates, written by the peers."""
    (folder / "out").mkdir(exist_ok=True)
    shutil.copy("priors/plant.safetensors", folder / "out")
    mrc(folder, "synth plant -o out --form grass --scans --occluded 1 --noise 0 --points 100000 --seed 12")
    scan = np.asarray(open3d.io.read_point_cloud(str(folder / "out/scan/plant-0000.ply")).points)
    scan /= np.ptp(scan, axis=0).max()
    random = np.random.default_rng(0)
    for name, count in SIZES.items():
        xyz = random.choice(scan, count) + random.normal(0, 1e-3, (count, 3)) + [4e5, 5e6, 100]
        colours = random.integers(0, 256, (count, 3))
        cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(xyz))
        cloud.colors = open3d.utility.Vector3dVector(colours / 255)
        open3d.io.write_point_cloud(str(folder / f"{name}.ply"), cloud)
        if name == "huge":
            continue
        open3d.io.write_point_cloud(str(folder / f"{name}.pcd"), cloud.translate([-4e5, -5e6, 0]))
        header = laspy.LasHeader(point_format=7, version="1.4")
        header.scales, header.offsets = [1e-4] * 3, [4e5, 5e6, 0]
        las = laspy.LasData(header)
        las.xyz = xyz
        las.red, las.green, las.blue = 257 * colours.T
        for extension in ("las", "laz"):
            las.write(folder / f"{name}.{extension}")
        np.save(folder / f"{name}.npy", xyz)
        np.savetxt(folder / f"{name}.xyz", xyz, fmt="%.4f")
        table = np.column_stack([xyz, colours])
        np.savetxt(folder / f"{name}.csv", table, fmt="%.4f,%.4f,%.4f,%d,%d,%d", header="x,y,z,r,g,b", comments="")


def api_times(folder: Path, pattern: str) -> dict[str, float]:
    """Mean milliseconds, by row."""
    command = ["build/bin/mrc_bench", f"--benchmark_filter=^feature/{pattern}", "--benchmark_format=json"]
    environment = {**os.environ, "MRC_BENCH_FILES": str(folder)}
    output = subprocess.run([*command, "--benchmark_min_time=0.2"], env=environment, check=True, capture_output=True)
    return {row["name"].removeprefix("feature/"): row["real_time"] for row in json.loads(output.stdout)["benchmarks"]}


def time_files(folder: Path) -> None:
    api = api_times(folder, "(read|write)/(small|large)")
    print("| ms | Read 2000 points | Read a million | Peers | `mrc info` | Write a million |\n" + 6 * "| --- " + "|")
    for extension, readers in READERS.items():
        name = f"large.{extension}"
        ours, command = api[f"read/{name}"], best_of(partial(mrc, folder, f"info {name}"))
        times = {peer: best_of(partial(read, str(folder / name))) for peer, read in readers.items()}
        peers = "; ".join(f"{peer} {ms:.0f} ({ms / ours:.1f}x)" for peer, ms in times.items())
        small, write = api[f"read/small.{extension}"], api[f"write/{name}"]
        print(f"| .{extension} | {small:.2f} | {ours:.1f} | {peers} | {command:.0f} | {write:.0f} |")


def time_features(folder: Path) -> None:
    api = api_times(folder, f"(load|synth|({'|'.join(COMMANDS)})/(small|large))")
    print("| ms | API, 2000 points | Command | API, a million | Command |\n" + 5 * "| --- " + "|")
    for feature, command in COMMANDS.items():
        cells = []
        for size in ("small", "large"):
            if feature == "eval":
                mrc(folder, COMMANDS["default"].format(size))
            row = f"{feature}/{size}.ply"
            cells += [
                f"{api[row]:.1f}" if row in api else "",
                f"{best_of(partial(mrc, folder, command.format(size))):.0f}",
            ]
        print(f"| {feature} | {' | '.join(cells)} |")
    print(
        f"| load a prior | {api['load']:.1f} | {best_of(partial(mrc, folder, 'info out/plant.safetensors')):.0f} | | |"
    )
    synth = best_of(partial(mrc, folder, "synth plant -o out/plants --count 100")) / 100
    print(f"| generate a plant | {api['synth']:.1f} | {synth:.1f} | | |")
    mrc(folder, "synth scan out/plants -o out/scans")
    for options in ("", " --report out/report.csv"):
        batch = best_of(partial(mrc, folder, f"complete out/scans -o out/completed --force{options}")) / 100
        print(f"\nA folder of 100 scans{options}: {batch:.1f} ms each, {peak_bytes(folder) / 1e6:.0f} MB")


def time_scaling(folder: Path) -> None:
    for feature in ("default", "traits"):
        for size in ("large", "huge"):
            ms = best_of(partial(mrc, folder, COMMANDS[feature].format(size)))
            print(f"{feature}, {SIZES[size]} points: {ms:.0f} ms, {peak_bytes(folder) / SIZES[size]:.0f} bytes a point")


def main() -> None:
    parts = {"files": time_files, "features": time_features, "scaling": time_scaling}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--folder", type=Path, help="keep the inputs here, for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.folder or Path(temporary)).resolve()
        if not (folder / "huge.ply").exists():
            folder.mkdir(exist_ok=True)
            make_files(folder)
        for name, part in parts.items():
            if options.only in (None, name):
                part(folder)
                print()


if __name__ == "__main__":
    main()
