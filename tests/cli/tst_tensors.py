"""Tensors of any shape and type: what is read, measured, compared, edited and saved, beside NumPy."""

import numpy as np
from harness import CliTest, main
from PIL import Image
from reading import FAULTS
from tensor_files import read_safetensors, safetensors

TYPES = {"bool": "?", "u8": "u1", "u16": "u2", "u32": "u4", "u64": "u8", "i8": "i1", "i16": "i2", "i32": "i4", "i64": "i8",
         "f16": "f2", "f32": "f4", "f64": "f8", "c64": "c8", "c128": "c16"}


class TensorTest(CliTest):
    def save(self, name, values):
        np.save(self.folder / name, values)
        return name

    def values(self, shape, dtype):
        dtype = np.dtype(dtype)
        if dtype.kind in "iu":
            return self.random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True)
        real = self.random.normal(size=shape)
        return np.asarray(real > 0 if dtype.kind == "b" else real + 1j * self.random.normal(size=shape) if dtype.kind == "c" else real, dtype)

    def assertSameBits(self, actual, expected):
        expected = np.asarray(expected)
        self.assertEqual((actual.shape, actual.dtype.str[1:]), (expected.shape, expected.dtype.str[1:]))
        self.assertEqual(actual.astype(expected.dtype).tobytes(), expected.tobytes())

    def edited(self, *arguments):
        self.answer = self.cli("edit", *arguments, "-o", "edited.npy", "--force")
        return np.load(self.folder / "edited.npy")

    def picture(self, *arguments, size):
        """One pixel for each texel."""
        self.cli("render", *arguments, "--view", "image", "--frame", "{}x{}".format(*(16 * side for side in size)), "-o", "view.png", "--force")
        return np.asarray(Image.open(self.folder / "view.png").convert("RGB"))[2::16, 2::16].astype(int)


class RandomTensors(TensorTest):
    def each(self, count, least_rank=0, types=TYPES):
        for turn in range(count):
            name = list(types)[turn % len(types)]
            shape = tuple(int(length) for length in self.random.integers(1, 7, self.random.integers(least_rank, 7)))
            values = self.values(shape, TYPES[name])
            stored = values.astype(values.dtype.newbyteorder(self.random.choice(["<", ">"])), order=self.random.choice(["C", "F"]))
            self.save("in.npy", stored)
            yield name, values, stored

    def test_a_save_keeps_shape_order_and_bits(self):
        for name, values, stored in self.each(56):
            saved = self.load("in.npy")
            self.assertSameBits(saved, values)
            self.assertEqual(saved.flags.f_contiguous, stored.flags.f_contiguous)
            tensor = self.cli("info", "in.npy")["tensor"]
            self.assertEqual((tensor["type"], tensor["shape"]), (name, list(values.shape)))

    def test_statistics_cover_every_value(self):
        for _, values, _ in self.each(36, types=list(TYPES)[:-2]):
            channels = self.cli("stats", "in.npy")["channels"]
            self.assertEqual(values.dtype.type(min(each["min"] for each in channels)), values.min())
            self.assertEqual(values.dtype.type(max(each["max"] for each in channels)), values.max())
            wide = values.astype(np.longdouble)
            self.assertLessEqual(abs(np.mean([each["mean"] for each in channels]) - wide.mean()), 1e-6 * abs(wide).max())

    def test_a_slice_on_the_device_is_numpys(self):
        for _, values, _ in self.each(60, least_rank=2, types=["u8", "u16", "u32", "i8", "i16", "i32", "f16", "f32", "f64"]):
            roles = list("wh" + "".join(self.random.permutation([self.random.choice(["n", "d"]), "i", "i", "i"])))[:values.ndim]
            axes = "".join(self.random.permutation(roles))
            index = [self.random.integers(length) if role == "i" else slice(None) for role, length in zip(axes, values.shape)]
            kept = axes.replace("i", "")
            expected = values[tuple(index)].transpose([kept.index(role) for role in "ndhw" if role in kept])
            picked = ["--index", ",".join(str(each) for each in index if not isinstance(each, slice))] if "i" in axes else []
            self.cli("convert", "in.npy", "--axes", axes, *picked, "-o", "slice.ktx2", "--force")
            np.testing.assert_array_equal(self.load("slice.ktx2").squeeze(), expected.astype("f4" if values.dtype == "f8" else values.dtype).squeeze())
            self.assertSameBits(self.load("in.npy", "--axes", axes, *picked), values[tuple(index)])

    def test_the_last_bit_of_any_element_is_a_difference(self):
        for _, values, _ in self.each(42, least_rank=1):
            changed = values.copy()
            position = self.random.integers(values.size)
            changed.reshape(-1).view("u1")[position * values.itemsize] ^= 1
            self.assertTrue(self.cli("diff", "in.npy", self.save("same.npy", values))["identical"])
            self.assertFalse(self.cli("diff", "in.npy", self.save("other.npy", changed), status=1)["identical"])


