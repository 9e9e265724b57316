"""Which files make an array, in what order, and where the faces of a cube go."""

from pathlib import Path

import numpy as np
from harness import CliTest, main, optional_module

FAULTS = Path(__file__).resolve().parents[1] / "data" / "faults"
AXES = ["px", "nx", "py", "ny", "pz", "nz"]


def direction_cube(side=16):
    """Each texel has the color of its direction, by the table of faces in the CUDA programming guide."""
    t, s = np.meshgrid(*[(np.arange(side) + 0.5) * 2 / side - 1] * 2, indexing="ij")
    one = np.ones_like(s)
    cube = np.moveaxis([[one, -t, -s], [-one, -t, s], [s, one, t], [s, -one, -t], [s, -t, one], [-s, -t, -one]], 1, -1)
    colors = 127.5 + 127.5 * cube / np.linalg.norm(cube, axis=-1, keepdims=True)
    return np.concatenate([colors.round(), np.full((6, side, side, 1), 255)], axis=-1).astype(np.uint8)


class ArrangementTest(CliTest):
    def pictures(self, folder, names, images):
        (self.folder / folder).mkdir()
        for name, image in zip(names, images, strict=True):
            optional_module("PIL.Image").fromarray(np.ascontiguousarray(image)).save(self.folder / folder / f"{name}.png")
        return [f"{folder}/{name}.png" for name in names]

    def numbered(self, folder, names):
        """Each picture holds its place in `names`."""
        return self.pictures(folder, names, [np.full((2, 2), index, np.uint8) for index in range(len(names))])

    def order(self, *inputs):
        return [int(layer.flat[0]) for layer in self.load(*inputs)]


class Faces(ArrangementTest):
    def test_quake_and_letters(self):
        for name in ["quake", "letters"]:
            with self.subTest(name):
                np.testing.assert_allclose(self.load(FAULTS / name), direction_cube(), atol=1)

    def test_usual_names(self):
        cube = direction_cube()
        for index, names in enumerate([
                "rt lf up dn ft bk", "ft bk up dn rt lf", "left right up down front back", "right left top bottom back front",
                "skyft skybk skyup skydn skyrt skylf", "r l u d f b", "roomR roomL roomU roomD roomF roomB",
                "r_0 l_0 u_0 d_0 f_0 b_0", "a_e a_w a_t a_b a_n a_s", "east west up down north south",
                "HDRRight HDRLeft HDRTop HDRBottom HDRFront HDRBack", "right left ceiling floor forward backward",
                "LeftTex RightTex UpTex DownTex FrontTex BackTex", "2_Left+X 3_Right-X 4_Up+Y 5_Down-Y 0_Front+Z 1_Back-Z",
                "T_PosX T_NegX T_PosY T_NegY T_PosZ T_NegZ", "m0_px m0_nx m0_py m0_ny m0_pz m0_nz"]):
            with self.subTest(names):
                self.pictures(f"set{index}", names.split(), cube)
                self.assertSame(self.load(f"set{index}"), cube)

    def test_poles_that_adjoin_another_side_are_turned(self):
        cube = direction_cube()
        self.pictures("sky", "right left top bottom front back".split(), [*cube[:2], np.rot90(cube[2]), np.rot90(cube[3], -1), *cube[4:]])
        self.assertSame(self.load("sky"), cube)

    def test_quake_with_a_floor_of_its_own(self):
        cube = direction_cube()
        cube[3, ..., :3] = 255
        cube[3, 4:6, 4:9, :3] = 0
        self.pictures("sky", "ft bk up dn rt lf".split(), cube)
        self.assertSame(self.load("sky"), cube)

    def test_names_stand_where_edges_tell_nothing_and_where_they_are_axes(self):
        noise = self.noise(6, 16, 16, 4)
        self.pictures("noise", "rt lf up dn ft bk".split(), noise)
        self.assertSame(self.load("noise"), noise)
        swapped = direction_cube()[[1, 0, 2, 3, 4, 5]]
        self.pictures("axes", AXES, swapped)
        self.assertSame(self.load("axes"), swapped)

    def test_numbers_are_faces_when_a_cube_is_asked_for(self):
        self.numbered("sky", [f"sky_c{face:02}" for face in range(6)])
        self.assertEqual(self.cli("info", "sky")["shape"], "2d-layered")
        self.assertEqual(self.order("sky", "--shape", "cubemap"), list(range(6)))

    def test_letters_and_compass_points_that_are_no_cube(self):
        self.numbered("glyphs", list("abcdefghijklmnopqrstuvwxyz"))
        self.assertEqual(self.order("glyphs"), list(range(26)))
        self.numbered("map", ["east", "north", "south", "west"])
        self.assertEqual(self.order("map"), list(range(4)))
        self.numbered("five", list("rludf"))
        self.refused("info", "five", status=3, saying="missing the face -z")

    def test_typed_files_are_never_skipped(self):
        files = self.numbered("sky", [*AXES, "one", "two", "three", "four", "five"])
        self.refused("info", *files, status=2, saying="one.png")
        self.assertEqual(self.order(*files, "--shape", "2d-layered"), list(range(11)))
        self.assertEqual(self.order("sky"), list(range(6)))
        self.numbered("more", ["one", "two"])
        self.refused("info", "sky", "more/", status=2, saying="more")

    def test_mending_keeps_up_up(self):
        cube = direction_cube()
        for name, faces in {"flipped": cube[:, ::-1], "turned": cube[:, ::-1, ::-1], "swapped": cube[[2, 1, 0, 3, 4, 5]]}.items():
            with self.subTest(name):
                self.pictures(name, AXES, faces)
                self.cli("edit", name, "--do", "mend-seams", "-o", f"{name}.npy")
                self.assertSame(np.load(self.folder / f"{name}.npy"), cube)


