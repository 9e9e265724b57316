"""The stats, diff and render verbs, with NumPy as the reference."""

import numpy as np
from harness import CliTest, main, optional_module


class InspectTest(CliTest):
    def save(self, name, array):
        np.save(self.folder / name, array)
        return name

    def render(self, *arguments):
        self.answer = self.cli("render", *arguments, "-o", "view.png", "--force")
        return np.asarray(optional_module("PIL.Image").open(self.folder / "view.png").convert("RGB"))

    def test_stats_of_a_part(self):
        volume = self.random.normal(size=(5, 9, 11)).astype(np.float32)
        volume[2, 3, 4:7] = np.nan, np.inf, -np.inf
        part = volume[2, 1:6, 2:9]
        finite = part[np.isfinite(part)].astype(float)
        found = self.cli("stats", self.save("v.npy", volume), "--layer", 2, "--rect", "2,1,7,5")["channels"][0]
        np.testing.assert_allclose([found[key] for key in ("min", "max", "mean", "stddev", "nan", "inf")],
                                   [finite.min(), finite.max(), finite.mean(), finite.std(), 1, 2], rtol=1e-6)

    def test_diff_measures_and_finds_the_worst(self):
        first = self.noise(5, 9, 11) // 2
        second = first + self.noise(5, 9, 11) // 64
        second[3, 7, 2] = first[3, 7, 2] + 40
        names = self.save("a.npy", first), self.save("b.npy", second)
        found = self.cli("diff", *names, status=1)
        rmse = np.sqrt(((second - first.astype(float)) ** 2).mean())
        np.testing.assert_allclose([found["max_abs"], found["rmse"], found["psnr"]], [40, rmse, 20 * np.log10(255 / rmse)], rtol=1e-6)
        self.assertEqual([found["worst"][axis] for axis in "zyx"], [3, 7, 2])
        self.cli("diff", *names, "--max-abs", 40)
        self.cli("diff", *names, "--max-abs", 39, status=1)
        self.cli("diff", *names, "--min-psnr", 99, status=1)

    def test_diff_of_nan_and_of_unequal_sizes(self):
        nan = self.save("nan.npy", np.array([np.nan, 1], np.float32))
        self.assertEqual(self.cli("diff", nan, nan)["psnr"], "inf")
        self.assertEqual(self.cli("diff", nan, self.save("b.npy", np.ones(2, np.float32)), "--max-abs", 9, status=1)["max_abs"], "inf")
        self.assertFalse(self.cli("diff", nan, self.save("c.npy", np.ones(3, np.float32)), status=1)["identical"])

    def test_a_picture_renders_as_it_is(self):
        picture = self.noise(20, 30, 3)
        optional_module("PIL.Image").fromarray(picture).save(self.folder / "p.png")
        self.assertSame(self.render("p.png"), picture)
        self.assertSame(self.render("p.png", "--show", "g"), picture[..., [1, 1, 1]])

    def test_data_renders_at_its_own_range(self):
        data = self.random.integers(1000, 1256, (20, 30)).astype(np.uint16)
        data[0, :2] = 1000, 1255
        self.assertSame(self.render(self.save("d.npy", data))[..., 0], data - 1000)
        self.assertEqual((self.answer["black"], self.answer["white"]), (1000, 1255))

    def test_maximum_intensity_finds_the_brightest_along_each_ray(self):
        volume = np.zeros((16, 16, 16), np.uint8)
        volume[3] = 100
        volume[12, 6:10, 6:10] = 200
        view = self.render(self.save("v.npy", volume), "--view", "max", "--look", "0,0", "--range", "type", "--frame", "200x200", "--no-labels")
        self.assertEqual((view[100, 100, 0], view[100, 70, 0]), (200, 100))

    def test_a_shrunken_picture_shows_a_lone_nan_or_difference(self):
        zeros = self.save("zeros.npy", np.zeros((1000, 1000), np.float32))
        for place in (0, 0), (333, 777), (999, 999):
            lone = np.zeros((1000, 1000), np.float32)
            lone[place] = np.nan
            small = self.save("lone.npy", lone), "--frame", "97x83", "--no-labels"
            self.assertTrue((self.render(*small, "--mark", "nan") == (255, 0, 255)).all(-1).any())
            self.assertTrue((self.render(*small, "--against", zeros) == (255, 0, 255)).all(-1).any())

    def test_deviation_far_from_zero(self):
        found = self.cli("stats", self.save("u.npy", np.array([4294967291, 4294967293], np.uint32)))
        self.assertEqual(found["channels"][0]["stddev"], 1)

    def test_diff_tells_yuv_samples_apart_that_show_as_one_color(self):
        names = [self.write(f"{luma}.yuv", bytes([luma] * 4 + [128] * 2)) for luma in (235, 255)]
        self.assertFalse(self.cli("diff", *names, "--raw-format", "nv12", "--raw-size", "2x2", status=1)["identical"])

    def test_refuses_a_view_of_another_shape(self):
        self.refused("render", self.save("d.npy", self.noise(8, 8)), "--view", "cross", "-o", "v.png", status=2, saying="views of this")


main()
