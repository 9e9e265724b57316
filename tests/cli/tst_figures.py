"""Figures, error views, overlays and series of `render`, against NumPy, Matplotlib and scikit-image."""

import numpy as np
from harness import CliTest, main, optional_module


def mapped(name, shares):
    """Our color maps have nine stops, between which they are linear."""
    stops = optional_module("matplotlib").colormaps[name](np.linspace(0, 1, 9))[:, :3] * 255
    return np.stack([np.interp(shares, np.linspace(0, 1, 9), stops[:, c]) for c in range(3)], -1)


class Rendering(CliTest):
    def save(self, **arrays):
        for name, values in arrays.items():
            np.save(self.folder / f"{name}.npy", values)

    def picture(self, name):
        return np.asarray(optional_module("PIL.Image").open(self.folder / name).convert("RGB")).astype(int)

    def render(self, *words):
        self.answer = self.cli("render", *words, "-o", "out.png", "--force")
        return self.picture(self.answer["files"][0])

    def part(self, picture, kind="panes", index=0):
        x, y, width, height = self.answer[kind][index]["rect"]
        return picture[y:y + height, x:x + width]

    def texels(self, picture, shape, index=0):
        """The color near a corner of each texel of a pane, clear of its numbers."""
        pane = self.part(picture, index=index)
        rows, columns = (((np.arange(count) + 0.1) / count * side).astype(int) for count, side in zip(shape, pane.shape))
        return pane[np.ix_(rows, columns)]


class Layout(Rendering):
    def test_a_picture_fills_its_cell_and_decides_the_height(self):
        values = self.noise(30, 40, 3)
        optional_module("PIL.Image").fromarray(values).save(self.folder / "a.png")
        picture = self.render("a.png", "--figure", "--no-labels")
        self.assertEqual(picture.shape[:2], (self.answer["height"], 1600))
        self.assertEqual((self.answer["color_bars"], self.answer["scale_bars"]), ([], []))
        _, _, width, height = self.answer["panes"][0]["rect"]
        self.assertGreater(width, 1540)
        self.assertLess(picture.shape[0] - height, 110)
        self.assertSame(self.texels(picture, (30, 40)), values)
        self.assertSame(self.part(picture)[-1, -1], values[-1, -1])
        self.assertSame(picture[0, 0], [255, 255, 255])

    def test_size_background_and_title(self):
        self.save(a=np.eye(8, dtype=np.float32))
        picture = self.render("a.npy", "--frame", "900x300", "--background", "dark", "--title", "W" * 300)
        self.assertEqual(picture.shape[:2], (300, 900))
        title = picture[:self.answer["panes"][0]["rect"][1] - 3]
        self.assertLess(picture[0, 0].max(), 48)
        self.assertGreater(title.max(), 200)
        # It is elided, and so stays clear of the edges.
        self.assertTrue((title[:, [0, 1, 2, -3, -2, -1]] == picture[0, 0]).all())
        self.render("a.npy", "--frame", "900x300", "--title", "")
        self.assertLess(self.answer["panes"][0]["rect"][1], 20)

    def test_a_zoomed_pane_shows_the_part_of_the_plain_picture(self):
        values = self.random.random((200, 300), np.float32)
        self.save(a=values)
        picture = self.render("a.npy", "--figure", "--zoom", 64, "--center", "100,50.25", "--range", "0,1", "--no-labels", "--frame", 2000)
        pane = self.part(picture)
        self.assertAlmostEqual(pane.shape[1] / pane.shape[0], 1.6, delta=0.01)
        # A frame of 1280x800 holds 20 by 12.5 texels.
        np.testing.assert_allclose(self.texels(picture, (25, 20))[::2, :, 0], values[44:57, 90:110] * 255, atol=1)

    def test_panes_share_range_and_slice(self):
        layers = np.arange(4, dtype=np.float32)[:, None, None]
        self.save(a=np.ones((4, 6, 8), np.float32) * layers, b=np.ones((4, 12, 16), np.float32) * layers * 3 - 1)
        picture = self.render("a.npy", "--axes", "nhw", "--layer", 2, "--no-labels", *["--beside", "b.npy"] * 3)
        self.assertEqual([(pane["black"], pane["white"]) for pane in self.answer["panes"]], [(-1, 8)] * 4)
        self.assertEqual([pane["title"] for pane in self.answer["panes"]], ["a.npy", "b.npy", "b.npy", "b.npy"])
        self.assertEqual(len(self.answer["color_bars"]), 1)
        for index, value in enumerate([2, 5, 5, 5]):
            np.testing.assert_allclose(self.part(picture, index=index), (value + 1) / 9 * 255, atol=1)

    def test_values_of_another_kind_keep_their_range(self):
        optional_module("PIL.Image").fromarray(self.noise(8, 8, 3)).save(self.folder / "a.png")
        self.save(depth=np.eye(8, dtype=np.float32) * 40 + 10, ids=np.eye(8, dtype=np.int16) * 900)
        self.render("a.png", "--beside", "depth.npy", "--beside", "ids.npy")
        self.assertEqual([(pane["black"], pane["white"]) for pane in self.answer["panes"]], [(0, 1), (10, 50), (0, 900)])
        self.assertEqual(len(self.answer["color_bars"]), 2)


