import subprocess
import unittest
from pathlib import Path

from support import MRC, CommandTest

EXAMPLE = Path(MRC).with_name("07_complete_a_plot")
PRIOR = Path(MRC).parent.parent / "share/mrc/priors/carton.safetensors"
CRS = b'PROJCS["WGS 84 / UTM zone 33N",UNIT["metre",1]]\0'


@unittest.skipUnless(EXAMPLE.exists(), "needs 'tools/build examples'")
class Example(CommandTest):
    def test_the_example_writes_what_the_command_does(self):
        scans = [self.read_ply(f"data/scan/carton-000{i}.ply") for i in range(2)]
        rows = [(4e5 + 3 * i + x, 5e6 + y, z, i + 1, 9) for i, scan in enumerate(scans) for x, y, z in scan]
        self.write_las("plot.las", rows, CRS)

        self.mrc("complete plot.las -o command.las --prior carton --by point_source_id --report command.csv")
        arguments = [EXAMPLE, PRIOR, "plot.las", "point_source_id", "example.las", "example.csv"]
        subprocess.run(arguments, cwd=self.folder, check=True)
        self.assertEqual(self.read("example.las"), self.read("command.las"))
        self.assertIn(CRS, self.read("example.las"))
        self.assertGreater(self.json("info example.las")["points"], len(rows))
        self.assertEqual([row["plant"] for row in self.report("example.csv")], ["1", "2"])
        for ours, theirs in zip(self.report("example.csv"), self.report("command.csv"), strict=True):
            self.assertLessEqual(ours.items(), theirs.items())
