import json
import os
import resource
import signal
import subprocess
import time

from support import MRC, CommandTest

COMPLETE = "complete --prior carton --preset fast"


class Batches(CommandTest):
    def outputs(self, folder):
        return {path.name: path.read_bytes() for path in (self.folder / folder).iterdir()}

    def figures(self, report):
        rows = self.report(report)
        return [{key: row[key] for key in row if key not in ("output", "seconds")} for row in rows]

    def test_threads_and_shards_give_the_results_of_one_run(self):
        self.mrc(f"{COMPLETE} data/scan -o one --threads 1 --report one.csv")
        self.mrc(f"{COMPLETE} data/scan -o many --threads 3")
        self.assertEqual(self.outputs("many"), self.outputs("one"))
        for first, report in ((0, "shards.csv"), (1, "shards.json")):
            command = f"{MRC} {COMPLETE} data/scan -q -o from{first} --report {report} --shard"
            shards = [subprocess.Popen([*command.split(), f"{first + i}/3"], cwd=self.folder) for i in range(3)]
            self.assertEqual([shard.wait() for shard in shards], [0, 0, 0])
            self.assertEqual(self.outputs(f"from{first}"), self.outputs("one"))
        self.assertEqual(self.figures("shards.csv"), self.figures("one.csv"))
        as_json = [row["height_after"] for row in json.loads(self.read("shards.json"))]
        self.assertEqual(as_json, [float(row["height_after"]) for row in self.report("one.csv")])

    def test_a_shard_does_only_its_share(self):
        self.mrc(f"{COMPLETE} data/scan -o out --shard 2/3")
        self.assertEqual(list(self.outputs("out")), ["carton-0001.ply"])
        self.mrc(f"{COMPLETE} data/scan -o none --shard 6/9")
        self.fails(f"{COMPLETE} data/scan -o out --shard 4/3", "--shard", code=2)

    def test_a_rerun_keeps_finished_outputs_and_their_rows(self):
        (self.folder / "data/scan/carton-0000.ply").rename(self.folder / 'data/scan/=a,"b".ply')
        self.mrc(f"{COMPLETE} data/scan -o out --report r.csv")
        first, rows = self.outputs("out"), self.report("r.csv")
        times = {path: path.stat().st_mtime_ns for path in (self.folder / "out").iterdir()}
        os.utime(self.folder / "out/carton-0002.ply", (0, 0))  # Its scan is newer.
        (self.folder / "out/carton-0003.ply").unlink()
        self.assertIn("skipping 2 ", self.mrc(f"{COMPLETE} data/scan -o out --report r.csv --skip-existing").stderr)
        self.assertEqual(self.outputs("out"), first)
        self.assertEqual([path.stat().st_mtime_ns == times[path] for path in sorted(times)], [True, True, False, False])
        self.assertEqual(self.report("r.csv")[:2], rows[:2])

        self.mrc(f"{COMPLETE} data/scan -o out --report new.csv --skip-existing")
        self.assertEqual([row["height_after"] for row in self.report("new.csv")], [row["height_after"] for row in rows])

    def test_a_row_says_what_made_it_and_describes_its_output_or_nothing(self):
        self.mrc(f"{COMPLETE} data/scan -o out --report r.csv --points 50 --force")
        self.mrc(f"{COMPLETE} data/scan/carton-0001.ply -o out --points 70")
        before = self.outputs("out")
        for scans in "data/scan/carton-0000.ply", "./data/scan":
            self.mrc(f"{COMPLETE} {scans} -o out --report r.csv --points 90 --skip-existing")
            rows = {os.path.basename(row["scan"]): row for row in self.report("r.csv")}
            self.assertEqual([rows[name]["added"] for name in sorted(rows)], ["50", "", "50", "50"])
            self.assertEqual(rows["carton-0001.ply"]["status"], "kept")
        self.assertEqual((self.outputs("out"), len(self.report("r.csv"))), (before, 4))
        row, version = rows["carton-0000.ply"], self.mrc("--version").stdout.split()[1]
        self.assertEqual((row["version"], row["prior"]), (version, "carton"))
        self.assertEqual(row["options"], "'--preset fast --points 50 --force")

    def test_a_batch_without_marks_or_versions_is_continued(self):
        (self.folder / "out").mkdir()
        self.write_ply("out/carton-0000.ply", self.read_ply("data/scan/carton-0000.ply"))
        before = self.read("out/carton-0000.ply")
        table = "scan,output,status,added\ndata/scan/carton-0000.ply,out/carton-0000.ply,completed,0\n"
        (self.folder / "r.csv").write_text(table)
        self.mrc(f"{COMPLETE} data/scan -o out --report r.csv --skip-existing")
        self.assertEqual(self.read("out/carton-0000.ply"), before)
        self.assertEqual(
            [(row["added"] == "0", row["version"] == "") for row in self.report("r.csv")],
            [(True, True)] + 3 * [(False, False)],
        )

    def test_subfolders_are_mirrored_on_request(self):
        (self.folder / "data/top.ply").write_bytes(self.read("data/scan/carton-0000.ply"))
        (self.folder / "data/scan/back").symlink_to("..")
        self.assertIn("--recursive", self.mrc(f"{COMPLETE} data -o data/out").stderr)
        self.mrc(f"{COMPLETE} data -o data/out --recursive")
        made = [str(path.relative_to(self.folder / "data/out")) for path in self.folder.glob("data/out/**/*.ply")]
        mirrored = [f"{part}/carton-000{i}.ply" for part in ("scan", "truth") for i in range(4)]
        self.assertCountEqual(made, ["top.ply", *mirrored])
        self.assertEqual(self.json("eval data/out data --recursive")["clouds"], 9)

    def test_no_entry_of_a_folder_ends_a_batch(self):
        (self.folder / "data/scan/loop.ply").symlink_to("loop.ply")
        (self.folder / "data/scan/nowhere.csv").symlink_to("gone.csv")
        os.mkfifo(self.folder / "data/scan/pipe.csv")
        self.mrc(f"{COMPLETE} data/scan -o out --report r.csv --skip-existing", code=1)
        self.assertEqual([row["status"] for row in self.report("r.csv")], 4 * ["completed"] + 3 * ["failed"])

    def test_a_rerun_on_other_scans_keeps_the_earlier_rows(self):
        names = ["data/scan/carton-0002.ply", "data/scan/carton-0001.ply"]
        for name in names:
            self.mrc(f"{COMPLETE} {name} -o out --report r.csv --skip-existing")
        self.assertEqual([row["scan"] for row in self.report("r.csv")], names)

    def test_a_rerun_reports_a_scan_that_has_gone_bad(self):
        self.mrc(f"{COMPLETE} data/scan -o out --report r.csv")
        (self.folder / "data/scan/carton-0001.ply").write_text("ply")
        os.utime(self.folder / "out/carton-0001.ply", (0, 0))
        self.mrc(f"{COMPLETE} data/scan -o out --report r.csv --skip-existing", code=1)
        self.assertEqual([row["status"] for row in self.report("r.csv")][:3], ["completed", "failed", "completed"])

    def test_a_report_among_the_scans_is_not_one(self):
        for _ in range(2):
            self.mrc(f"{COMPLETE} data/scan -o out --report data/scan/report.csv")
        self.assertEqual(len(self.outputs("out")), 4)
        (self.folder / "data/scan/real.csv").write_text("x,y,z\n1,2,3\n")
        self.fails(f"{COMPLETE} data/scan -o out --report data/scan/real.csv", "would overwrite an input", code=2)

    def test_traits_are_in_the_scans_units(self):
        rows = self.read_ply("data/scan/carton-0000.ply")
        self.write_ply("m.ply", rows)
        self.write_ply("mm.ply", [[1000 * value for value in row] for row in rows])
        self.mrc(f"{COMPLETE} m.ply mm.ply -o out --report r.json")
        metres, millimetres = json.loads(self.read("r.json"))
        self.assertAlmostEqual(metres["height_before"], max(r[2] for r in rows) - min(r[2] for r in rows), 5)
        for trait, power in (("height", 1), ("projected_area", 2), ("surface_area", 2), ("hull_volume", 3)):
            self.assertAlmostEqual(millimetres[f"{trait}_after"] / metres[f"{trait}_after"] / 1000**power, 1, 1)

    def test_a_full_disk_leaves_the_earlier_output(self):
        def limit_file_size():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        self.mrc(f"{COMPLETE} data/scan -o out")
        before = self.files()
        command = f"{MRC} {COMPLETE} data/scan -o out".split()
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, preexec_fn=limit_file_size)
        self.assertEqual(done.returncode, 1)
        self.assertIn("cannot be written", done.stderr)
        self.assertEqual(self.files(), before)

    def test_an_interrupted_run_leaves_whole_files_and_can_be_finished(self):
        self.mrc("synth carton -o more --count 40 --points 300 --scans --occluded 0")
        arguments = "complete more/scan --prior carton -o out --report r.csv --skip-existing"
        run = subprocess.Popen([MRC, *arguments.split(), "--threads", "1"], cwd=self.folder, stderr=subprocess.DEVNULL)
        while not (self.folder / "out/carton-0000.ply").exists() and run.poll() is None:
            time.sleep(0.002)
        run.send_signal(signal.SIGINT)
        self.assertEqual(run.wait(), 1)
        early = self.outputs("out")
        self.assertLess(len(early), 40)
        self.mrc(arguments)
        self.mrc("complete more/scan --prior carton -o whole --report whole.csv")
        self.assertEqual(self.outputs("out"), self.outputs("whole"))
        self.assertLessEqual(early.items(), self.outputs("whole").items())
        self.assertEqual(self.figures("r.csv"), self.figures("whole.csv"))

    def test_previews_get_their_usual_names(self):
        self.mrc(f"{COMPLETE} data/scan/carton-0000.ply -o one.ply --preview")
        self.assertTrue(self.read("one.png").startswith(b"\x89PNG"))
        self.mrc(f"{COMPLETE} data/scan -o out --preview")
        self.assertIn(b"carton-0003.ply", self.read("out/preview.html"))
        self.fails(f"{COMPLETE} data/scan -o out --preview all.png", "is .html", code=2)
