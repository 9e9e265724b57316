"""Coverage and tiling mips, normal maps, packing, bleeding and multiplying alpha."""
import numpy as np
from harness import CliTest, main
from PIL import Image


class MaterialTest(CliTest):
    def png(self, name, values):
        Image.fromarray(values).save(self.folder / name)
        return name

    def edit(self, source, *steps, name="out.ktx2"):
        self.answer = self.cli("edit", *([source] if source else []), *(word for step in steps for word in ["--do", step]), "-o", name, "--force")
        return name

    def edited(self, source, *steps):
        return self.load(self.edit(source, *steps))


class Mips(MaterialTest):
    def foliage(self):
        leaves = np.full((128, 128, 4), [40, 160, 30, 0], np.uint8)
        leaves[..., 3] = (self.random.random((128, 128)) < 0.3) * 255
        return self.png("leaves.png", leaves)

    def assertCovers(self, name, threshold, opaque=255, levels=5):
        shares = [(self.load(name, "--level", level)[..., 3] / opaque > threshold).mean((-1, -2)) for level in range(levels)]
        np.testing.assert_allclose(shares[1:], [shares[0]] * (levels - 1), atol=0.01)

    def test_foliage_thins_out_unless_coverage_is_kept(self):
        self.assertLess((self.load(self.edit(self.foliage(), "mips"), "--level", 3)[..., 3] > 127).mean(), 0.02)
        for steps, threshold in [(["mips coverage=0.5"], 0.5), (["mips kaiser coverage=0,1"], 0.1), (["mips coverage=0"], 0)]:
            self.assertCovers(self.edit("leaves.png", *steps), threshold)
        self.assertSame(np.unique(self.load("out.ktx2", "--level", 2)[..., :3].reshape(-1, 3), axis=0), [[40, 160, 30]])
        self.assertCovers(self.edit("leaves.png", "format f16x4", "mips coverage=0.7"), 0.7, opaque=1)

    def test_coverage_survives_compression(self):
        fence = np.full((64, 64, 4), [90, 90, 90, 0], np.uint8)
        fence[::8, :, 3] = fence[:, ::4, 3] = 255
        for format in ["bc3", "bc7"]:
            self.assertCovers(self.edit(self.png("fence.png", fence), "mips coverage=0.5", f"format {format}"), 0.5, levels=4)

    def test_coverage_holds_through_later_edits_and_files_for_each_layer(self):
        for saved in ["kept.ktx2", "kept.dds"]:
            self.edit(self.foliage(), "mips coverage=0.5", name=saved)
            self.assertCovers(self.edit(saved, "fill 0 rect=0,0,64,128"), 0.5)
        self.assertCovers(self.edit("kept.ktx2", "crop 0,0,96,96"), 0.5, levels=4)
        self.cli("convert", "kept.ktx2", "--crop", "0,0,96,96", "-o", "cropped.ktx2")
        self.assertCovers("cropped.ktx2", 0.5, levels=4)
        self.assertCovers(self.edit("kept.ktx2", "append leaves.png", "fill 1 rect=0,0,64,128 layer=1"), 0.5)

    def test_premultiplied_color_follows_its_alpha(self):
        level = self.load(self.edit(self.foliage(), "format f32x4", "color-space linear", "premultiply", "mips coverage=0.5"), "--level", 2)
        np.testing.assert_allclose(level[..., 1], level[..., 3] * 160 / 255, atol=1e-5)

    def test_named_channels_are_the_only_ones_made_again(self):
        self.assertCovers(self.edit(self.foliage(), "mips", "fill 1 level=2", "mips coverage=0.5 channels=a"), 0.5)
        self.assertSame(self.load("out.ktx2", "--level", 2)[..., :3], np.full((32, 32, 3), 255))
        self.refused("edit", "leaves.png", "--do", "mips channels=a", "-o", "x.ktx2", status=2, saying="other channels")

    def test_a_bad_coverage_is_refused(self):
        self.refused("edit", self.foliage(), "--do", "mips coverage=128", "-o", "x.ktx2", status=2, saying="from 0 to below 1")
        self.refused("edit", "--size", "8x8", "--format", "f32x2", "--do", "mips coverage=0.5", "-o", "x.ktx2", status=2, saying="neither channel")

    def test_wrapping_filters_as_the_middle_of_a_tiling_does(self):
        tile = self.random.random((16, 24), np.float32)
        np.save(self.folder / "tile.npy", tile)
        np.save(self.folder / "nine.npy", np.tile(tile, (3, 3)))
        middle = self.load(self.edit("nine.npy", "mips kaiser"), "--level", 1)[8:16, 12:24]
        np.testing.assert_allclose(self.load(self.edit("tile.npy", "mips kaiser edges=wrap"), "--level", 1), middle, atol=1e-5)
        self.assertGreater(abs(self.load(self.edit("tile.npy", "mips kaiser"), "--level", 1) - middle).max(), 0.01)

    def test_the_tiled_view_repeats_the_image(self):
        tile = self.noise(100, 180, 3)
        self.cli("render", self.png("tile.png", tile), "--view", "tiled", "-o", "view.png")
        self.assertSame(np.asarray(Image.open(self.folder / "view.png"))[..., :3], np.tile(tile, (3, 3, 1)))


