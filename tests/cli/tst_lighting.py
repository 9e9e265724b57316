"""Prefiltering, irradiance, spherical harmonics, the BRDF table, turning, the octahedral layout and the lit spheres."""
import numpy as np
from harness import CliTest, main, public_file
from PIL import Image
from spheres import directions, ggx_mean, rms_error, solid_angles, unit


def rgba(colors):
    return np.concatenate([colors, np.ones_like(colors[..., :1])], -1).astype(np.float32)


def sunny(side, at=(4, 3, 5)):
    cube = np.ones((6, side, side, 4), np.float32)
    cube[at][:3] = 50000
    return cube


class CubeTest(CliTest):
    def cube(self, values, name="cube.ktx2"):
        np.save(self.folder / "values.npy", values)
        shape = "cubemap" if len(values) == 6 else "cubemap-layered"
        self.cli("convert", "values.npy", "--shape", shape, "--content", "color", "-o", name, "--force")
        return name

    def edit(self, source, *steps, name="out.ktx2"):
        self.answer = self.cli("edit", source, *(word for step in steps for word in ["--do", step]), "-o", name, "--force")
        return name

    def levels(self, name):
        count = max(self.cli("info", name)["mip_levels"], 1)
        levels = [self.load(name, "--level", level) for level in range(count)]
        return [level.reshape(-1, *[max(levels[0].shape[-2] >> index, 1)] * 2, 4) for index, level in enumerate(levels)]

    def assertPrefiltered(self, name, within=0.02):
        levels = self.levels(name)
        self.assertGreater(len(levels), 1)
        for index, level in enumerate(levels[1:], 1):
            for first in range(0, len(level), 6):
                error = rms_error(level[first:first + 6], levels[0][first:first + 6], index / (len(levels) - 1), 200, self.random)
                self.assertLess(error, within, f"level {index}")


