"""tools/densify_plants.py, on shapes whose surface is known."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

try:
    import numpy as np
    from scipy.spatial import KDTree
except ImportError:
    np = None

SCRIPT = Path(__file__).parents[2] / "tools/densify_plants.py"


def stem_and_two_leaves(count):
    """A tube of radius 0.03, and two level discs of radius 0.15 with a gap of 0.06 between them."""
    random = np.random.default_rng(0)
    angle, share = random.uniform(0, 2 * np.pi, count), random.random(count)
    circle = np.column_stack([np.cos(angle), np.sin(angle)])
    disc = 0.15 * np.sqrt(share)[:, None] * circle
    parts = [np.column_stack([0.03 * circle, 0.4 * share, np.full(count, 1)])]
    for organ, x in [(2, -0.18), (3, 0.18)]:
        parts.append(np.column_stack([disc + [x, 0], np.full(count, 0.5), np.full(count, organ)]))
    return np.concatenate(parts)


def farthest_points(cloud, count):
    distances, chosen = np.full(len(cloud), np.inf), []
    for _ in range(count):
        chosen.append(distances.argmax())
        distances = np.minimum(distances, np.linalg.norm(cloud[:, :3] - cloud[chosen[-1], :3], axis=1))
    return cloud[chosen]


@unittest.skipUnless(np, "needs NumPy and SciPy")
class Densify(unittest.TestCase):
    def densify(self, plants, *options):
        with tempfile.TemporaryDirectory() as folder:
            source, output = Path(folder, "sparse.npy"), Path(folder, "dense.npy")
            np.save(source, plants)
            done = subprocess.run(
                [sys.executable, "-B", SCRIPT, source, output, *options], capture_output=True, text=True
            )
            return (np.load(output) if output.exists() else None), done.stderr

    def test_surfaces_are_filled_to_their_edges_and_gaps_stay_open(self):
        truth = stem_and_two_leaves(10000)
        sparse = farthest_points(truth, 800)
        spacing = np.median(KDTree(sparse[:, :3]).query(sparse[:, :3], 2)[0][:, 1])
        (dense,), _ = self.densify(sparse[None], "--points", "8000", "--organs")
        self.assertEqual((dense.shape, dense.dtype), ((8000, 4), np.float32))
        errors, nearest = KDTree(truth[:, :3]).query(dense[:, :3])
        self.assertLess(errors.max(), 0.5 * spacing)
        self.assertLess(np.percentile(KDTree(dense[:, :3]).query(truth[:, :3])[0], 99), 0.5 * spacing)
        np.testing.assert_array_equal(dense[:, 3], truth[nearest, 3])
        self.assertAlmostEqual(np.linalg.norm(dense[dense[:, 3] == 1, :2], axis=1).mean(), 0.03, delta=0.0006)

    def test_bad_input_is_named_and_nothing_is_written(self):
        cloud = np.random.default_rng(1).random((1, 50, 3))
        for plants, options, cause in [
            (cloud[0], [], "shapes x points"),
            (cloud, ["--organs"], "fourth column"),
            (cloud.repeat(2, axis=1), [], "repeated"),
        ]:
            dense, message = self.densify(plants, *options)
            self.assertIsNone(dense)
            self.assertRegex(message, f"^cannot convert .*{cause}")
