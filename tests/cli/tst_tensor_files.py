"""The kinds of file that hold tensors, as other tools write them."""

import csv
import json
import struct

import numpy as np
import tifffile
from harness import CliTest, main, oiiotool, optional_module, public_file
from PIL import Image
from reading import FAULTS
from tensor_files import read_safetensors, safetensors


class Archives(CliTest):
    def test_npz_stored_and_deflated(self):
        arrays = {"a": self.noise(2, 5, 6, 7, 8), "dir/b": np.asfortranarray(self.random.random((5, 6))), "step": np.array(7)}
        for write in np.savez, np.savez_compressed:
            write(self.folder / "t.npz", **arrays)
            (self.folder / "t.npz").rename(self.folder / "t.data")
            self.assertEqual([(each["name"], each["shape"]) for each in self.cli("info", "t.data")["entries"]], [(name, list(each.shape)) for name, each in arrays.items()])
            self.refused("render", "t.data", "-o", "a.png", status=2, saying="dir/b")
            self.cli("convert", "t.data", "-o", "out.npz", "--force")
            with np.load(self.folder / "out.npz") as saved:
                for name, values in arrays.items():
                    self.assertSame(self.load("t.data", "--entry", name), values)
                    self.assertSame(saved[name], values)

    def test_every_entry_is_measured_compared_and_edited(self):
        tensors = {"w": ("F32", np.float32([[1, 2], [3, 4]])), "last": ("F64", np.float64([5, np.nan]))}
        self.write("a.safetensors", safetensors(tensors, {"format": "pt"}))
        entries = {each["name"]: each for each in self.cli("stats", "a.safetensors")["entries"]}
        self.assertEqual((entries["w"]["channels"][0]["max"], entries["last"]["first_nan"]), (4, [1]))
        self.cli("edit", "a.safetensors", "--do", "replace-nan 0", "-o", "b.safetensors")
        saved = read_safetensors(self.folder / "b.safetensors")
        self.assertEqual(saved["__metadata__"]["format"], "pt")
        self.assertSame(saved["w"][1], tensors["w"][1])
        self.assertSame(saved["last"][1], [5, 0])
        self.assertEqual(self.cli("diff", "a.safetensors", "b.safetensors", status=1)["entry"], "last")
        self.write("c.safetensors", safetensors({"w": tensors["w"]}))
        self.assertEqual(self.cli("diff", "a.safetensors", "c.safetensors", status=1)["max_abs"], "inf")

    def test_a_sharded_checkpoint(self):
        for number in 1, 2:
            self.write(f"m-{number}.safetensors", safetensors({f"t{number}": ("I16", np.full((2, 5), number, "i2"))}))
        index = self.write("m.safetensors.index.json", json.dumps({"metadata": {}, "weight_map": {"t1": "m-1.safetensors", "t2": "m-2.safetensors"}}).encode())
        self.assertEqual([each["name"] for each in self.cli("info", index)["entries"]], ["t1", "t2"])
        self.assertSame(self.load(index, "--entry", "t2"), np.full((2, 5), 2))

    def test_hdf5(self):
        h5py = optional_module("h5py")
        scan, waves = self.noise(3, 5, 40, 50, dtype=np.uint16), self.random.random((5, 6)) * 1j
        with h5py.File(self.folder / "other.h5", "w") as other:
            other["secret"] = [1]
        with h5py.File(self.folder / "a.h5", "w") as file:
            file.create_dataset("exchange/scan", data=scan.astype(">u2"), chunks=(2, 2, 16, 16), compression="gzip", shuffle=True)
            file["waves"], file["mask"], file["title"] = waves, scan[0, 0] > 9999, "text"
            file.create_dataset("lzf", data=scan // 9000 * (scan[..., :1] > 30000), compression="lzf")
            file["far"] = h5py.ExternalLink("other.h5", "/secret")
            file["exchange/loop"] = file["exchange"]
            file.create_dataset("szip", data=scan, compression="szip")
            for name, target in {"exchange/near": "scan", "group": "/exchange", "out": "/far", "circle": "/circle"}.items():
                file[name] = h5py.SoftLink(target)
        skipped = {each["name"]: each["what"] for each in self.cli("info", "a.h5")["skipped"]}
        self.assertIn("other.h5", skipped["far"])
        self.assertIn("title", skipped)
        for name, values in {"/exchange/scan": scan, "/group/near": scan, "szip": scan, "lzf": scan // 9000 * (scan[..., :1] > 30000), "waves": waves, "mask": scan[0, 0] > 9999}.items():
            self.assertSame(self.load("a.h5", "--entry", name), values)
        for name, cause in {"far": "other.h5", "out": "other.h5", "circle": "a link to /circle"}.items():
            self.refused("stats", "a.h5", "--entry", name, status=3, saying=cause)


class Pictures(CliTest):
    def test_tiff_with_many_samples(self):
        bands = self.noise(20, 30, 7, dtype=np.uint16)
        tifffile.imwrite(self.folder / "a.tif", bands, photometric="minisblack", planarconfig="contig", compression="zlib")
        tifffile.imwrite(self.folder / "b.tif", bands.transpose(2, 0, 1), photometric="minisblack", planarconfig="separate", tile=(16, 16))
        for name in "a.tif", "b.tif":
            self.assertEqual([each["max"] for each in self.cli("stats", name)["channels"]], list(bands.max((0, 1))))
        self.cli("convert", FAULTS / "bands-a.tif", "-o", "copy.tif")
        self.assertSame(tifffile.imread(self.folder / "copy.tif"), tifffile.imread(FAULTS / "bands-a.tif"))

    def test_hyperstacks_have_their_axes_and_spacing(self):
        stack = self.noise(2, 3, 5, 8, 9, dtype=np.uint16)
        tifffile.imwrite(self.folder / "j.tif", stack, imagej=True, resolution=(4, 2), metadata={"axes": "TZCYX", "spacing": 3, "unit": "um"})
        tifffile.imwrite(self.folder / "o.ome.tif", stack, photometric="minisblack", metadata={"axes": "TCZYX", "PhysicalSizeX": 0.25, "PhysicalSizeY": 0.5, "PhysicalSizeZ": 3})
        for name, axes in ("j.tif", "TZCYX"), ("o.ome.tif", "TCZYX"):
            info = self.cli("info", name)
            self.assertEqual((info["tensor"]["axis_names"], info["spacing"]), (list(axes), [0.25, 0.5, 3]))
            self.assertSame(self.load(name), stack)
            self.cli("convert", name, "-o", "copy.tif", "--force")
            self.assertSame(tifffile.imread(self.folder / "copy.tif"), stack)
        self.assertEqual([(each["min"], each["max"]) for each in self.cli("stats", FAULTS / "hyperstack.tif")["channels"]], [(100, 100), (5000, 5000)])

    def test_exr_channels_by_name(self):
        self.assertSame(self.load(FAULTS / "uvw.exr")[0, 0, :3], [1, 2, 3])
        oiiotool("--pattern", "constant:color=1,2,3,4,5,6", "5x5", "6", "--chnames", "a1,a2,a3,a4,a5,a6", "-d", "float", "-o", self.folder / "six.exr")
        self.assertSame(self.load("six.exr", "--pick-channels", "a6,a2")[0, 0], [6, 2])
        figures = self.cli("stats", "six.exr")
        self.assertEqual(sorted(each["max"] for entry in figures.get("entries", [figures]) for each in entry["channels"]), [1, 2, 3, 4, 5, 6])

    def test_apng_frames_are_layers(self):
        frames = np.repeat(self.noise(1, 9, 11, 4) | np.uint8([0, 0, 0, 255]), 3, 0)
        frames[1, 2:4, 3:8, :3] = 7
        frames[2, 5:, :2, :3] = 9
        first, *rest = map(Image.fromarray, frames)
        first.save(self.folder / "a.png", save_all=True, append_images=rest)
        self.assertSame(self.load("a.png"), frames)
        self.cli("convert", FAULTS / "anim.png", "-o", "copy.png")
        with Image.open(FAULTS / "anim.png") as original, Image.open(self.folder / "copy.png") as copy:
            self.assertEqual(copy.n_frames, original.n_frames)
            for picture in original, copy:
                picture.seek(original.n_frames - 1)
            self.assertSame(np.asarray(copy.convert("RGBA")), np.asarray(original.convert("RGBA")))


class Video(CliTest):
    def shown(self, *arguments):
        return self.load(*arguments, "--format", "unorm8x4").reshape(-1, 4)[:, :3].astype(int)

    def test_the_layouts_of_red(self):
        # BT.709 in limited range.
        for name, planes in {"i420": [63] * 16 + [102] * 4 + [240] * 4, "yv12": [63] * 16 + [240] * 4 + [102] * 4, "nv21": [63] * 16 + [240, 102] * 4,
                             "yuv422p": [63] * 16 + [102] * 8 + [240] * 8, "yuv444p": [63] * 16 + [102] * 16 + [240] * 16, "uyvy": [102, 63, 240, 63] * 8}.items():
            self.write("a.yuv", bytes(planes))
            np.testing.assert_allclose(self.shown("a.yuv", "--raw-format", name, "--raw-size", "4x4"), [[255, 0, 0]] * 16, atol=2, err_msg=name)
        self.write("odd.yuv", bytes([63] * 15 + [102] * 6 + [240] * 6))
        np.testing.assert_allclose(self.shown("odd.yuv", "--raw-format", "yuv420p", "--raw-size", "5x3"), [[255, 0, 0]] * 15, atol=2)
        red = self.shown(FAULTS / "red_i420.yuv", "--raw-format", "i420", "--raw-size", "4x4")
        self.assertTrue((red[:, 0] > 245).all() and (red[:, 1:] < 30).all(), red[0])

    def test_bits_at_either_end_of_a_word(self):
        white = np.uint16([940] * 16 + [512] * 8)
        for name, words in ("yuv420p10le", white), ("p010", white << 6):
            np.testing.assert_allclose(self.shown(self.write("a.yuv", words.tobytes()), "--raw-format", name, "--raw-size", "4x4"), 255, atol=1)
        np.testing.assert_allclose(self.shown(FAULTS / "white_low10.yuv", "--raw-format", "p010", "--raw-size", "4x4"), 255, atol=1)

    def test_y4m(self):
        frames = b"".join(b"FRAME\n" + bytes([luma] * 16 + [128] * 8) for luma in (16, 235))
        self.write("a.y4m", b"YUV4MPEG2 W4 H4 F25:1 Ip C420jpeg\n" + frames)
        self.assertSame(self.shown("a.y4m"), [[0] * 3] * 16 + [[255] * 3] * 16)


class Fields(CliTest):
    def test_flo(self):
        flow = self.random.normal(size=(5, 7, 2)).astype("f4")
        self.assertSame(self.load(self.write("a.flo", b"PIEH" + struct.pack("<ii", 7, 5) + flow.tobytes())), flow)
        self.assertEqual(self.cli("info", "a.flo")["content"], "flow")

    def test_cube_tables_can_be_fetched_from(self):
        rows = [f"{r} {g * 2} {b * 4}" for b in (0, 1) for g in (0, 1) for r in (0, 1)]
        self.write("a.cube", "\r\n".join(["\ufeff# made by hand", 'TITLE "a"', "lut_3d_size 2", "", *rows]).encode())
        fetched = self.cli("sample", "a.cube", "--filter", "linear", "--at", "1,1.5,0.5")
        self.assertEqual(fetched["values"][0][:3], [0.5, 2, 0])
        self.assertEqual(self.cli("info", self.write("b.cube", b"LUT_1D_SIZE 3\n0 0 0\n.5 .5 .5\n1 1 1\n"))["shape"], "1d")


class PublicFiles(CliTest):
    def test_the_figures_of_other_readers(self):
        data = public_file("../data")
        with open(data / "MANIFEST.tsv", encoding="utf-8") as manifest:
            rows = [row for row in csv.DictReader(manifest, delimiter="\t") if row["path"].split("/")[0] in ("tiff", "hdf5", "safetensors", "torch", "flo", "lut")]
        self.assertGreater(len(rows), 7)
        for row in rows:
            with self.subTest(row["path"]):
                source = [data / row["path"], *(["--entry", row["entry"]] if row["entry"] else [])]
                values = self.load(*source).astype("f8")
                self.assertEqual("x".join(map(str, values.squeeze().shape)), row["shape"])
                ramp = (values.ravel() * (np.arange(values.size) + 0.5) / values.size).mean()
                np.testing.assert_allclose([values.min(), values.max(), values.mean(), ramp], [float(row[name]) for name in ("min", "max", "mean", "ramp")], 2e-6)
                if row["spacing"]:
                    np.testing.assert_allclose(self.cli("info", *source)["spacing"], [float(each) for each in row["spacing"].split(",")], 1e-5)


if __name__ == "__main__":
    main()
