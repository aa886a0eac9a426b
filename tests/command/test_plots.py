import json
import math

from support import CommandTest

COMPLETE = "complete --prior carton --preset fast --overwrite"


class Plots(CommandTest):
    def setUp(self):
        """Two cartons in map coordinates, standing on the ground at z = 100."""
        super().setUp()
        self.plants = []
        for i in range(2):
            scan = self.read_ply(f"data/scan/carton-000{i}.ply")
            base = min(z for _, _, z in scan)
            self.plants.append([(4e5 + 3 * i + x, 5e6 + y, 100.01 + z - base) for x, y, z in scan])
        self.ground = [(4e5 - 1 + 0.1 * (i % 50), 5e6 - 1 + 0.1 * (i // 50), 100.0) for i in range(1000)]

    def write_plot(self, labels, header="x,y,z,Tree ID"):
        parts = zip((self.ground, *self.plants), labels, strict=True)
        lines = [",".join(map(str, (*point, label))) for part, label in parts for point in part]
        (self.folder / "plot.csv").write_text("\n".join([header, *lines]) + "\n")

    def added(self, name, field=None, label=None):
        rows = [row for row in self.report(name) if row["generated"] == "1" and row.get(field) == label]
        return [(float(row["x"]), float(row["y"]), float(row["z"])) for row in rows]

    def alone(self, plant):
        self.write_ply("alone.ply", self.plants[plant])
        self.mrc(f"{COMPLETE} alone.ply -o alone.csv")
        added = self.added("alone.csv")
        self.assertGreater(len(added), 100)
        return added

    def assert_like_alone_above(self, floor, added, plant):
        """Points are drawn afresh between the proposed ones, so they need not be the same."""
        alone = [point for point in self.alone(plant) if point[2] >= floor]
        self.assertGreaterEqual(min(z for _, _, z in added), floor)
        self.assertAlmostEqual(len(added) / len(alone), 1, delta=0.05)
        self.assertLess(max(min(math.dist(point, other) for other in alone) for point in added[::10]), 0.05)

    def test_each_labelled_plant_is_completed_as_if_alone(self):
        self.write_plot((0, 7, 300))
        self.assertIn(
            "1000 are in no plant", self.mrc(f"{COMPLETE} plot.csv -o out.csv --by TREE_ID --report r.csv").stderr
        )
        self.assertEqual([row["plant"] for row in self.report("r.csv")], ["7", "300"])
        self.assertEqual(self.added("out.csv", "tree_id", "7"), self.alone(0))
        self.assertEqual(self.added("out.csv", "tree_id", "300"), self.alone(1))
        measured = [(float(row["x"]), float(row["y"]), float(row["z"])) for row in self.report("out.csv")]
        scan = self.ground + self.plants[0] + self.plants[1]
        self.assertEqual(measured[: len(scan)], scan)

    def test_zero_can_be_a_plant(self):
        self.write_plot((-1, 0, 1))
        self.mrc(f"{COMPLETE} plot.csv -o out.csv --by tree_id --unlabelled=-1 --report r.csv")
        self.assertEqual([row["plant"] for row in self.report("r.csv")], ["0", "1"])

    def test_labels_that_are_words_stay_text(self):
        self.write_plot(("", "=1+1", "<b>B2</b>"))
        self.mrc(f"{COMPLETE} plot.csv -o out.csv --by tree_id --report r.csv --preview page.html")
        self.assertEqual([row["plant"] for row in self.report("r.csv")], ["'=1+1", "<b>B2</b>"])
        self.assertEqual({row["tree_id"] for row in self.report("out.csv")}, {"NA", "'=1+1", "<b>B2</b>"})
        self.assertNotIn(b"<b>B2", self.read("page.html"))
        self.assertIn("cannot hold the words", self.mrc(f"{COMPLETE} plot.csv -o out.ply --by tree_id").stderr)

    def test_a_scrap_with_a_label_passes_through(self):
        self.plants[1] = self.plants[1][:5]
        self.write_plot((0, 1, 2))
        self.assertIn("too few points", self.mrc(f"{COMPLETE} plot.csv -o out.csv --by tree_id --report r.csv").stderr)
        self.assertEqual([row["status"] for row in self.report("r.csv")], ["completed", "refused"])

    def test_stems_split_a_plot_whose_ground_is_ignored(self):
        self.write_plot((2, 1, 1), "x,y,z,classification")
        (self.folder / "stems.csv").write_text("Name;Y;X\r\nwest;5000000;400000\r\neast;5000000;400003,1\r\n")
        self.mrc(f"{COMPLETE} plot.csv -o out.csv --stems stems.csv --ignore classification=2")
        self.assert_like_alone_above(100, self.added("out.csv", "plant", "east"), 1)
        (self.folder / "stems.txt").write_text("400000 5000000\n400003 5000000\n")
        self.mrc(f"{COMPLETE} plot.csv -o out.csv --stems stems.txt --ignore-below 100.005")
        self.assert_like_alone_above(100.005, self.added("out.csv", "plant", "2"), 1)
        self.assertEqual(self.report("out.csv")[0]["plant"], "0")

    def test_a_scans_own_field_of_plants_is_kept(self):
        self.write_plot((5, 6, 7), "x,y,z,plant")
        (self.folder / "stems.txt").write_text("400000 5000000\n400003 5000000\n")
        self.mrc(f"{COMPLETE} plot.csv -o out.csv --stems stems.txt --ignore plant=5")
        labels = {(row["scan_plant"], row["plant"]) for row in self.report("out.csv") if row["generated"] == "0"}
        self.assertEqual(labels, {("5", "0"), ("6", "1"), ("7", "2")})

    def test_nothing_is_generated_in_a_pot_and_no_interval_reaches_into_it(self):
        self.plants[1] = []
        self.write_plot((0, 0, 0))
        floor = (100 + max(z for _, _, z in self.plants[0])) / 2
        self.write_ply("top.ply", [point for point in self.plants[0] if point[2] >= floor])
        self.mrc(f"{COMPLETE} top.ply -o free.csv --force --generated-only --report free.json")
        self.mrc(f"{COMPLETE} plot.csv -o held.csv --force --generated-only --report held.json --ignore-below {floor}")
        free, held = (min(float(row["z"]) for row in self.report(f"{name}.csv")) for name in ("free", "held"))
        self.assertTrue(free < floor <= held)
        free, held = (json.loads(self.read(f"{name}.json"))[0]["height_high"] for name in ("free", "held"))
        self.assertLess(held, free)

    def test_a_pot_is_left_out_by_its_height(self):
        self.plants[1] = []
        self.write_plot((0, 0, 0))
        self.mrc(f"{COMPLETE} plot.csv -o out.csv --ignore-lowest 0.005 --report r.csv")
        self.assertEqual(int(self.report("r.csv")[0]["measured"]), len(self.plants[0]))
        self.assert_like_alone_above(100.005, self.added("out.csv"), 0)

    def test_a_sentinel_is_no_plant_and_labels_are_compared_as_written(self):
        for labels, plants in ((9999, 1, 2), ["1", "2"]), ((0, "1.1", "1.10"), ["1.1", "1.10"]):
            self.write_plot(labels)
            self.mrc(f"{COMPLETE} plot.csv -o out.ply --by tree_id --unlabelled {labels[0]} --report r.csv")
            self.assertEqual([row["plant"] for row in self.report("r.csv")], plants)
        self.write_plot((9999, 1, 2))
        self.mrc(f"{COMPLETE} plot.csv -o out.ply --by tree_id --report r.csv")
        self.assertEqual(len(self.report("r.csv")), 2)

    def test_mistakes_in_stems_and_labels_are_refused(self):
        self.write_ply(
            "plot.ply", [(*point, i) for i, point in enumerate(self.ground)], [f"double {n}" for n in "xyzt"]
        )
        self.fails(f"{COMPLETE} plot.ply -o out.ply --by t", "does not label plants")
        for stems, cause in (
            ("id,x,y\nA,400000,5000000\nA,400003,5000000\n", "stem 2 has the id of an earlier one"),
            ("id,x,y\n1,400000,5000000\n2,400000,5000000\n", "stem 2 is in the place of an earlier one"),
            ("4000O0,5000000\n400003,5000000\n", "4000O0"),
        ):
            (self.folder / "stems.csv").write_text(stems)
            self.fails(f"{COMPLETE} plot.ply -o out.ply --stems stems.csv", "stems.csv", cause)

    def test_mistakes_are_named(self):
        self.write_plot((0, 0, 0))
        (self.folder / "stems.txt").write_text("0 0\n")
        plot = f"{COMPLETE} plot.csv -o out.ply"
        self.fails(f"{plot} --by plant", "no field 'plant'", "'tree_id'")
        self.fails(f"{plot} --by tree_id", "no point has a label")
        self.fails(f"{plot} --ignore tree_id=pot", "holds numbers")
        self.fails(f"{plot} --ignore-below 500", "all its points are ignored")
        self.fails(f"{plot} --stems stems.txt", "same coordinates")
        self.fails(f"{plot} --ignore tree_id", "FIELD=VALUE", code=2)
