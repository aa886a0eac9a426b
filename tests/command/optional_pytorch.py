"""Reading ShapeInversion's checkpoint files."""

import datetime
import unittest

import optional_converters as converters

try:
    import torch
except ImportError:
    torch = None


@unittest.skipUnless(torch, "needs PyTorch")
class Checkpoints(converters.ConverterTest):
    def test_old_and_new_files_give_the_networks_prior(self):
        networks = converters.random_networks()
        converters.convert_shapeinversion.convert_networks(*networks, self.folder / "expected.safetensors")
        generator, critic = ({key: torch.tensor(value) for key, value in state.items()} for state in networks)
        checkpoint = {"epoch": 9, "G_state_dict": generator, "D_state_dict": critic, "FPD": [converters.np.float64(2)]}
        for zipped in False, True:
            torch.save(checkpoint, self.folder / "chair.pt", _use_new_zipfile_serialization=zipped)
            self.convert("convert_shapeinversion.py", f"chair.pt -o {zipped}.safetensors")
            self.assertEqual(self.read(f"{zipped}.safetensors"), self.read("expected.safetensors"))

        torch.save(checkpoint | {"date": datetime.date.min}, self.folder / "object.pt")
        torch.save(generator, self.folder / "bare.pt")
        (self.folder / "cut.pt").write_bytes(self.read("chair.pt")[:999])
        for name in "object.pt", "bare.pt", "cut.pt":
            self.convert("convert_shapeinversion.py", f"{name} -o p.safetensors", "expected a whole checkpoint")
