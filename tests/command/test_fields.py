import math

from support import CommandTest

COMPLETE = "complete --prior carton --preset fast"


class Fields(CommandTest):
    def setUp(self):
        super().setUp()
        self.scan = self.read_ply("data/scan/carton-0000.ply")

    def test_added_points_take_the_fields_of_the_nearest_point(self):
        rows = [(*point, 0.5, i % 256, i // 256, 9) for i, point in enumerate(self.scan)]
        for header in ("x y z intensity R G B\n", ""):
            (self.folder / "in.xyz").write_text(header + "".join(" ".join(map(str, row)) + "\n" for row in rows))
            self.mrc(f"{COMPLETE} in.xyz -o out.ply")
            added = self.read_ply("out.ply")[len(rows) :]
            self.assertGreater(len(added), 100)
            for row in added[::20]:
                self.assertEqual(row[3:8], (*min(rows, key=lambda r, p=row: math.dist(r[:3], p[:3]))[3:], 1))

    def test_normals_face_outwards_and_a_scans_own_are_kept(self):
        self.mrc(f"{COMPLETE} data/scan/carton-0000.ply -o out.ply --normals")
        rows = self.read_ply("out.ply")
        self.assertLess(max(abs(math.hypot(*row[-3:]) - 1) for row in rows), 1e-5)
        outwards = [any(abs(n) > 0.9 and n * p > 0 for p, n in zip(row[:3], row[-3:], strict=True)) for row in rows]
        self.assertGreater(sum(outwards), 0.6 * len(rows))

        names = [f"float {name}" for name in ("x", "y", "z", "nx", "ny", "nz")]
        self.write_ply("in.ply", [(*point, 0, 0, 2) for point in self.scan], names)
        self.mrc(f"{COMPLETE} in.ply -o out.ply")
        lengths = [round(math.hypot(*row[3:6]), 4) for row in self.read_ply("out.ply")]
        self.assertEqual(lengths, [2] * len(self.scan) + [1] * (len(rows) - len(self.scan)))

    def test_source_rows_skip_the_dropped_points(self):
        self.write_ply("in.ply", [self.scan[0], ("nan", 0, 0), *self.scan[1:]])
        self.mrc(f"{COMPLETE} in.ply -o out.csv --source-rows")
        rows = [row["source_row"] for row in self.report("out.csv")]
        self.assertEqual((rows[:3], rows[-1]), (["1", "3", "4"], "0"))

    def test_a_refused_scan_keeps_its_fields_even_with_generated_only(self):
        self.write_ply(
            "in.ply", [(*point, 7) for point in self.scan], ("double x", "double y", "double z", "uchar label")
        )
        self.assertIn("refused", self.mrc("complete in.ply -o out.ply --generated-only").stderr)
        self.assertEqual(self.read_ply("out.ply"), [(*point, 7, 0, 1) for point in self.scan])

    def test_a_format_without_fields_says_so(self):
        self.assertIn(
            "cannot hold the field 'generated'", self.mrc(f"{COMPLETE} data/scan/carton-0000.ply -o out.npy").stderr
        )
