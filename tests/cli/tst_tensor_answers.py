"""Tensors that look like pictures, and archives with more than tensors, get the answers that NumPy gives."""

import numpy as np
from harness import CliTest, main
from PIL import Image


class Answers(CliTest):
    def save(self, name, array):
        np.save(self.folder / name, array)
        return name

    def test_no_figure_counts_a_fourth_channel_that_neither_tensor_has(self):
        for shape in [(4, 3, 12, 14), (12, 14, 3)]:
            a, b = self.random.random((2, *shape), "f4")
            answer = self.cli("diff", self.save("a.npy", a), self.save("b.npy", b), status=1)
            self.assertAlmostEqual(answer["rmse"], np.sqrt(np.mean((a - b) ** 2, dtype="f8")), 6)

    def test_bytes_equal_their_floats_on_either_scale(self):
        codes = self.noise(12, 14, 3)
        self.save("a.npy", codes)
        self.cli("diff", "a.npy", self.save("b.npy", codes.astype("f4")))
        self.cli("diff", "a.npy", self.save("c.npy", codes.astype("f4") / 255), "--max-abs", "1e-7")

    def test_other_channels_are_another_shape(self):
        gray = self.random.random((2, 8, 8, 1), "f4")
        answer = self.cli("diff", self.save("a.npy", gray), self.save("b.npy", gray.repeat(3, 3)), status=1)
        self.assertIn("(2, 8, 8, 1)", " ".join(answer["notes"]))

    def test_the_peak_of_wide_integers_is_their_largest_value(self):
        for dtype in ["i4", "i8"]:
            a, b = self.random.integers(0, 5, (2, 16, 16), dtype)
            answer = self.cli("diff", self.save("a.npy", a), self.save("b.npy", b), "--min-psnr", 40, status=1)
            self.assertAlmostEqual(answer["psnr"], 10 * np.log10(16 / np.mean((a - b) ** 2)), 4)

    def test_a_raw_layout_is_for_the_input_that_needs_one(self):
        values = self.random.random((6, 8), "f4")
        self.cli("diff", self.write("a.bin", values.tobytes()), self.save("a.npy", values), "--raw-format", "f32x1", "--raw-size", "8x6")

    def test_latents_and_weights_have_no_alpha(self):
        self.cli("edit", self.save("a.npy", np.ones((2, 4, 8, 8), "f4")), "--do", "scale 2", "-o", "b.npy")
        self.assertEqual(np.load(self.folder / "b.npy").min(), 2)
        np.savez(self.folder / "a.npz", weight=np.ones((8, 8, 4, 4), "f4"), bias=np.ones(8, "f4"))
        self.cli("edit", "a.npz", "--do", "clamp 0 0.5", "-o", "b.npz")
        self.assertEqual(np.load(self.folder / "b.npz")["weight"].max(), 0.5)
        answer = self.cli("edit", self.save("c.npy", np.ones((8, 8, 4), "f4")), "--do", "scale 2", "-o", "d.npy")
        self.assertIn("taken for alpha", " ".join(answer["notes"]))

    def test_a_fourth_channel_that_is_no_alpha_is_not_passed_over(self):
        boxes = self.random.uniform(0, 640, (8, 8, 4)).astype("f4")
        self.refused("edit", self.save("a.npy", boxes), "--do", "scale 0.5", "-o", "b.npy", status=2, saying="Give four numbers")
        for words in [["--do", "scale 0.5,0.5,0.5,0.5"], ["--content", "data", "--do", "scale 0.5"]]:
            self.cli("edit", "a.npy", *words, "-o", "b.npy", "--force")
            self.assertSame(np.load(self.folder / "b.npy"), boxes / 2)
        self.cli("edit", "a.npy", "--do", "scale 0.5 channels=rgb", "-o", "c.npy")
        self.assertSame(np.load(self.folder / "c.npy")[..., 3], boxes[..., 3])

    def test_large_integers_become_the_nearest_floats(self):
        values = np.arange(48).reshape(6, 8) * 2**20 - 2**40
        self.refused("convert", self.save("a.npy", values), "--shape", "2d", "-o", "b.ktx2", status=3, saying="--format f32x1")
        self.assertSame(self.load("a.npy", "--format", "f32x1").squeeze(), values.astype("f4"))

    def test_a_fourth_channel_that_only_pads_is_not_compared(self):
        values = self.random.integers(0, 256, (16, 16, 3))
        self.save("a.npy", values.astype("u1"))
        for floats in [values / 255, values]:
            self.save("b.npy", floats.astype("f4"))
            self.cli("diff", "a.npy", "b.npy", "--max-abs", 1e-6)
            self.cli("render", "b.npy", "--against", "a.npy", "--error", "absolute", "--range", "0,0.01", "--no-labels", "-o", "e.png", "--force")
            self.assertLess(self.load("e.png")[8, 8, :3].max(), 10)

    def test_a_copy_keeps_all_bits(self):
        values = 1e9 + self.random.random((8, 8))
        self.cli("edit", self.save("a.npy", values), "--do", "copy rect=0,0,3,2 at=4,5", "-o", "b.npy")
        values[5:7, 4:7] = values[:2, :3]
        self.assertSame(np.load(self.folder / "b.npy"), values)

    def test_the_first_nan_of_a_batch_of_pictures(self):
        values = np.zeros((4, 3, 6, 7), "f4")
        values[2, 1, 5, 3] = np.nan
        self.assertEqual(self.cli("stats", self.save("a.npy", values))["first_nan"], [2, 1, 5, 3])

    def test_an_archive_keeps_its_strings_and_objects(self):
        others = {"names": np.array(["cat", "dog"]), "settings": np.array({"rate": 0.1})}
        for tensors in [{"a": np.ones(3)}, {"a": np.ones(3), "b": np.ones(2)}]:
            np.savez_compressed(self.folder / "a.npz", **tensors, **others)
            self.cli("convert", "a.npz", "-o", "b.npz", "--force")
            self.cli("edit", "b.npz", "--entry", "a", "--do", "scale 2", "-o", "b.npz", "--force")
            saved = np.load(self.folder / "b.npz", allow_pickle=True)
            self.assertEqual([saved["a"][0], list(saved["names"]), saved["settings"].item()], [2, ["cat", "dog"], {"rate": 0.1}])
            self.cli("diff", "a.npz", "b.npz", "--max-abs", 1)

    def test_error_views_show_what_32_bits_hide(self):
        for a in [np.full((8, 8), 1e9), np.full((8, 8), 2**60)]:
            b = a.copy()
            b[:, 4:] += 1
            answer = self.cli("render", self.save("b.npy", b), "--against", self.save("a.npy", a), "--frame", "64x64", "--no-labels", "-o", "a.png", "--force")
            row = np.asarray(Image.open(self.folder / "a.png").convert("L"))[12]
            self.assertEqual([answer["white"], row[12] < 20, row[52] > 200], [1, True, True])

    def test_a_figure_marks_nans(self):
        values = self.random.random((8, 8), "f4")
        values[2:6, 2:6] = np.nan
        self.cli("render", self.save("a.npy", values), "--figure", "-o", "a.png")
        pixels = np.asarray(Image.open(self.folder / "a.png").convert("RGB")).astype(int)
        self.assertGreater(np.mean((pixels[..., 0] - pixels[..., 1] > 150) & (pixels[..., 2] > 200)), 0.1)


if __name__ == "__main__":
    main()
