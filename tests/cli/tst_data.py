"""NumPy files, raw data and video frames, whole and in part."""

import json

import numpy as np
from harness import CliTest, main


class NumPy(CliTest):
    def saved(self, array):
        np.save(self.folder / "a.npy", array)
        return "a.npy"

    def test_types_orders_and_byte_orders(self):
        values = self.random.integers(0, 100, (5, 6, 7))
        for dtype in ["?", "u1", "i1", ">u2", "<i2", ">i4", "<u8", ">i8", ">f2", "<f4", ">f8"]:
            for order in "CF":
                self.assertSame(self.load(self.saved(values.astype(dtype, order=order))), values.astype(dtype))
        self.assertIn("narrowed", " ".join(self.cli("convert", "a.npy", "-o", "a.dds")["notes"]))

    def test_64_bits_are_clamped_only_on_request(self):
        self.assertSame(self.load(self.saved(np.int64([2**40, -(2**40), 5])), "--format", "i32x1"), [2**31 - 1, -(2**31), 5])
        self.assertIn("2 values did not fit", self.noted())

    def test_axes_are_guessed_and_printed(self):
        cases = [((9,), "w", "1d", (0,)), ((5, 6, 2), "hwc", "2d", (0, 1, 2)), ((4, 5, 6), "chw", "2d", (1, 2, 0)),
                 ((5, 6, 7, 2), "dhwc", "3d", (0, 1, 2, 3)), ((5, 2, 6, 7), "nchw", "2d-layered", (0, 2, 3, 1)),
                 ((2, 6, 5, 5, 4), "nfhwc", "cubemap-layered", (0, 1, 2, 3, 4))]
        for shape, axes, name, order in cases:
            array = self.noise(*shape, dtype=np.uint16)
            for stored in [array, np.asfortranarray(array)]:
                self.assertSame(self.load(self.saved(stored), "--format", f"u16x{array.transpose(order).shape[-1] if 'c' in axes else 1}"), array.transpose(order))
                self.assertEqual(self.answer["shape"], name)
                self.assertIn(f"read as {axes}", self.noted())

    def test_statistics_are_over_finite_values(self):
        array = self.random.normal(size=(5, 6, 7, 2)).astype(np.float32)
        array[3, 0, :3, 0] = [np.nan, np.inf, -np.inf]
        finite = array[3, ..., 0][np.isfinite(array[3, ..., 0])].astype(float)
        first = self.cli("stats", self.saved(array), "--layer", 3)["channels"][0]
        self.assertEqual([first[key] for key in ["min", "max", "nan", "inf"]], [finite.min(), finite.max(), 1, 2])
        self.assertAlmostEqual(first["mean"], finite.mean())
        self.assertEqual(self.cli("stats", self.saved(np.float32([np.nan])))["channels"][0]["mean"], "nan")

    def test_axes_can_be_named(self):
        array = self.noise(2, 3, 4)
        self.assertSame(self.load(self.saved(array), "--axes", "whd", "--shape", "3d"), array.T)
        self.refused("info", "a.npy", "--axes", "hw", status=2, saying="(2, 3, 4)")
        self.refused("info", self.saved(np.array(["text"])), status=3, saying="U4")

    def test_large_transposed_arrays_stream_in_pieces(self):
        array = self.noise(2, 3000, 3001, dtype=np.uint16)
        for stored in [array, np.asfortranarray(array)]:
            self.assertTrue(np.array_equal(self.load(self.saved(stored), "--shape", "2d"), array.transpose(1, 2, 0)))

    def test_fortran_order_is_read_and_written_across_tiles(self):
        for shape, dtype in [((37, 5, 61, 129), ">f4"), ((3, 700001), "u1"), ((300001, 1, 3), "<i2"), ((211, 401), "c16")]:
            array = np.asfortranarray(self.noise(*shape).astype(dtype))
            np.save(self.folder / "c.npy", np.ascontiguousarray(array))
            self.assertSame(self.load(self.saved(array)), array)
            self.cli("diff", "loaded.npy", "c.npy")

    def test_slices_count_through_files(self):
        stack = self.noise(7, 5, 6)
        for index, image in enumerate(stack):
            np.save(self.folder / f"s{index}.npy", image)
        self.assertSame(self.load(".", "--slices", "1:", "--step", "2,3,2"), stack[1::2, ::3, ::2])
        self.refused("info", "s0.npy", "--crop", "4,0,3,1", status=2, saying="6x5")

    def test_a_container_streams_without_a_second_copy(self):
        self.saved(np.ones((300, 1024, 1024), np.uint8))
        self.assertLess(self.measure("info", "a.npy")[2], 100)
        status, _, megabytes = self.measure("convert", "a.npy", "-o", "a.ktx2")
        self.assertEqual(status, 0)
        self.assertLess(megabytes, 300 * 1.6)


