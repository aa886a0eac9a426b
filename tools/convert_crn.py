#!/usr/bin/env python3
"""Converts the CRN benchmark to train/CLASS.npy, and to cases in test/CLASS/scan and test/CLASS/truth."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import h5py
import numpy as np
from conversion import run, with_z_up

CLASSES = ["plane", "cabinet", "car", "chair", "lamp", "couch", "table", "watercraft"]


def read_classes(path: Path, *keys: str) -> Iterator[tuple[str, np.ndarray, list[np.ndarray]]]:
    """For each class in the file: its name, its rows' numbers, and its clouds under each key, with z up."""
    if not h5py.is_hdf5(path):
        raise ValueError(f"{path.name} is not an HDF5 file")
    with h5py.File(path, "r") as file:
        if missing := [key for key in ("labels", *keys) if key not in file]:
            raise ValueError(f"{path.name} has no {missing[0]}")
        labels = file["labels"][()].ravel()
        stacks = [np.asarray(file[key], dtype="<f4") for key in keys]
    if labels.size == 0 or not np.isin(labels, range(len(CLASSES))).all():
        raise ValueError(f"{path.name} needs labels from 0 to {len(CLASSES) - 1}")
    for key, stack in zip(keys, stacks, strict=True):
        if stack.ndim != 3 or stack.shape[::2] != (len(labels), 3):
            raise ValueError(f"{key} in {path.name} has the shape {stack.shape}, not ({len(labels)}, points, 3)")
    for label in np.unique(labels):
        rows = np.flatnonzero(labels == label)
        yield CLASSES[int(label)], rows, [with_z_up(stack[rows]) for stack in stacks]


def write_ply(path: Path, cloud: np.ndarray) -> None:
    properties = "".join(f"property float {axis}\n" for axis in "xyz")
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {len(cloud)}\n{properties}end_header\n"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(header.encode() + cloud.tobytes())


def convert(folder: Path, output: Path) -> None:
    train, test = folder / "train_data.h5", folder / "test_data.h5"
    if not train.exists() and not test.exists():
        raise ValueError(f"expected a folder with {train.name} or {test.name}")
    if train.exists():
        (output / "train").mkdir(parents=True)
        for name, _, (shapes,) in read_classes(train, "complete_pcds"):
            np.save(output / "train" / f"{name}.npy", shapes)
    if test.exists():
        for name, rows, (scans, truths) in read_classes(test, "incomplete_pcds", "complete_pcds"):
            for row, scan, truth in zip(rows, scans, truths, strict=True):
                write_ply(output / "test" / name / "scan" / f"{row:04}.ply", scan)
                write_ply(output / "test" / name / "truth" / f"{row:04}.ply", truth)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder with train_data.h5, test_data.h5 or both")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a new folder")
    arguments = parser.parse_args()
    run(convert, arguments.folder, arguments.output)