class Order(ArrangementTest):
    def test_the_typed_order_stands_unless_a_shell_made_it(self):
        a, s1, s2, s10, z = self.numbered("d", ["a", "s1", "s2", "s10", "z"])
        self.assertEqual(self.order(z, a), [4, 0])
        self.assertEqual(self.order(s10, s2, s1), [3, 2, 1])
        self.assertEqual(self.order(a, z, a), [0, 4, 0])
        self.assertEqual(self.order(a, s1, s10, s2, z), [0, 1, 2, 3, 4])
        self.assertEqual(self.order(z, s1, s10, s2, a), [4, 1, 2, 3, 0])

    def test_typed_cubes_keep_their_order(self):
        cubes = self.noise(2, 6, 2, 2, 4)
        self.pictures("night", AXES, cubes[0])
        self.pictures("day", AXES, cubes[1])
        self.assertSame(self.load("night", "day"), cubes)

    def test_numbers_in_names(self):
        for index, names in enumerate([
                "z-2 z-1 z0 z0.25 z0.5 z1", "slice-1 slice-2 slice-10", "slice--2 slice--1 slice-0 slice-1", "z_-10 z_-2 z_-1",
                "ev-2 ev-1 ev+0 ev+1", "-1.5 -1.25 0.5", "img_-001 img_-002", "2023-12-31 2024-01-05 2024-10-01",
                "v1.2 v1.9 v1.15", "a1.2 a1.9 a1.10", "1.2.9 1.2.10 1.10.0", "r0.0 r0.25 r0.5 r0.75 r1.0", "d0.05 d0.1 d0.25",
                "t1_z-1 t1_z0 t2_z-1 t2_z0", "s0.50 s0.75 s1.00", "lr5e-05 lr1e-3 lr0.01 lr1e+1"]):
            with self.subTest(names):
                files = self.numbered(f"set{index}", names.split())
                self.assertEqual(self.order(f"set{index}"), list(range(len(files))))
                self.assertEqual(self.order(*sorted(files)), list(range(len(files))))

    def test_numbers_with_two_orders_are_refused(self):
        files = self.numbered("d", ["a1.2", "a1.9", "a1.15"])
        self.refused("info", "d", status=2, saying="as decimals")
        self.assertEqual(self.order(*files), [0, 1, 2])

    def test_an_unreadable_member_of_a_series_is_refused(self):
        self.numbered("d", ["s1", "s2", "s4"])
        for companion in ["s1.xmp", "s2.png.aux.xml", "s2.png~", "s9.txt", "notes2.doc", "Thumbs.db"]:
            self.write(f"d/{companion}", b"no picture")
        self.assertEqual(self.order("d"), [0, 1, 2])
        for name in ["s3", "s3.gif", "s5.png.part", "s3.png"]:
            with self.subTest(name):
                self.write(f"d/{name}", b"no picture")
                self.refused("info", "d", status=3, saying=name)
                (self.folder / "d" / name).unlink()


if __name__ == "__main__":
    main()
