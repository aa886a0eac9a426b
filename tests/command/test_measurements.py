import json

from support import CommandTest

COMPLETE = "complete --prior carton --preset fast"


class Measurements(CommandTest):
    def setUp(self):
        super().setUp()
        self.scan = [
            (round(x + 3, 3), round(y + 3, 3), round(z + 3, 3))
            for x, y, z in self.read_ply("data/scan/carton-0000.ply")
        ]
        self.write_ply("clean.ply", self.scan)

    def row(self, name, options=""):
        self.mrc(f"{COMPLETE} {name} -o out.ply --report r.json {options}")
        (row,) = json.loads(self.read("r.json"))
        return row

    def test_points_that_are_no_measurement_pass_through_and_are_counted(self):
        clean = self.row("clean.ply")
        ghost = [(x + 2, y, z) for x, y, z in self.scan[:60]]
        self.write_ply("origin.ply", self.scan + 60 * [(0, 0, 0)])
        self.write_ply("sentinel.ply", self.scan + [(x, y, -9999) for x, y, _ in ghost])
        for name, kind in ("withheld", 129), ("noise", 7):
            self.write_las(f"{name}.las", [(*p, 0, 1) for p in self.scan] + [(*p, 0, kind) for p in ghost])
        for name in "origin.ply", "sentinel.ply", "withheld.las", "noise.las":
            with self.subTest(name):
                row = self.row(name)
                self.assertEqual((row["measured"], row["unmeasured"]), (len(self.scan), 60))
                self.assertAlmostEqual(row["hull_volume_before"] / clean["hull_volume_before"], 1, 3)
                self.assertEqual(self.json("info out.ply")["points"], len(self.scan) + 60 + row["added"])
                self.assertLess(self.json(f"eval {name} clean.ply")["cd"], 1e-3)

    def test_added_points_are_not_measured_the_next_time(self):
        first = self.row("clean.ply")
        (self.folder / "out.ply").rename(self.folder / "once.ply")
        again = self.row("once.ply")
        self.assertEqual((again["measured"], again["unmeasured"]), (first["measured"], first["added"]))
        self.assertEqual(again["hull_volume_after"], first["hull_volume_after"])
        self.assertEqual(self.json("info out.ply")["measured"], len(self.scan))
        self.assertLess(self.json("eval once.ply clean.ply")["precision"], 90)

    def test_a_scans_fields_with_our_names_are_kept(self):
        names = ["double x", "double y", "double z", "uchar generated", "uchar Confidence", "uchar source_row"]
        self.write_ply("own.ply", [(*point, 5, 6, 7) for point in self.scan], names)
        self.mrc(f"{COMPLETE} own.ply -o out.csv --source-rows")
        row = {name.lower(): value for name, value in self.report("out.csv")[0].items()}
        self.assertEqual([row[f"scan_{name.split()[1].lower()}"] for name in names[3:]], ["5", "6", "7"])
        self.assertEqual([row[name] for name in ("generated", "confidence", "source_row")], ["0", "1", "1"])

    def test_a_line_is_refused(self):
        for x, y, z in (0, 0, 1), (0.5, -0.2, 1), (1, 1, 0):
            self.write_ply("line.ply", [(1 + i * x, 1 + i * y, 1 + i * z) for i in range(200)])
            self.assertIn("one line", self.row("line.ply")["message"])
