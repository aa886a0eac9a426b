"""Runs the mrc command, named by the MRC variable, in a temporary folder."""

import csv
import json
import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

MRC = os.path.abspath(os.environ["MRC"])
SMALL = "--widths 8,16,16 --degrees 2,4,16 --support 2 --point-widths 16,32 --head-widths 8 --batch 4"


class CommandTest(unittest.TestCase):
    def setUp(self):
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)
        self.mrc("synth carton -o data --count 4 --points 300 --scans --occluded 0 --noise 0")

    def mrc(self, arguments, code=0):
        done = subprocess.run([MRC, *arguments.split()], cwd=self.folder, capture_output=True, text=True, timeout=120)
        self.assertEqual(done.returncode, code, done.stderr)
        return done

    def fails(self, arguments, *phrases, code=1):
        """Requires a message with these phrases, and that no file appears or changes."""
        before = self.files()
        message = self.mrc(arguments, code).stderr
        for phrase in phrases:
            self.assertIn(phrase, message)
        self.assertEqual(self.files(), before)

    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def json(self, arguments):
        return json.loads(self.mrc(arguments + " --json").stdout)

    def read(self, name):
        return (self.folder / name).read_bytes()

    def report(self, name):
        return list(csv.DictReader(self.read(name).decode().splitlines()))

    def write_ply(self, name, rows, properties=("double x", "double y", "double z")):
        header = ["ply", "format ascii 1.0", f"element vertex {len(rows)}", *(f"property {p}" for p in properties)]
        lines = [*header, "end_header", *(" ".join(map(str, row)) for row in rows)]
        (self.folder / name).write_text("\n".join(lines) + "\n")

    def write_las(self, name, rows, crs=b""):
        """LAS 1.2 in millimetres. Rows are x, y, z, the source's id and the byte of the class and its flags."""
        record = struct.pack("<H16sHH32s", 0, b"LASF_Projection", 2112, len(crs), b"") + crs if crs else b""
        corner = [min(row[axis] for row in rows) for axis in range(3)]
        header = struct.pack("<4s20xBB68xHIIBHI20x", b"LASF", 1, 2, 227, 227 + len(record), bool(crs), 0, 20, len(rows))
        header += struct.pack("<6d48x", 0.001, 0.001, 0.001, *corner)
        points = b""
        for *point, source, kind in rows:
            steps = [round(1000 * (value - low)) for value, low in zip(point, corner, strict=True)]
            points += struct.pack("<3iHBBbBH", *steps, 100, 9, kind, 0, 0, source)
        (self.folder / name).write_bytes(header + record + points)

    def read_ply(self, name):
        header, body = self.read(name).split(b"end_header\n", 1)
        codes = {"double": "d", "float": "f", "uchar": "B", "int": "i"}
        types = [line.split()[1] for line in header.decode().splitlines() if line.startswith("property")]
        return list(struct.iter_unpack("<" + "".join(codes[t] for t in types), body))
