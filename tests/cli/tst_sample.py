"""sample, and the linear and pitch2d shapes."""
import numpy as np
from PIL import Image

from harness import CliTest, main


class Sample(CliTest):
    def setUp(self):
        super().setUp()
        self.texels = self.random.random((5, 7), np.float32)
        np.save(self.folder / "a.npy", self.texels)

    def values(self, *arguments):
        self.answer = self.cli("sample", *arguments)
        return np.array(self.answer["values"])

    def test_a_file_of_coordinates_gives_numpys_bilinear_values(self):
        points = self.random.uniform(0.5, 4.5, (200, 2))
        np.savetxt(self.folder / "points.txt", points, header="x y")
        x, y = (points - 0.5).T
        rows = np.array([np.interp(x, np.arange(7), row) for row in self.texels])
        expected = [np.interp(y[i], np.arange(5), rows[:, i]) for i in range(len(y))]
        for shape in ("2d", "pitch2d"):
            values = self.values("a.npy", "--shape", shape, "--coords", "points.txt", "--filter", "linear", "--explain")
            self.assertEqual(values.shape, (200, 4))
            np.testing.assert_allclose(values[:, 0], expected, atol=2 / 256)
            np.testing.assert_allclose([f["exact"][0] for f in self.answer["fetches"]], expected, atol=1e-6)
            for value, fetch in zip(values, self.answer["fetches"]):
                self.assertAlmostEqual(sum(t["weight"] * self.texels[t["y"], t["x"]] for t in fetch["texels"]), value[0], 6)

    def test_address_modes_are_numpys_paddings(self):
        self.write("points.txt", "\ufeff".encode() + "".join(f"{(x + 0.5) / 7}, 0.1\r\n" for x in range(-7, 14)).encode())
        for mode, padding in {"wrap": "wrap", "clamp": "edge", "mirror": "symmetric", "border": "constant"}.items():
            values = self.values("a.npy", "--coords", "points.txt", "--normalized-coords", "--address", mode)
            self.assertSame(values[:, 0], np.pad(self.texels[0], 7, padding))
        self.values("a.npy", "--at", "9,0", "--address", "wrap")
        self.assertEqual([w["rule"] for w in self.answer["warnings"]], ["wrap-unnormalized"])

    def test_reads_levels_and_views(self):
        np.save(self.folder / "b.npy", np.array([[0, 255], [51, 102]], np.uint8))
        self.assertAlmostEqual(self.values("b.npy", "--at", "0.5,1.5")[0, 0], 0.2)
        self.assertEqual(self.values("b.npy", "--at", "0.5,1.5", "--read", "element").tolist(), [[51, 0, 0, 0]])
        self.assertEqual(self.values("b.npy", "--at", "0,0", "--mips", "full", "--lod", "1", "--read", "element")[0, 0], 102)
        self.assertEqual(self.values("b.npy", "--at", "1,0", "--view-format", "i8x1", "--read", "element")[0, 0], -1)
        self.assertEqual(self.values("b.npy", "--at", "1,1", "--gather", "0", "--read", "element").tolist(), [[51, 102, 255, 0]])
        self.assertEqual(self.values("b.npy", "--at", "5,1", "--surface", "clamp")[0, 0], 102)

    def test_a_surface_returns_bits_and_has_no_sampler(self):
        halves = np.array([[[0.5, -2, 1, 0.25]]], np.float16)
        np.save(self.folder / "h.npy", halves)
        surface = ["h.npy", "--axes", "hwc", "--surface", "zero", "--at", "0,0"]
        self.assertSame(self.values(*surface, "--explain"), halves[0].view(np.uint16))
        fetch = self.answer["fetches"][0]
        self.assertIn("surf2Dread<ushort4>", fetch["call"])
        self.assertSame(np.array([fetch["exact"], fetch["texels"][0]["value"]]), halves[0, [0, 0]].view(np.uint16))
        checked = self.cli("check", "--size", "4x4", "--format", "f16x4", "--flags", "surface", "--surface", "zero")
        self.assertEqual([w["rule"] for w in checked["warnings"]], ["surface-bits"])
        for option in (["--view-format", "u16x4"], ["--filter", "linear"], ["--normalized-coords"], ["--lod", "1"]):
            self.refused("sample", *surface, *option, status=2, saying=option[0])

    def test_settings_and_points_without_effect_get_warnings(self):
        np.save(self.folder / "cube.npy", np.zeros((6, 2, 2), np.float32))
        for options, rules in {"cube.npy --shape cubemap --at 0,0,1": [], "cube.npy --shape cubemap --at 0,0,0": ["zero-direction"],
                               "a.npy --at 0,0": [], "a.npy --at 0,0 --border-color 1": ["border-unused"],
                               "a.npy --at 0,0 --lod 2": ["no-levels"], "a.npy --at 0,0 --mip-bias 1": ["no-levels"]}.items():
            self.values(*options.split())
            self.assertEqual([w["rule"] for w in self.answer["warnings"]], rules, options)

    def test_mistakes_are_named(self):
        self.write("bad.txt", b"1 2\n\n3 four\n")
        self.refused("sample", "a.npy", "--coords", "bad.txt", status=2, saying='Line 3: "four"')
        self.refused("sample", "a.npy", "--coords", "none.txt", status=3, saying="none.txt")
        self.refused("sample", "a.npy", status=2, saying="--coords")
        self.refused("sample", "a.npy", "--at", "1,1", "--seamless", status=2, saying="SEAMLESS_CUBEMAP")
        self.refused("sample", "a.npy", "--at", "1,1", "--view-format", "bc1", status=2, saying="needs a u32x2 array")

    def test_check_judges_pitches_and_samplers(self):
        pitched = ["check", "--shape", "pitch2d", "--size", "250x10", "--format", "f32x1"]
        self.assertEqual(self.cli(*pitched)["pitch"], 1024)
        for pitch, rule in {250: "pitch-too-small", 1000: "pitch-alignment"}.items():
            answer = self.cli(*pitched, "--pitch", pitch, status=1)
            self.assertEqual((answer["problems"][0]["rule"], answer["nearest"]["pitch"]), (rule, 1024))
        self.assertEqual(self.cli(*pitched, "--offset", 256, status=1)["problems"][0]["rule"], "address-alignment")
        self.assertEqual(self.cli(*pitched, "--address", "mirror")["warnings"][0]["rule"], "wrap-unnormalized")
        self.assertEqual(self.cli(*pitched, "--surface", "zero", status=1)["problems"][0]["rule"], "surface-resource")

    def test_pictures_load_into_memory_and_keep_their_pitch(self):
        pixels = self.noise(9, 11, 4)
        Image.fromarray(pixels).save(self.folder / "a.png")
        self.assertSame(self.load("a.png", "--shape", "linear"), pixels.reshape(-1, 4))
        self.assertEqual(self.answer["format"], "u8x4")
        for name in ("p.ktx2", "p.raw"):
            self.cli("edit", "a.png", "--shape", "pitch2d", "--pitch", 96, "--do", "flip y", "-o", name)
            self.assertSame(self.load(name), pixels[::-1])
            self.assertEqual((self.answer["shape"], self.answer["pitch"]), ("pitch2d", 96))

    def test_a_long_row_is_edited_measured_and_drawn(self):
        row = np.arange(3_000_000, dtype=np.float32)
        np.save(self.folder / "row.npy", row)
        self.cli("edit", "row.npy", "--shape", "linear", "--do", "scale 2", "--do", "flip x", "-o", "out.npy")
        self.assertSame(np.load(self.folder / "out.npy"), row[::-1] * 2)
        self.assertEqual(self.cli("stats", "row.npy", "--shape", "linear")["channels"][0]["max"], row[-1])
        self.cli("render", "row.npy", "--shape", "linear", "-o", "row.png", "--frame", "256x64", "--no-labels")
        np.testing.assert_allclose(np.asarray(Image.open(self.folder / "row.png"))[32, :, 0], np.arange(256), atol=1)

    def test_render_shows_the_border_beyond_the_edges(self):
        self.cli("render", "a.npy", "-o", "a.png", "--range", "0,2", "--address", "border", "--border-color", "2",
                 "--fetch", "3,2", "--filter", "linear", "--frame", "700x500")
        picture = np.asarray(Image.open(self.folder / "a.png").convert("RGB"))
        self.assertEqual(picture[5, 5].tolist(), [255, 255, 255])
        self.assertTrue((picture == (0xff, 0xd2, 0x3c)).all(axis=2).any())


main()