class Normals(MaterialTest):
    def normals(self):
        vectors = self.random.normal(size=(8, 8, 3)) * 0.3 + [0, 0, 1.5]
        return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)

    def test_flipping_y_mirrors_green_and_nothing_else(self):
        codes = self.noise(8, 8, 3)
        self.edit(self.png("n.png", codes), "flip-normal-y", name="flipped.png")
        self.assertSame(np.asarray(Image.open(self.folder / "flipped.png"))[..., :3], np.where([0, 1, 0], 255 - codes, codes))
        self.assertEqual(self.cli("info", "flipped.png")["content"], "normal")
        vectors = self.normals().astype(np.float32)
        np.save(self.folder / "n.npy", vectors)
        self.assertSame(self.edited("n.npy", "flip-normal-y")[..., :3], vectors * np.float32([1, -1, 1]))

    def test_floats_from_0_to_1_are_not_flipped_as_signed(self):
        np.save(self.folder / "n.npy", (self.normals() / 2 + 0.5).astype(np.float32))
        self.refused("edit", "n.npy", "--do", "flip-normal-y", "-o", "x.npy", status=2, saying="from 0 to 1")

    def test_z_is_rebuilt_from_x_and_y(self):
        codes = np.round((self.normals() + 1) * 127.5).astype(np.uint8)
        z = np.sqrt(1 - ((codes[..., :2] / 127.5 - 1) ** 2).sum(-1))
        expected = np.dstack([codes[..., :2], np.round((z + 1) * 127.5)])
        self.assertSame(self.edited(self.png("xy.png", codes * np.uint8([1, 1, 0])), "rebuild-normal-z")[..., :3], expected)
        np.save(self.folder / "xy.npy", codes[..., :2])
        self.assertSame(self.edited("xy.npy", "rebuild-normal-z")[..., :3], expected)

    def test_normals_from_height_lean_away_from_the_rise_with_y_up(self):
        heights = self.noise(12, 16, dtype=np.uint16)
        down, right = np.gradient(heights / 65535 * 3)
        expected = np.dstack([-right, down, np.ones_like(right)])
        result = self.edited(self.png("h.png", heights), "normals-from-height height=3")
        np.testing.assert_allclose(result[..., :3] / 32767.5 - 1, expected / np.linalg.norm(expected, axis=-1, keepdims=True), atol=1e-4)

    def test_a_height_map_that_tiles_gives_normals_that_do(self):
        heights = self.noise(8, 8)
        middle = self.edited(self.png("nine.png", np.tile(heights, (3, 3))), "normals-from-height")[8:16, 8:16]
        self.assertSame(self.edited(self.png("h.png", heights), "normals-from-height edges=wrap"), middle)

    def test_the_lit_view_is_brighter_where_normals_face_the_lamp(self):
        codes = np.zeros((300, 300, 3), np.uint8)
        codes[:, :150], codes[:, 150:] = [128, 218, 218], [128, 37, 218]
        for lamp, brighter, darker in [("0.5,0", 140, 160), ("0.5,1", 160, 140)]:
            self.cli("render", self.png("n.png", codes), "--view", "normals", "--lamp", lamp, "-o", "view.png", "--force")
            row = np.asarray(Image.open(self.folder / "view.png"))[150, :, 0].astype(int)
            self.assertGreater(row[brighter], row[darker] + 100)