class Prefilter(CubeTest):
    def test_a_real_sky_with_a_sun_is_within_two_percent_of_the_integral(self):
        for name in ["panorama/dresden_square_1k.hdr", "panorama/KernerEnvLatLong.exr"]:
            self.cli("convert", public_file(name), "--shape", "cubemap", "--size", 128, "--format", "f32x4", "-o", "sky.ktx2", "--force")
            self.assertPrefiltered(self.edit("sky.ktx2", "prefilter"))

    def test_a_sun_leaves_no_firefly_ring_or_seam_at_any_texel(self):
        for side, at in [(32, (4, 11, 20)), (32, (0, 0, 0)), (24, (2, 23, 9))]:
            cube = sunny(side, at)
            levels = self.levels(self.edit(self.cube(cube), "prefilter"))
            self.assertSame(levels[0], cube)
            for index, level in enumerate(levels[1:], 1):
                exact = ggx_mean(cube, directions(level.shape[1]).reshape(-1, 3), index / (len(levels) - 1))
                np.testing.assert_allclose(level[..., :3].reshape(-1, 3), exact, rtol=0.02)

    def test_a_constant_sky_stays_constant(self):
        for side in [2, 20, 64]:
            for level in self.levels(self.edit(self.cube(np.full((6, side, side, 4), [0.25, 3, 70, 1], np.float32)), "prefilter")):
                np.testing.assert_allclose(level, np.broadcast_to([0.25, 3, 70, 1], level.shape), rtol=1e-5)

    def test_the_count_of_levels_sets_their_roughness_and_more_samples_come_nearer(self):
        source = self.cube(rgba(self.random.random((6, 64, 64, 3)) ** 40 * 100))
        self.assertEqual(len(self.levels(self.edit(source, "prefilter levels=4"))), 4)
        self.assertPrefiltered("out.ktx2")
        self.assertPrefiltered(self.edit(source, "prefilter levels=4 samples=16000"), within=0.001)

    def test_srgb_is_filtered_as_light(self):
        codes = np.zeros((6, 16, 16, 4), np.uint8)
        codes[:, ::2, ::2], codes[:, 1::2, 1::2], codes[..., 3] = 255, 255, 255
        np.testing.assert_allclose(self.levels(self.edit(self.cube(codes), "prefilter"))[-1][..., :3], 188, atol=2)

    def test_a_panorama_needs_no_option(self):
        np.save(self.folder / "sky.npy", np.ones((32, 64, 4), np.float32))
        self.edit("sky.npy", "prefilter")
        self.assertEqual((self.answer["shape"], self.answer["mip_levels"]), ("cubemap", 5))
        self.assertEqual(self.cli("edit", "sky.npy", "--size", 8, "--do", "prefilter", "-o", "sized.ktx2")["mip_levels"], 4)

    def test_other_edits_keep_the_chain_prefiltered_through_a_file(self):
        other = self.edit(self.cube(sunny(16, (1, 9, 2))), "mips", name="other.ktx2")
        for saved in ["pre.ktx2", "pre.dds"]:
            self.edit(self.cube(sunny(16)), "prefilter", name=saved)
            self.assertPrefiltered(self.edit(saved, "set 7,7 9000,0,0,1 face=-y"))
        for step in ["resize 8", "paint 500,0,9,1 2,2 9,9 face=+x", "clamp 0 100", "flip x face=+z", f"load {other}", f"append {other}",
                     "turn 1,2,3 40", "turn x 90", "format f16x4", "format f32x4 mips=3", "crop 0,0,8,8", "color-space linear",
                     "swap-faces +z +y", "mend-seams faces=-x,+x,+y,-y,+z:tx,-z"]:
            with self.subTest(step):
                self.assertPrefiltered(self.edit("pre.ktx2", step))
        self.assertPrefiltered(self.edit("pre.ktx2", "set 1,1 nan face=+x level=0", "replace-nan"))
        self.assertPrefiltered(self.edit("pre.ktx2", "shape 2d layout=equirect", "turn y 90"))
        for options in [["--size", 8], ["--mips", 3], ["--mirror"], ["--crop", "0,0,8,8"], ["--step", 2], ["--face-from", "+x=+z"]]:
            with self.subTest(options):
                self.cli("convert", "pre.ktx2", *options, "-o", "out.ktx2", "--force")
                self.assertPrefiltered("out.ktx2")

    def test_compressing_keeps_the_chain(self):
        source = self.cube(rgba(np.exp(2 * directions(32) @ np.array([[1, 1, 1], [0.5, 0.6, 0.7], [0, 0, 0]]))))
        plain = self.levels(self.edit(source, "prefilter levels=3"))
        for level, exact in zip(self.levels(self.edit(source, "prefilter levels=3", "format bc6h")), plain):
            np.testing.assert_allclose(level, exact, rtol=0.15)
        self.assertEqual(self.cli("info", "out.ktx2")["mip_recipe"]["filter"], "ggx")

    def test_an_edit_does_not_drop_the_light_of_a_clamped_sun(self):
        sky = sunny(32)
        sky[4, 3, 5, :3] = 200000
        self.edit(self.cube(sky), "prefilter", name="pre.ktx2")
        self.edit("pre.ktx2", "format bc6h", name="blocks.dds")
        self.cli("convert", "pre.ktx2", "--format", "f16x4", "-o", "halves.ktx2")
        for name in ["blocks.dds", "halves.ktx2"]:
            for step in ["set 7,7 2 face=-y", "resize 16"]:
                self.refused("edit", name, "--do", step, "-o", "x.ktx2", status=2, saying="would darken them")
        self.assertPrefiltered(self.edit("halves.ktx2", "prefilter", "set 7,7 2 face=-y"))
        self.assertPrefiltered(self.edit(self.cube(sky), "format f16x4", "prefilter", "set 7,7 2 face=-y"))

    def test_only_the_mips_step_makes_them_ordinary(self):
        self.edit(self.cube(sunny(8)), "prefilter", "mips")
        self.assertIn("Ordinary mips", self.noted())
        self.assertNotIn("mip_recipe", self.cli("info", "out.ktx2"))
        self.assertSame(self.levels("out.ktx2")[1], sunny(8).reshape(6, 4, 2, 4, 2, 4).mean((2, 4)))
        self.edit(self.cube(sunny(8)), "prefilter", "shape 2d-layered")
        self.refused("edit", "out.ktx2", "--do", "resize 4", "-o", "x.ktx2", status=2, saying="prefiltered lighting")

    def test_what_cannot_be_filtered_is_refused_with_the_cause(self):
        broken = sunny(8)
        broken[2, 1, 1, 0] = np.inf
        for step in ["prefilter", "irradiance"]:
            self.refused("edit", self.cube(broken), "--do", step, "-o", "x.ktx2", status=2, saying="NaN or infinite")
            self.refused("edit", self.cube(sunny(8)), "--content", "labels", "--do", step, "-o", "x.ktx2", status=2, saying="labels")
            self.refused("edit", "--size", "8x8", "--format", "f32x4", "--do", step, "-o", "x.ktx2", status=2, saying="cubemap")
        self.refused("stats", self.cube(broken), "--sh", status=2, saying="NaN or infinite")
        self.refused("edit", self.cube(sunny(8)), "--do", "prefilter levels=5", "-o", "x.ktx2", status=2, saying="allow 4 mip levels")


