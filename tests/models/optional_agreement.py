"""Both models' outputs, losses, gradients and optimiser steps, against bench/'s separate versions in PyTorch."""

import os
import subprocess
import sys
import unittest
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).parents[2]
PROGRAM = Path(os.environ["MRC"]).with_name("mrc_dump_steps")


@unittest.skipUnless(all(map(find_spec, ["torch", "safetensors", "pykdtree"])), "needs PyTorch, safetensors, pykdtree")
class Agreement(unittest.TestCase):
    def check(self, prior):
        command = [sys.executable, "-B", "bench/check_against_torch.py", prior, "--program", PROGRAM]
        self.assertEqual(subprocess.run(command, cwd=ROOT).returncode, 0)

    def test_paper_model(self):
        self.check("tests/format1/paper.safetensors")

    def test_compact_model(self):
        self.check("priors/plant.safetensors")
