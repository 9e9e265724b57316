"""The edit verb, with NumPy as the reference."""

import numpy as np
from harness import CliTest, main, optional_module, public_file


class EditTest(CliTest):
    def edit(self, array, *steps, options=(), output="edited.npy"):
        np.save(self.folder / "input.npy", array)
        words = [word for step in steps for word in ("--do", step)]
        self.answer = self.cli("edit", "input.npy", *options, *words, "-o", output, "--force")
        return np.load(self.folder / output) if output.endswith(".npy") else output

    def test_sets_fills_and_copies_only_what_it_names(self):
        layers = self.noise(3, 9, 11, 4)
        edited = self.edit(layers, "set 2,1 1,2,3,4 layer=2", "fill 7 layer=0 rect=3,4,5,2",
                           "copy layer=2 rect=0,0,4,4 to-layer=1 at=7,5", options=["--shape", "2d-layered"])
        layers[2, 1, 2] = 1, 2, 3, 4
        layers[0, 4:6, 3:8] = 7
        layers[1, 5:9, 7:11] = layers[2, :4, :4]
        self.assertSame(edited, layers)

    def test_paints_values_that_no_screen_shows(self):
        edited = self.edit(np.zeros((9, 9), np.float32), "paint -1e20 1,4 7,4 size=3")
        expected = np.zeros((9, 9), np.float32)
        expected[3:6] = -1e20
        self.assertSame(edited, expected)

    def test_flips_turns_swizzles_and_crops(self):
        image = self.noise(6, 9, 4)
        for step, expected in {"flip x": image[:, ::-1], "flip y": image[::-1], "rotate 90": np.rot90(image, -1),
                               "rotate 180": np.rot90(image, 2), "rotate 270": np.rot90(image), "crop 2,1,5,3": image[1:4, 2:7],
                               "swizzle bgra": image[..., [2, 1, 0, 3]]}.items():
            with self.subTest(step):
                self.assertSame(self.edit(image, step), expected)

    def test_writes_only_the_named_channels(self):
        image = self.noise(6, 6, 4)
        np.save(self.folder / "other.npy", image[::-1])
        for step, changed in {"fill 7": np.full_like(image, 7), "flip x": image[:, ::-1], "rotate 90": np.rot90(image, -1),
                              "swizzle abgr": image[..., ::-1], "paste other.npy": image[::-1], "load other.npy": image[::-1],
                              "paint 7 2,2 size=20": np.full_like(image, 7)}.items():
            with self.subTest(step):
                self.assertSame(self.edit(image, f"{step} channels=ga"), np.where([0, 1, 0, 1], changed, image))
        self.assertSame(self.edit(image, "scale 0 9 channels=a"), np.where([0, 0, 0, 1], 9, image))
        payload = np.array([[[0x7FC01234, 0x3F800000]]], np.uint32)
        edited = self.edit(payload.view(np.float32), "scale 2 channels=g", options=["--axes", "hwc"])
        self.assertSame(edited.view(np.uint32).ravel(), [0x7FC01234, 0x40000000])

    def test_loads_a_layer_or_a_cube(self):
        stack, other = self.noise(12, 5, 5), self.noise(6, 5, 5)
        np.save(self.folder / "one image.npy", other[0])
        np.save(self.folder / "cube.npy", other)
        self.assertSame(self.edit(stack, 'load "one image.npy" layer=2'), np.concatenate([stack[:2], other[:1], stack[3:]]))
        cubes = self.edit(stack, "shape cubemap-layered", "load cube.npy layer=1", "shape 3d")
        self.assertSame(cubes, np.concatenate([stack[:6], other]))
        self.refused("edit", "input.npy", "--do", "load cube.npy", "-o", "out.npy", status=2, saying="name it as the layer")

    def test_scales_clamps_and_replaces_nan(self):
        self.assertSame(self.edit(np.array([0, 100, 200], np.uint8), "scale 2 3"), [3, 203, 255])
        self.assertIn("1 value did not fit", self.noted())
        values = np.array([np.nan, np.inf, 2], np.float32)
        self.assertSame(self.edit(values, "replace-nan 5"), [5, np.inf, 2])
        self.assertSame(self.edit(values, "replace-nan 5 inf=yes"), [5, 5, 2])

    def test_clamps(self):
        floats = np.array([np.nan, -np.inf, -3, 0.1, 0.5, 7, np.inf], np.float32)
        for low, high in (0.25, 1), (-1, np.inf), (-np.inf, 0.1), (2, 2):
            for values in floats, floats.astype(np.float16):
                with self.subTest(low=low, high=high, type=values.dtype):
                    self.assertSame(self.edit(values, f"clamp {low} {high}"), np.clip(values, low, high).astype(values.dtype))
        large = np.array([0, 4_000_000_001, 4_000_000_003], np.uint32)
        self.assertSame(self.edit(large, "clamp -5 4000000002"), np.minimum(large, 4_000_000_002))
        small = np.arange(-4, 5, dtype=np.int8)
        self.assertSame(self.edit(small, "clamp -1.5 2.5"), np.clip(small, -1, 2))
        image = self.noise(5, 6, 4)
        expected = image.copy()
        expected[1:3, 2:, :3] = np.clip(image[1:3, 2:, :3], 100, 150)
        self.assertSame(self.edit(image, "clamp 100 150 rect=2,1,4,2"), expected)
        for step, saying in {"clamp 2 1": "not above", "clamp nan 1": "must be numbers", "clamp 1.2 1.8": "whole numbers"}.items():
            self.refused("edit", "input.npy", "--do", step, "-o", "out.npy", status=2, saying=saying)

    def test_patterns(self):
        y, x = np.mgrid[:6, :10]
        blank = np.zeros((6, 10), np.uint8)
        self.assertSame(self.edit(blank, "pattern checker size=2"), (x // 2 + y // 2) % 2 * 255)
        self.assertSame(self.edit(blank, "pattern coordinates"), y * 10 + x)
        np.testing.assert_allclose(self.edit(blank.astype(np.float32), "pattern gradient"), x / 9, atol=1e-6)
        noise = self.edit(np.zeros((200, 200), np.float32), "pattern noise")
        self.assertAlmostEqual(noise.mean(), 0.5, delta=0.01)
        self.assertAlmostEqual(noise.std(), 12 ** -0.5, delta=0.01)

    def test_rearranges_layers_and_faces(self):
        stack = self.noise(6, 5, 5)
        for step, order in {"delete-layers 1 2": [0, 3, 4, 5], "move-layer 0 2": [1, 2, 0, 3, 4, 5],
                            "insert-layers 1 2 copy=5": [0, 5, 5, 1, 2, 3, 4, 5], "reorder-layers 5,4,3,2,1,0": [5, 4, 3, 2, 1, 0]}.items():
            with self.subTest(step):
                self.assertSame(self.edit(stack, step), stack[order])
        self.assertSame(self.edit(stack, "shape cubemap", "swap-faces +x -z"), stack[[5, 1, 2, 3, 4, 0]])
        self.assertEqual(self.answer["shape"], "cubemap")

    def test_box_mips_are_area_means_for_volumes_and_odd_sizes(self):
        volume = self.random.random((6, 5, 8), np.float32)
        level = self.load(self.edit(volume, "mips", output="mips.ktx2"), "--level", 1)
        np.testing.assert_allclose(level, volume.repeat(2, 1).reshape(3, 2, 2, 5, 4, 2).mean((1, 3, 5)), atol=1e-6)

    def test_mips_of_srgb_are_made_in_linear_light(self):
        for kind in "box", "kaiser":
            output = self.edit(np.zeros((32, 32, 4), np.uint8), "format rgba8", "color-space srgb", "pattern checker size=1", f"mips {kind}", output="mips.ktx2")
            np.testing.assert_allclose(self.load(output, "--level", 1)[4:-4, 4:-4, :3], 188, atol=1)

    def test_kaiser_mips_alias_less_than_box_mips(self):
        # Too fine for the next level, where it should vanish.
        wave = np.tile(np.sin(np.arange(256) * 2 * np.pi * 0.4), (16, 1)).astype(np.float32)
        box, kaiser = (self.load(self.edit(wave, f"mips {kind}", output="mips.ktx2"), "--level", 1)[:, 8:-8].std() for kind in ("box", "kaiser"))
        self.assertLess(kaiser, box / 4)

    def test_cube_mips_have_no_seams(self):
        for kind in "box", "kaiser":
            self.cli("edit", "--shape", "cubemap", "--size", 100, "--format", "f32x4", "--do", "pattern faces", "--do", f"mips {kind}", "-o", "cube.ktx2", "--force")
            for level in range(5):
                self.assertEqual(self.cli("stats", "cube.ktx2", "--level", level)["seams"][0]["bad"], 0)

    def test_yuv_samples_survive_turns_and_deeper_formats(self):
        luma, chroma = self.noise(8, 12), self.noise(4, 6, 2)
        raw = self.write("in.yuv", luma.tobytes() + chroma.tobytes()), "--raw-format", "nv12", "--raw-size", "12x8"
        self.cli("edit", *raw, "--do", "flip x", "--do", "rotate 90", "--do", "format p010", "-o", "out.raw")
        expected = np.concatenate([np.rot90(plane[:, ::-1], -1).ravel() for plane in (luma, chroma)])
        self.assertSame(np.fromfile(self.folder / "out.raw", np.uint16), expected.astype(np.uint16) << 8)

    def test_says_what_compression_and_cropping_lose(self):
        self.edit(np.full((3, 3, 4), [-5, 1, 1, 0.5], np.float32), "format bc6h")
        self.assertRegex(self.noted(), "9 values did not fit bc6h.*Alpha is dropped")
        self.edit(self.noise(8, 8), "mips", "crop 0,0,4,4")
        self.assertIn("made anew", self.noted())

    def test_finds_a_mirrored_floor_of_plain_grass(self):
        self.cli("edit", public_file("skybox/yokohama"), "--do", "flip x face=-y", "-o", "bad.ktx2")
        self.assertEqual(self.cli("stats", "bad.ktx2")["seams"][0]["mend"], "Flip -Y left to right")

    def test_an_edit_of_blocks_leaves_the_others_untouched(self):
        self.edit(self.noise(16, 16, 4), "format bc7", output="before.raw")
        self.cli("edit", "before.raw", "--do", "set 5,9 1", "-o", "after.raw")
        before, after = (np.fromfile(self.folder / name, np.uint8).reshape(4, 4, 16) for name in ("before.raw", "after.raw"))
        self.assertSame(np.argwhere((before != after).any(-1)), [[2, 1]])

    def test_compresses_photos_as_well_as_the_best_encoders(self):
        image = optional_module("PIL.Image")
        # The figures of bc7enc at its best and of rgbcx at level 18.
        for name, bests in {"kodim03": (47.71, 39.34), "kodim23": (46.65, 39.14)}.items():
            photo = public_file(f"photo/{name}.png")
            for format, best in zip(("bc7", "bc1"), bests):
                self.answer = self.cli("edit", photo, "--do", f"format {format}", "-o", "blocks.raw", "--force")
                original = np.asarray(image.open(photo).convert("RGB"), float)
                blocks = (self.folder / "blocks.raw").read_bytes()
                decoded = np.asarray(image.frombytes("RGBA", (768, 512), blocks, "bcn", int(format[-1])))[..., :3]
                psnr = 10 * np.log10(255**2 / ((original - decoded) ** 2).mean())
                self.assertGreater(psnr, best - 0.5)
                self.assertAlmostEqual(float(self.noted().split("PSNR ")[1].split()[0]), psnr, delta=0.1)

    def test_mends_a_real_skybox(self):
        for sky in "yokohama", "webgpu":
            self.assertEqual(self.cli("stats", public_file(f"skybox/{sky}"))["seams"][0]["bad"], 0)
            self.cli("convert", public_file(f"skybox/{sky}"), "--size", 256, "-o", "good.ktx2", "--force")
            self.cli("edit", "good.ktx2", "--do", "rotate 90 face=+y", "--do", "flip x face=-z", "--do", "swap-faces +x -x", "-o", "bad.ktx2", "--force")
            seams = self.cli("stats", "bad.ktx2")["seams"][0]
            self.assertGreater(seams["bad"], 5)
            self.assertIn("Swap +X with -X", seams["mend"])
            self.cli("edit", "bad.ktx2", "--do", "mend-seams", "-o", "mended.ktx2", "--force")
            self.assertTrue(self.cli("diff", "good.ktx2", "mended.ktx2")["identical"])

    def test_a_bad_step_names_its_fault_and_writes_nothing(self):
        np.save(self.folder / "input.npy", self.noise(6, 9))
        for step, saying in {"blur 3": "is not a step", "fill": "fill VALUE", "fill 256": "255", "set 9,0 1": "9", "swap-faces +x -x": "no faces",
                             "rotate 90 rect=0,0,2,3": "needs a square", "resize 999999": "131072"}.items():
            with self.subTest(step):
                self.refused("edit", "input.npy", "--do", step, "-o", "out.npy", status=2, saying=saying)
                self.assertFalse((self.folder / "out.npy").exists())


main()