class Raw(CliTest):
    def test_offset_pitch_byte_order_and_three_channels(self):
        texels = self.noise(2, 3, 4, 3, dtype=np.uint16)
        self.write("a", b"head" + b"".join(row.astype(">u2").tobytes() + b"pad" for image in texels for row in image))
        options = ["--raw-format", "u16x3", "--raw-size", "4x3x2", "--raw-offset", 4, "--raw-big-endian"]
        self.assertSame(self.load("a", *options, "--raw-pitch", 27)[..., :3], texels)
        self.refused("info", "a", *options, status=3, saying="need 144 bytes, and the file has 162")
        self.refused("info", "a", status=3, saying="--raw-format")

    def test_padded_frames_from_a_decoder(self):
        luma, chroma = self.noise(3, 2, 4), self.noise(3, 1, 4)
        pad = lambda rows, count: np.pad(rows, [(0, count - len(rows)), (0, 4)]).tobytes()
        self.write("a", b"".join(pad(y, 4) + pad(uv, 1) for y, uv in zip(luma, chroma)))
        options = ["--raw-format", "nv12", "--raw-size", "4x2", "--raw-pitch", 8, "--chroma-offset", 32]
        self.refused("info", "a", *options, status=3, saying="holds 3 such images")
        self.cli("convert", "a", *options, "--frames", 3, "--yuv-range", "full", "-o", "b.raw")
        self.assertEqual((self.folder / "b.raw").read_bytes(), np.concatenate([luma, chroma], 1).tobytes())

        y, (u, v) = luma / 255, [(chroma[..., first::2].repeat(2, 1).repeat(2, 2) - 128.0) / 255 for first in (0, 1)]
        rgb = np.stack([y + 1.5748 * v, y - 0.1873 * u - 0.4681 * v, y + 1.8556 * u], -1)
        np.testing.assert_allclose(self.load("b.raw")[..., :3], rgb.clip(0, 1) * 255, atol=0.55)

    def test_version_1_descriptions_open(self):
        description = {"texelbench_array": 1, "shape": "1d-layered", "width": 2, "height": 1, "depth": 1, "layers": 2, "mipmapped": True,
                       "mip_levels": 2, "format": "u8x1", "flags": "none", "color_space": "srgb", "gray_alpha": False,
                       "premultiplied": False, "orientation": ""}
        self.write("a.raw", bytes([1, 2, 3, 4, 5, 6]))
        self.write("a.raw.json", json.dumps(description).encode())
        self.assertSame(self.load("a.raw.json", "--level", 1), [[5], [6]])
        self.cli("convert", "a.raw", "-o", "b.raw")
        self.assertEqual(json.loads((self.folder / "b.raw.json").read_text()), {**description, "texelbench_array": 2, "content": "color", "alpha": "straight"})
        self.write("a.raw.json", json.dumps({**description, "texelbench_array": 3}).encode())
        self.refused("info", "a.raw", status=3, saying="version 3")
        self.write("a.raw.json", b"")
        self.refused("info", "a.raw", status=3, saying="a.raw.json")


if __name__ == "__main__":
    main()
