"""The colors that `render` gives to values which floats, or differences, could get wrong; and its labels."""

import os
from unittest import mock

import numpy as np
from harness import CliTest, main, optional_module


class Tones(CliTest):
    def rendered(self, values, *options):
        """The color in the middle of each third of the picture's upper part."""
        np.save(self.folder / "a.npy", values)
        self.cli("render", "a.npy", *options, "--no-labels", "-o", "a.png", "--force")
        picture = np.asarray(optional_module("PIL.Image").open(self.folder / "a.png").convert("RGB"))
        return picture[len(picture) // 2, [picture.shape[1] * sixth // 6 for sixth in (1, 3, 5)]]

    def test_large_integers_go_from_black_to_white(self):
        for dtype, lowest in [(np.uint32, 4_000_000_000), (np.uint32, 2**32 - 3), (np.int32, 2_000_000_001), (np.int32, -2**31)]:
            rows = np.tile(np.arange(lowest, lowest + 3), (3, 1)).astype(dtype)
            for options in [[], ["--range", f"{lowest},{lowest + 2}"]]:
                with self.subTest(lowest=lowest, options=options):
                    np.testing.assert_allclose(self.rendered(rows, *options)[:, 0], [0, 127.5, 255], atol=1)

    def test_a_difference_tells_nan_from_infinity(self):
        np.save(self.folder / "b.npy", np.ones((3, 3), np.float32))
        colors = self.rendered(np.tile(np.float32([np.nan, np.inf, 1]), (3, 1)), "--against", "b.npy")
        self.assertSame(colors, [[255, 0, 255], [0, 255, 255], [0, 0, 4]])

    def test_a_wipe_shows_the_second_input_on_the_right(self):
        np.save(self.folder / "b.npy", np.full((3, 3), 200, np.uint8))
        colors = self.rendered(np.full((3, 3), 50, np.uint8), "--against", "b.npy", "--wipe", 0.7, "--range", "type")
        self.assertSame(colors[:, 0], [50, 50, 200])


class Labels(CliTest):
    def setUp(self):
        super().setUp()
        np.save(self.folder / "a.npy", np.full((2, 2), 1e-4, np.float32))
        self.words = ["render", "a.npy", "--zoom", 100, "--frame", "200x200", "--range", "0,1", "-o", "a.png", "--force"]

    def ink(self, *options):
        """The number of bright pixels, which only the numbers in the black texels have."""
        self.cli(*self.words, *options)
        return (np.asarray(optional_module("PIL.Image").open(self.folder / "a.png").convert("L")) > 128).sum()

    def test_they_need_no_display(self):
        with mock.patch.dict(os.environ, QT_QPA_PLATFORM="nonsense", QT_QPA_PLATFORMTHEME="gtk3"):
            os.environ.pop("DISPLAY", None)
            self.assertGreater(self.ink(), 100)

    def test_they_are_not_lost_silently_without_a_font(self):
        with mock.patch.dict(os.environ, FONTCONFIG_FILE=str(self.folder / self.write("fonts.conf", b"<fontconfig/>"))):
            self.refused(*self.words, status=3, saying="no font")
            self.assertFalse((self.folder / "a.png").exists())
            self.assertEqual(self.ink("--no-labels"), 0)


if __name__ == "__main__":
    main()
