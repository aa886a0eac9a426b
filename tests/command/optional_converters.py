"""The converters, on files of the published layouts. Only reading a checkpoint needs PyTorch."""

import json
import subprocess
import sys
import unittest
from pathlib import Path

from support import CommandTest

TOOLS = Path(__file__).parents[2] / "tools"
sys.path.append(str(TOOLS))

try:
    import convert_shapeinversion
    import h5py
    import numpy as np
except ImportError:
    np = None

WIDTHS, DEGREES, SUPPORT, CRITIC_WIDTHS = [5, 7, 6, 4, 3], [2, 3, 2, 8], 2, [3, 6, 9, 11]


def leaky(x):
    return np.maximum(x, 0.2 * x)


def turned(cloud):
    return cloud @ np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])


def random_networks():
    """The state dicts of a generator and a discriminator. The generator ignores its latent, so its cloud is known."""
    random = np.random.default_rng(1)
    generator, discriminator, parents = {}, {}, 1
    for level, (width, out, degree) in enumerate(zip(WIDTHS, WIDTHS[1:], DEGREES, strict=False)):
        shapes = {"W_branch": (parents, width, degree * width), "W_loop.0.weight": (SUPPORT * width, width)}
        shapes |= {"W_loop.1.weight": (out, SUPPORT * width)} | ({"bias": (1, degree, out)} if out != 3 else {})
        shapes |= {f"W_root.{i}.weight": (out, WIDTHS[i]) for i in range(level + 1)}
        generator |= {f"gcn.TreeGCN_{level}.{key}": random.normal(0, 0.4, shape) for key, shape in shapes.items()}
        generator[f"gcn.TreeGCN_{level}.W_root.0.weight"] *= 0
        parents *= degree
    generator["gcn.TreeGCN_0.W_branch"] *= 0
    shapes = {f"fc_layers.{i}": (CRITIC_WIDTHS[i + 1], CRITIC_WIDTHS[i], 1) for i in range(3)}
    for key, shape in (shapes | {"final_layer.0": (8, 11), "final_layer.2": (4, 8), "final_layer.4": (1, 4)}).items():
        discriminator |= {f"{key}.weight": random.normal(size=shape), f"{key}.bias": random.normal(size=shape[0])}
    return generator, discriminator


def generate(state):
    tree = [np.zeros((1, WIDTHS[0]))]
    for level in range(len(DEGREES)):
        own = {key.split(".", 2)[2]: value for key, value in state.items() if f"_{level}." in key}
        children = leaky(np.einsum("pi,pio->po", tree[-1], own["W_branch"])).reshape(-1, WIDTHS[level])
        out = children @ own["W_loop.0.weight"].T @ own["W_loop.1.weight"].T
        for i, nodes in enumerate(tree):
            out += np.repeat(nodes @ own[f"W_root.{i}.weight"].T, len(out) // len(nodes), axis=0)
        tree.append(leaky(out + np.tile(own["bias"][0], (len(tree[-1]), 1))) if "bias" in own else out)
    return tree[-1]


def score(cloud, point_layers, head_layers):
    for weights, bias in point_layers:
        cloud = leaky(cloud @ weights + bias)
    x = cloud.max(axis=0)
    for weights, bias in head_layers:
        x = leaky(x @ weights + bias)
    return x.item()


@unittest.skipUnless(np, "needs NumPy and h5py")
class ConverterTest(CommandTest):
    def convert(self, script, arguments, complaint=None):
        before = self.files()
        command = [sys.executable, "-B", TOOLS / script, *arguments.split()]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 1 if complaint else 0, done.stderr)
        if complaint:
            self.assertRegex(done.stderr, f"(?m)^cannot convert .*{complaint}")
            self.assertEqual(self.files(), before)

    def write_crn(self, split, **changes):
        shapes = np.random.default_rng(2).uniform(-0.5, 0.5, (5, 96, 3)).astype(np.float32)
        content = {"complete_pcds": shapes, "incomplete_pcds": shapes[:, :40], "labels": [3.0, 0, 3, 7, 3]} | changes
        with h5py.File(self.folder / f"{split}_data.h5", "w") as file:
            file.update({key: value for key, value in content.items() if value is not None})
        return shapes


