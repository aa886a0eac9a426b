"""Both models' outputs, losses, gradients and optimiser steps, against bench/'s separate versions in PyTorch."""

import os
import subprocess
import sys
import tempfile
import unittest
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).parents[2]
MRC = Path(os.environ["MRC"])
PROGRAM = MRC.with_name("mrc_dump_steps")
PAPER = "--model paper --widths 24,32,32,16 --degrees 1,2,4,32 --support 3 --point-widths 16,32,64 --batch 2 --steps 2"


@unittest.skipUnless(all(map(find_spec, ["torch", "safetensors", "pykdtree"])), "needs PyTorch, safetensors, pykdtree")
class Agreement(unittest.TestCase):
    def check(self, prior):
        command = [sys.executable, "-B", "bench/check_against_torch.py", prior, "--program", PROGRAM]
        self.assertEqual(subprocess.run(command, cwd=ROOT).returncode, 0)

    def test_paper_model(self):
        with tempfile.TemporaryDirectory() as folder:
            for arguments in "synth carton -o data --count 4", f"train data -o paper.safetensors {PAPER}":
                subprocess.run([MRC, *arguments.split(), "--quiet"], cwd=folder, check=True)
            self.check(Path(folder, "paper.safetensors"))

    def test_compact_model(self):
        self.check("priors/plant.safetensors")