class DiffuseLight(CubeTest):
    def test_irradiance_of_a_linear_sky_keeps_two_thirds_of_its_slope(self):
        slopes = np.array([[0.9, 0, -0.3], [0, 0.5, 0.2], [0.1, -0.4, 0]])
        result = self.levels(self.edit(self.cube(rgba(1 + directions(48) @ slopes)), "irradiance size=6"))
        self.assertEqual(len(result), 1)
        np.testing.assert_allclose(result[0], rgba(1 + directions(6) @ slopes * 2 / 3), atol=0.003)

    def test_irradiance_weighs_a_sun_by_its_solid_angle(self):
        for at in [(0, 0, 0), (0, 16, 16)]:
            result = self.levels(self.edit(self.cube(sunny(32, at)), "irradiance"))[0]
            cosine = np.maximum(directions(32) @ directions(32)[at], 0)
            np.testing.assert_allclose(result[..., 0], 1 + 49999 * solid_angles(32)[at] * cosine / np.pi, rtol=0.01)

    def test_harmonics_come_back_from_a_sky_that_is_made_of_them(self):
        x, y, z = np.moveaxis(directions(64), -1, 0)
        basis = np.stack([0.282095 + 0 * x, 0.488603 * y, 0.488603 * z, 0.488603 * x, 1.092548 * x * y, 1.092548 * y * z,
                          0.315392 * (3 * z * z - 1), 1.092548 * x * z, 0.546274 * (x * x - y * y)], -1)
        coefficients = self.random.normal(size=(9, 3))
        both = np.concatenate([sunny(64), rgba(basis @ coefficients)])
        np.testing.assert_allclose(self.cli("stats", self.cube(both), "--sh", "--layer", 1)["sh"], coefficients, atol=1e-3)
        self.refused("stats", "cube.ktx2", "--sh", status=2, saying="--layer")

    def test_harmonics_of_an_srgb_panorama_are_of_its_light(self):
        Image.new("RGB", (64, 32), (255, 188, 0)).save(self.folder / "sky.png")
        expected = np.zeros((9, 3))
        expected[0] = np.array([1, 0.502886, 0]) * np.sqrt(4 * np.pi)
        np.testing.assert_allclose(self.cli("stats", "sky.png", "--sh")["sh"], expected, atol=1e-4)


