"""Inputs and outputs in parts: single cubes of several, files for each mip level, and strips and grids of slices."""

import shutil
from pathlib import Path

import numpy as np
from harness import CliTest, main, optional_module

FAULTS = Path(__file__).resolve().parents[1] / "data" / "faults"
AXES = ["px", "nx", "py", "ny", "pz", "nz"]


def sheet(slices, columns):
    """The slices row by row in one picture, whose other cells are zero."""
    cells = [*slices, *[np.zeros_like(slices[0])] * (-len(slices) % columns)]
    return np.vstack([np.hstack(cells[first:first + columns]) for first in range(0, len(cells), columns)])


class PartsTest(CliTest):
    def picture(self, name, image, **options):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        optional_module("PIL.Image").fromarray(np.ascontiguousarray(image)).save(self.folder / name, **options)
        return name

    def read(self, name):
        return np.asarray(optional_module("PIL.Image").open(self.folder / name))

    def cube(self, pattern, faces, **fields):
        for axis, face in zip(AXES, faces, strict=True):
            self.picture(pattern.format(face=axis, **fields), face)

    def assertLevels(self, levels, *inputs):
        self.assertEqual(self.cli("info", *inputs)["mip_levels"], len(levels))
        for level, texels in enumerate(levels):
            self.assertSame(self.load(*inputs, "--level", level).squeeze(), np.squeeze(texels))


class Cubes(PartsTest):
    def setUp(self):
        super().setUp()
        self.cubes = self.noise(2, 6, 4, 4, 4)
        self.cube("a/{face}.png", self.cubes[0])
        self.cube("b/{face}.png", self.cubes[1])

    def test_a_choice_is_for_all_cubes_unless_it_names_one(self):
        loaded = self.load("a", "b", "--face-from", "1:+x=-x,flip-y", "--face-from", "+z=+z,flip-x", "--face-from", "+x=+y")
        expected = self.cubes.copy()
        expected[:, 4] = self.cubes[:, 4, :, ::-1]
        expected[0, 0] = self.cubes[0, 2]
        expected[1, 0] = self.cubes[1, 1, ::-1]
        self.assertSame(loaded, expected)
        self.refused("info", "a", "b", "--face-from", "2:+x=-x", status=2, saying="no cube 2")
        self.refused("info", "a", "--face-from", "0:+x=-x", "--face-from", "0:+x=+y", status=2, saying="twice")

    def test_a_file_replaces_a_face_of_one_cube(self):
        self.cli("convert", "a", "b", "-o", "both.ktx2")
        self.cli("convert", "a", "b", "-o", "cross.png")
        self.cubes[1, 3] = self.noise(4, 4, 4)
        patch = ["--face-file", "1:-y=" + self.picture("patch.png", self.cubes[1, 3])]
        for inputs in [["a", "b"], ["both.ktx2"], ["cross_000.png", "cross_001.png", "--layout", "h-cross"]]:
            with self.subTest(inputs):
                self.assertSame(self.load(*inputs, *patch), self.cubes)
        self.refused("info", "a", "b", "--face-file", "-y=patch.png", status=2, saying="CUBE:FACE=FILE")
        (self.folder / "b/ny.png").unlink()
        self.refused("info", "a", "b", status=3, saying="--face-file 1:-y=FILE")
        self.assertSame(self.load("a", "b", *patch), self.cubes)

    def test_a_replaced_face_leaves_the_others_where_their_edges_put_them(self):
        expected = self.load(FAULTS / "quake")
        expected[0] = self.noise(16, 16, 4)
        self.assertSame(self.load(FAULTS / "quake", "--face-file", "0:+x=" + self.picture("patch.png", expected[0])), expected)

    def test_files_of_one_name_are_told_apart(self):
        self.picture("b/px.png", self.noise(8, 8, 4))
        self.refused("info", "a", "b", status=3, saying="a/px.png is 4x4, and b/px.png is 8x8")
        self.refused("info", "a", "b", "--crop", "0,0,6,6", status=2, saying="within a/px.png")
        self.picture("x/in/s.png", self.noise(2, 2))
        self.picture("y/in/s.png", self.noise(3, 3))
        self.refused("info", "x/in/s.png", "y/in/s.png", status=3, saying="x/in/s.png is 2x2, and y/in/s.png is 3x3")
        self.refused("info", "x/in/s.png", "a/nx.png", status=3, saying=": s.png is 2x2, and nx.png is 4x4")
        for folder in "ab":
            self.write(f"{folder}/notes.txt", b"text")
        self.assertIn("a/notes.txt and b/notes.txt", " ".join(self.cli("info", "a", "b", "--size", 4)["notes"]))