class Crn(ConverterTest):
    def test_shapes_and_cases_go_by_class_with_z_up(self):
        self.write_crn("train")
        shapes = turned(self.write_crn("test"))
        self.convert("convert_crn.py", ". -o crn")
        names = sorted(path.name for path in (self.folder / "crn/train").iterdir())
        self.assertEqual(names, ["chair.npy", "plane.npy", "watercraft.npy"])
        np.testing.assert_array_equal(np.load(self.folder / "crn/train/chair.npy"), shapes[::2])
        np.testing.assert_array_equal(self.read_ply("crn/test/watercraft/truth/0003.ply"), shapes[3])
        np.testing.assert_array_equal(self.read_ply("crn/test/chair/scan/0004.ply"), shapes[4, :40])
        self.assertEqual(self.json("eval crn/test/chair/scan crn/test/chair/truth")["precision"], 100)
        self.convert("convert_crn.py", ". -o crn", "exists already")

    def test_other_layouts_are_named(self):
        self.convert("convert_crn.py", ". -o crn", "a folder with train_data.h5")
        self.write_crn("train")
        for change, complaint in [
            ({"incomplete_pcds": None}, "has no incomplete_pcds"),
            ({"labels": [0, 1, 2, 3, 8]}, "labels from 0 to 7"),
            ({"complete_pcds": np.zeros((5, 3, 96))}, r"the shape \(5, 3, 96\)"),
        ]:
            self.write_crn("test", **change)
            self.convert("convert_crn.py", ". -o crn", complaint)


class ShapeInversion(ConverterTest):
    def setUp(self):
        super().setUp()
        self.generator, self.discriminator = random_networks()
        convert_shapeinversion.convert_networks(self.generator, self.discriminator, self.folder / "p.safetensors")

    def test_the_generator_draws_the_same_cloud_with_z_up(self):
        self.mrc("sample --prior p.safetensors -o drawn --count 1")
        drawn = self.read_ply("drawn/sample-0000.ply")
        np.testing.assert_allclose(drawn, turned(generate(self.generator)), atol=1e-5)

    def test_each_discriminator_gives_the_same_score(self):
        content = self.read("p.safetensors")
        start = 8 + int.from_bytes(content[:8], "little")

        def stored(name):
            entry = json.loads(content[8:start])[name]
            return np.frombuffer(content[start:][slice(*entry["data_offsets"])], "<f4").reshape(entry["shape"])

        state, cloud = self.discriminator, generate(self.generator)
        keys = [key.removesuffix(".bias") for key in state if key.endswith(".bias")]
        theirs = [(np.atleast_2d(state[f"{key}.weight"].squeeze()).T, state[f"{key}.bias"]) for key in keys]
        for level in range(3):
            names = [
                f"discriminator.{level}.{name}"
                for name in ["point.0", "point.1", "pooled", "head.0", "head.1", "head.2"]
            ]
            ours = [(stored(f"{name}.weights"), stored(f"{name}.bias")) for name in names]
            ours[2] = ours[2][0].T, ours[2][1]
            self.assertAlmostEqual(score(turned(cloud), ours[:3], ours[3:]), score(cloud, theirs[:3], theirs[3:]), 4)

    def test_the_prior_completes_the_benchmark(self):
        shapes = np.stack(5 * [generate(self.generator)])
        self.write_crn("test", complete_pcds=shapes, incomplete_pcds=shapes[:, :40])
        self.convert("convert_crn.py", ". -o crn")
        for options in "", "--single-resolution":
            self.mrc(f"complete crn/test/chair/scan -o out --prior p.safetensors --generated-only --steps 2 {options}")
            self.assertEqual(self.json("eval out crn/test/chair/truth --raw-units --threshold 0.001")["f1"], 100)

    def test_other_networks_are_named(self):
        output = self.folder / "other.safetensors"
        with self.assertRaisesRegex(ValueError, "loop_non_linear"):
            convert_shapeinversion.convert_networks({"gcn.TreeGCN_0.W_loop.2.weight": 0}, self.discriminator, output)
        del self.generator["gcn.TreeGCN_1.bias"]
        with self.assertRaisesRegex(ValueError, "no tensor 'gcn.TreeGCN_1.bias'"):
            convert_shapeinversion.convert_networks(self.generator, self.discriminator, output)
