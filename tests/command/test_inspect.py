from support import CommandTest


class Inspect(CommandTest):
    def test_info_gives_count_and_bounds(self):
        self.write_ply("a.ply", [(1, 2, 3), (-1, 5000000.25, 0), ("inf", 0, 0)])
        info = self.json("info a.ply")
        self.assertEqual((info["points"], info["min"], info["max"]), (2, [-1, 2, 0], [1, 5000000.25, 3]))

    def test_eval_matches_a_case_worked_by_hand(self):
        self.write_ply("truth.ply", [(0, 0, 0), (10, 0, 0)])
        self.write_ply("output.ply", [(0, 0, 0), (10, 1, 0)])
        scores = self.json("eval output.ply truth.ply")
        for key, expected in {"cd": 100, "cd_p": 5, "f1": 50, "ucd": 50, "uhd": 10}.items():
            self.assertAlmostEqual(scores[key], expected, places=3)
        self.assertAlmostEqual(self.json("eval output.ply truth.ply --raw-units")["cd"], 1e4)

    def test_eval_pairs_folders_and_hides_no_failure(self):
        scores = self.json("eval data/scan data/truth")
        self.assertEqual((scores["clouds"], scores["precision"]), (4, 100))
        self.assertLess(scores["recall"], 90)
        (self.folder / "data/scan/carton-0001.ply").unlink()
        self.fails("eval data/scan data/truth", "carton-0001.ply: no such file")

    def test_quality_takes_the_scans_from_the_outputs_and_groups_kinds(self):
        self.mrc("complete data/scan -o out --prior carton --preset fast")
        table = self.json("eval out data/truth --quality")
        self.assertEqual(table, self.json("eval out data/truth --quality --scans data/scan"))
        self.assertAlmostEqual(table["scan"]["cd"], self.json("eval data/scan data/truth")["cd"], 3)
        self.assertEqual(table["scan"]["filled"], 0)
        self.assertGreater(table["output"]["filled"], 20)
        for path, kind in zip(sorted((self.folder / "out").iterdir()), ("side", "top", "top", "whole"), strict=True):
            path.rename(path.with_suffix(f".{kind}.ply"))
        groups = [name for name in self.json("eval out data/truth --quality --dense") if name.endswith("output")]
        self.assertEqual(groups, ["partial output", "side output", "top output", "whole output"])

    def test_a_mesh_is_its_surface(self):
        (self.folder / "square.obj").write_text("v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nf 1 2 3 4\n")
        self.write_ply("grid.ply", [(x / 50, 0, z / 50) for x in range(51) for z in range(51)])
        self.assertEqual(self.json("eval grid.ply square.obj")["f1"], 100)
        self.mrc("synth scan square.obj -o scans")
        self.mrc("morph square.obj grid.ply -o morphs --count 2 --prior carton")

    def test_wrong_usage_has_its_own_exit_code(self):
        for arguments in ("", "polish", "info", "complete a.ply", "info a.ply --up w"):
            self.fails(arguments, code=2)