class Levels(PartsTest):
    def test_the_faults(self):
        self.assertEqual(self.cli("info", FAULTS / "levels")["shape"], "cubemap")
        for level in range(3):
            faces = 10 + 50 * level + np.arange(6)
            self.assertSame(self.load(FAULTS / "levels", "--level", level)[..., 0],
                            np.broadcast_to(faces[:, None, None], (6, 8 >> level, 8 >> level)))

    def test_names_of_cubes(self):
        levels = [self.noise(6, side, side, 4) for side in (8, 4, 2)]
        for index, pattern in enumerate(["sky_mip{n}_{face}", "{face}_level{n}", "Sky_{face}LOD{n}",
                                         "sky_{face}_{n}_{side}x{side}", "{n}/{face}", "mip{n}/{face}", "{side}/{face}"]):
            with self.subTest(pattern):
                for n, faces in enumerate(levels):
                    self.cube(f"set{index}/{pattern}.png", faces, n=n, side=8 >> n)
                self.assertLevels(levels, f"set{index}")

    def test_faces_by_number_letter_or_capitals(self):
        levels = [self.noise(6, side, side, 4) for side in (8, 4, 2)]
        for index, (pattern, names) in enumerate([("back_yard_m0{n}_c0{face}.png", range(6)), ("room_{face}_{n}.png", "rludfb"),
                                                  ("MIP{n}/SKY_{face}.PNG", map(str.upper, AXES))]):
            with self.subTest(pattern):
                for face, name in enumerate(names):
                    for n, faces in enumerate(levels):
                        self.picture(f"set{index}/" + pattern.format(face=name, n=n), faces[face])
                self.assertEqual(self.cli("info", f"set{index}")["shape"], "cubemap")
                self.assertLevels(levels, f"set{index}")

    def test_a_few_numbered_pictures_may_halve_by_chance(self):
        for index, (pattern, numbers) in enumerate([("sky{n}/{face}.png", (1, 2)), ("level{n}_{face}.png", (1, 2, 3)),
                                                    ("{face}_000{n}.png", (0, 1))]):
            with self.subTest(pattern):
                for step, n in enumerate(numbers):
                    self.cube(f"set{index}/{pattern}", self.noise(6, 8 >> step, 8 >> step, 4), n=n)
                self.refused("info", f"set{index}", status=3, saying="--level-files yes")
                self.assertEqual(self.cli("info", f"set{index}", "--size", 8)["layers"], len(numbers))
                self.assertEqual(self.cli("info", f"set{index}", "--level-files", "yes")["mip_levels"], len(numbers))

    def test_names_of_images(self):
        levels = [self.noise(*size, 4) for size in [(3, 10), (1, 5), (1, 2), (1, 1)]]
        for index, names in enumerate(["t_0 t_1 t_2 t_3", "t1 t2 t3 t4", "t t_mip1 t_mip2 t_mip3", "l00 l01 l02 l03"]):
            with self.subTest(names):
                files = [self.picture(f"set{index}/{name}.png", image) for name, image in zip(names.split(), levels)]
                self.assertLevels(levels, *reversed(files))

    def test_crosses_and_panoramas(self):
        levels = [self.noise(6, side, side, 4) for side in (4, 2, 1)]
        for n, faces in enumerate(levels):
            self.picture(f"strips/m{n}.png", np.hstack(faces))
            self.picture(f"around/m{n}.png", np.full((8 >> n, 16 >> n, 4), [10 + 50 * n, 0, 0, 255], np.uint8))
        self.assertLevels(levels, "strips", "--shape", "cubemap")
        for size, options in [(4, []), (8, ["--size", 8])]:
            self.assertLevels([np.full((6, size >> n, size >> n, 4), [10 + 50 * n, 0, 0, 255]) for n in range(3)],
                              "around", "--shape", "cubemap", *options)

    def test_choices_and_found_places_hold_for_every_level(self):
        self.picture("patch.png", np.full((8, 8, 3), 7, np.uint8))
        choices = ["--face-from", "+x=-x", "--face-file", f"0:+y={FAULTS}/levels/m0_nz.png", "--face-file", "+z=patch.png"]
        self.assertSame(self.load(FAULTS / "levels", *choices, "--level", 2)[:, 0, 0, 0], [111, 111, 115, 113, 7, 115])
        for file in (FAULTS / "quake").iterdir():
            self.picture(f"quake/mip0/{file.name}", self.read(file))
            self.picture(f"quake/mip1/{file.name}", self.read(file)[::2, ::2])
        self.assertSame(self.load("quake", "--level", 1), self.load(FAULTS / "quake")[:, ::2, ::2])

    def test_the_rest_of_a_chain_is_made_on_request(self):
        self.assertSame(self.load(FAULTS / "levels", "--mips", "full", "--level", 3)[:, 0, 0, 0], 110 + np.arange(6))
        self.assertEqual(self.cli("info", FAULTS / "levels", "--mips", 2)["mip_levels"], 2)

    def test_equal_sizes_are_layers(self):
        layers = self.noise(3, 4, 4, 4)
        for n, layer in enumerate(layers):
            self.picture(f"d/mip{n}.png", layer)
        self.assertSame(self.load("d"), layers)
        self.refused("info", "d", "--level-files", "yes", status=2, saying="no mip levels")

    def test_scaling_still_makes_layers(self):
        files = [self.picture(f"s{n}.png", self.noise(8 >> n, 8 >> n)) for n in range(3)]
        self.assertEqual(self.cli("info", *files[:2], "--size", 4)["layers"], 2)
        self.assertEqual(self.cli("info", *files, "--size", 4, "--shape", "2d-layered")["layers"], 3)
        self.assertEqual(self.cli("info", FAULTS / "levels", "--size", 4, "--level-files", "no")["layers"], 3)

    def test_refusals(self):
        for index, (removed, saying) in enumerate([("m1_*", "level 1 is missing"), ("m0_*", "level 0 is missing"),
                                                   ("m2_py*", "Mip level 2 does not go with the finest. The cubemap is missing the face +y")]):
            with self.subTest(removed):
                for file in shutil.copytree(FAULTS / "levels", self.folder / f"set{index}").glob(removed):
                    file.unlink()
                self.refused("info", f"set{index}", status=3, saying=saying)
        self.assertEqual(self.cli("info", "set1", "--level-files", "yes")["width"], 4)
        shutil.copytree(FAULTS / "levels", self.folder / "odd")
        self.picture("odd/m1_ny.png", self.noise(5, 5, 3))
        self.refused("info", "odd", status=3, saying="m1_ny.png gives mip level 1 the size 5x5. It must be 4x4")
        files = [self.picture(f"t{n}.png", self.noise(8 >> n, 8 >> n)) for n in (0, 1, 3)]
        self.refused("info", *files, status=3, saying="level 2 is missing")

    def test_saved_levels_reopen(self):
        cases = [("2d", (5, 8), []), ("2d-layered", (3, 4, 4), []), ("3d", (4, 4, 8), []), ("cubemap", (6, 4, 4), []),
                 ("cubemap-layered", (2, 6, 4, 4), ["--out-layout", "faces"]), ("3d", (8, 8, 8), ["--out-layout", "h-strip"]),
                 ("2d-layered", (3, 4, 4), ["--out-layout", "v-strip"])]
        for index, (shape, size, options) in enumerate(cases):
            with self.subTest(shape=shape, options=options):
                np.save(self.folder / "in.npy", self.noise(*size, 4))
                self.cli("convert", "in.npy", "--shape", shape, "--format", "unorm8x4", "--mips", "full", "-o", f"{index}.ktx2")
                (self.folder / f"out{index}").mkdir()
                self.cli("convert", f"{index}.ktx2", "--each-level", *options, "-o", f"out{index}/t.png")
                count = self.cli("info", f"{index}.ktx2")["mip_levels"]
                self.assertLevels([self.load(f"{index}.ktx2", "--level", n) for n in range(count)], f"out{index}", "--shape", shape)

    def test_a_shorter_chain_leaves_no_old_level(self):
        self.picture("a.png", self.noise(8, 8))
        (self.folder / "out").mkdir()
        save = ["convert", "a.png", "--each-level", "-o", "out/t.png", "--force", "--mips"]
        self.cli(*save, 4)
        self.cli(*save, 2)
        self.assertEqual(sorted(file.name for file in (self.folder / "out").iterdir()), ["t_mip0.png", "t_mip1.png"])