class Packing(MaterialTest):
    def setUp(self):
        super().setUp()
        self.ao, self.rough, self.color = self.noise(8, 12), self.noise(8, 12), self.noise(8, 12, 4)
        self.png("ao.png", self.ao)
        self.png("my rough.png", np.dstack([self.rough] * 3))
        self.png("color.png", self.color)

    def test_a_gray_map_leaves_no_copy_in_the_other_channels(self):
        occlusion, roughness = self.noise(2, 4, 4)
        Image.fromarray(occlusion).save(self.folder / "ao.png")
        Image.fromarray(roughness).save(self.folder / "rough.png")
        self.cli("edit", "ao.png", "--do", "pack g=rough.png", "-o", "packed.npy")
        self.assertSame(np.load(self.folder / "packed.npy")[..., :3], np.dstack([occlusion, roughness, 0 * roughness]))

    def test_channels_keep_their_codes_and_become_data(self):
        self.edit("ao.png", 'pack "g=my rough.png" b=color.png:R', name="orm.png")
        self.assertSame(np.asarray(Image.open(self.folder / "orm.png"))[..., :3], np.dstack([self.ao, self.rough, self.color[..., 0]]))
        self.assertEqual(self.cli("info", "orm.png")["content"], "data")

    def test_it_needs_no_input(self):
        packed = self.edited(None, "pack g=ao.png b=1")
        self.assertSame(packed, np.dstack([0 * self.ao, self.ao, np.full_like(self.ao, 255), np.full_like(self.ao, 255)]))

    def test_color_that_gains_alpha_stays_color(self):
        self.assertSame(self.edited("color.png", 'pack "a=my rough.png"'), np.dstack([self.color[..., :3], self.rough]))
        self.assertEqual([self.cli("info", "out.ktx2")[key] for key in ["content", "color_space"]], ["color", "srgb"])
        self.assertSame(self.edited("ao.png", "pack a=color.png"), np.dstack([self.ao] * 3 + [self.color[..., 3]]))

    def test_a_wider_input_widens_the_array(self):
        heights = self.noise(8, 12, dtype=np.uint16)
        self.png("h.png", heights)
        self.assertSame(self.edited("color.png", "pack a=h.png"), np.dstack([self.color[..., :3].astype(np.uint16) * 257, heights]))

    def test_unlike_types_meet_in_one_that_holds_both_and_data_keeps_its_numbers(self):
        heights, counts, signed = self.noise(8, 12, dtype=np.uint16), self.noise(8, 12), -self.noise(8, 12).astype(np.int16)
        self.png("h.png", heights)
        for name, values in [("half", np.full((8, 12), 0.5, np.float16)), ("counts", counts), ("signed", signed)]:
            np.save(self.folder / f"{name}.npy", values)
        np.testing.assert_allclose(self.edited(None, "pack r=h.png g=half.npy")[..., 0], heights / 65535, atol=1e-7)
        self.assertSame(self.edited(None, "pack r=counts.npy g=signed.npy")[..., :2], np.dstack([counts, signed]))
        self.assertSame(self.edited(None, "pack r=counts.npy g=half.npy")[..., 0], counts)

    def test_premultiplied_color_keeps_its_look_under_another_alpha(self):
        np.save(self.folder / "p.npy", np.full((8, 12, 4), [0.2, 0.1, 0.05, 0.5], np.float32))
        self.cli("convert", "p.npy", "--content", "color", "--alpha", "premultiplied", "-o", "p.exr")
        self.png("half.png", np.full((8, 12, 4), [1, 2, 3, 51], np.uint8))
        for source, step in [("p.exr", "pack a=half.png"), (None, "pack r=p.exr g=p.exr b=p.exr a=half.png")]:
            np.testing.assert_allclose(self.edited(source, step)[0, 0], [0.4, 0.2, 0.1, 0.2], atol=1e-6)
            self.assertEqual(self.cli("info", "out.ktx2")["alpha"], "straight")

    def test_what_is_unclear_is_refused(self):
        self.png("rgb.png", self.color[..., :3])
        self.png("small.png", np.full((4, 6), 77, np.uint8))
        for step, cause in [("pack a=rgb.png", "nothing in channel a"), ("pack r=small.png", "scale=yes"), ("pack", "at least one channel")]:
            self.refused("edit", "color.png", "--do", step, "-o", "x.png", status=2, saying=cause)
        self.assertSame(self.edited("color.png", "pack r=small.png scale=yes")[..., 0], np.full((8, 12), 77))


class Alpha(MaterialTest):
    def test_bleeding_fills_only_what_is_invisible(self):
        sprite = np.zeros((9, 21, 4), np.uint8)
        sprite[:, :2], sprite[:, 19:] = [200, 10, 0, 255], [0, 10, 90, 3]
        bled = self.edited(self.png("s.png", sprite), "bleed")
        self.assertSame(bled[..., 3], sprite[..., 3])
        self.assertSame(bled[:, :10, :3], np.full((9, 10, 3), [200, 10, 0]))
        self.assertSame(bled[:, 11:, :3], np.full((9, 10, 3), [0, 10, 90]))
        self.assertSame(self.edited("s.png", "bleed channels=g rect=0,0,5,9")[0, 3:7, :2], [[0, 10], [0, 10], [0, 0], [0, 0]])
        self.refused("edit", "s.png", "--do", "premultiply", "--do", "bleed", "-o", "x.ktx2", status=2, saying="Unpremultiply")

    def test_alpha_is_multiplied_in_and_out_in_linear_light(self):
        source = self.png("s.png", np.full((2, 2, 4), [255, 188, 0, 128], np.uint8))
        self.assertSame(self.edited(source, "premultiply")[0, 0], [188, 138, 0, 128])
        self.assertEqual(self.cli("info", "out.ktx2")["alpha"], "premultiplied")
        np.testing.assert_allclose(self.edited(source, "premultiply", "unpremultiply")[0, 0], [255, 188, 0, 128], atol=1)
        self.refused("edit", source, "--do", "unpremultiply", "-o", "x.ktx2", status=2, saying="straight already")


if __name__ == "__main__":
    main()
