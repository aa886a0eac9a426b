import os

from support import CommandTest

COMPLETE = "complete --prior carton --preset fast"


class Options(CommandTest):
    def test_numbers_are_decimal(self):
        self.mrc("synth carton -o many --count 010 --points 0100 --seed 09")
        self.assertEqual(len(os.listdir(self.folder / "many")), 10)
        self.assertEqual(self.json("info many/carton-0000.ply")["points"], 100)
        self.mrc(f"{COMPLETE} many -o out --shard 010/012 --force")
        self.assertEqual(os.listdir(self.folder / "out"), ["carton-0009.ply"])

    def test_numbers_are_finite(self):
        complete = f"{COMPLETE} data/scan -o out"
        for arguments in (
            f"{complete} --ignore-below nan",
            f"{complete} --ignore-below=-inf",
            f"{complete} --sensor 1,1e999,1",
            f"{complete} --points 0x10",
            f"{complete} --seed=-1",
            "synth carton -o out --noise NaN",
            "eval data/scan data/truth --threshold nan",
            "train data/truth -o p.safetensors --rate inf",
        ):
            self.fails(arguments, "finite decimal", code=2)

    def test_names_in_brackets_are_names(self):
        (self.folder / "data/scan").rename(self.folder / "[data,b]")
        self.mrc(f"{COMPLETE} [data,b] -o [out]")
        self.assertEqual(len(os.listdir(self.folder / "[out]")), 4)
        self.fails(f"{COMPLETE} [data] -o out.ply", "[data]: no such file")

    def test_columns_can_be_named(self):
        (self.folder / "a.txt").write_text("7 1 2 3\n5 4 5 6\n")
        self.assertEqual(self.json("info a.txt --columns tag,x,y,z")["max"], [4, 5, 6])
