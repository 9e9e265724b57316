"""info and convert on pictures: shapes, cube layouts, values and refusals."""


import numpy as np
from harness import CliTest, main, public_file
from PIL import Image

FACES = ["px", "nx", "py", "ny", "pz", "nz"]


def srgb_to_linear(value):
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


class Pictures(CliTest):
    def picture(self, name, pixels):
        (self.folder / name).parent.mkdir(exist_ok=True)
        Image.fromarray(pixels).save(self.folder / name)
        return pixels

    def cube(self, folder="sky"):
        return np.stack([self.picture(f"{folder}/{face}.png", self.noise(5, 5, 4)) for face in FACES])

    def read(self, name):
        with Image.open(self.folder / name) as image:
            return np.array(image)


class Shapes(Pictures):
    def test_one_image_stays_2d(self):
        pixels = self.picture("a.png", self.noise(6, 8, 3))
        self.assertSame(self.load("a.png"), np.dstack([pixels, np.full((6, 8), 255)]))
        expected = {"shape": "2d", "width": 8, "height": 6, "depth": 1, "layers": 1, "mipmapped": False,
                    "mip_levels": 1, "format": "unorm8x4", "channels": 4, "color_space": "srgb"}
        for answer in [self.answer, self.cli("info", "a.png")]:
            self.assertEqual({key: answer[key] for key in expected}, expected)
        self.assertEqual([(t["direction"], t["bytes"]) for t in self.answer["transfers"]], [("upload", 192), ("readback", 192)])

    def test_a_folder_stacks_in_natural_order(self):
        stack = np.stack([self.picture(f"scan/s{index}.png", self.noise(3, 4)) for index in range(1, 13)])
        (self.folder / "scan/readme.txt").write_text("hello")
        self.assertSame(self.load("scan"), stack)
        self.assertEqual((self.answer["shape"], self.answer["layers"]), ("2d-layered", 12))
        self.assertIn("readme.txt", self.noted())
        self.assertSame(self.load("scan", "--shape", "3d", "--layer", 9), stack[9])
        self.assertEqual((self.answer["shape"], self.answer["depth"]), ("3d", 12))
        self.cli("convert", "scan", "-o", "out.png")
        self.assertSame(self.read("out_011.png"), stack[11])

    def test_faces_and_several_cubes(self):
        first, second = self.cube("cube2"), self.cube("cube10")
        self.assertSame(self.load("cube2"), first)
        self.assertSame(self.load("cube10", "cube2"), [first, second])
        self.assertSame(self.load("cube10", "cube2", "--layer", 1, "--face", "-y"), second[3])
        self.assertSame(self.load("cube2", "--face-file", "-z=cube10/px.png"), [*first[:5], second[0]])

    def test_every_layout_both_ways(self):
        px, nx, py, ny, pz, nz = cube = self.cube()
        gap = np.zeros_like(px)
        layouts = {
            "h-cross": [[gap, py, gap, gap], [nx, pz, px, nz], [gap, ny, gap, gap]],
            "v-cross": [[gap, py, gap], [nx, pz, px], [gap, ny, gap], [gap, nz[::-1, ::-1], gap]],
            "h-strip": [cube],
            "v-strip": [[face] for face in cube],
            "3x2": [cube[:3], cube[3:]],
        }
        for layout, rows in layouts.items():
            self.cli("convert", "sky", "-o", f"{layout}.png", "--out-layout", layout)
            self.assertSame(self.read(f"{layout}.png"), np.vstack([np.hstack(list(row)) for row in rows]))
            self.assertSame(self.load(f"{layout}.png", "--shape", "cubemap"), cube)
        self.cli("convert", "sky", "-o", "face.png", "--out-layout", "faces")
        self.assertSame(self.read("face_ny.png"), ny)
        self.assertSame(self.load("sky", "--mirror"), cube[[1, 0, 2, 3, 4, 5], :, ::-1])

    def test_a_panorama_looks_along_z_with_x_to_its_right(self):
        self.picture("pano.png", np.tile(np.repeat(np.uint8([10, 20, 20, 30, 30, 40, 40, 10]), 8), (32, 1)))
        centers = lambda *options: list(self.load("pano.png", "--shape", "cubemap", *options)[[0, 1, 4, 5], 8, 8])
        self.assertEqual(centers(), [40, 20, 30, 10])
        self.assertEqual(self.answer["width"], 16)
        self.assertEqual(centers("--yaw", 90), [10, 30, 40, 20])
        self.assertEqual(centers("--mirror"), [20, 40, 30, 10])

    def test_a_panorama_agrees_with_py360convert(self):
        ours = self.load(public_file("layout/example_input.png"), "--shape", "cubemap").astype(float)
        theirs = self.load(public_file("layout/example_e2c.png"), "--shape", "cubemap")
        self.assertLess(np.abs(ours - theirs).mean(axis=(1, 2, 3)).max(), 4)

    def test_mips_are_averaged_in_linear_light(self):
        self.picture("a.png", np.uint8([[0, 255], [255, 0]]))
        self.assertSame(self.load("a.png", "--mips", 9, "--level", 1), [[188]])
        self.assertIn("clamped", self.noted())
        self.assertSame(self.load("a.png", "--mips", "full", "--level", 1, "--color-space", "linear"), [[128]])
        self.assertTrue(self.cli("info", "a.png", "--mips", 1)["mipmapped"])


