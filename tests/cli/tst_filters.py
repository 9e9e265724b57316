"""Filters keep the light that they are given, and long work can be stopped."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
from harness import CLI, DEVICE, CliTest, main, public_file

INPUTS = Path(__file__).resolve().parent.parent / "data" / "faults"


def panorama_light(image):
    """Value times solid angle, summed for each channel."""
    height, width = image.shape[:2]
    rows = -np.diff(np.cos(np.linspace(0, np.pi, height + 1))) * 2 * np.pi / width
    return np.einsum("yx...,y->...", image.astype(float), rows)


def cube_light(cube):
    s, t = np.meshgrid(*[np.linspace(-1, 1, cube.shape[1] + 1)] * 2)
    texels = np.diff(np.diff(np.arctan2(s * t, np.sqrt(1 + s * s + t * t)), axis=0), axis=1)
    return np.einsum("fyx...,yx->...", cube.astype(float), texels)


class Filters(CliTest):
    def saved(self, values):
        np.save(self.folder / "in.npy", np.asarray(values, np.float32))
        return "in.npy"


class Panoramas(Filters):
    def cube(self, source, *options):
        return self.load(source, "--shape", "cubemap", *options)

    def panorama(self, cube, *options):
        return self.load(self.saved(cube), "--shape", "cubemap", "--out-layout", "equirect", *options).squeeze()

    def lamps(self, width):
        """One in each channel: on a pole, near one, near the edges of the faces there, and anywhere."""
        height, pick = width // 2, self.random.integers
        sky = np.zeros((height, width, 4))
        for channel, row in enumerate([0, pick(height // 8), pick(height // 4 - 1, height // 3), pick(height)]):
            column = self.random.choice([pick(width), pick(width), 0, width - 1, width * 3 // 8])
            sky[row : row + pick(1, 3), column : column + pick(1, 3), channel] = 10000
        return sky[:: self.random.choice([1, -1])]

    def test_a_lamp_keeps_its_light_at_any_size(self):
        light = panorama_light(np.load(INPUTS / "lamp.npy"))
        for size in 1, 2, 5, 16, 32, 33, 50, 64, 200:
            self.assertAlmostEqual(cube_light(self.cube(INPUTS / "lamp.npy", "--size", size)) / light, 1, delta=0.01, msg=size)

    def test_a_small_source_anywhere_keeps_its_light(self):
        for turn, width in enumerate([128, 256, 260, 520] * 6):
            sky = self.lamps(width)
            size = ("--size", self.random.integers(1, 160)) if turn >= 16 else ()
            turned = ("--yaw", self.random.uniform(0, 360)) if turn >= 8 else ()
            options = *size, *turned, *["--mirror"] * (turn % 3 == 0)
            np.testing.assert_allclose(cube_light(self.cube(self.saved(sky), *options)), panorama_light(sky), rtol=0.02, err_msg=f"{width} {options}")

    def test_a_real_sun_keeps_its_light(self):
        path = public_file("panorama/KernerEnvLatLong.exr")
        light = panorama_light(self.load(path, "--level", 0).squeeze())
        for size in 8, 100, 256:
            np.testing.assert_allclose(cube_light(self.cube(path, "--size", size, "--level", 0)), light, rtol=0.005)

    def test_a_source_on_a_cube_keeps_its_light_in_the_panorama(self):
        for side in 16, 33, 64:
            cube, pick = np.zeros((6, side, side, 4)), self.random.integers
            for channel, at in enumerate([(2, side // 2, side // 2), (pick(6), 0, 0), (pick(6), -1, pick(side)), (pick(6), pick(side), pick(side))]):
                cube[at][channel] = 10000
            np.testing.assert_allclose(panorama_light(self.panorama(cube, "--yaw", side - 16)), cube_light(cube), rtol=0.02)

    def test_a_constant_stays_constant(self):
        for size in 3, 32, 130:
            np.testing.assert_allclose(self.cube(self.saved(np.full((64, 128), 0.7)), "--size", size), 0.7, rtol=1e-5)
        np.testing.assert_allclose(self.panorama(np.full((6, 20, 20, 4), 0.7)), 0.7, rtol=1e-5)

    def test_enlarging_is_smooth(self):
        # Sixteen times as fine, a step of 1 is spread over sixteen texels, or thirteen in the middle of a face.
        front = self.cube(self.saved(self.random.integers(0, 2, (16, 32))), "--size", 128)[4]
        self.assertLess(max(np.abs(np.diff(front, axis=axis)).max() for axis in (0, 1)), 0.12)


class KaiserMips(Filters):
    def levels(self, source, *options):
        count = self.cli("edit", source, *options, "--do", "mips kaiser", "-o", "mips.ktx2", "--force")["mip_levels"]
        return [self.load("mips.ktx2", "--level", level).astype(float) for level in range(count)]

    def test_a_sun_keeps_the_mean(self):
        for level in self.levels(INPUTS / "sun.exr"):
            self.assertAlmostEqual(level[..., 0].mean(), 1 + 4999 / 1024, places=4)
            self.assertGreaterEqual(level.min(), 1)

    def test_edges_odd_sizes_volumes_and_cubes_keep_the_mean(self):
        for shape, kind in ((37, 21), "2d"), ((9, 11, 14), "3d"), ((6, 21, 21), "cubemap"), ((6, 32, 32), "cubemap"):
            values = 1 + 5000 * self.random.random(shape) ** 30
            for level in self.levels(self.saved(values), "--shape", kind):
                self.assertAlmostEqual(level.mean() / values.mean(), 1, places=5, msg=shape)

    def test_a_sun_gets_no_dark_ring(self):
        y, x = np.mgrid[:32, :32]
        sky = 20 / (1 + np.hypot(x - 15, y - 14))
        sky[14, 15] = 50000
        box = sky.reshape(16, 2, 16, 2).mean((1, 3))
        ratio = self.levels(self.saved(sky))[1] / box
        ratio[7, 7] = 1
        self.assertGreater(ratio.min(), 0.95)

    def test_an_ordinary_picture_gets_the_kaiser_filter(self):
        distances = (np.arange(8) - 3.5) / 2
        taps = np.sinc(distances) * np.i0(4 * np.sqrt(1 - (distances / 2) ** 2))
        y, x = np.mgrid[:64, :64]
        picture = 0.5 + 0.2 * np.sin(0.9 * x + 0.3 * y) + 0.1 * np.sin(0.5 * y)
        windows = np.lib.stride_tricks.sliding_window_view(picture, (8, 8))[1::2, 1::2]
        np.testing.assert_allclose(self.levels(self.saved(picture))[1][2:-2, 2:-2], windows @ taps @ taps / taps.sum() ** 2, atol=0.005)


class Bc6h(Filters):
    def test_channels_near_zero_do_not_outweigh_the_rest(self):
        dome = np.load(INPUTS / "dome.npy")
        for name, values in ("bc6h-signed", dome), ("bc6h", np.maximum(dome, 0)):
            self.cli("convert", self.saved(values), "--format", name, "-o", "blocks.ktx2", "--force")
            self.assertLess(np.abs(self.load("blocks.ktx2", "--format", "f32x4")[..., 2] - values[..., 2]).max(), 0.04, name)


class LongWork(Filters):
    def test_shrinking_one_axis_is_not_repeated_as_another_grows(self):
        status, seconds, _ = self.measure(*"edit --shape 2d --size 65536x1 --format f32x4 -o a.npy --do".split(), "resize 1x65536")
        self.assertEqual(status, 0)
        self.assertLess(seconds, 2)

    def test_scaling_in_passes_gives_the_mean_of_the_area(self):
        values = self.random.random((2, 640))
        np.testing.assert_allclose(self.load(self.saved(values), "--size", "4x64")[[0, -1]], values.reshape(2, 4, 160).mean(2), rtol=1e-5)
        values = self.random.random((300, 200))
        np.testing.assert_allclose(self.load(self.saved(values), "--size", "2x3"), values.reshape(3, 100, 2, 100).mean((1, 3)), rtol=1e-5)

    def assertStops(self, *words):
        with subprocess.Popen([CLI, *words, "--json"], cwd=self.folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            time.sleep(2)
            process.send_signal(signal.SIGINT)
            try:
                self.assertEqual(process.wait(2), 130)
            finally:
                process.kill()
            self.assertEqual(json.load(process.stdout)["error"]["kind"], "cancelled")

    def test_an_interrupt_ends_the_wait_for_input(self):
        self.assertStops("sample", self.saved(np.zeros((4, 4))), "--coords", "/dev/stdin", "--device", DEVICE)

    def test_an_interrupt_ends_a_volume_render_and_leaves_nothing(self):
        self.assertStops("render", self.saved(np.zeros((200, 200, 200))), *"--shape 3d --view max --frame 8000x8000 -o a.png --device cpu".split())
        self.assertEqual(os.listdir(self.folder), ["in.npy"])


main()