def split_sum(cos_view, roughness):
    """By quadrature over the half vector."""
    alpha = roughness**2
    theta, phi = np.meshgrid((np.arange(1500) + 0.5) * np.pi / 3000, (np.arange(200) + 0.5) * np.pi / 200)
    view_half = np.sqrt(1 - cos_view**2) * np.sin(theta) * np.cos(phi) + cos_view * np.cos(theta)
    cos_light = np.maximum(2 * view_half * np.cos(theta) - cos_view, 0)
    d = alpha**2 / (np.pi * (np.cos(theta) ** 2 * (alpha**2 - 1) + 1) ** 2)
    visibility = 0.5 / (cos_light * np.sqrt(cos_view**2 * (1 - alpha**2) + alpha**2) + cos_view * np.sqrt(cos_light**2 * (1 - alpha**2) + alpha**2))
    weight = d * visibility * cos_light * 4 * view_half * np.sin(theta) * 2 * np.pi**2 / 3000 / 200
    fresnel = (1 - np.clip(view_half, 0, 1)) ** 5
    return [(weight * (1 - fresnel)).sum(), (weight * fresnel).sum()]


class BrdfTable(CliTest):
    def test_it_is_the_integral(self):
        self.cli("edit", "--size", "8x8", "--format", "f32x2", "--do", "pattern brdf", "-o", "table.npy")
        table = np.load(self.folder / "table.npy")
        for y in range(1, 8, 2):
            for x in [0, 3, 7]:
                np.testing.assert_allclose(table[y, x], split_sum((x + 0.5) / 8, (y + 0.5) / 8), atol=0.006)

    def test_a_picture_of_it_has_no_curve(self):
        self.cli("edit", "--size", "8x8", "--format", "f32x4", "--do", "pattern brdf", "-o", "table.png")
        np.testing.assert_allclose(self.load("table.png", "--format", "f32x4", "--normalize")[5, 3, :2], split_sum(3.5 / 8, 5.5 / 8), atol=0.008)


def rotation(axis, degrees):
    x, y, z = unit(np.array(axis, float))
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + np.sin(np.radians(degrees)) * cross + (1 - np.cos(np.radians(degrees))) * cross @ cross


def octahedral_directions(size):
    x, y = np.meshgrid((np.arange(size) + 0.5) * 2 / size - 1, 1 - (np.arange(size) + 0.5) * 2 / size)
    z = 1 - abs(x) - abs(y)
    return unit(np.stack([np.where(z < 0, (1 - abs(y)) * np.sign(x), x), np.where(z < 0, (1 - abs(x)) * np.sign(y), y), z], -1))


class Turning(CubeTest):
    def test_a_turn_moves_the_light_by_its_matrix(self):
        source = self.cube(rgba(directions(32)))
        for step, matrix in [("turn y 30", rotation([0, 1, 0], 30)), ("turn 1,2,-3 -75.5", rotation([1, 2, -3], -75.5))]:
            np.testing.assert_allclose(self.levels(self.edit(source, step))[0][..., :3], directions(32) @ matrix, atol=0.012)

    def test_quarter_turns_keep_every_bit_of_every_level(self):
        source = self.edit(self.cube(self.random.random((12, 6, 6, 4), np.float32)), "mips", name="mips.ktx2")
        before = self.levels(source)
        turned = self.levels(self.edit(source, "turn Y 90 layer=1"))
        self.assertSame(turned[0][:6], before[0][:6])
        self.assertSame(turned[1][6], before[1][6 + 4])
        for level, same in zip(self.levels(self.edit(source, "turn 1,1,1 120", "turn -x 90", "turn x 90", "turn 1,1,1 240")), before):
            self.assertSame(level, same)

    def test_a_sun_keeps_its_energy(self):
        for at in [(0, 0, 0), (3, 16, 16)]:
            turned = self.levels(self.edit(self.cube(sunny(32, at)), "turn 3,1,2 50"))[0]
            energy = ((turned[..., 0] - 1) * solid_angles(32)).sum()
            self.assertAlmostEqual(energy / (49999 * solid_angles(32)[at]), 1, delta=0.04)

    def test_a_bad_axis_is_named(self):
        for axis in ["w", "0,0,0", "1,2"]:
            self.refused("edit", self.cube(sunny(8)), "--do", f"turn {axis} 10", "-o", "x.ktx2", status=2, saying="is no axis")