class Values(Pictures):
    def test_16_bits_survive(self):
        pixels = self.picture("a.png", self.noise(4, 5, dtype=np.uint16))
        self.assertSame(self.load("a.png"), pixels)
        self.assertEqual((self.answer["format"], self.answer["color_space"]), ("unorm16x1", "linear"))
        self.cli("convert", "a.png", "-o", "b.png")
        self.assertSame(self.read("b.png"), pixels)

    def test_a_format_change_keeps_values(self):
        pixels = self.picture("a.png", self.noise(4, 5, 4))
        self.assertSame(self.load("a.png", "--format", "f16x4"), (pixels / 255).astype(np.float16))
        self.assertEqual(self.answer["color_space"], "srgb")
        self.assertSame(self.load("a.png", "--format", "u8x4"), pixels)

    def test_saving_converts_srgb_only_where_it_says_so(self):
        pixels = self.picture("a.png", self.noise(4, 5, 4))
        self.assertIn("decoded", self.cli("convert", "a.png", "-o", "a.exr")["notes"][0])
        expected = np.dstack([srgb_to_linear(pixels[..., :3] / 255) * pixels[..., 3:] / 255, pixels[..., 3] / 255])
        np.testing.assert_allclose(self.load("a.exr"), expected, atol=1e-6)
        self.assertIn("encoded", self.cli("convert", "a.exr", "-o", "b.png")["notes"][0])
        self.assertSame(self.read("b.png"), pixels)
        self.cli("convert", "a.png", "-o", "kept.exr", "--keep-values")
        np.testing.assert_allclose(self.load("kept.exr"), pixels / 255, atol=1e-7)


class Refusals(Pictures):
    def test_faulty_cubes(self):
        self.cube()
        self.picture("sky/py.png", self.noise(7, 7, 4))
        self.refused("info", "sky", status=3, saying="py.png is 7x7")
        self.assertEqual(self.load("sky", "--size", 3).shape, (6, 3, 3, 4))
        self.picture("sky/py.png", self.noise(4, 5, 4))
        self.refused("info", "sky", status=3, saying="must be square")
        (self.folder / "sky/py.png").unlink()
        self.refused("info", "sky", status=3, saying="missing the face +y")

    def test_truncated_and_absent_files(self):
        self.picture("a.png", self.noise(64, 64, 3))
        self.picture("a.jpg", self.noise(64, 64, 3))
        self.cli("convert", "a.png", "-o", "a.exr")
        for name in ["a.png", "a.jpg", "a.exr"]:
            whole = (self.folder / name).read_bytes()
            (self.folder / name).write_bytes(whole[: len(whole) // 2])
            self.refused("convert", name, "-o", "out.npy", status=3, saying="truncated")
        self.refused("info", "nothing.png", status=3, saying="No such file")
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["a.exr", "a.jpg", "a.png"])

    def test_oversized_arrays(self):
        self.picture("a.png", self.noise(2, 2))
        self.refused("info", "a.png", "--size", "200000x2", status=2, saying="at most 131072")
        self.refused("convert", "a.png", "--shape", "3d", "--grid", "1x1", "--size", "16384x16384x16384", "-o", "b.npy", status=4, saying="4 TiB")


if __name__ == "__main__":
    main()
