"""Nothing is lost, and nothing is called identical, unless that is so."""

import itertools
import shutil
import struct

import numpy as np
from harness import CliTest, main, oiiotool, optional_module
from numpy.testing import assert_allclose
from PIL import Image, PngImagePlugin
from reading import FAULTS, linear_to_srgb, oiio_pixels, png_chunks, srgb_to_linear

KINDS = ["ktx2", "dds", "raw", "tif", "png", "exr", "jpg", "hdr", "npy"]


class EveryKindAndMeaning(CliTest):
    """One flat texel, in every meaning and three formats, through every kind of file."""

    LIGHT, ALPHA = np.array([0.6, 0.3, 0.1]), 0.6
    CURVES = {"linear": lambda light: light, "srgb": linear_to_srgb, "gamma1.8": lambda light: light ** (1 / 1.8),
              "pq": lambda light: ((0.8359375 + 18.8515625 * (light * 0.0203) ** 0.1593017578125) / (1 + 18.6875 * (light * 0.0203) ** 0.1593017578125)) ** 78.84375}

    def source(self, values, format_name, *options):
        np.save(self.folder / "values.npy", np.full((8, 8, len(values)), values, np.float32))
        self.cli("convert", "values.npy", "--format", format_name, "--keep-values", *options, "-o", "source.raw", "--force")

    def look(self, name):
        """Straight linear light, by the tags that the file reopens with."""
        steps = ["--do", "format f32x4", "--do", "color-space linear convert=yes", "--do", "alpha straight convert=yes"]
        self.cli("edit", name, *steps, "-o", "look.npy", "--force")
        return np.load(self.folder / "look.npy")[0, 0]

    def test_color(self):
        for curve, alpha, format_name in itertools.product(self.CURVES, ["straight", "premultiplied"], ["unorm8x4", "unorm16x4", "f32x4"]):
            light = self.LIGHT * (self.ALPHA if alpha == "premultiplied" else 1)
            self.source([*self.CURVES[curve](light), self.ALPHA], format_name, "--content", "color", "--color-space", curve, "--alpha", alpha)
            for kind in KINDS:
                with self.subTest(curve=curve, alpha=alpha, format=format_name, kind=kind):
                    notes = " ".join(self.cli("convert", "source.raw", "-o", f"a.{kind}", "--force").get("notes", []))
                    if kind == "npy":
                        is_assumed = (curve, alpha, format_name) == ("srgb", "straight", "unorm8x4")
                        self.assertEqual("does not record" not in notes, is_assumed)
                        continue
                    expected = [*light, 1] if kind in ["jpg", "hdr"] else [*self.LIGHT, self.ALPHA]
                    assert_allclose(self.look(f"a.{kind}"), expected, atol=0.015)
                    self.check_with_others(kind, curve, format_name, light)

    def check_with_others(self, kind, curve, format_name, light):
        path = self.folder / f"a.{kind}"
        if kind == "exr":
            assert_allclose(oiio_pixels(path)[0], [*self.LIGHT * self.ALPHA, self.ALPHA], atol=0.01)
        elif kind == "hdr":
            assert_allclose(oiio_pixels(path)[0], light, atol=0.01)
        elif kind == "png":
            written = "srgb" if (curve, format_name) == ("linear", "f32x4") else curve
            assert_allclose(np.array(Image.open(path))[0, 0] / 255, [*self.CURVES[written](self.LIGHT), self.ALPHA], atol=0.01)
            self.assertIn({"srgb": "sRGB", "pq": "cICP"}.get(written, "gAMA"), png_chunks(path))
        elif kind == "jpg" and curve != "gamma1.8":
            assert_allclose(srgb_to_linear(np.array(Image.open(path))[0, 0] / 255), light, atol=0.015)
        elif kind == "tif":
            with optional_module("tifffile").TiffFile(path) as tiff:
                texel = tiff.asarray()[0, 0]
                self.assertEqual(tiff.pages[0].extrasamples, (2,))
            scale = np.iinfo(texel.dtype).max if texel.dtype.kind == "u" else 1
            assert_allclose(texel / scale, [*self.CURVES["linear" if curve == "pq" else curve](self.LIGHT), self.ALPHA], atol=0.01)

    def test_everything_else(self):
        cases = [("data", "f32x4", [0.25, 0.5, 0.75, 0.5], []), ("data", "f32x1", [80], ["png", "jpg"]), ("data", "u16x1", [300], ["jpg"]),
                 ("data", "i16x1", [-5], ["png", "jpg", "hdr"]), ("data", "u8x1", [7], []), ("flow", "f32x2", [-3, 2], ["png", "jpg", "hdr"]),
                 ("labels", "u16x1", [300], ["jpg", "hdr"]), ("labels", "f32x1", [12], ["jpg", "hdr"]), ("labels", "i32x1", [70000], ["png", "jpg", "hdr"]),
                 ("normal", "f32x4", [0.6, -0.48, 0.64, 1], ["hdr"]), ("normal", "snorm8x2", [0.6, -0.48], ["hdr"])]
        for content, format_name, values, refusing in cases:
            self.source(values, format_name, "--content", content)
            for kind in KINDS[:-1]:
                with self.subTest(content=content, format=format_name, kind=kind):
                    self.cli("convert", "source.raw", "-o", f"a.{kind}", "--force", status=2 if kind in refusing else 0)
                    if kind in refusing:
                        continue
                    found = self.load(f"a.{kind}", "--format", "f32x4")[0, 0]
                    self.assertEqual((self.answer["content"], self.answer["color_space"]), (content, "linear"))
                    count = min(len(values), 3 if kind in ["jpg", "hdr"] else 4)
                    assert_allclose(found[:count], values[:count], atol=0.012, rtol=0.005)


