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

    def test_wrong_usage_has_its_own_exit_code(self):
        for arguments in ("", "polish", "info", "complete a.ply", "info a.ply --up w"):
            self.fails(arguments, code=2)
