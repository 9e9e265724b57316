"""`render --tonemap`, against the published formulas in doubles."""

import numpy as np
from harness import CliTest, main, optional_module

ACES_IN = np.array([[0.59719, 0.35458, 0.04823], [0.07600, 0.90834, 0.01566], [0.02840, 0.13383, 0.83777]])
ACES_OUT = np.array([[1.60475, -0.53108, -0.07367], [-0.10208, 1.10813, -0.00605], [-0.00327, -0.07276, 1.07602]])
AGX_INSET = np.array([[0.842479062253094, 0.0784335999999992, 0.0792237451477643],
                      [0.0423282422610123, 0.878468636469772, 0.0791661274605434],
                      [0.0423756549057051, 0.0784336, 0.879142973793104]])


def encoded(light):
    light = np.clip(light, 0, 1)
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def aces(light):
    x = light @ ACES_IN.T
    return encoded(np.polyval([1, 0.0245786, -0.000090537], x) / np.polyval([0.983729, 0.432951, 0.238081], x) @ ACES_OUT.T)


def agx(light):
    stops = np.clip(np.log2(np.maximum(light @ AGX_INSET.T, 1e-10) / 0.18), -10, 6.5)
    contrast = np.polyval([15.5, -40.14, 31.96, -6.868, 0.4298, 0.1191, -0.00232], (stops + 10) / 16.5)
    return np.clip(contrast @ np.linalg.inv(AGX_INSET).T, 0, 1)


LEVELS = {"clip": encoded, "reinhard": lambda light: encoded(light / (1 + light)), "aces": aces, "agx": agx}


class ToneMapping(CliTest):
    def setUp(self):
        super().setUp()
        self.light = np.exp2(np.random.default_rng(1).uniform(-12, 8, (16, 27, 3))).astype(np.float32)

    def save(self, values):
        np.save(self.folder / "a.npy", values)

    def rendered(self, *options, name="a.npy"):
        self.cli("render", name, *options, "--frame", "27x16", "--no-labels", "-o", "out.png", "--force")
        return np.asarray(optional_module("PIL.Image").open(self.folder / "out.png").convert("RGB")).astype(float)

    def assertLevels(self, picture, levels):
        np.testing.assert_allclose(picture, 255 * levels, atol=0.8)

    def test_color_follows_each_formula_after_range_and_exposure(self):
        self.save(self.light)
        for name, levels in LEVELS.items():
            with self.subTest(name):
                picture = self.rendered("--tonemap", name, "--range", "0,4", "--exposure", 1, "--srgb", "on")
                self.assertLevels(picture, levels(self.light.astype(float) / 2))

    def test_gray_data_is_taken_as_light(self):
        self.save(self.light[..., 0])
        for name in ["reinhard", "aces", "agx"]:
            with self.subTest(name):
                self.assertLevels(self.rendered("--tonemap", name, "--range", "0,1"), LEVELS[name](self.light[..., [0, 0, 0]]))

    def test_srgb_codes_are_decoded_first(self):
        codes = np.random.default_rng(2).integers(0, 256, (16, 27, 3), np.uint8)
        optional_module("PIL.Image").fromarray(codes).save(self.folder / "a.png")
        light = np.where(codes <= 10, codes / 255 / 12.92, ((codes / 255 + 0.055) / 1.055) ** 2.4)
        for name, levels in LEVELS.items():
            with self.subTest(name):
                self.assertLevels(self.rendered("--tonemap", name, "--exposure", 2, name="a.png"), levels(4 * light))

    def test_odd_values_are_black_or_white_until_they_are_marked(self):
        self.save(np.tile(np.float32([np.nan, -np.inf, -1, np.inf, 3e38, 0, 0, 0, 0]), (16, 3)))
        for name in ["reinhard", "aces", "agx"]:
            with self.subTest(name):
                np.testing.assert_allclose(self.rendered("--tonemap", name, "--range", "0,1")[0, :6, 1], [0, 0, 0, 255, 255, 0], atol=1)
        self.assertSame(self.rendered("--tonemap", "agx", "--range", "0,1", "--mark", "nan")[0, 0], [255, 0, 255])

    def test_a_color_map_keeps_standing_for_the_values(self):
        self.save(self.light[..., 0])
        options = ["--range", "0,8", "--colormap", "viridis"]
        self.assertSame(self.rendered(*options, "--tonemap", "aces"), self.rendered(*options))

    def test_an_unknown_name_is_refused(self):
        self.save(self.light)
        self.refused("render", "a.npy", "--tonemap", "filmic", "-o", "out.png", status=2, saying="reinhard")


if __name__ == "__main__":
    main()
