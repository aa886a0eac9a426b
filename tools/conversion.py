"""What the scripts that convert data share."""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np


def with_z_up(xyz: np.ndarray) -> np.ndarray:
    """Turns the last axis out of CRN's frame, where y is up and shapes are symmetric in z.

    In mrc's, z is up and the compact model mirrors in y. Distances do not change.
    """
    return np.stack([xyz[..., 0], -xyz[..., 2], xyz[..., 1]], axis=-1)


def run(convert: Callable[[Path, Path], None], source: Path, output: Path) -> None:
    """Makes a new file or folder, whole or not at all. A failure ends the program with its cause."""
    try:
        if output.exists():
            raise FileExistsError(f"{output} exists already; choose a new name")
        output.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".mrc-", dir=output.parent) as folder:
            convert(source, Path(folder, output.name))
            Path(folder, output.name).rename(output)
    except (OSError, ValueError) as error:
        sys.exit(f"cannot convert {source}: {error}")
