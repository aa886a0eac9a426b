import os
import resource
import subprocess

from support import MRC, SMALL, CommandTest

COMPLETE = "complete --prior carton --preset fast"
SCAN = "data/scan/carton-0000.ply"


class Outputs(CommandTest):
    def test_every_command_replaces_its_own_files_and_others_only_on_request(self):
        runs = {
            "out.ply": f"{COMPLETE} {SCAN} -o out.ply",
            "out.pcd": f"{COMPLETE} {SCAN} -o out.pcd",
            "out.las": f"{COMPLETE} {SCAN} -o out.las",
            "r.csv": f"{COMPLETE} {SCAN} -o out.ply --report r.csv",
            "r.json": f"{COMPLETE} {SCAN} -o out.ply --report r.json",
            "out.png": f"{COMPLETE} {SCAN} -o out.ply --preview",
            "p.html": f"{COMPLETE} {SCAN} -o out.ply --preview p.html",
            "carton-0000.ply": "synth carton -o . --points 100",
            "carton-0000-0000.ply": f"synth scan {SCAN} -o .",
            "sample-0000.ply": "sample -o . --prior carton --count 1",
            "morph-0001.ply": f"morph {SCAN} {SCAN} -o . --prior carton --count 2",
        }
        for name, arguments in runs.items():
            with self.subTest(name):
                (self.folder / name).write_text("plant,height\n1,0.5\n")
                self.fails(arguments, name, "--overwrite", code=2)
                self.mrc(f"{arguments} --overwrite")
                self.mrc(arguments)

    def test_a_file_of_another_kind_or_without_a_mark_is_kept(self):
        self.mrc(f"{COMPLETE} {SCAN} -o out.xyz --report r.csv")
        self.fails(f"{COMPLETE} {SCAN} -o out.xyz", "--overwrite", code=2)
        self.fails(f"{COMPLETE} {SCAN} -o r.csv", "--overwrite", code=2)
        head, row = self.read("r.csv").decode().splitlines()
        (self.folder / "r.csv").write_text(f"{head},genotype\n{row},B73\n")
        for option in "", "--skip-existing":
            self.fails(f"{COMPLETE} {SCAN} -o out.ply --report r.csv {option}", "--overwrite", code=2)

    def test_an_input_is_never_replaced(self):
        (self.folder / "link.ply").symlink_to(SCAN)
        self.fails(f"{COMPLETE} {SCAN} -o link.ply --overwrite", "would overwrite an input", code=2)
        self.fails(f"{COMPLETE} -o out --report {SCAN} data/scan/carton-0001.ply --overwrite", ".csv", code=2)

    def test_a_training_log_replaces_other_files_only_on_request(self):
        train = f"train data/truth --model paper {SMALL} -o p.safetensors --steps 1"
        (self.folder / "p.training").mkdir()
        for name in "samples.png", "losses.csv":
            (self.folder / "p.training" / name).write_text("x,y,z\n1,2,3\n")
            self.fails(train, name, "--overwrite", code=2)
        self.mrc(f"{train} --overwrite")

    def test_a_format_without_fields_becomes_ply_in_a_folder(self):
        (self.folder / "in").mkdir()
        for name in "a.npy", "b.pts", "b.ply":
            self.mrc(f"{COMPLETE} {SCAN} -o in/{name} --points 0")
        self.mrc(f"{COMPLETE} in -o out")
        self.assertEqual(sorted(os.listdir(self.folder / "out")), ["a.ply", "b.ply", "b.pts.ply"])

    def test_a_closed_pipe_and_a_full_device_are_errors(self):
        reader, writer = os.pipe()
        os.close(reader)
        with open(writer, "wb") as closed, open("/dev/full", "wb") as full:
            for arguments in f"info {SCAN}", f"eval {SCAN} {SCAN} --json", "--version":
                for stream in closed, full:
                    done = subprocess.run([MRC, *arguments.split()], cwd=self.folder, stdout=stream, stderr=closed)
                    self.assertEqual(done.returncode, 1)

    def test_a_file_that_outgrows_its_limit_leaves_nothing(self):
        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        before = self.files()
        for arguments in f"{COMPLETE} {SCAN} -o out.las", "synth carton -o .":
            command = [MRC, *arguments.split()]
            done = subprocess.run(command, cwd=self.folder, capture_output=True, preexec_fn=limit_file_size)
            self.assertEqual((done.returncode, self.files()), (1, before))
