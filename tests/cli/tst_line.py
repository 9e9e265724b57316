"""The verb line, against NumPy and SciPy."""
import csv
import math
import subprocess

import numpy as np
from harness import CLI, DEVICE, CliTest, main, optional_module
from PIL import Image


def expected_profile(values, start, end, order=1):
    """`values` has the channels last, and the ends have x first."""
    count = max(abs(b - a) for a, b in zip(start, end)) + 1
    places = [np.linspace(a, b, count) for a, b in zip(start, end)][::-1]
    sample = optional_module("scipy.ndimage").map_coordinates
    return np.stack([sample(values[..., c].astype(float), places, order=order, mode="nearest") for c in range(values.shape[-1])], -1)


class Line(CliTest):
    def save(self, values, name="in.npy"):
        np.save(self.folder / name, values)
        return name

    def line(self, name, start, end, *options):
        self.answer = self.cli("line", name, "--from", ",".join(map(str, start)), "--to", ",".join(map(str, end)), *options)
        return np.array(self.answer["values"], float)

    def test_lines_of_every_slope_are_interpolated_as_in_scipy(self):
        values = self.random.normal(size=(300, 400, 4)).astype(np.float32)
        self.cli("convert", self.save(values), "-o", "in.ktx2")
        for start, end in [((0, 0), (399, 299)), ((399, 3), (2, 290)), ((7, 299), (20, 0)), ((5, 9), (395, 9)), ((8, 8), (8, 8))]:
            for name in ["in.npy", "in.ktx2"]:
                with self.subTest(name=name, start=start, end=end):
                    np.testing.assert_allclose(self.line(name, start, end), expected_profile(values, start, end), atol=1e-11)
                    self.assertAlmostEqual(self.answer["length"], math.dist(start, end))
                    self.assertEqual(self.answer["unit"], "texels")

    def test_a_line_through_a_volume_has_its_length_by_the_spacing(self):
        values = self.random.random((40, 50, 60), np.float32)
        self.cli("convert", self.save(values), "--axes", "dhw", "--mips", "2", "-o", "in.ktx2")
        spacing = ["--spacing", "0.5,0.25,2", "--unit", "mm"]
        for name, options in [("in.npy", ["--axes", "dhw"]), ("in.ktx2", [])]:
            profile = self.line(name, (59, 2, 0), (1, 45, 39), *options, *spacing)
            np.testing.assert_allclose(profile, expected_profile(values[..., None], (59, 2, 0), (1, 45, 39)), atol=1e-11)
            self.assertAlmostEqual(self.answer["length"], math.hypot(58 * 0.5, 43 * 0.25, 39 * 2))
            self.assertEqual(self.answer["unit"], "mm")
        self.assertSame(self.line("in.ktx2", (0, 4), (29, 4), "--level", 1, "--layer", 3, *spacing)[:, 0],
                        self.load("in.ktx2", "--level", 1)[3, 4])
        self.assertEqual(self.cli("line", "in.ktx2", "--from", "0,4", "--to", "29,4", "--level", 1, *spacing)["length"], 29)
        self.assertSame(self.line("in.ktx2", (0, 4), (59, 4))[:, 0], values[0, 4])
        self.assertIn("slice 0", self.noted())

    def test_a_nan_reaches_only_the_samples_that_are_made_of_it(self):
        values = np.arange(25, dtype=np.float32).reshape(5, 5)
        values[1, 1], values[2, 3], values[3, 4] = np.nan, np.nan, np.inf
        name = self.save(values)
        self.assertSame(self.line(name, (0, 0), (4, 0))[:, 0], values[0])
        self.assertSame(self.line(name, (0, 0), (4, 4))[:, 0], values.diagonal())
        self.assertSame(self.line(name, (0, 1), (4, 3))[:, 0], [5, np.nan, 12, np.nan, np.inf])

    def test_labels_take_the_nearest(self):
        labels = self.noise(30, 41, 1) // 64 * 10
        profile = self.line(self.save(labels[..., 0]), (1, 28), (40, 3), "--content", "labels")
        self.assertSame(profile, expected_profile(labels, (1, 28), (40, 3), order=0))

    def test_a_tensor_gives_its_own_values(self):
        for values in [self.noise(3, 6, 7, dtype=np.uint64), -self.noise(3, 6, 7, dtype=np.int64), self.random.random((3, 6, 7))]:
            self.line(self.save(values), (0, 0), (5, 5), "--axes", "ihw", "--index", 2, "--csv", "out.csv", "--force")
            self.assertEqual(self.answer["values"], [[value] for value in values[2].diagonal().tolist()])
            rows = list(csv.reader((self.folder / "out.csv").read_text().splitlines()))[1:]
            self.assertEqual([values.dtype.type(row[1]) for row in rows], list(values[2].diagonal()))

    def test_channels_and_parts_of_a_tensor_can_be_picked(self):
        values = self.random.random((9, 20, 30))
        profile = self.line(self.save(values), (0, 19), (29, 2), "--axes", "chw", "--pick-channels", "7,2,5")
        np.testing.assert_allclose(profile, expected_profile(values[[7, 2, 5]].transpose(1, 2, 0), (0, 19), (29, 2)), atol=1e-12)
        self.assertEqual(self.answer["channel_names"], ["7", "2", "5"])
        name = self.save(values[0] + 1j * values[1])
        self.assertSame(self.line(name, (0, 3), (29, 3)), values[:2, 3].T)
        np.testing.assert_allclose(self.line(name, (0, 3), (29, 3), "--part", "abs")[:, 0], np.hypot(*values[:2, 3]))

    def test_pictures_blocks_and_video_give_their_decoded_values(self):
        picture = self.noise(120, 152, 4)
        Image.fromarray(picture).save(self.folder / "in.png")
        ends = (150, 1), (3, 118)
        np.testing.assert_allclose(self.line("in.png", *ends), expected_profile(picture, *ends) / 255, atol=1e-11)
        self.cli("convert", "in.png", "--color-space", "linear", "--format", "bc3", "-o", "in.dds")
        decoded = np.asarray(Image.open(self.folder / "in.dds"))
        np.testing.assert_allclose(self.line("in.dds", *ends), expected_profile(decoded, *ends) / 255, atol=1.01 / 255)
        luma = self.noise(120, 152, 1)
        self.write("in.yuv", luma.tobytes() + bytes([128]) * (luma.size // 2))
        gray = self.line("in.yuv", *ends, "--raw-format", "nv12", "--raw-size", "152x120", "--yuv-range", "full")
        np.testing.assert_allclose(gray[:, :3], np.repeat(expected_profile(luma, *ends), 3, 1) / 255, atol=0.51 / 255)

    def test_faces_and_rows(self):
        cube = self.random.random((6, 8, 8), np.float32)
        self.cli("convert", self.save(cube), "--axes", "fhw", "-o", "cube.ktx2")
        self.assertSame(self.line("cube.ktx2", (2, 0), (2, 7), "--face", "-y")[:, 0], cube[3, :, 2])
        self.refused("line", "cube.ktx2", "--from", "0,0,0", "--to", "7,7,1", status=2, saying="one face")
        self.assertSame(self.line(self.save(cube[0, 0]), (6,), (1,))[:, 0], cube[0, 0, 6:0:-1])

    def test_the_table_and_the_csv(self):
        name = self.save(np.array([[0, 10], [4, 20], [8, np.nan]], np.float32))
        words = [CLI, "line", name, "--from", "0,0", "--to", "1,2", "--device", DEVICE]
        lines = subprocess.check_output(words, cwd=self.folder, text=True, stderr=subprocess.DEVNULL).splitlines()
        self.assertEqual(lines[0], "length 2.23607 texels, 3 samples")
        self.assertEqual([line.split() for line in lines[2:]], [["0", "0"], ["1.11803", "12"], ["2.23607", "nan"]])
        self.line(name, (0, 0), (0, 2), "--csv", "out.csv", "--spacing", "1.5", "--unit", 'a,"b"')
        self.assertEqual(self.answer["files"], ["out.csv"])
        self.assertEqual(list(csv.reader((self.folder / "out.csv").read_text().splitlines())),
                         [['distance (a,"b")', "value"], ["0", "0"], ["1.5", "4"], ["3", "8"]])
        self.refused(*words[1:], "--csv", "out.csv", status=3, saying="--force")
        self.refused(*words[1:], "--csv", name, "--force", status=2, saying="which this command reads")

    def test_mistakes_are_named(self):
        name = self.save(np.zeros((3, 10, 20), np.float32))
        for options, saying in [(["--from", "0,0"], "--to"),
                                (["--from", "0,0", "--to", "20,0"], "X runs from 0 to 19"),
                                (["--from", "0,99999999999", "--to", "1,0"], "Y runs from 0 to 9"),
                                (["--from", "0,0,0", "--to", "1,0,3"], "Z runs from 0 to 2"),
                                (["--from", "0,0,0", "--to", "1,0,1", "--layer", "1"], "Z runs from 0 to 0"),
                                (["--from", "0,0", "--to", "1,0,1"], "both as X,Y,Z"),
                                (["--from", "0", "--to", "1"], "Give X,Y"),
                                (["--from", "0.5,0", "--to", "1,0"], "whole numbers"),
                                (["--from=-1,0", "--to", "1,0"], "whole numbers"),
                                (["--from", "0,0", "--to", "1,0", "--level", "1"], "no mip level 1")]:
            with self.subTest(options):
                self.refused("line", name, "--axes", "nhw", *options, status=2, saying=saying)


if __name__ == "__main__":
    main()