class Saving(CliTest):
    def test_other_exr_layers_are_carried_through(self):
        shutil.copy(FAULTS / "layers.exr", self.folder / "a.exr")
        before = oiio_pixels(self.folder / "a.exr")
        self.cli("edit", "a.exr", "--do", "fill 0.25,0.25,0.25,1", "-o", "a.exr", "--force")
        self.assertSame(oiio_pixels(self.folder / "a.exr"), np.c_[np.full((16, 3), 0.25), before[:, 3:]])
        self.cli("edit", "a.exr", "--exr-layer", "Z", "--do", "fill 9", "-o", "a.exr", "--force")
        self.assertSame(oiio_pixels(self.folder / "a.exr"), np.c_[np.full((16, 3), 0.25), np.full(16, 9), before[:, 4:]])
        for step in ["resize 2", "flip y"]:
            self.refused("edit", "a.exr", "--do", step, "-o", "b.exr", status=2, saying="--entry main")
        self.cli("edit", "a.exr", "--exr-layer", "main", "--do", "resize 2", "-o", "b.exr")
        self.assertIn("albedo", " ".join(self.cli("convert", "a.exr", "-o", "a.png")["notes"]))

    def test_other_exr_parts_are_carried_through(self):
        oiiotool(FAULTS / "light.exr", "--attrib", "name", "beauty", FAULTS / "light.exr", "--mulc", 2, "--attrib", "name", "twice", "--siappend", "-o", self.folder / "a.exr")
        self.cli("edit", "a.exr", "--do", "fill 1", "-o", "b.exr")
        assert_allclose(oiio_pixels(self.folder / "b.exr", "-a")[[0, -1], 0], [1, 0.428], atol=0.001)

    def test_what_an_array_cannot_hold_stops_a_save(self):
        np.save(self.folder / "fine.npy", np.array([0.1, 0.2]))
        self.refused("convert", FAULTS / "ids-a.npy", "-o", "a.ktx2", status=3, saying="--format f32x1")
        self.assertFalse((self.folder / "a.ktx2").exists())
        self.cli("convert", FAULTS / "ids-a.npy", "--format", "i32x1", "-o", "a.ktx2")
        self.assertEqual(self.cli("convert", FAULTS / "bands-a.tif", "-o", "b.ktx2")["layers"], 6)
        self.assertEqual(self.cli("convert", FAULTS / "bands-a.tif", "--channels", 4, "-o", "c.ktx2")["format"], "u16x4")
        self.cli("convert", "fine.npy", "-o", "fine.exr")
        self.assertSame(self.load("fine.npy"), [0.1, 0.2])
        self.assertEqual(len(self.cli("stats", FAULTS / "bands-a.tif")["channels"]), 6)

    def test_one_page_is_not_saved_over_the_others(self):
        tifffile = optional_module("tifffile")
        pages = self.noise(5, 6, 8)
        tifffile.imwrite(self.folder / "a.tif", pages, photometric="minisblack")
        self.refused("convert", "a.tif", "--page", 1, "-o", "a.tif", "--force", status=2, saying="4 other pages")
        self.assertSame(tifffile.imread(self.folder / "a.tif"), pages)
        self.cli("convert", "a.tif", "--page", 1, "-o", "b.tif")
        self.assertSame(tifffile.imread(self.folder / "b.tif"), pages[1])

    def test_the_mips_of_an_exr_stop_a_save_as_exr(self):
        oiiotool("--pattern", "checker", "8x8", "3", "-d", "half", "-otex", self.folder / "mips.exr")
        self.refused("convert", "mips.exr", "-o", "a.exr", status=2, saying="--level 0")
        self.cli("convert", "mips.exr", "--level", "0", "-o", "a.exr")
        self.cli("convert", "mips.exr", "-o", "a.png")

    def test_data_in_which_zero_is_white_stays_so(self):
        tifffile, codes = optional_module("tifffile"), self.noise(2, 5, 5, dtype=np.uint16)
        tifffile.imwrite(self.folder / "a.tif", codes, photometric="miniswhite")
        self.cli("convert", "a.tif", "-o", "b.tif")
        with tifffile.TiffFile(self.folder / "b.tif") as written:
            self.assertEqual([page.photometric for page in written.pages], [0, 0])
            self.assertSame(written.asarray(), codes)

    def test_numpy_keeps_its_shape_and_type(self):
        for values in [np.load(FAULTS / "batch.npy"), self.noise(5, 7, 3), self.noise(3, 5, 7).astype(np.int64), self.noise(4, 6, 1) > 99, self.noise(5, 6) / 4]:
            np.save(self.folder / "a.npy", np.asfortranarray(values))
            found = self.load("a.npy")
            self.assertEqual(found.dtype, values.dtype)
            self.assertSame(found, values)
        self.cli("edit", FAULTS / "batch.npy", "--do", "flip x", "--do", "scale 2", "-o", "b.npy")
        self.assertSame(np.load(self.folder / "b.npy"), 2 * np.load(FAULTS / "batch.npy")[..., ::-1])

    def test_data_that_would_be_clamped_is_refused_with_its_range(self):
        for name, output, saying in [("ct.npy", "a.png", "-1000 to 1200"), ("depth.npy", "b.png", "0.5 to 80"), ("g16.tif", "c.jpg", "65535"), ("batch.npy", "d.png", "0 to 383")]:
            self.refused("convert", FAULTS / name, "-o", output, status=2, saying=saying)
            self.refused("convert", FAULTS / name, "-o", output, status=2, saying="--normalize")
        for name in ["ct.npy", "depth.npy"]:
            values = np.load(FAULTS / name).astype(float)
            self.cli("convert", FAULTS / name, "--normalize", "-o", "a.png", "--force")
            assert_allclose(np.array(Image.open(self.folder / "a.png")), (values - values.min()) / np.ptp(values) * 65535, atol=0.51)
        self.cli("convert", FAULTS / "ct.npy", "--keep-values", "-o", "a.png", "--force")
        self.assertSame(np.array(Image.open(self.folder / "a.png")), np.maximum(np.load(FAULTS / "ct.npy"), 0))
        np.save(self.folder / "ids.npy", np.array([[2**24 + 1]], np.int32))
        self.cli("convert", "ids.npy", "-o", "ids.exr")
        self.assertSame(self.load("ids.exr"), [[2**24 + 1]])

    def test_the_channel_that_is_added_to_three_stays_opaque(self):
        for dtype in [np.int16, np.int32]:
            np.save(self.folder / "a.npy", np.full((5, 5, 3), [0, 100, 400], dtype))
            for options, expected in [([], [0, 100, 400]), (["--normalize", "--do", "scale 1 -100"], [0, 16384, 65535])]:
                self.cli("edit", "a.npy", "--do", "flip x", *options, "-o", "a.png", "--force")
                assert_allclose(oiio_pixels(self.folder / "a.png")[0] * 65535, [*expected, 65535], atol=0.1)

    def test_spacing_is_shown_kept_and_scaled(self):
        tifffile = optional_module("tifffile")
        answer = self.cli("convert", FAULTS / "stack.tif", "-o", "a.tif")
        self.assertEqual((answer["spacing"], answer["unit"], answer.get("notes", [])), ([0.1, 0.1, 0.3], "µm", []))
        with tifffile.TiffFile(self.folder / "a.tif") as tiff:
            self.assertEqual((tiff.imagej_metadata["spacing"], tiff.imagej_metadata["unit"]), (0.3, "um"))
            self.assertEqual(np.divide(*tiff.pages[0].tags["XResolution"].value), 10)
            self.assertSame(tiff.asarray(), tifffile.imread(FAULTS / "stack.tif"))
            # ImageJ reads the slices one after another from the first.
            self.assertSame(np.diff([page.dataoffsets[0] for page in tiff.pages]), [200] * 4)
        assert_allclose(self.cli("info", "a.tif", "--step", "2,1,2")["spacing"], [0.2, 0.1, 0.6])
        assert_allclose(self.cli("edit", "a.tif", "--do", "resize 5x10x5", "--do", "rotate 90", "-o", "b.ktx2")["spacing"], [0.1, 0.2, 0.3])
        self.assertIn("spacing", " ".join(self.cli("convert", "a.tif", "-o", "a.npy")["notes"]))
        tifffile.imwrite(self.folder / "ome.tif", self.noise(3, 5, 6), ome=True, photometric="minisblack",
                         metadata={"axes": "ZYX", "PhysicalSizeX": 2, "PhysicalSizeY": 2, "PhysicalSizeZ": 7})
        self.assertEqual(self.cli("info", "ome.tif")["spacing"], [2, 2, 7])

    def test_windows_are_kept_and_follow_a_crop(self):
        for steps, origin in [([], "x=4, y=2"), (["crop 1,1,1,1"], "x=5, y=3"), (["flip x"], "x=2, y=2")]:
            self.cli("edit", FAULTS / "region.exr", "--do", "scale 1", *[word for step in steps for word in ("--do", step)], "-o", "a.exr", "--force")
            described = oiiotool("--info", "-v", self.folder / "a.exr")
            self.assertIn(origin, described)
            self.assertIn("display size: 8 x 8", described)

    def test_metadata_goes_back_into_the_same_kind_of_file(self):
        tifffile = optional_module("tifffile")
        text = PngImagePlugin.PngInfo()
        text.add_text("Author", "Ada")
        exif = Image.Exif()
        exif.update({0x112: 6, 0x13B: "Ada"})
        picture = Image.fromarray(self.noise(4, 8, 3))
        picture.save(self.folder / "a.png", pnginfo=text)
        picture.save(self.folder / "a.jpg", exif=exif)
        tifffile.imwrite(self.folder / "a.tif", self.noise(4, 8), extratags=[(33550, "d", 3, (30.0, 30.0, 0.0)), (315, "s", 0, "Ada")])
        oiiotool(FAULTS / "light.exr", "--attrib", "owner", "Ada", "--attrib", "a_name_of_more_than_thirty_one_letters", 5, "-o", self.folder / "a.exr")
        for kind in ["png", "jpg", "tif", "exr"]:
            self.assertNotIn("metadata", " ".join(self.cli("convert", f"a.{kind}", "-o", f"b.{kind}").get("notes", [])))
            self.assertIn("Ada", oiiotool("--info", "-v", self.folder / f"b.{kind}"))
            self.assertIn("metadata", " ".join(self.cli("convert", f"a.{kind}", "-o", "c.dds", "--force")["notes"]))
        with Image.open(self.folder / "b.jpg") as turned:
            self.assertEqual((turned.size, turned.getexif()[0x112]), ((4, 8), 1))
        with tifffile.TiffFile(self.folder / "b.tif") as tiff:
            self.assertEqual(tiff.pages[0].tags[33550].value, (30, 30, 0))
        self.cli("convert", FAULTS / "hyperstack.tif", "-o", "hyper.tif")
        self.assertSame(tifffile.imread(self.folder / "hyper.tif"), tifffile.imread(FAULTS / "hyperstack.tif"))


