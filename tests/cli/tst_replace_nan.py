"""replace-nan without a value, with NumPy as the reference."""

import itertools

import numpy as np
from harness import CliTest, main


def filled(values):
    """Closes the holes of one channel ring by ring, in every axis."""
    values = np.where(np.isfinite(values), values, np.nan).astype(np.float32)
    while np.isnan(values).any():
        padded = np.pad(values, 1, constant_values=np.nan).astype(np.float64)
        total, count = np.zeros(values.shape), np.zeros(values.shape)
        for corner in itertools.product(range(3), repeat=values.ndim):
            beside = padded[tuple(slice(start, start + length) for start, length in zip(corner, values.shape))]
            total += np.nan_to_num(beside)
            count += ~np.isnan(beside)
        rim = np.isnan(values) & (count > 0)
        values[rim] = total[rim] / count[rim]
    return values


def cube_corners(side):
    """The four corners of each texel, as points on a cube with whole coordinates. From the OpenGL table of faces."""
    def point(face, s, t):
        return [(side, -t, -s), (-side, -t, s), (s, side, t), (s, -side, -t), (s, -t, side), (-s, -t, -side)][face]
    return {(face, y, x): {point(face, 2 * (x + i) - side, 2 * (y + j) - side) for i in (0, 1) for j in (0, 1)}
            for face, y, x in np.ndindex(6, side, side)}


