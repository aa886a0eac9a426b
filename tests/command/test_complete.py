import random

from support import SMALL, CommandTest

COMPLETE = "complete --prior p.safetensors --steps 2 --candidates 3"


class Complete(CommandTest):
    def setUp(self):
        super().setUp()
        self.mrc(f"train data/truth -o p.safetensors --model paper {SMALL} --steps 2")

    def test_measured_points_and_their_fields_come_back_exactly(self):
        draw = random.Random(1).random
        rows = [(4e5 + draw(), 5e6 + draw(), draw() / 10, i) for i in range(200)]
        self.write_ply("map.ply", [*rows, ("nan", 0, 0, 0)], ("double x", "double y", "double z", "uchar label"))
        self.assertIn("left out 1 non-finite", self.mrc(f"{COMPLETE} map.ply -o out.ply").stderr)
        output = self.read_ply("out.ply")
        self.assertEqual(output[:200], [(*row, 0, 1) for row in rows])
        self.assertEqual({row[-2] for row in output[200:]}, {1})

    def test_formats_agree_and_those_only_read_become_ply(self):
        rows = self.read_ply("data/scan/carton-0000.ply")
        (self.folder / "in").mkdir()
        (self.folder / "in/a.obj").write_text("".join("v {} {} {}\n".format(*row) for row in rows))
        (self.folder / "in/b.csv").write_text("x,y,z\n" + "".join("{},{},{}\n".format(*row) for row in rows))
        self.mrc(f"{COMPLETE} in -o out")
        self.mrc(f"{COMPLETE} in/b.csv -o b.las")
        counts = {self.json(f"info {name}")["points"] for name in ("out/a.ply", "out/b.csv", "b.las")}
        self.assertEqual(len(counts), 1)
        self.assertGreater(counts.pop(), len(rows))

    def test_a_folder_carries_on_past_a_bad_file(self):
        (self.folder / "data/scan/=bad.ply").touch()
        self.mrc(f"{COMPLETE} data/scan -o out --report report.csv", code=1)
        self.mrc(f"{COMPLETE} data/scan/carton-0002.ply -o alone.ply --threads 1")
        self.assertEqual(self.read("out/carton-0002.ply"), self.read("alone.ply"))
        rows = self.report("report.csv")
        self.assertEqual([row["status"] for row in rows], ["failed"] + 4 * ["completed"])

    def test_a_report_keeps_names_as_text(self):
        (self.folder / '=a,"b".ply').write_bytes(self.read("data/scan/carton-0000.ply"))
        self.mrc(f'{COMPLETE} =a,"b".ply -o out.ply --report report.csv')
        self.assertEqual(self.report("report.csv")[0]["scan"], '\'=a,"b".ply')

    def test_the_seed_reaches_a_morph(self):
        ends = "data/truth/carton-0000.ply data/truth/carton-0001.ply"
        for seed in 1, 2:
            self.mrc(f"morph {ends} -o morph{seed} --prior p.safetensors --count 2 --seed {seed}")
        self.assertNotEqual(self.read("morph1/morph-0000.ply"), self.read("morph2/morph-0000.ply"))

    def test_bad_scans_are_named_and_leave_no_output(self):
        (self.folder / "empty.ply").touch()
        (self.folder / "cut.ply").write_bytes(self.read("data/scan/carton-0000.ply")[:-100])
        self.write_ply("nan.ply", 40 * [("nan", "nan", "nan")])
        self.write_ply("few.ply", [(i, 0, 0) for i in range(5)])
        causes = {"empty": "is empty", "cut": "truncated", "nan": "NaN", "few": "too few points", "none": "no such"}
        for name, cause in causes.items():
            self.fails(f"{COMPLETE} {name}.ply -o out.ply", f"{name}.ply: ", cause)

    def test_bad_priors_are_named_and_leave_no_output(self):
        good = self.read("p.safetensors")
        newer = good.replace(b'"format_version":"1"', b'"format_version":"9"')
        for damaged, cause in ((good[:-9], "truncated"), (good[:-4] + b"oops", "damaged"), (newer, "newer mrc")):
            (self.folder / "p.safetensors").write_bytes(damaged)
            self.fails(f"{COMPLETE} data/scan -o out", "p.safetensors: ", cause)

    def test_no_file_replaces_another(self):
        self.fails(f"{COMPLETE} data/scan -o data/../data/scan", "would overwrite an input", code=2)
        self.fails(f"{COMPLETE} data/scan data/truth -o out", "would overwrite the output", code=2)
        self.fails(f"{COMPLETE} data/scan -o out --report p.safetensors", "would overwrite the prior", code=2)
        self.fails(f"{COMPLETE} data/scan -o one.ply", "need a folder", code=2)
