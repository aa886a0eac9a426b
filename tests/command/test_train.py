import csv
import signal
import subprocess
import time

from support import MRC, SMALL, CommandTest

TRAIN = f"train data/truth --model paper {SMALL}"
TINY_COMPACT = "--model compact --width 3 --heads 1 --encoder-blocks 0 --decoder-blocks 1 --batch 2"


class Train(CommandTest):
    def stop_midway(self, how):
        arguments = f"{TRAIN} -o broken.safetensors --minutes 1 --checkpoint-seconds 0 --threads 2 --quiet"
        with subprocess.Popen([MRC, *arguments.split()], cwd=self.folder, stderr=subprocess.DEVNULL) as process:
            while process.poll() is None and not (self.folder / "broken.checkpoint.safetensors").exists():
                time.sleep(0.01)
            time.sleep(0.05)
            process.send_signal(how)
        self.assertFalse((self.folder / "broken.safetensors").exists())
        steps = self.json("info broken.checkpoint.safetensors")["steps"] + 5
        self.mrc(f"train data/truth -o broken.safetensors --resume --steps {steps} --threads 3")
        self.mrc(f"{TRAIN} -o whole.safetensors --steps {steps} --threads 1")
        self.assertEqual(self.read("broken.safetensors"), self.read("whole.safetensors"))
        self.assertEqual(self.read("broken.training/samples.png"), self.read("whole.training/samples.png"))

    def losses(self, name):
        return list(csv.DictReader(self.read(f"{name}.training/losses.csv").decode().splitlines()))

    def test_a_killed_run_resumes_to_the_same_file(self):
        self.stop_midway(signal.SIGKILL)

    def test_an_interrupted_run_resumes_to_the_same_file(self):
        self.stop_midway(signal.SIGINT)

    def test_the_log_continues_from_the_checkpoint(self):
        self.mrc(f"{TRAIN} -o p.safetensors --steps 12")
        first, pictures = self.losses("p"), [self.read(f"p.training/{name}.png") for name in ("losses", "samples")]
        self.assertEqual(list(first[0]), ["step", "seconds", "distance", "penalty", "generator", "patches"])
        checkpoint = self.read("p.checkpoint.safetensors")
        self.mrc(f"{TRAIN} -o p.safetensors --steps 40 --resume")
        (self.folder / "p.checkpoint.safetensors").write_bytes(checkpoint)
        self.mrc(f"{TRAIN} -o p.safetensors --steps 25 --resume")
        rows = self.losses("p")
        self.assertEqual([row["step"] for row in rows], ["1", "10", "12", "20", "25"])
        self.assertEqual(rows[:3], first)
        self.assertEqual(rows, sorted(rows, key=lambda row: float(row["seconds"])))
        for name, earlier in zip(("losses", "samples"), pictures, strict=True):
            self.assertTrue(earlier.startswith(b"\x89PNG"))
            self.assertNotEqual(self.read(f"p.training/{name}.png"), earlier)
        self.mrc(f"{TRAIN} -o p.safetensors --steps 2 --overwrite")
        self.assertEqual([row["step"] for row in self.losses("p")], ["1", "2"])

    def test_drawing_samples_does_not_change_the_compact_model(self):
        train = f"train data/truth {TINY_COMPACT} --steps 3"
        self.mrc(f"{train} -o often.safetensors --checkpoint-seconds 0")
        self.mrc(f"{train} -o once.safetensors")
        self.assertEqual(self.read("often.safetensors"), self.read("once.safetensors"))
        self.assertEqual(self.read("often.training/samples.png"), self.read("once.training/samples.png"))
        self.assertEqual(list(self.losses("once")[-1]), ["step", "seconds", "distance", "confidence"])

    def test_a_resumed_run_ends_where_it_was_to(self):
        arguments = f"{TRAIN} -o p.safetensors --steps 150 --checkpoint-seconds 0 --quiet"
        with subprocess.Popen([MRC, *arguments.split()], cwd=self.folder, stderr=subprocess.DEVNULL) as process:
            while process.poll() is None and not (self.folder / "p.checkpoint.safetensors").exists():
                time.sleep(0.002)
            process.send_signal(signal.SIGINT)
        self.mrc("train data/truth -o p.safetensors --resume")
        self.assertEqual(self.json("info p.safetensors")["steps"], 150)

    def test_the_prior_records_how_it_was_trained(self):
        self.mrc(f"{TRAIN} -o p.safetensors --aligned --seed 7 --minutes 0.005")
        info = self.json("info p.safetensors")
        self.assertEqual((info["aligned"], info["training"]["seed"], info["data"]["clouds"]), (True, 7, 4))
        self.assertEqual(info["settings"]["degrees"], [2, 4, 16])
        self.assertGreater(info["steps"], 0)

    def test_earlier_work_is_not_lost(self):
        self.mrc(f"{TRAIN} -o p.safetensors --steps 2")
        self.fails(f"{TRAIN} -o p.safetensors --steps 3", "--resume", code=2)
        self.fails(f"{TRAIN} -o p.safetensors --steps 3 --resume --rate 0.5", "other settings", code=2)
        self.fails("train data/scan -o p.safetensors --steps 3 --resume", "other clouds")
        self.mrc(f"{TRAIN} -o p.safetensors --steps 1 --overwrite")
        self.assertEqual(self.json("info p.safetensors")["steps"], 1)

    def test_divergence_stops_training(self):
        self.fails(f"{TRAIN} -o p.safetensors --steps 50 --rate 1e4 --checkpoint-seconds 0", "diverged")

    def test_bad_data_and_settings_are_named(self):
        self.write_ply("data/truth/few.ply", [(i, 0, 0) for i in range(5)])
        self.fails(f"{TRAIN} -o p.safetensors --steps 1", "few.ply: too few points")
        self.fails("train data/scan -o p.safetensors --model paper --widths 8,8", "2 widths and 7 degrees", code=2)
        self.fails("train data/scan -o p.safetensors --widths 8,8", "not a setting of the compact model", code=2)
        self.fails("train data/scan -o p.safetensors --batch 2.5", "whole numbers", code=2)
        self.fails("train data/scan -o data/scan/carton-0000.ply", ".safetensors", code=2)