class Headers(CliTest):
    def ktx2(self, *arguments):
        """Vulkan's format, the transfer function, the last sample's channel byte, and the whole file."""
        self.cli("convert", *arguments, "-o", "a.ktx2", "--force")
        data = (self.folder / "a.ktx2").read_bytes()
        offset, length = struct.unpack_from("<2I", data, 48)
        return struct.unpack_from("<I", data, 12)[0], data[offset + 14], data[offset + length - 13], data

    def test_ktx2_says_what_values_mean(self):
        for name, transfer in [("unorm16x4", 2), ("f16x4", 2), ("unorm1010102", 2), ("u8x4", 0)]:
            self.assertEqual(self.ktx2(FAULTS / "mid.png", "--format", name)[1], transfer)
        self.assertIn(b"KTXswizzle\0rrr1", self.ktx2(FAULTS / "gray.png")[3])
        vulkan, transfer, channel, data = self.ktx2(FAULTS / "gray_alpha.png")
        self.assertEqual((vulkan, transfer, channel, b"KTXswizzle\0rrrg" in data), (16, 2, 0x11, True))

    def dds(self, *arguments):
        self.answer = self.cli("convert", *arguments, "-o", "a.dds", "--force")
        data = (self.folder / "a.dds").read_bytes()
        return struct.unpack_from("<I", data, 128)[0] if data[84:88] == b"DX10" else data[84:88]

    def test_dds_headers(self):
        self.assertEqual(self.dds(FAULTS / "mid.png", "--format", "bc7"), 99)
        self.assertEqual(self.cli("info", "a.dds")["format"], "bc7")
        for name, code in [("bc1", b"DXT1"), ("bc2", b"DXT3"), ("bc3", b"DXT5"), ("unorm8x4", bytes(4))]:
            self.assertEqual(self.dds(FAULTS / "light.exr", "--format", name), code)
            assert_allclose(np.array(Image.open(self.folder / "a.dds"))[0, 0], [55, 55, 55, 255], atol=3)
            self.assertEqual(self.cli("info", "a.dds")["color_space"], "linear")
        self.dds(FAULTS / "odd.png", "--format", "bc7")
        self.assertIn("multiples of 4", self.noted())

    def test_shapes_reopen_or_are_refused(self):
        for shape, kind in itertools.product(["2d-layered", "cubemap-layered", "1d-layered", "3d"], ["dds", "tif"]):
            self.cli("edit", "--shape", shape, "--size", "4x4x1" if shape == "3d" else 4, "--format", "u8x1", "--do", "fill 1", "-o", f"a.{kind}", "--force")
            self.assertEqual(self.cli("info", f"a.{kind}")["shape"], shape)
        for kind, limit in [("exr", "1048576"), ("png", "1000000"), ("jpg", "65500")]:
            self.refused("edit", "--shape", "linear", "--size", 2_000_000, "--format", "u8x1", "--do", "fill 1", "-o", f"wide.{kind}", status=3, saying=limit)