class WholeTensors(TensorTest):
    def test_a_batch_of_feature_maps(self):
        batch = self.values((8, 64, 56, 56), "f4")
        batch[7, 63, 55, 54] = np.nan
        self.assertEqual(self.cli("info", self.save("batch.npy", batch))["tensor"], {"type": "f32", "shape": [8, 64, 56, 56], "axes": "inhw"})
        figures = self.cli("stats", "batch.npy")
        self.assertEqual((figures["channels"][0]["nan"], figures["first_nan"]), (1, [7, 63, 55, 54]))
        self.assertAlmostEqual(figures["channels"][0]["stddev"], np.nanstd(batch.astype("f8")), 6)
        self.assertEqual(self.cli("stats", "batch.npy", "--index", "6")["channels"][0]["nan"], 0)
        self.assertSameBits(self.edited("batch.npy", "--do", "replace-nan 0"), np.nan_to_num(batch))
        self.refused("stats", "batch.npy", "--index", "8", status=2, saying="8")

    def test_large_integers_are_exact(self):
        ids = np.full((3, 2, 5, 6, 7), 2**62 + 1, "i8")
        other = ids.copy()
        other[2, 1, 4, 5, 6] += 1
        answer = self.cli("diff", self.save("a.npy", ids), self.save("b.npy", other), status=1)
        self.assertEqual((answer["max_abs"], answer["worst"]["index"]), (1, [2, 1, 4, 5, 6]))
        self.assertEqual(max(each["max"] for each in self.cli("stats", "b.npy")["channels"]), 2**62 + 2)
        self.assertSameBits(self.edited("b.npy", "--do", f"fill {2**62 + 1}"), ids)

    def test_integers_beyond_32_bits_are_fetched_as_floats(self):
        self.assertEqual(self.cli("sample", self.save("a.npy", np.array([[1_700_000_000_000, 5], [6, 7]])), "--at", "1.5,0.5")["values"][0][0], 5)
        self.assertEqual(self.cli("info", "a.npy")["format"], "f32x1")

    def test_an_edit_of_one_slice_leaves_the_bits_of_the_rest(self):
        values = self.values((3, 5, 6, 7), "f8")
        values.view("u8")[0, 0, 0, 0] = 0x7ff0000000000123
        expected = values.copy()
        expected[2, 1, 4, 3] = 0.1
        self.assertSameBits(self.edited(self.save("a.npy", values), "--index", "2", "--do", "set 3,4 0.1 layer=1"), expected)
        self.assertSameBits(self.edited("a.npy", "--do", "flip x"), values[..., ::-1])

    def test_an_edit_in_32_bits_refuses_doubles_that_those_cannot_tell_apart(self):
        ramp = np.arange(25.0).reshape(5, 5) / 7
        holed = np.where(ramp == ramp[2, 2], np.nan, ramp)
        for values in holed * 1e300, holed * 1e-60, holed + 1e9:
            for step in "replace-nan", "resize 9x9":
                self.refused("edit", self.save("a.npy", values), "--do", step, "-o", "b.npy", status=2, saying="cannot tell")
        shifted = self.edited("a.npy", "--do", "scale 1 -1e9", "--do", "replace-nan", "--do", "scale 1 1e9")
        np.testing.assert_allclose(shifted, ramp + 1e9, rtol=0, atol=1e-5)
        np.testing.assert_allclose(self.edited(self.save("a.npy", holed), "--do", "replace-nan"), ramp, rtol=1e-6)

    def test_types_that_numpy_lacks(self):
        codes = np.arange(256, dtype="u1").reshape(16, 16)
        exponent, mantissa = (codes >> 3 & 15).astype(int), codes & 7
        e4m3 = np.where(exponent == 0, mantissa / 8 * 2.0**-6, (1 + mantissa / 8) * 2.0**(exponent - 7)) * np.where(codes < 128, 1, -1)
        e4m3[codes & 127 == 127] = np.nan
        words = self.noise(9, 11, dtype=np.uint16)
        tensors = {"e4": ("F8_E4M3", codes), "e5": ("F8_E5M2", codes), "b": ("BF16", words)}
        self.write("t.safetensors", safetensors(tensors))
        for name, expected in {"e4": e4m3, "e5": (codes.astype("u2") << 8).view("f2"), "b": (words.astype("u4") << 16).view("f4")}.items():
            widened = self.load("t.safetensors", "--entry", name)
            self.assertEqual(widened.dtype, "f4")
            self.assertSame(widened, expected.astype("f4"))
            self.cli("edit", "t.safetensors", "--entry", name, "--do", "set 1,0 0", "-o", "out.safetensors", "--force")
            kind, bits = read_safetensors(self.folder / "out.safetensors")[name]
            kept = tensors[name][1].copy()
            kept[0, 1] = 0
            self.assertEqual(kind, tensors[name][0])
            self.assertSame(bits, kept)

    def test_parts_of_complex_values(self):
        values = self.values((5, 6), "c16")
        self.save("z.npy", values)
        for part, expected in {"real": values.real, "imag": values.imag, "abs": abs(values), "phase": np.angle(values)}.items():
            np.testing.assert_allclose(self.load("z.npy", "--part", part), expected, 1e-14)

    def test_channels_are_picked_in_order(self):
        values = self.values((5, 6, 9), "u2")
        self.assertSameBits(self.load(self.save("a.npy", values), "--axes", "hwc", "--pick-channels", "8,0,3"), values[..., [8, 0, 3]])
        self.assertEqual([each["max"] for each in self.cli("stats", "a.npy", "--axes", "hwc")["channels"]], list(values.max((0, 1))))

    def test_beyond_the_limits_of_arrays(self):
        for shape in (3_000_001,), (70_001, 5), (3000, 5, 5):
            values = self.values(shape, "f4")
            self.assertSameBits(self.edited(self.save("long.npy", values), "--do", "clamp 0 9"), np.clip(values, 0, 9))
            self.assertEqual(np.float32(self.cli("stats", "long.npy")["channels"][0]["min"]), values.min())
            self.cli("render", "long.npy", "-o", "view.png", "--force")
        self.refused("sample", self.save("row.npy", np.zeros(200_000, "f4")), "--at", "150000", status=2, saying="200000")
        self.cli("convert", "row.npy", "-o", "row.tif")
        self.assertEqual(np.asarray(Image.open(self.folder / "row.tif")).size, 200_000)

    def test_an_empty_axis_is_named(self):
        self.refused("render", self.save("none.npy", np.zeros((3, 0, 5), "f4")), "-o", "view.png", status=3, saying="(3, 0, 5)")
        self.assertEqual(self.load("none.npy").shape, (3, 0, 5))

    def test_the_inputs_that_were_cut_down(self):
        for name in "ids-a.npy", "batch.npy":
            self.assertSameBits(self.load(FAULTS / name), np.load(FAULTS / name))
        for first, second in ("ids-a.npy", "ids-b.npy"), ("bands-a.tif", "bands-b.tif"), ("z5.exr", "z9.exr"):
            self.assertFalse(self.cli("diff", FAULTS / first, FAULTS / second, status=1)["identical"])