class ReplaceNanTest(CliTest):
    def edit(self, array, *steps, options=(), output="edited.npy"):
        np.save(self.folder / "input.npy", array)
        words = [word for step in steps for word in ("--do", step)]
        self.answer = self.cli("edit", "input.npy", *options, *words, "-o", output, "--force")
        return np.load(self.folder / output) if output.endswith(".npy") else output

    def holes(self, *shape, dtype=np.float32):
        values = self.random.normal(size=shape).astype(dtype)
        values[self.random.random(shape) < 0.3] = np.nan
        return values

    def test_fills_each_channel_from_the_rim_inward(self):
        for dtype in np.float32, np.float16:
            with self.subTest(dtype):
                image = self.holes(40, 50, 4, dtype=dtype)
                image[5:36, 20:, 1] = np.nan
                image[0, 0] = -0.0
                expected = np.stack([filled(image[..., c]) for c in range(4)], -1).astype(dtype)
                self.assertEqual(self.edit(image, "replace-nan").tobytes(), expected.tobytes())
                self.assertIn(f"Replaced {np.isnan(image).sum()} NaN values", self.noted())

    def test_what_is_not_visible_lends_no_color(self):
        row = np.float32([[[1, 0, 0, 0.25], [np.nan] * 4, [0, 1, 0, 0.75], [np.nan] * 4, [0, 0, 1, 0], [np.nan] * 4, [1, 0, 0, 0]]])
        options = ["--axes", "hwc", "--content", "color", "--alpha", "straight"]
        self.assertSame(self.edit(row, "replace-nan", options=options).reshape(7, 4)[1::2], np.float32([[0.25, 0.75, 0, 0.5], [0, 1, 0, 0.375], [0.5, 0, 0.5, 0]]))
        self.assertSame(self.edit(row, "replace-nan", options=[*options, "--keep-values"]).reshape(7, 4)[3], np.float32([0, 0.5, 0.5, 0.375]))

    def test_a_normal_that_is_replaced_whole_has_unit_length(self):
        row = np.float32([[[1, 0, 0, 2], [np.nan] * 4, [0, 1, 0, 4], [np.nan, 0.5, 0.25, 0], [0.5, 0, 0, 0]]])
        found = self.edit(row, "replace-nan", options=["--axes", "hwc", "--content", "normal"]).reshape(5, 4)
        np.testing.assert_allclose(found[1], [0.5 ** 0.5, 0.5 ** 0.5, 0, 3], atol=1e-7)
        self.assertSame(found[3], np.float32([0.25, 0.5, 0.25, 0]))

    def test_reaches_across_slices_but_not_layers(self):
        stack = self.random.normal(size=(9, 7, 8)).astype(np.float32)
        stack[3:6] = self.holes(3, 7, 8)
        self.assertSame(self.edit(stack, "replace-nan", options=["--shape", "2d-layered"]), [filled(layer) for layer in stack])
        stack[4] = np.nan
        self.assertSame(self.edit(stack, "replace-nan", options=["--shape", "3d"]), filled(stack))

    def test_reaches_across_the_edges_of_each_cube(self):
        cubes = self.holes(2, 6, 5, 5)
        cubes[1, 2] = np.nan
        corners = cube_corners(5)
        expected = cubes.copy()
        for cube in expected:
            while np.isnan(cube).any():
                before = cube.astype(np.float64)
                for place in map(tuple, np.argwhere(np.isnan(before))):
                    around = [before[other] for other in corners if corners[other] & corners[place] and not np.isnan(before[other])]
                    cube[place] = np.mean(around) if around else np.nan
        edited = self.edit(cubes.reshape(12, 5, 5), "shape cubemap-layered", "replace-nan", "shape 3d")
        np.testing.assert_allclose(edited, expected.reshape(12, 5, 5), rtol=1e-6, atol=1e-7)

    def test_keeps_infinities_unless_asked_and_never_spreads_them(self):
        line = np.array([1, np.inf, np.nan, -np.inf, 5, 3e38, np.nan, 3e38], np.float32)
        self.assertSame(self.edit(line, "replace-nan"), np.float32([1, np.inf, 3, -np.inf, 5, 3e38, 3e38, 3e38]))
        self.assertSame(self.edit(line, "replace-nan inf=yes"), np.float32([1, 1, 3, 5, 5, 3e38, 3e38, 3e38]))

    def test_a_part_gets_what_the_whole_would(self):
        image = self.holes(20, 20, 2)
        image[2:18, 2:18] = np.nan
        expected = image.copy()
        expected[8:11, 6:10, 1] = filled(image[..., 1])[8:11, 6:10]
        self.assertSame(self.edit(image, "replace-nan rect=6,8,4,3 channels=g", options=["--axes", "hwc"]), expected)
        self.assertIn("Replaced 12 NaN values", self.noted())

    def test_the_counts_cover_every_slice_and_entry(self):
        tensor = np.ones((7, 6, 6), np.float32)
        tensor[1:, 2, 2] = np.nan
        self.edit(tensor, "replace-nan", options=["--axes", "ihw"])
        self.assertEqual(self.answer["notes"], ["Replaced 6 NaN values from the neighbors."])
        np.savez(self.folder / "two.npz", a=tensor[1], b=tensor[2], c=tensor[0])
        self.answer = self.cli("edit", "two.npz", "--do", "replace-nan", "-o", "out.npz")
        self.assertIn("Replaced 2 NaN values", self.noted())
        self.edit(np.full((7, 6, 6), 200, np.uint8), "scale 2", options=["--axes", "ihw"])
        self.assertIn("252 values did not fit", self.noted())

    def test_labels_take_the_commonest(self):
        labels = np.float32([[9, 9, 9], [1, np.nan, 9], [1, 1, 4]])
        self.assertEqual(self.edit(labels, "content labels", "replace-nan", options=["--axes", "hw"])[1, 1], 9)

    def test_mips_follow_under_the_replaced_texels(self):
        image = self.random.normal(size=(16, 16)).astype(np.float32)
        image[1, 2] = image[14, 13] = np.nan
        saved = self.edit(image, "mips", "set 4,4 77 level=1", "replace-nan", output="mips.ktx2")
        expected = filled(image).reshape(8, 2, 8, 2).mean((1, 3))
        self.assertAlmostEqual(self.load(saved, "--level", 2)[3, 3], expected[6:, 6:].mean(), places=5)
        expected[4, 4] = 77
        np.testing.assert_allclose(self.load(saved, "--level", 1), expected, atol=1e-6)
        saved = self.edit(image, "mips kaiser", "replace-nan", output="mips.ktx2")
        for level in range(5):
            self.assertTrue(np.isfinite(self.load(saved, "--level", level)).all(), level)

    def test_answers_where_there_is_nothing_to_replace_or_to_fill_from(self):
        self.edit(np.ones((5, 5), np.float32), "replace-nan")
        self.assertIn("No value is NaN", self.noted())
        layers = np.ones((3, 5, 5, 2), np.float32)
        layers[2, ..., 1] = np.nan
        np.save(self.folder / "empty.npy", layers)
        self.refused("edit", "empty.npy", "--shape", "2d-layered", "--do", "replace-nan", "-o", "out.npy", status=2,
                     saying="Channel G of layer 2 has no finite value")


main()
