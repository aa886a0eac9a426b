import csv
import math
import statistics
import subprocess

from support import MRC, CommandTest


class Shipped(CommandTest):
    def setUp(self):
        super().setUp()
        self.mrc("synth plant -o plants --count 3 --form grass --scans --occluded 1 --seed 77")

    def test_the_default_prior_needs_no_options_and_improves_scans(self):
        self.mrc("complete plants/scan -o out")
        self.assertLess(self.json("eval out plants/truth")["cd"], self.json("eval plants/scan plants/truth")["cd"])
        rows = self.read_ply("out/plant-0000.ply")
        self.assertEqual({row[4] for row in rows if not row[3]}, {1})
        self.assertTrue(all(0 < row[4] <= 1 for row in rows if row[3]))
        self.assertGreater(statistics.median(row[4] for row in rows if row[3]), 0.75)

    def test_a_least_confidence_holds_for_every_point_and_the_report_states_its_tolerance(self):
        scan = "plants/scan/plant-0000.ply"
        self.mrc(f"complete {scan} -o out.ply --min-confidence 0.6 --report r.csv")
        self.assertTrue(0.6 <= min(row[4] for row in self.read_ply("out.ply") if row[3]) < 0.7)
        tolerance = float(next(csv.DictReader(self.read("r.csv").decode().splitlines()))["tolerance"])
        info = self.json(f"info {scan}")
        self.assertTrue(0.0049 < tolerance / math.dist(info["min"], info["max"]) < 0.02)

    def test_a_generated_plant_has_its_organs(self):
        self.assertIn(b"property int organ", self.read("plants/truth/plant-0000.ply"))
        rows = self.read_ply("plants/truth/plant-0000.ply")
        self.assertEqual(min(rows, key=lambda row: row[0] ** 2 + row[1] ** 2 + row[2] ** 2)[3], 1)
        self.assertLessEqual({1, 2, 3}, {row[3] for row in rows})

    def test_a_foreign_scan_comes_back_unchanged_unless_forced(self):
        scan = "data/scan/carton-0000.ply"
        self.assertIn("refused", self.mrc(f"complete {scan} -o out.ply --report r.csv").stderr)
        self.assertEqual([row[:3] for row in self.read_ply("out.ply")], self.read_ply(scan))
        self.assertEqual(next(csv.DictReader(self.read("r.csv").decode().splitlines()))["status"], "refused")
        self.assertNotIn("refused", self.mrc(f"complete {scan} -o out.ply --force").stderr)

    def test_variants_samples_and_morphs_differ(self):
        self.mrc("complete plants/scan/plant-0000.ply -o variants --variants 3 --jitter 0.5 --preset fast")
        self.mrc("sample -o samples --count 3 --prior carton")
        self.mrc("morph plants/truth/plant-0000.ply plants/truth/plant-0001.ply -o morphs --count 3")
        for folder in ("variants", "samples", "morphs"):
            self.assertEqual(len({path.read_bytes() for path in (self.folder / folder).iterdir()}), 3)

    def test_a_prior_adapts_to_new_shapes(self):
        self.mrc("synth scan plants/truth -o virtual --count 2")
        self.mrc("train plants/truth --from carton -o mine.safetensors --steps 2")
        self.assertEqual(self.json("info mine.safetensors")["data"]["clouds"], 3)
        self.mrc("complete virtual -o out --prior mine.safetensors --preset fast")
        self.assertEqual(len(list((self.folder / "out").iterdir())), 6)

    def test_both_of_the_plant_prior_s_models_adapt_unless_one_is_named(self):
        train = "train plants/truth/plant-0000.ply --from plant --batch 2 --steps 3"
        self.mrc(f"{train} -o both.safetensors --sparse-batch 1")
        info = self.json("info both.safetensors")
        self.assertEqual((info["model"], info["steps"], info["sparse"]["training"]["batch"]), ("sparse", 3, 1))
        self.mrc("complete plants/scan -o out --prior both.safetensors --preset fast --force")
        self.assertLess(self.json("eval out plants/truth")["cd"], self.json("eval plants/scan plants/truth")["cd"])
        self.fails(f"{train} -o both.safetensors --resume --sparse-rate 0.1", "other settings", code=2)
        self.mrc(f"{train} -o coarse.safetensors --model compact")
        self.assertEqual(self.json("info coarse.safetensors")["model"], "compact")
        self.fails(f"{train} -o p.safetensors --model compact --sparse-batch 1", "needs --model sparse", code=2)
        self.fails(f"{train} -o p.safetensors --sparse-widths 64,64,64,48,32,20", "multiples of 16", code=2)

    def test_cuda_without_a_device_is_a_plain_error(self):
        arguments = [MRC, "complete", "plants/scan", "-o", "out", "--device", "cuda"]
        hidden = {"CUDA_VISIBLE_DEVICES": ""}
        done = subprocess.run(arguments, cwd=self.folder, env=hidden, capture_output=True, text=True)
        self.assertEqual(done.returncode, 1)
        self.assertIn("CUDA is not available", done.stderr)
        self.assertFalse((self.folder / "out").exists())
