"""The steps load, insert and append, with NumPy as the reference."""

import numpy as np
from harness import CliTest, main
from PIL import Image

FACES = ["px", "nx", "py", "ny", "pz", "nz"]
CROSS_CELLS = [(2, 1), (0, 1), (1, 0), (1, 2), (1, 1), (3, 1)]


class LayersTest(CliTest):
    def words(self, array, shape, steps, options=()):
        np.save(self.folder / "input.npy", array)
        return ["edit", "input.npy", "--shape", shape, *options, *[word for step in steps for word in ("--do", step)]]

    def edit(self, array, shape, *steps, options=(), level=0):
        """The images of one level, one after another."""
        self.answer = self.cli(*self.words(array, shape, steps, options), "-o", "edited.ktx2", "--force")
        images = self.load("edited.ktx2", "--level", level)
        return images.reshape(-1, *[max(side >> level, 1) for side in array.shape[1:3]], *array.shape[3:])

    def refuses(self, array, shape, step, saying):
        self.refused(*self.words(array, shape, [step]), "-o", "refused.ktx2", status=2, saying=saying)

    def save(self, name, array):
        (self.folder / name).parent.mkdir(exist_ok=True)
        np.save(self.folder / name, array) if name.endswith(".npy") else Image.fromarray(array).save(self.folder / name)

    def test_a_cube_comes_from_a_cross_a_strip_a_folder_or_six_files(self):
        cubes, sky = self.noise(12, 8, 8, 4), self.noise(6, 8, 8, 4)
        cross = np.zeros((24, 32, 4), np.uint8)
        for face, (column, row) in enumerate(CROSS_CELLS):
            cross[8 * row:8 * row + 8, 8 * column:8 * column + 8] = sky[face]
            self.save(f"sky/{FACES[face]}.png", sky[face])
        self.save("cross.png", cross)
        self.save("strip.png", np.hstack(sky))
        for source in ["cross.png", "strip.png", "sky", " ".join(f"sky/{face}.png" for face in sorted(FACES))]:
            with self.subTest(source):
                self.assertSame(self.edit(cubes, "cubemap-layered", f"load {source} layer=1"), np.concatenate([cubes[:6], sky]))
        self.assertSame(self.edit(cubes[:6], "cubemap", "append sky", "insert 0 cross.png mirror=yes"),
                        np.concatenate([sky[[1, 0, 2, 3, 4, 5], :, ::-1], cubes[:6], sky]))
        self.assertSame(self.edit(cubes[:6], "cubemap", "load sky from=3 face=+x")[0], sky[3])

    def test_a_panorama_takes_the_arrays_size(self):
        panorama = np.zeros((50, 100), np.float32)
        panorama[:, 50:] = 3
        self.save("around.npy", panorama)
        cube = np.ones((6, 4, 4), np.float32)
        for step, expected in {"append around.npy": [3, 0], "append around.npy yaw=180": [0, 3]}.items():
            np.testing.assert_allclose(self.edit(cube, "cubemap", step)[6:8].mean(axis=(1, 2)), expected, atol=1e-5)

    def test_all_layers_or_one_of_a_stack(self):
        stack, other = self.noise(2, 6, 8), self.noise(5, 6, 8)
        self.save("other.npy", other)
        for shape in ["2d-layered", "3d"]:
            with self.subTest(shape):
                self.assertSame(self.edit(stack, shape, "insert 1 other.npy"), np.concatenate([stack[:1], other, stack[1:]]))
                self.assertSame(self.edit(stack, shape, "load other.npy from=3 layer=0", "append other.npy from=4"),
                                [other[3], stack[1], other[4]])
        self.refuses(stack, "2d-layered", "load other.npy layer=0", "has 5 images")
        self.refuses(stack, "2d-layered", "load other.npy from=5 layer=0", "no image 5")
        self.refuses(stack, "2d-layered", "insert 3 other.npy", "no layer 3")
        self.refuses(stack, "2d-layered", "append other.npy yaw=3", "Only a panorama")

    def test_plain_arrays_become_layered(self):
        rows = self.noise(3, 16)
        self.save("rows.npy", rows[1:])
        self.cli(*self.words(rows[0], "1d", ["append rows.npy", "load rows.npy from=1 layer=0"]), "-o", "rows.ktx2")
        self.assertSame(self.load("rows.ktx2"), rows[[2, 1, 2]])
        self.save("image.npy", rows[::-1])
        self.cli(*self.words(rows, "2d", ["append image.npy"]), "-o", "images.ktx2")
        self.assertSame(self.load("images.ktx2"), [rows, rows[::-1]])

    def test_another_size_needs_leave_to_scale(self):
        cube, large = np.zeros((6, 4, 4), np.float32), self.noise(6, 8, 8).astype(np.float32)
        self.save("large.npy", large)
        self.refuses(cube, "cubemap", "append large.npy", "faces are 8x8, and here they must be 4x4")
        self.assertSame(self.edit(cube, "cubemap", "append large.npy scale=yes")[6:], large.reshape(6, 4, 2, 4, 2).mean(axis=(2, 4)))

    def test_a_strip_is_cut_or_scaled_only_on_request(self):
        stack, other = self.noise(2, 6, 6), self.noise(3, 6, 6)
        self.save("strip.png", np.hstack(other))
        self.refuses(stack, "2d-layered", "append strip.png", "grid of 3x1")
        self.assertEqual(len(self.edit(stack, "2d-layered", "append strip.png scale=yes")), 3)
        self.assertSame(self.edit(stack, "3d", "append strip.png grid=3x1", "load strip.png grid=3x1 from=2 layer=0"),
                        [other[2], stack[1], *other])

    def test_a_panorama_and_a_cross_are_not_read_alike(self):
        self.save("a.png", self.noise(16, 32))
        self.save("b.png", self.noise(24, 32))
        self.refuses(self.noise(6, 8, 8), "cubemap", "append a.png b.png", "b.png is not")

    def test_own_mips_are_kept_and_the_rest_follow(self):
        cube, sky = np.zeros((6, 8, 8), np.float32), self.noise(6, 8, 8).astype(np.float32)
        self.cli(*self.words(sky, "cubemap", ["fill 9 level=1"], ["--mips", "2"]), "-o", "sky.ktx2")
        self.save("sky.npy", sky)
        mips = ["--mips", "full"]
        for step in ["append sky.ktx2", "load sky.ktx2"]:
            self.assertSame(self.edit(cube, "cubemap", step, options=mips, level=2)[-6:], np.full((6, 2, 2), 9))
        self.assertSame(self.edit(cube, "cubemap", "load sky.ktx2 level=1", options=mips, level=1), np.full((6, 4, 4), 9))
        self.assertSame(self.edit(cube, "cubemap", "load sky.ktx2 level=0", options=mips, level=1), np.zeros((6, 4, 4)))
        self.assertSame(self.edit(cube, "cubemap", "append sky.npy", options=mips, level=1)[6:],
                        sky.reshape(6, 4, 2, 4, 2).mean(axis=(2, 4)))

    def test_blocks_of_the_same_format_are_not_encoded_again(self):
        self.save("sky.npy", self.noise(6, 8, 8, 4))
        self.cli("convert", "sky.npy", "--shape", "cubemap", "--format", "bc1", "--mips", "full", "-o", "sky.dds")
        self.cli("edit", "sky.dds", "--do", "append sky.dds", "-o", "twice.dds")
        blocks = 6 * (4 + 1 + 1 + 1) * 8
        self.assertEqual((self.folder / "twice.dds").read_bytes()[-2 * blocks:], 2 * (self.folder / "sky.dds").read_bytes()[-blocks:])

    def test_data_is_clamped_only_on_request(self):
        stack = np.zeros((2, 8, 8), np.uint8)
        ids = np.arange(64, dtype=np.int16).reshape(8, 8)
        for step, place in {"load ids.npy layer=1": 1, "append ids.npy": 2, "insert 0 ids.npy": 0, "paste ids.npy layer=1": 1}.items():
            with self.subTest(step):
                self.save("ids.npy", ids)
                self.assertSame(self.edit(stack, "2d-layered", step)[place], ids.astype(np.uint8))
                self.save("ids.npy", ids * 5)
                self.refuses(stack, "2d-layered", step, "do not fit u8x1")
                self.assertSame(self.edit(stack, "2d-layered", step, options=["--keep-values"])[place], (ids * 5).clip(0, 255).astype(np.uint8))

    def test_color_keeps_its_look(self):
        self.save("gray.png", np.full((4, 24, 3), 128, np.uint8))
        edited = self.edit(np.zeros((6, 4, 4, 4), np.float32), "cubemap", "append gray.png", options=["--content", "color"])
        np.testing.assert_allclose(edited[6:, ..., :3], ((128 / 255 + 0.055) / 1.055) ** 2.4, atol=1e-5)


if __name__ == "__main__":
    main()