class Octahedral(CubeTest):
    def test_it_is_written_and_read_by_its_directions(self):
        written = self.load(self.cube(rgba(directions(32))), "--out-layout", "octahedral")
        np.testing.assert_allclose(written[..., :3], octahedral_directions(64), atol=0.02)
        np.save(self.folder / "map.npy", rgba(octahedral_directions(64)))
        np.testing.assert_allclose(self.load("map.npy", "--layout", "octahedral")[..., :3], directions(32), atol=0.03)
        np.testing.assert_allclose(self.levels(self.edit("map.npy", "shape cubemap layout=octahedral"))[0][..., :3], directions(32), atol=0.03)
        turned = self.load("map.npy", "--layout", "octahedral", "--yaw", 90, "--mirror")
        np.testing.assert_allclose(turned[..., :3], directions(32) * [-1, 1, 1] @ rotation([0, 1, 0], 90).T, atol=0.03)

    def test_prefiltered_levels_go_into_the_levels_of_the_map(self):
        self.edit(self.cube(rgba(1 + directions(32))), "prefilter levels=3", "shape 2d layout=octahedral")
        np.testing.assert_allclose(self.levels("out.ktx2")[2][0, ..., :3], 1 + octahedral_directions(16) * 2 / 3, atol=0.05)
        self.cli("edit", "cube.ktx2", "--do", "prefilter levels=3", "--out-layout", "octahedral", "-o", "saved.ktx2")
        self.assertSame(self.levels("saved.ktx2")[2], self.levels("out.ktx2")[2])

    def test_a_map_is_square(self):
        np.save(self.folder / "map.npy", np.ones((8, 12, 4), np.float32))
        self.refused("info", "map.npy", "--layout", "octahedral", status=2, saying="is square")


class MipsOfLayouts(CubeTest):
    def ways_back(self, source, layout):
        """The cube after it has been laid out and gathered again, by a save and a load, and by two edits."""
        self.cli("convert", source, "--out-layout", layout, "-o", "flat.ktx2", "--force")
        self.cli("convert", "flat.ktx2", "--layout", layout, "-o", "back.ktx2", "--force")
        return ["back.ktx2", self.edit(source, f"shape 2d layout={layout}", f"shape cubemap layout={layout}")]

    def test_an_octahedral_map_keeps_levels_that_were_made_by_hand(self):
        self.edit(self.cube(np.zeros((6, 16, 16, 4), np.float32)), "mips", "fill 1 level=2", name="marked.ktx2")
        for name in self.ways_back("marked.ktx2", "octahedral"):
            np.testing.assert_allclose([level.mean() for level in self.levels(name)], [0, 0, 1, 0, 0], atol=1e-6)

    def test_a_panorama_is_saved_with_its_levels_and_no_sun_leaks_on_the_way_back(self):
        self.edit(self.cube(rgba(1 + directions(8))), "mips", "format f16x4", name="box.ktx2")
        for name in self.ways_back("box.ktx2", "equirect"):
            levels = self.levels(name)
            np.testing.assert_allclose(levels[3][:, 0, 0], levels[0].mean((1, 2), np.float64), atol=0.002)
        self.edit(self.cube(sunny(16)), "prefilter", name="lit.ktx2")
        self.assertPrefiltered(self.ways_back("lit.ktx2", "equirect")[0])
        self.assertSame(self.load("flat.ktx2", "--level", 2), self.load("lit.ktx2", "--level", 2, "--out-layout", "equirect"))

    def test_cells_keep_every_texel_of_prefiltered_levels(self):
        for side, count in [(8, 4), (12, 3)]:
            self.edit(self.cube(self.random.random((6, side, side, 4), np.float32)), f"prefilter levels={count}", "fill 9 level=1 face=-z", name="lit.ktx2")
            for layout in ["v-cross", "h-strip"]:
                for name in self.ways_back("lit.ktx2", layout):
                    self.cli("diff", "lit.ktx2", name)

    def test_each_level_of_a_strip_holds_that_levels_faces(self):
        levels = self.levels(self.edit(self.cube(self.random.random((6, 8, 8, 4), np.float32)), "prefilter"))
        self.cli("convert", "out.ktx2", "--out-layout", "v-strip", "-o", "strip.dds")
        for index, level in enumerate(levels):
            self.assertSame(self.load("strip.dds", "--level", index).reshape(level.shape), level)

    def test_levels_whose_faces_would_not_fit_their_cells(self):
        self.edit(self.cube(self.random.random((6, 12, 12, 4), np.float32)), "mips", name="odd.ktx2")
        self.answer = self.cli("convert", "odd.ktx2", "--out-layout", "h-cross", "-o", "cross.ktx2")
        self.assertIn("in only 3 of the 4 mip levels", self.noted())
        self.cli("convert", "cross.ktx2", "--shape", "cubemap", "-o", "kept.ktx2")
        self.cli("convert", "odd.ktx2", "--mips", 3, "-o", "three.ktx2")
        self.cli("diff", "three.ktx2", "kept.ktx2")
        self.refused("edit", "odd.ktx2", "--do", "prefilter", "--out-layout", "h-cross", "-o", "lit.ktx2", status=2, saying="halve evenly")
        self.edit("cross.ktx2", "mips levels=6", "fill 5 level=2", name="marked.ktx2")
        self.answer = self.cli("convert", "marked.ktx2", "--shape", "cubemap", "-o", "back.ktx2")
        self.assertIn("from 3 on are made anew", self.noted())
        np.testing.assert_allclose([level.mean() for level in self.levels("back.ktx2")[2:]], 5)

    def test_faces_that_share_blocks_are_decoded(self):
        self.edit(self.cube(self.random.random((6, 8, 8, 4), np.float32)), "mips", "shape 2d layout=v-strip", "format bc7", name="strip.dds")
        self.assertIn("bc7", self.cli("info", "strip.dds", "--shape", "cubemap", "--mips", 2)["format"])
        self.assertNotIn("bc7", self.cli("convert", "strip.dds", "--shape", "cubemap", "-o", "back.ktx2")["format"])
        for index, level in enumerate(self.levels("back.ktx2")):
            self.assertSame(level, self.load("strip.dds", "--level", index).reshape(level.shape))


