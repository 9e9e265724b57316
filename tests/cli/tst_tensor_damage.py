"""Files of tensors that lie, or that would run code, are refused quickly or read as data."""

import io
import json
import os
import pickle
import struct
import zipfile

import numpy as np
from harness import CliTest, main, optional_module
from tensor_files import archive, checkpoint, safetensors, text, torch_tensor, with_header


def npy(shape, data):
    contents = io.BytesIO()
    np.lib.format.write_array_header_1_0(contents, {"descr": "|u1", "fortran_order": False, "shape": shape})
    return contents.getvalue() + data


class Damage(CliTest):
    def assertRefusedQuickly(self, contents, saying):
        self.write("bad", contents)
        self.refused("stats", "bad", status=3, saying=saying)
        _, seconds, megabytes = self.measure("stats", "bad")
        self.assertLess(seconds, 2)
        self.assertLess(megabytes, 200)

    def test_sizes_that_the_file_cannot_back(self):
        self.assertRefusedQuickly(npy((1 << 20, 1 << 20, 5, 5, 5), b"abc"), "bytes")
        self.assertRefusedQuickly(archive({"a.npy": npy((1 << 20, 1 << 20), b"abc")}, zipfile.ZIP_DEFLATED), "bytes")
        self.assertRefusedQuickly(b"PIEH" + struct.pack("<ii", 60000, 60000), "bytes")
        self.assertRefusedQuickly(b"LUT_3D_SIZE 256\n0 0 0\n", "lines")
        self.assertRefusedQuickly(b"YUV4MPEG2 W60000 H60000 C420\nFRAME\nabc", "truncated")
        self.assertRefusedQuickly(checkpoint(torch_tensor(1, [3, 4], [4, 1])), "storage")

    def test_offsets_that_overlap_or_leave_the_file(self):
        def entry(first, end):
            return {"dtype": "U8", "shape": [end - first], "data_offsets": [first, end]}
        self.assertRefusedQuickly(with_header({"a": entry(0, 6), "b": entry(4, 8)}, bytes(8)), "overlap")
        self.assertRefusedQuickly(with_header({"a": entry(0, 1 << 40)}, bytes(8)), "bytes")

    def test_a_zip_that_inflates_past_its_claim(self):
        small = npy((4, 4), bytes(16))
        contents = bytearray(archive({"a.npy": small + bytes(1 << 26)}, zipfile.ZIP_DEFLATED))
        for place in 22, contents.rindex(b"PK\1\2") + 24:
            contents[place:place + 4] = struct.pack("<I", len(small))
        self.assertRefusedQuickly(bytes(contents), "inflates")

    def test_nesting_past_the_limit(self):
        self.assertRefusedQuickly(checkpoint(b"]" * 100000 + b"a" * 99999), "64")

    def test_names_never_become_paths(self):
        (self.folder / "shards").mkdir()
        self.write("private.safetensors", safetensors({"t": ("U8", np.uint8([1]))}))
        for name in "../private.safetensors", str(self.folder / "private.safetensors"):
            self.write("shards/m.safetensors.index.json", json.dumps({"weight_map": {"t": name}}).encode())
            self.refused("stats", "shards/m.safetensors.index.json", status=3, saying="beside the index")

    def test_a_pickle_is_data(self):
        sign = self.folder / "ran"

        class Runs:
            def __reduce__(self):
                return os.mkdir, (str(sign),)

        views = b"](" + torch_tensor(0, [4, 3], [1, 4]) + torch_tensor(2, [2, 5], [0, 2]) + b"e"
        self.write("a.pt", checkpoint(b"}(" + text("views") + views + text("hook") + pickle.dumps(Runs(), 2)[2:-1] + b"u"))
        info = self.cli("info", "a.pt")
        self.assertEqual([each["name"] for each in info["entries"]], ["views.0", "views.1"])
        self.assertIn("mkdir", info["skipped"][0]["what"])
        self.assertSame(self.load("a.pt", "--entry", "views.0"), np.arange(12).reshape(3, 4).T)
        self.assertSame(self.load("a.pt", "--entry", "views.1"), [[2, 4, 6, 8, 10]] * 2)
        self.assertFalse(sign.exists())

    def test_damaged_hdf5_never_ends_the_program(self):
        h5py = optional_module("h5py")
        with h5py.File(self.folder / "a.h5", "w") as file:
            file.create_dataset("g/a", data=self.noise(20, 20), chunks=(8, 8), compression="gzip")
        original = (self.folder / "a.h5").read_bytes()
        statuses = set()
        for _ in range(40):
            mutant = np.frombuffer(original, "u1").copy()
            places = np.flatnonzero(mutant)[8:]
            mutant[self.random.choice(places, 3)] = self.noise(3)
            statuses.add(self.measure("stats", self.write("bad.h5", mutant.tobytes()))[0])
        self.assertEqual(statuses - {0}, {3})


if __name__ == "__main__":
    main()