class Grids(PartsTest):
    def test_the_faults(self):
        for options in ["--shape 3d", "--shape 3d --size 4x4x4", "--shape 2d-layered", "--layers 4", "--grid 4x1",
                        "--shape 2d-layered --size 4x4 --layers 4"]:
            with self.subTest(options):
                table = self.load(FAULTS / "lut_strip.png", *options.split())
                self.assertEqual(table.shape, (4, 4, 4, 4))
                self.assertSame(table[1, 2, 3, :3], [255, 170, 85])
        self.assertEqual(self.cli("info", FAULTS / "lut_strip.png")["shape"], "2d")
        self.assertEqual(self.cli("info", FAULTS / "lut_strip.png", "--shape", "3d", "--grid", "1x1")["width"], 16)

    def test_a_grid_is_saved_as_it_came(self):
        for size, grid in [((4, 12), "3x1"), ((12, 4), "1x3"), ((8, 12), "3x2")]:
            with self.subTest(grid):
                picture = self.noise(*size, 4)
                self.cli("edit", self.picture("a.png", picture), "--grid", grid, "--do", "swizzle bgra", "-o", "b.png", "--force")
                self.assertSame(self.read("b.png"), picture[..., [2, 1, 0, 3]])
        strip = self.noise(4, 12, 4)
        self.cli("edit", self.picture("a.png", strip), "--grid", "3x1", "--do", "insert-layers 3 copy=0", "-o", "longer.png")
        self.assertSame(self.read("longer.png"), np.hstack([strip, strip[:, :4]]))
        self.cli("convert", "a.png", "--grid", "3x1", "--series", "-o", "each.png")
        self.assertSame(self.read("each_002.png"), strip[:, 8:])

    def test_scaled_cells_are_told(self):
        self.answer = self.cli("info", FAULTS / "lut_strip.png", "--shape", "3d", "--size", "8x8x8")
        self.assertIn("The 4 cells of 4x4 are scaled to 8 of 8x8.", self.noted())

    def test_readings(self):
        for size, columns, options in [((5, 4, 4), 1, "--shape 3d"), ((16, 16, 16), 4, "--shape 3d"), ((6, 3, 5), 3, "--shape 3d --size 5x3"),
                                       ((10, 3, 5), 4, "--shape 3d --size 5x3x10"), ((10, 3, 5), 4, "--size 5x3 --layers 10"),
                                       ((10, 3, 5), 4, "--grid 4x3:10"), ((10, 3, 5), 4, "--grid 4x3 --shape 3d --size 5x3x10"),
                                       ((3, 2, 7), 3, "--shape 2d-layered --size 7x2")]:
            with self.subTest(size=size, options=options):
                slices = self.noise(*size, 4)
                self.assertSame(self.load(self.picture("a.png", sheet(slices, columns)), *options.split()), slices)

    def test_what_is_ambiguous_is_refused(self):
        for size, options, saying in [((16, 32), "--shape 3d", "--grid 2x1"), ((10, 14), "--shape 3d", "--grid COLUMNSxROWS"),
                                      ((10, 14), "--shape 3d --size 4x4x4", "nothing tells"),
                                      ((12, 12), "--layers 4", "--grid 2x2"), ((12, 12), "--shape 2d-layered --size 6x6", "--grid 2x2"),
                                      ((4, 30), "--layers 3", "--grid 3x1"), ((4, 30), "--grid 4x1", "does not divide"),
                                      ((64, 64), "--layers 16", "--grid 4x4"), ((8, 16), "--layers 2", "--grid 2x1"),
                                      ((4, 30), "--shape 3d --layout h-strip", "--grid COLUMNSxROWS"),
                                      ((4, 30), "--grid 3×1:4", "has 3 cells")]:
            with self.subTest(size=size, options=options):
                self.picture("a.png", self.noise(*size))
                self.refused("info", "a.png", *options.split(), status=2, saying=saying)

    def test_an_ordinary_picture_stays_one_layer(self):
        for picture in [self.noise(64, 64, 4), self.noise(8, 16, 4)]:
            self.assertSame(self.load(self.picture("a.png", picture), "--shape", "2d-layered"), [picture])

    def test_a_crop_comes_first_and_slices_after(self):
        slices = self.noise(4, 4, 4, 4)
        self.picture("a.png", np.pad(sheet(slices, 4), [(3, 1), (2, 5), (0, 0)]))
        self.assertSame(self.load("a.png", "--shape", "3d", "--crop", "2,3,16,4", "--slices", "1:3"), slices[1:3])

    def test_the_grid_is_that_of_the_upright_picture(self):
        slices = self.noise(6, 2, 3, 4)
        exif = optional_module("PIL.Image").Exif()
        exif[0x112] = 6
        self.picture("a.png", np.rot90(sheet(slices, 3)), exif=exif)
        self.assertSame(self.load("a.png", "--grid", "3x2"), slices)

    def test_saving(self):
        slices = self.noise(10, 3, 5, 4)
        np.save(self.folder / "in.npy", slices)
        for layout, columns, grid in [("h-strip", 10, "10x1"), ("v-strip", 1, "1x10"), ("grid", 5, "5x2"), ("4x3", 4, "4x3:10")]:
            with self.subTest(layout):
                self.answer = self.cli("convert", "in.npy", "--shape", "3d", "--out-layout", layout, "-o", "a.png", "--force")
                self.assertSame(self.read("a.png"), sheet(slices, columns))
                self.assertIn(f"--grid {grid}.", self.noted())
                self.assertSame(self.load("a.png", "--grid", grid), slices)
        self.refused("convert", "in.npy", "--shape", "3d", "--out-layout", "3x2", "-o", "b.png", status=2, saying="no room for 10 slices")

    def test_blocks_are_cut_as_they_are_and_saved_decoded(self):
        self.cli("convert", self.picture("a.png", self.noise(8, 24, 4)), "--format", "bc3", "-o", "a.dds")
        decoded = self.load("a.dds", "--format", "unorm8x4")
        self.assertEqual(self.cli("convert", "a.dds", "--layers", 3, "-o", "b.dds")["format"], self.cli("info", "a.dds")["format"])
        self.cli("convert", "b.dds", "--out-layout", "h-strip", "-o", "b.png")
        self.assertSame(self.read("b.png"), decoded)


if __name__ == "__main__":
    main()