class ColorBars(Rendering):
    def test_each_number_stands_at_the_color_that_a_texel_of_that_value_has(self):
        for options in [["--range=-3,12"], ["--range=12,-3", "--colormap", "viridis"], ["--range=0,8", "--exposure", 1],
                        ["--range=0.001,100", "--scale", "log", "--colormap", "inferno"], ["--range=2,50", "--scale", "log"],
                        ["--range=-1,5", "--scale", "symmetric", "--colormap", "coolwarm", "--exposure=-1"],
                        ["--range=0,3e-7", "--colormap", "turbo"], ["--range=0,4", "--tonemap", "aces"]]:
            with self.subTest(options=options):
                self.save(a=np.zeros((8, 8), np.float32))
                self.render("a.npy", "--figure", *options)
                ticks = self.answer["color_bars"][0]["ticks"]
                self.assertGreaterEqual(len(ticks), 3)
                values = np.resize(np.float32([tick["value"] for tick in ticks]), (8, 8))
                self.save(a=values)
                picture = self.render("a.npy", "--figure", "--no-labels", *options)
                x, y, width, height = self.answer["color_bars"][0]["rect"]
                for tick, color in zip(ticks, self.texels(picture, (8, 8)).reshape(-1, 3)):
                    np.testing.assert_allclose(picture[np.clip(int(tick["y"]), y, y + height - 1), x + width // 2], color, atol=3)

    def test_large_integers_and_srgb_codes(self):
        self.save(a=(np.eye(4) * 100 + 4_000_000_000).astype(np.uint32))
        self.render("a.npy", "--figure")
        self.assertEqual([tick["value"] - 4_000_000_000 for tick in self.answer["color_bars"][0]["ticks"]], [0, 20, 40, 60, 80, 100])
        optional_module("PIL.Image").fromarray(np.full((8, 8, 3), 102, np.uint8)).save(self.folder / "a.png")
        picture = self.render("a.png", "--format", "bc7-srgb", "--figure", "--no-labels", "--colormap", "viridis")
        tick = next(tick for tick in self.answer["color_bars"][0]["ticks"] if abs(tick["value"] - 0.4) < 1e-6)
        np.testing.assert_allclose(picture[int(tick["y"]), self.answer["color_bars"][0]["rect"][0] + 3], self.part(picture)[9, 9], atol=3)

    def test_labels_have_none_and_marks_have_a_key(self):
        self.save(ids=np.eye(4, dtype=np.uint8), a=np.float32([[0, 1], [2, 3]]))
        self.render("ids.npy", "--content", "labels", "--figure")
        self.assertEqual(self.answer["color_bars"], [])
        for options, has_key in [(["--figure"], False), (["--figure", "--mark", "nan"], True), (["--no-color-bar", "--mark", "nan"], False)]:
            picture = self.render("a.npy", *options)
            self.assertEqual((picture == (255, 0, 255)).all(-1).any(), has_key)
            self.assertFalse((self.part(picture) == (255, 0, 255)).all(-1).any())


class ScaleBars(Rendering):
    def test_the_bar_is_as_long_as_it_says(self):
        stripe = np.zeros((64, 128), np.float32)
        stripe[:, 48:80] = 1
        self.save(a=stripe)
        for options in [[], ["--zoom", 14], ["--mips", "full", "--level", 2], ["--square-texels"], ["--frame", "700x400"]]:
            with self.subTest(options=options):
                picture = self.render("a.npy", "--spacing", "0.25,0.4", "--unit", "µm", "--figure", "--no-labels", *options)
                bar = self.answer["scale_bars"][0]
                self.assertEqual(bar["unit"], "µm")
                self.assertIn(bar["length"], [2, 5, 10])
                x, y, _, height = bar["rect"]
                painted = np.argmax(picture[y + height // 2, x:, 0] != 0)
                stripe_pixels = (self.part(picture)[20, :, 0] > 127).sum()
                self.assertAlmostEqual(painted, stripe_pixels * bar["length"] / (32 * 0.25), delta=2.5)

    def test_a_volume_that_is_seen_through(self):
        block = np.zeros((16, 32, 32), np.float32)
        block[4:12, 8:24, 8:24] = 1
        self.save(a=block)
        picture = self.render("a.npy", "--axes", "dhw", "--spacing", "1,1,3", "--view", "max", "--look", "90,0", "--figure", "--no-labels")
        pane, bar = self.part(picture), self.answer["scale_bars"][0]
        across = (pane[len(pane) // 2, :, 0] > 127).sum()
        self.assertAlmostEqual(bar["rect"][2] / bar["length"], across / 24, delta=across / 24 * 0.02)


class Errors(Rendering):
    def setUp(self):
        super().setUp()
        self.reference = self.random.random((24, 32), np.float32) + 0.2
        self.values = self.reference + self.random.normal(0, 0.1, (24, 32)).astype(np.float32)
        self.save(a=self.values, ref=self.reference)

    def test_each_kind(self):
        apart = self.values - self.reference
        for kind, errors in [("absolute", abs(apart)), ("squared", apart**2), ("relative", abs(apart) / (self.reference + 0.01))]:
            with self.subTest(kind=kind):
                picture = self.render("a.npy", "--against", "ref.npy", "--error", kind, "--no-labels")
                np.testing.assert_allclose([self.answer["black"], self.answer["white"]], [0, errors.max()], rtol=1e-5)
                np.testing.assert_allclose(picture, mapped("inferno", errors / errors.max()), atol=2)
        picture = self.render("a.npy", "--against", "ref.npy", "--error", "signed", "--colormap", "viridis", "--no-labels")
        np.testing.assert_allclose(picture, mapped("viridis", apart / abs(apart).max() / 2 + 0.5), atol=2)

    def test_the_range_is_that_of_the_errors(self):
        errors = abs(self.values - self.reference)
        picture = self.render("a.npy", "--against", "ref.npy", "--range", "0,0.1", "--no-labels")
        np.testing.assert_allclose(picture, mapped("inferno", errors / 0.1), atol=2)
        self.render("a.npy", "--against", "ref.npy", "--range", "percentile:0,90")
        self.assertAlmostEqual(self.answer["white"], np.percentile(errors, 90), delta=0.003)

    def test_the_map_of_the_ssim(self):
        peak = max(min(self.values.max(), self.reference.max()), 1)
        _, similarity = optional_module("skimage.metrics").structural_similarity(
            self.values, self.reference, gaussian_weights=True, use_sample_covariance=False, data_range=peak, full=True)
        picture = self.render("a.npy", "--against", "ref.npy", "--error", "ssim", "--range", "0.8,1", "--no-labels")
        np.testing.assert_allclose(picture, mapped("viridis", (similarity - 0.8) / 0.2), atol=2)

    def test_panes_share_the_largest_error_and_the_reference_shows_its_values(self):
        self.save(b=self.reference + 0.75, same=self.reference)
        picture = self.render("a.npy", "--beside", "b.npy", "--beside", "same.npy", "--beside", "ref.npy", "--against", "ref.npy", "--no-labels")
        panes = self.answer["panes"]
        self.assertEqual([pane["title"] for pane in panes[::3]], ["a.npy: absolute error", "ref.npy"])
        np.testing.assert_allclose([pane["white"] for pane in panes], [0.75] * 3 + [self.reference.max()], rtol=1e-5)
        np.testing.assert_allclose(self.texels(picture, (24, 32)), mapped("inferno", abs(self.values - self.reference) / 0.75), atol=2)


class Overlays(Rendering):
    def setUp(self):
        super().setUp()
        self.below = self.noise(24, 32, 3)
        optional_module("PIL.Image").fromarray(self.below).save(self.folder / "a.png")
        self.mask = np.zeros((24, 32), np.uint8)
        self.mask[4:16, 6:20] = 1
        self.save(mask=self.mask)

    def test_a_fill_and_an_outline(self):
        inside = self.mask[..., None] > 0
        color = self.render("a.png", "--overlay", "mask.npy", "--opacity", 1)[8, 8]
        picture = self.render("a.png", "--overlay", "mask.npy", "--opacity", 0.3)
        np.testing.assert_allclose(picture, np.where(inside, 0.3 * color + 0.7 * self.below, self.below), atol=1)
        picture = self.render("a.png", "--overlay", "mask.npy", "--overlay-style", "outline", "--opacity", 1)
        inside[6:14, 8:18] = False
        self.assertSame(picture, np.where(inside, color, self.below))

    def test_a_heat_map_has_a_color_bar(self):
        heat = self.random.random((24, 32), np.float32) * 5
        self.save(heat=heat)
        picture = self.render("a.png", "--overlay", "heat.npy", "--overlay-range", "0,5", "--overlay-colormap", "viridis", "--figure", "--no-labels")
        np.testing.assert_allclose(self.texels(picture, (24, 32)), (mapped("viridis", heat / 5) + self.below) / 2, atol=2)
        bar = self.part(picture, "color_bars")[::-1, 3]
        np.testing.assert_allclose(bar, mapped("viridis", np.linspace(0, 1, len(bar))), atol=3)
        self.assertEqual([tick["value"] for tick in self.answer["color_bars"][0]["ticks"]], [0, 1, 2, 3, 4, 5])

    def test_masks_without_channels_follow_the_index(self):
        masks = np.zeros((2, 24, 32), np.uint8)
        masks[1] = self.mask
        self.save(batch=np.zeros((2, 3, 24, 32), np.float32), masks=masks)
        for overlay in ["masks.npy", "mask.npy"]:
            picture = self.render("batch.npy", "--axes", "ichw", "--index", 1, "--overlay", overlay)
            self.assertSame(picture.any(-1), self.mask > 0)


class Series(Rendering):
    def setUp(self):
        super().setUp()
        self.values = self.random.random((5, 6, 8), np.float32) * np.float32([1, 2, 9, 4, 0])[:, None, None]
        self.save(a=self.values)

    def test_layers_and_an_index_keep_one_range(self):
        for axes, what in [("nhw", "layers"), ("dhw", "layers"), ("ihw", "index"), ("ihw", "index:0")]:
            with self.subTest(axes=axes, what=what):
                self.render("a.npy", "--axes", axes, "--view", "image", "--series-of", what)
                self.assertEqual(self.answer["files"], [f"out-00{index}.png" for index in range(5)])
                frames = np.stack([self.picture(name)[..., 0] for name in self.answer["files"]])
                np.testing.assert_allclose(frames, self.values / self.values.max() * 255, atol=1)

    def test_errors_of_an_index(self):
        self.save(ref=np.full_like(self.values, 0.5))
        self.render("a.npy", "--axes", "ihw", "--against", "ref.npy", "--error", "squared", "--series-of", "index", "--figure", "--no-labels")
        self.assertEqual(self.answer["panes"][0]["title"], "a.npy: squared error, axis 0 = 0")
        errors = (self.values - 0.5)**2
        frames = np.stack([self.texels(self.picture(name), (6, 8)) for name in self.answer["files"]])
        np.testing.assert_allclose(frames, mapped("inferno", errors / errors.max()), atol=2)

    def test_turns_and_mips_are_the_pictures_of_their_options(self):
        for common, what, third in [(["--axes", "dhw", "--view", "max", "--frame", "64x64"], "turns:4", ["--look", "150,-20"]),
                                    (["--axes", "nhw", "--mips", "full", "--frame", "64x48"], "mips", ["--level", 2])]:
            self.render("a.npy", *common, "--series-of", what)
            self.assertEqual(len(self.answer["files"]), 4)
            self.assertSame(self.picture("out-002.png"), self.render("a.npy", *common, *third))

    def test_nothing_is_replaced_without_leave(self):
        self.write("out-003.png", b"mine")
        self.refused("render", "a.npy", "--axes", "nhw", "--series-of", "layers", "-o", "out.png", status=3, saying="out-003.png")
        self.assertEqual([path.name for path in self.folder.glob("*.png")], ["out-003.png"])
        self.write("out-005.png", b"mine")
        self.render("a.npy", "--axes", "nhw", "--series-of", "layers")
        self.assertIn("out-005.png", self.noted())
        self.refused("render", "a.npy", "--axes", "nhw", "--series-of", "layers", "--overlay", "out-001.png", "-o", "out.png", "--force",
                     status=2, saying="which this command reads")


class Refusals(Rendering):
    def test_each_names_its_cause(self):
        self.save(a=np.eye(8, dtype=np.float32), small=np.eye(4, dtype=np.float32))
        for options, saying in [(["--error", "signed"], "--against"), (["--against", "a.npy", "--error", "cubed"], "ssim"),
                                (["--against", "a.npy", "--wipe", 0.5, "--error", "signed"], "Choose one"),
                                (["--opacity", 0.5], "--overlay"), (["--overlay", "a.npy", "--opacity", 2], "--opacity"),
                                (["--overlay", "a.npy", "--overlay-style", "fill", "--overlay-range", "0,1"], "heat"),
                                (["--beside", "a.npy"] * 6, "up to 6"), (["--title", "a", "--title", "b"], "2 titles for 1 pane"),
                                (["--figure", "--frame", 20], "--frame"), (["--figure", "--frame", "99999"], "--frame"),
                                (["--figure", "--frame", "800x20"], "too low"), (["--figure", "--margin", 4], "--margin"),
                                (["--background", "beige"], "white, dark"), (["--columns", 0], "--columns"),
                                (["--beside", "small.npy", "--against", "a.npy"], "small.npy"),
                                (["--series-of", "layers"], "nothing to run through"), (["--series-of", "turns:1"], "from 2"),
                                (["--series-of", "mips:2"], "take a number"), (["--series-of", ""], "layers")]:
            with self.subTest(options=options):
                self.refused("render", "a.npy", *options, "-o", "out.png", status=2, saying=saying)
        self.refused("render", "a.npy", "--series-of", "layers", "-o", "out.tif", status=2, saying=".png")
        self.assertEqual(list(self.folder.glob("out*")), [])


if __name__ == "__main__":
    main()
