"""Files that PyTorch itself writes. They are skipped where it is not installed."""

import argparse

import numpy as np
from harness import CliTest, main, optional_module
from tensor_files import read_safetensors


class Torch(CliTest):
    def setUp(self):
        super().setUp()
        self.torch = optional_module("torch")
        self.torch.manual_seed(1)

    def assertReadsBits(self, contents, expected, **options):
        torch = self.torch
        torch.save(contents, self.folder / "a.pt", **options)
        self.cli("convert", "a.pt", "-o", "a.safetensors", "--force")
        saved = read_safetensors(self.folder / "a.safetensors")
        self.assertEqual(set(saved) - {"__metadata__"}, set(expected))
        for name, tensor in expected.items():
            plain = tensor.detach().cpu().resolve_conj().resolve_neg().reshape(-1).clone(memory_format=torch.contiguous_format)
            self.assertEqual(saved[name][1].shape, tuple(tensor.shape), name)
            self.assertEqual(saved[name][1].tobytes(), plain.view(torch.uint8).numpy().tobytes(), name)

    def test_types_and_views(self):
        torch = self.torch
        base = torch.randn(4, 5, 6, 7, device="cuda" if torch.cuda.is_available() else "cpu") * 40
        names = ["bool", "uint8", "int8", "int16", "int32", "int64", "float16", "bfloat16", "float32", "float64", "complex64"]
        tensors = {name: base.to(getattr(torch, name)) for name in names}
        tensors |= {"permuted": base.permute(3, 0, 2, 1), "stepped": base[1:, ::2, 3], "expanded": base[0, 0, :1].expand(9, 7), "scalar": base[1, 2, 3, 4],
                    "last": base.to(memory_format=torch.channels_last), "parameter": torch.nn.Parameter(base), "conjugate": (base * (1 + 2j)).conj()}
        self.assertReadsBits(tensors, tensors)
        self.assertReadsBits(tensors, tensors, pickle_protocol=4)
        self.assertReadsBits(tensors, tensors, _use_new_zipfile_serialization=False)
        newer = {name: base.abs().to(getattr(torch, name)) for name in ("float8_e4m3fn", "float8_e5m2", "uint16", "uint32", "uint64") if hasattr(torch, name)}
        self.assertReadsBits(newer | {"base": base}, newer | {"base": base})
        torch.save(base.to(torch.complex128) * 1j, self.folder / "z.pt")
        np.testing.assert_array_equal(self.load("z.pt"), base.cpu().numpy().astype("c16") * 1j)

    def test_a_training_checkpoint(self):
        torch = self.torch
        model = torch.nn.Sequential(torch.nn.Conv2d(3, 8, 3), torch.nn.BatchNorm2d(8))
        optimizer = torch.optim.Adam(model.parameters())
        model(torch.randn(2, 3, 9, 9)).square().sum().backward()
        optimizer.step()
        expected = {f"model.{name}": tensor for name, tensor in model.state_dict().items()}
        expected |= {f"optimizer.state.{number}.{name}": tensor for number, state in optimizer.state_dict()["state"].items() for name, tensor in state.items()}
        self.assertReadsBits({"model": model.state_dict(), "optimizer": optimizer.state_dict(), "epoch": 3, "args": argparse.Namespace(rate=0.1)}, expected)
        self.assertIn("args", [each["name"] for each in self.cli("info", "a.pt")["skipped"]])


if __name__ == "__main__":
    main()
