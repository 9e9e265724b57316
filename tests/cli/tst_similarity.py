"""The SSIM and relative MSE of `diff`, and its parts, against scikit-image and NumPy."""

import subprocess

import numpy as np
from harness import CLI, DEVICE, CliTest, main, oiiotool, optional_module
from PIL import Image

SETTINGS = {"gaussian_weights": True, "sigma": 1.5, "use_sample_covariance": False}


def ssim(a, b, peak, **options):
    """Of height x width, with or without channels behind them."""
    measure = optional_module("skimage.metrics").structural_similarity
    channels = -1 if a.ndim == 3 else None
    return measure(a.astype(float), b.astype(float), data_range=peak, channel_axis=channels, **SETTINGS, **options)


def mean_ssim(a, b, peak):
    """Of images along the last two axes."""
    return np.mean([ssim(a[index], b[index], peak) for index in np.ndindex(a.shape[:-2])])


def relative_mse(a, b):
    a, b = a.astype(float), b.astype(float)
    return np.mean((a - b) ** 2 / (a**2 + 0.01))


class Similarity(CliTest):
    def pair(self, *shape, dtype=np.float32):
        """Waves from 0 to 1, and the same with grain."""
        waves = 0.5 + 0.4 * np.sin(sum(0.1 * (axis + 1) * places for axis, places in enumerate(np.indices(shape))))
        grainy = np.clip(waves + self.random.normal(0, 0.05, shape), 0, 1)
        scale = np.iinfo(dtype).max if np.issubdtype(dtype, np.integer) else 1
        return (waves * scale).astype(dtype), (grainy * scale).astype(dtype)

    def diff(self, a, b, *options, status=1):
        np.save(self.folder / "a.npy", a)
        np.save(self.folder / "b.npy", b)
        return self.cli("diff", "a.npy", "b.npy", *options, status=status)

    def diff_pictures(self, a, b):
        Image.fromarray(a).save(self.folder / "a.png")
        Image.fromarray(b).save(self.folder / "b.png")
        return self.cli("diff", "a.png", "b.png", status=1)

    def expect(self, answer, expected_ssim, expected_mse, nonfinite=0):
        self.assertAlmostEqual(answer["ssim"], expected_ssim, delta=1e-6)
        self.assertAlmostEqual(answer["rel_mse"] / expected_mse, 1, delta=1e-5)
        self.assertEqual(answer["nonfinite"], nonfinite)

    def test_pictures(self):
        for channels in [(), (2,), (3,), (4,)]:
            with self.subTest(channels=channels):
                a, b = self.pair(45, 301, *channels, dtype=np.uint8)
                self.expect(self.diff_pictures(a, b), ssim(a, b, 255), relative_mse(a / 255, b / 255))

    def test_an_opaque_alpha_does_not_count(self):
        a, b = self.pair(30, 40, 4, dtype=np.uint8)
        a[..., 3] = b[..., 3] = 255
        self.expect(self.diff_pictures(a, b), ssim(a[..., :3], b[..., :3], 255), relative_mse(a[..., :3] / 255, b[..., :3] / 255))
        b[7, 7, 3] = 0
        self.expect(self.diff_pictures(a, b), ssim(a, b, 255), relative_mse(a / 255, b / 255))

    def test_every_type(self):
        for dtype in [np.uint8, np.int8, np.uint16, np.int16, np.uint32, np.int32, np.int64, np.float16, np.float32, np.float64]:
            with self.subTest(dtype=dtype):
                a, b = self.pair(23, 31, dtype=np.int32 if dtype == np.int64 else dtype)
                answer = self.diff(a.astype(dtype), b.astype(dtype))
                self.expect(answer, ssim(a, b, answer["peak"]), relative_mse(a, b))

    def test_hdr_values(self):
        a, b = (np.exp(12 * each - 6) for each in self.pair(40, 50, 3))
        b[20, 20] = 1e7
        answer = self.diff(a, b)
        self.assertEqual(answer["peak"], a.max())
        self.expect(answer, ssim(a, b, float(a.max())), relative_mse(a, b))
        self.expect(self.diff(a, b, "--peak", "1"), ssim(a, b, 1), relative_mse(a, b))

    def test_a_large_offset_does_not_drown_the_variance(self):
        for dtype, offset in [(np.float32, 1e4), (np.float32, -1e6), (np.uint32, 4e9), (np.float64, 1e11)]:
            with self.subTest(dtype=dtype, offset=offset):
                a, b = ((8 * each + offset).astype(dtype) for each in self.pair(30, 30, dtype=float))
                answer = self.diff(a, b, "--peak", "range")
                self.assertEqual(answer["peak"], float(a.max()) - float(a.min()))
                # From this offset on the means no longer count, and scikit-image's doubles still hold the variance.
                near = [each.astype(float) - offset + 1e4 for each in (a, b)]
                self.expect(answer, ssim(*near, answer["peak"]), relative_mse(a, b))

    def test_images_that_are_cut_into_pieces(self):
        for dtype in [np.float32, np.float64]:
            a, b = self.pair(300, 4200, dtype=dtype)
            self.expect(self.diff(a, b), ssim(a, b, 1), relative_mse(a, b))

    def test_small_images_have_no_ssim(self):
        for shape in [(10, 40), (40, 10), (100,)]:
            for dtype in [np.float32, np.float64]:
                a, b = self.pair(*shape, dtype=dtype)
                answer = self.diff(a, b)
                self.assertIsNone(answer["ssim"])
                self.assertAlmostEqual(answer["rel_mse"], relative_mse(a, b))
        a, b = self.pair(11, 11)
        self.expect(self.diff(a, b), ssim(a, b, 1), relative_mse(a, b))

    def test_equal_and_unlike_arrays(self):
        a, b = self.pair(20, 20)
        answer = self.diff(a, a, status=0)
        self.assertEqual([answer["ssim"], answer["rel_mse"], answer["nonfinite"]], [1, 0, 0])
        answer = self.diff(a, b[:15])
        self.assertEqual([answer["ssim"], answer["rel_mse"], answer["nonfinite"]], [None, None, None])

    def test_what_is_not_finite_is_left_out(self):
        for dtype in [np.float32, np.float64]:
            a, b = self.pair(40, 50, dtype=dtype)
            a[3, 4] = b[3, 4] = b[30, 30] = np.nan
            a[20, 45] = np.inf
            finite = np.isfinite(a) & np.isfinite(b)
            windows = ssim(np.where(finite, a, np.nan), b, 1, full=True)[1][5:-5, 5:-5]
            self.expect(self.diff(a, b), np.nanmean(windows), relative_mse(a[finite], b[finite]), nonfinite=3)
            answer = self.diff(a, np.full_like(a, np.nan))
            self.assertEqual([answer["ssim"], answer["rel_mse"], answer["nonfinite"]], [None, None, a.size])

    def test_layers_and_rectangles(self):
        for dtype in [np.float32, np.float64]:
            for axes in ["nhw", "dhw"]:
                a, b = self.pair(5, 30, 40, dtype=dtype)
                b[2, 9, 20], b[4, 0, 0] = -0.9, -1
                self.expect(self.diff(a, b, "--axes", axes), mean_ssim(a, b, 1), relative_mse(a, b))
                for options, part in [(["--layer", "2"], np.s_[2]), (["--rect", "7,3,20,14"], np.s_[:, 3:17, 7:27]),
                                      (["--layer", "2", "--rect", "7,3,20,14"], np.s_[2, 3:17, 7:27])]:
                    answer = self.diff(a, b, "--axes", axes, *options)
                    self.expect(answer, mean_ssim(a[part], b[part], 1), relative_mse(a[part], b[part]))
                    self.assertAlmostEqual(answer["rmse"], np.sqrt(np.mean((a[part] - b[part]) ** 2, dtype=float)))
                    worst = answer["worst"]
                    self.assertEqual([worst["x"], worst["y"], worst["layer"] + worst["z"]], [20, 9, 2])

    def test_the_exit_code_is_of_the_part(self):
        a, _ = self.pair(20, 20)
        b = a.copy()
        b[15, 15] = 9
        self.assertEqual(self.diff(a, b, "--rect", "0,0,15,20", status=0)["max_abs"], 0)
        self.assertIsNone(self.diff(a, b, "--rect", "15,15,1,1")["ssim"])

    def test_levels_and_faces_of_a_block_format(self):
        np.save(self.folder / "faces.npy", self.pair(6, 32, 32, 4, dtype=np.uint8)[1])
        self.cli("convert", "faces.npy", "--shape", "cubemap", "--format", "unorm8x4", "--mips", "3", "-o", "a.ktx2")
        self.cli("convert", "a.ktx2", "--format", "bc3", "-o", "b.ktx2")
        levels = [[self.load(name, "--level", level).astype(float) for name in ["a.ktx2", "b.ktx2"]] for level in range(3)]
        a, b = (np.concatenate([level[side].ravel() for level in levels]) / 255 for side in range(2))
        finest = np.mean([ssim(*faces, 255) for faces in zip(*levels[0])])
        self.expect(self.cli("diff", "a.ktx2", "b.ktx2", status=1), finest, relative_mse(a, b))
        a, b = (each[3, 2:15, 1:13] for each in levels[1])
        answer = self.cli("diff", "a.ktx2", "b.ktx2", "--level", "1", "--face", "-y", "--rect", "1,2,12,13", status=1)
        self.expect(answer, ssim(a, b, 255), relative_mse(a / 255, b / 255))
        self.assertEqual([answer["mip_levels"], answer["worst"]["level"], answer["worst"]["face"].lower()], [1, 1, "-y"])

    def test_parts_that_the_arrays_lack(self):
        for dtype in [np.float32, np.float64]:
            self.diff(*self.pair(20, 20, dtype=dtype))
            for options, saying in [(["--level", "1"], "no mip level 1"), (["--layer", "1"], "There is no"),
                                    (["--face", "+x"], "has no faces"), (["--rect", "10,10,11,5"], "--rect")]:
                self.refused("diff", "a.npy", "b.npy", *options, status=2, saying=saying)
        self.cli("convert", "a.npy", "--format", "f32x1", "--mips", "2", "-o", "a.ktx2")
        self.refused("diff", "a.ktx2", "b.npy", "--level", "1", status=2, saying="compare with B")

    def test_every_slice_of_a_tensor(self):
        a, b = self.pair(2, 3, 7, 20, 24)
        self.expect(self.diff(a, b, "--axes", "iinhw"), mean_ssim(a, b, 1), relative_mse(a, b))
        part = np.s_[:, :, 4, 2:16, 1:13]
        answer = self.diff(a, b, "--axes", "iinhw", "--layer", "4", "--rect", "1,2,12,14")
        self.expect(answer, mean_ssim(a[part], b[part], 1), relative_mse(a[part], b[part]))
        index = tuple(answer["worst"]["index"])
        self.assertAlmostEqual(abs(a[index] - b[index]), np.abs(a[part] - b[part]).max())
        a, b = self.pair(20, 24, 9)
        self.expect(self.diff(a, b, "--axes", "hwc"), ssim(a, b, 1), relative_mse(a, b))
        self.assertIsNone(self.diff(a + 1j * b, b + 1j * a, "--axes", "hwn")["ssim"])

    def test_several_entries(self):
        (a, b), (c, d) = self.pair(20, 30), self.pair(15, 15)
        d[7, 7] = -0.9
        holes = np.array([np.nan, 1, np.inf], np.float32)
        np.savez(self.folder / "a.npz", one=a, two=c, holes=holes)
        np.savez(self.folder / "b.npz", one=b, two=d, holes=holes)
        answer = self.cli("diff", "a.npz", "b.npz", status=1)
        self.assertEqual(answer["entry"], "two")
        everything = relative_mse(np.r_[a.ravel(), c.ravel(), 1], np.r_[b.ravel(), d.ravel(), 1])
        self.expect(answer, ssim(c, d, 1), everything, nonfinite=2)
        self.assertAlmostEqual(answer["entries"][0]["rel_mse"], relative_mse(a, b))

    def test_rgb_in_exr_files(self):
        for name, noise in [("a", 1), ("b", 2)]:
            oiiotool("--pattern", f"noise:type=uniform:min=0:max=4:seed={noise}", "24x20", "3", "-d", "half", "-o", self.folder / f"{name}.exr")
        a, b = self.load("a.exr")[..., :3], self.load("b.exr")[..., :3]
        answer = self.cli("diff", "a.exr", "b.exr", status=1)
        self.expect(answer, ssim(a, b, answer["peak"]), relative_mse(a, b))

    def test_the_text(self):
        a, b = self.pair(30, 30)
        b[0, 0] = np.nan
        answer = self.diff(a, b)
        text = subprocess.run([CLI, "diff", "a.npy", "b.npy", "--device", DEVICE], cwd=self.folder, capture_output=True, text=True, check=False).stdout
        self.assertIn(f"SSIM       {answer['ssim']:.6f}\nrel. MSE   {answer['rel_mse']:.8g}\nnot finite 1 pair of values", text)


if __name__ == "__main__":
    main()