class Showing(TensorTest):
    def test_scales(self):
        self.save("a.npy", np.array([[1, 10, 100, 1000, 10000]] * 2, "f4"))
        np.testing.assert_allclose(self.picture("a.npy", "--axes", "hw", "--scale", "log", size=(5, 2))[0, :, 0], [0, 64, 128, 191, 255], atol=1)
        self.save("b.npy", np.array([[-1, 0, 2, 4, 4]] * 2, "f4"))
        np.testing.assert_allclose(self.picture("b.npy", "--scale", "symmetric", size=(5, 2))[0, :4, 0], [96, 128, 191, 255], atol=1)
        negative, zero, _, positive, _ = self.picture("b.npy", "--colormap", "diverging", size=(5, 2))[0]
        self.assertLess(np.ptp(zero), 8)
        self.assertGreater(negative[2], negative[0])
        self.assertGreater(positive[0], positive[2])

    def test_one_outlier_does_not_blacken_a_percentile_range(self):
        values = np.linspace(0, 1, 1024, dtype="f4").reshape(32, 32)
        values[3, 3] = 1e12
        low, high = np.percentile(values, [1, 99])
        shown = self.picture(self.save("a.npy", values), "--range", "percentile:1,99", size=(32, 32))[..., 0]
        np.testing.assert_allclose(shown, np.clip((values - low) / (high - low), 0, 1) * 255, atol=2)

    def test_the_range_follows_the_slice_or_holds(self):
        values = np.tile(np.linspace(0, 1, 5, dtype="f4"), (2, 5, 1)) * np.float32([1, 4])[:, None, None]
        options = self.save("a.npy", values), "--axes", "ihw"
        self.assertEqual(self.picture(*options, size=(5, 5))[0, 4, 0], 255)
        self.assertEqual(self.picture(*options, "--range-of", "tensor", size=(5, 5))[0, 4, 0], 64)

    def test_labels_have_colors_and_counts(self):
        labels = np.array([[0, 1, 2, 3, 1000]] * 2, "i8")
        colors = self.picture(self.save("a.npy", labels), "--content", "labels", size=(5, 2))[0]
        self.assertGreater(min(abs(a - b).max() for index, a in enumerate(colors) for b in colors[:index]), 30)
        self.assertEqual(self.cli("stats", "a.npy", "--content", "labels")["labels"], [{"label": int(each), "count": 2} for each in labels[0]])


if __name__ == "__main__":
    main()