class Comparing(CliTest):
    def test_different_files_are_never_identical(self):
        for first, second in [("ids-a.npy", "ids-b.npy"), ("bands-a.tif", "bands-b.tif"), ("z5.exr", "z9.exr"), ("region.exr", "corner.exr")]:
            for tolerance in [[], ["--max-abs", 0.5]]:
                self.assertFalse(self.cli("diff", FAULTS / first, FAULTS / second, *tolerance, status=1)["identical"])
        answer = self.cli("diff", FAULTS / "z5.exr", FAULTS / "z9.exr", status=1)
        self.assertEqual((answer["entry"], answer["max_abs"]), ("Z", 4))
        np.save(self.folder / "a.npy", np.array([0.1]))
        np.save(self.folder / "b.npy", np.array([0.1 + 1e-12]))
        self.assertEqual(self.cli("diff", "a.npy", "b.npy", status=1)["max_abs"], 0.1 + 1e-12 - 0.1)
        self.assertFalse(self.cli("diff", "a.npy", "b.npy", "--max-abs", 1e-6)["identical"])
        self.cli("convert", FAULTS / "anim.png", "--slices", "0:1", "-o", "still.png")
        self.cli("diff", FAULTS / "anim.png", "still.png", status=1)
        self.cli("convert", FAULTS / "stack.tif", "--spacing", "1,1,2", "-o", "other.tif")
        self.cli("diff", FAULTS / "stack.tif", "other.tif", status=1)

    def test_equal_files_are(self):
        self.cli("convert", FAULTS / "layers.exr", "-o", "again.exr")
        self.assertTrue(self.cli("diff", FAULTS / "layers.exr", "again.exr")["identical"])
        self.assertTrue(self.cli("diff", FAULTS / "bands-a.tif", FAULTS / "bands-a.tif")["identical"])

    def test_color_is_compared_by_its_look(self):
        for name, output in [*itertools.product(["mid.png", "white.png", "gray.png"], ["a.exr", "b.npy"]), ("rgb-u8.npy", "a.exr")]:
            self.cli("convert", FAULTS / name, "--format", "f32x4", "-o", output, "--force")
            self.cli("diff", FAULTS / name, output, "--max-abs", 1e-6)
        self.cli("convert", FAULTS / "mid.png", "-o", "a.exr", "--force")
        assert_allclose(self.cli("diff", FAULTS / "mid.png", "a.exr", "--keep-values", status=1)["max_abs"], 128 / 255 - srgb_to_linear(128 / 255), atol=1e-6)

    def test_psnr_does_not_depend_on_the_order(self):
        pair = [FAULTS / "firefly.npy", FAULTS / "reference.npy"]
        rmse = np.sqrt(np.mean((np.load(pair[0]).astype(float) - np.load(pair[1])) ** 2))
        for inputs in [pair, pair[::-1]]:
            self.assertAlmostEqual(self.cli("diff", *inputs, status=1)["psnr"], -20 * np.log10(rmse), places=4)
        self.assertEqual(self.cli("diff", *pair, "--peak", "range", status=1)["peak"], 3999.5)


if __name__ == "__main__":
    main()