class LitSpheres(CubeTest):
    def test_each_sphere_reads_the_level_of_its_roughness(self):
        source = self.edit(self.cube(np.zeros((6, 32, 32, 4), np.float32)), "mips",
                           *(f"fill {0.1 + level / 10},0,0,1 level={level}" for level in range(6)))
        self.cli("render", source, "--view", "spheres", "--srgb", "off", "-o", "view.png")
        red = np.asarray(Image.open(self.folder / "view.png"))[..., 0] / 255
        height, width = red.shape
        cell = 0.96 * width / 6
        for column in range(1, 6):
            light, (scale, bias) = 0.1 + column / 10, split_sum(1, column / 5)
            metal, dielectric = (red[int(height / 2 + row * cell), int(width / 2 + (column - 2.5) * cell)] for row in [-0.5, 0.5])
            self.assertAlmostEqual(metal, light * (scale + bias), delta=0.01)
            self.assertAlmostEqual(dielectric, light * 0.04 * scale + 0.6 * 0.18 * (1 - 0.04 * scale), delta=0.01)

    def test_the_mirror_shows_what_is_behind_the_camera(self):
        self.cli("render", self.cube(rgba((1 + directions(32)) / 2)), "--view", "spheres", "--srgb", "off", "--look", "90,0", "-o", "view.png")
        colors = np.asarray(Image.open(self.folder / "view.png"))[..., :3] / 255
        height, width = colors.shape[:2]
        cell = 0.96 * width / 6
        x, y = int(width / 2 - 2.5 * cell), int(height / 2 - cell / 2)
        np.testing.assert_allclose(colors[y, x], [0, 0.5, 0.5], atol=0.02)
        np.testing.assert_allclose(colors[int(y - 0.46 * cell * np.sqrt(0.5)), x], [0.5, 1, 0.5], atol=0.03)


if __name__ == "__main__":
    main()
