"""PNG, JPEG, TGA, BMP, WebP, PNM, PFM, HDR, EXR and TIFF, written and read by other tools."""

import struct

import numpy as np
from harness import CliTest, main, oiiotool, optional_module
from PIL import Image, ImageOps


class EightBitPictures(CliTest):
    def test_what_pillow_writes_is_recognized_by_content(self):
        picture = Image.fromarray(self.noise(5, 7, 4))
        kinds = [("PNG", ["1", "L", "LA", "P", "RGB", "RGBA"], {}), ("BMP", ["P", "RGB"], {}), ("PPM", ["1", "L", "RGB"], {}),
                 ("TGA", ["L", "LA", "P", "RGB", "RGBA"], {}), ("TGA", ["RGBA"], {"rle": True, "orientation": 1}),
                 ("WEBP", ["RGB"], {"lossless": True}), ("TIFF", ["1", "L", "LA", "P", "RGB", "RGBA"], {"compression": "tiff_lzw"})]
        for kind, modes, options in kinds:
            for mode in modes:
                with self.subTest(f"{kind} {mode}"):
                    image = picture.convert("RGB").convert(mode) if mode == "P" else picture.convert(mode)
                    image.save(self.folder / "wrong.JPG", kind, **options)
                    self.assertSame(self.load("wrong.JPG"), np.array(image.convert({"1": "L", "P": "RGBA", "RGB": "RGBA"}.get(mode, mode))))
                    whole = (self.folder / "wrong.JPG").read_bytes()
                    self.cli("convert", self.write("cut", whole[: min(len(whole) // 2, 100)]), "-o", "cut.npy", status=3)

    def test_color_under_zero_alpha_survives(self):
        texels = self.noise(4, 4, 4) * np.uint8([1, 1, 1, 0])
        Image.fromarray(texels).save(self.folder / "a.png")
        self.cli("convert", "a.png", "-o", "b.png")
        with Image.open(self.folder / "b.png") as image:
            self.assertSame(np.array(image), texels)

    def test_every_exif_orientation_and_a_crop_of_it(self):
        for orientation in range(1, 9):
            exif = Image.Exif()
            exif[0x112] = orientation
            Image.fromarray(self.noise(8, 16)).save(self.folder / "a.jpg", exif=exif)
            with Image.open(self.folder / "a.jpg") as image:
                upright = np.array(ImageOps.exif_transpose(image)).astype(int)
            np.testing.assert_allclose(self.load("a.jpg"), upright, atol=1)
            np.testing.assert_allclose(self.load("a.jpg", "--crop", "1,2,6,4", "--step", 2), upright[2:6:2, 1:7:2], atol=1)

    def test_exif_orientation_in_png_and_webp(self):
        exif = Image.Exif()
        exif[0x112] = 6
        texels = self.noise(3, 5, 3)
        for name in ["a.png", "a.webp"]:
            Image.fromarray(texels).save(self.folder / name, exif=exif.tobytes(), lossless=True)
            self.assertSame(self.load(name)[..., :3], np.rot90(texels, -1))

    def test_a_16_bit_bmp_reaches_white(self):
        header = b"BM" + struct.pack("<I4x2I2i2H2I16x", 62, 54, 40, 1, 2, 1, 16, 0, 8)
        self.assertSame(self.load(self.write("a", header + struct.pack("<2I", 0x7C00, 0x7FFF))), [[[65535] * 4], [[65535, 0, 0, 65535]]])

    def test_the_color_space_survives_tiff_and_dds(self):
        Image.fromarray(self.noise(2, 2, 4)).save(self.folder / "a.png")
        for name in ["b.tif", "b.dds"]:
            for format_name, space in [("f16x4", "srgb"), ("unorm8x4", "linear")]:
                self.cli("convert", "a.png", "--format", format_name, "--color-space", space, "-o", name, "--force")
                self.assertEqual(self.cli("info", name)["color_space"], space)
        self.refused("info", "a.png", "--page", 1, status=2, saying="Only TIFF")

    def test_cmyk_becomes_rgb(self):
        Image.new("CMYK", (8, 8), (255, 0, 0, 51)).save(self.folder / "a.jpg", quality=100)
        np.testing.assert_allclose(self.load("a.jpg")[0, 0].astype(int), [0, 204, 204, 255], atol=1)

    def test_tga_origins_and_runs_across_rows(self):
        for descriptor, expected in [(0x20, [[7, 7], [7, 9]]), (0, [[7, 9], [7, 7]]), (0x30, [[7, 7], [9, 7]]), (0x10, [[9, 7], [7, 7]])]:
            self.assertSame(self.load(self.write("a", struct.pack("<3B9x2H2B", 0, 0, 11, 2, 2, 8, descriptor) + b"\x82\7\0\x09")), expected)

    def test_pnm_as_text_and_with_16_bits(self):
        self.assertSame(self.load(self.write("a", b"P2 # comment\n2 1\n15\n0 5")), [[0, 85]])
        self.assertSame(self.load(self.write("a", b"P5 1 1 65535\n\1\2")), [[258]])

    def test_our_jpeg(self):
        np.save(self.folder / "a.npy", np.full((8, 8, 4), 0.2159, np.float32))
        self.assertIn("no alpha", " ".join(self.cli("convert", "a.npy", "-o", "a.jpg")["notes"]))
        with Image.open(self.folder / "a.jpg") as image:
            self.assertEqual(image.getpixel((3, 3)), (128, 128, 128))


class FloatPictures(CliTest):
    def exr(self, pixels, *options):
        """Has OpenImageIO write these float pixels."""
        height, width, _ = pixels.shape
        self.write("in.pfm", b"PF\n%d %d\n-1\n" % (width, height) + pixels[::-1].astype("<f4").tobytes())
        # Whether OpenImageIO flips a PFM depends on its version; our TIFF is checked against tifffile elsewhere.
        self.cli("convert", "in.pfm", "-o", "in.tif", "--force")
        oiiotool(self.folder / "in.tif", "--ch", "R,G,B", *options, self.folder / "a.exr")
        return "a.exr"

    def test_pfm_rows_and_byte_orders(self):
        for scale, dtype in [(b"-1.0", "<f4"), (b"2.5", ">f4")]:
            self.assertSame(self.load(self.write("a", b"Pf\n1 2\n" + scale + b"\n" + np.array([1, 2], dtype).tobytes())), [[2], [1]])

    def test_exr_tiles_windows_luminance_and_layers(self):
        pixels = self.random.random((21, 19, 3), np.float32)
        self.assertSame(self.load(self.exr(pixels, "--tile", 8, 8, "-o"))[..., :3], pixels)
        self.assertSame(self.load(self.exr(pixels, "--origin", "-5-300", "-o"))[..., :3], pixels)
        self.assertSame(self.load(self.exr(pixels, "--ch", "Y=G", "-o")), pixels[..., 1])
        self.assertSame(self.load(self.exr(pixels, "--ch", "Z=G,A=R", "-o")), pixels[..., [1, 0]])
        self.exr(pixels, "--ch", "R,G,B,normal.X=B,normal.Y=G,normal.Z=R,Z=G", "-o")
        self.assertSame(self.load("a.exr", "--exr-layer", "normal")[..., :3], pixels[..., ::-1])
        self.assertSame(self.load("a.exr", "--exr-layer", "Z"), pixels[..., 1])
        self.refused("info", "a.exr", "--exr-layer", "albedo", status=2, saying='"normal"')
        self.assertEqual(self.cli("info", self.exr(pixels[:16, :16], "-otex"))["mip_levels"], 5)

    def test_emission_at_zero_alpha_and_range_survive_exr_and_mips(self):
        texels = np.tile(np.float32([100, 2, 0.5, 0]), (4, 4, 1))
        np.save(self.folder / "a.npy", texels)
        self.cli("convert", "a.npy", "-o", "a.exr")
        self.assertIn("Stats Max: 100.000000 2.000000 0.500000 0.000000", oiiotool("--stats", self.folder / "a.exr"))
        self.assertSame(self.load("a.exr", "--mips", "full", "--level", 2), texels[:1, :1])

    def test_a_sun_is_clamped_and_counted_as_half(self):
        np.save(self.folder / "a.npy", np.float32([[1e6, np.nan, np.inf]]))
        self.assertSame(self.load("a.npy", "--format", "f16x1"), [[65504, np.nan, np.inf]])
        self.assertIn("1 value did not fit", self.noted())

    def test_our_radiance_files(self):
        for width in [5, 300]:
            pixels = self.random.random((3, width, 3), np.float32) * 50
            pixels[1] = 2
            np.save(self.folder / "a.npy", pixels)
            self.cli("convert", "a.npy", "-o", "a.hdr", "--force")
            oiiotool(self.folder / "a.hdr", "-d", "float", "-o", self.folder / "a.exr")
            for name in ["a.hdr", "a.exr"]:
                np.testing.assert_allclose(self.load(name)[..., :3], pixels, atol=0.26)


class Tiff(CliTest):
    def setUp(self):
        super().setUp()
        self.tifffile = optional_module("tifffile")

    def tiff(self, data, **options):
        self.tifffile.imwrite(self.folder / "a.tif", data, **{"photometric": "minisblack", **options})
        return "a.tif"

    def test_every_type_keeps_its_values_both_ways(self):
        names = {"u1": "unorm8x1", "i1": "i8x1", "u2": "u16x1", "i2": "i16x1", "u4": "u32x1", "i4": "i32x1", "u8": "u32x1", "i8": "i32x1",
                 "f2": "f16x1", "f4": "f32x1", "f8": "f32x1"}
        for dtype, name in names.items():
            stack = self.random.integers(-1000 * (dtype[0] != "u"), 2000, (3, 20, 35)).astype(dtype)
            for options in [{"byteorder": ">"}, {"bigtiff": True, "tile": (16, 16), "compression": "zlib"}]:
                self.assertSame(self.load(self.tiff(stack, **options)), stack)
                self.assertEqual((self.answer["format"], self.answer["shape"]), (name, "3d"))
            self.cli("convert", "a.tif", "-o", "b.tif", "--force")
            self.assertSame(self.tifffile.imread(self.folder / "b.tif"), stack)

    def test_16_bits_never_pass_through_8(self):
        self.assertSame(self.load(self.tiff(np.uint16([[300, 65535]])), "--format", "f32x1"), [[300, 65535]])

    def test_inks_with_alpha_and_12_bit_color(self):
        self.tiff(np.uint16([[[65535, 0, 0, 13107, 9]]]), photometric="separated", planarconfig="contig", extrasamples=["unassalpha"])
        self.assertSame(self.load("a.tif"), [[[0, 52428, 52428, 9]]])
        tags = [(256, 1), (257, 1), (258, 12), (262, 2), (273, 98), (277, 3), (279, 5)]
        directory = b"II*\0\x08\0\0\0\7\0" + b"".join(struct.pack("<2H2I", tag, 4, 1, value) for tag, value in tags) + bytes(4)
        self.assertSame(self.load(self.write("a", directory + bytes.fromhex("fff0005550"))), [[[65535, 0, 21845, 65535]]])

    def test_one_channel_of_a_hyperstack(self):
        stack = self.noise(5, 2, 8, 9)
        self.assertSame(self.load(self.tiff(stack, imagej=True), "--pick-channels", 1), stack[:, 1:])

    def test_planes(self):
        planes = self.noise(3, 20, 35, dtype=np.uint16)
        for options in [{"rowsperstrip": 7, "compression": "zlib"}, {"tile": (16, 32)}]:
            self.assertSame(self.load(self.tiff(planes, photometric="rgb", planarconfig="separate", **options))[..., :3], np.moveaxis(planes, 0, 2))

    def test_an_imagej_stack_with_one_directory(self):
        stack = self.noise(9, 4, 5, dtype=np.uint16)
        self.tiff(stack, imagej=True, truncate=True, byteorder=">")
        self.assertSame(self.load("a.tif"), stack)
        self.assertSame(self.load("a.tif", "--slices", "2:8", "--step", 3, "--crop", "1,1,3,2"), stack[2:8:3, 1:3, 1:4])

    def test_unequal_pages_are_refused_with_a_way_out(self):
        second = self.noise(5, 6)
        self.tiff(self.noise(4, 4))
        self.tiff(second, append=True)
        self.refused("info", "a.tif", status=3, saying="--page")
        self.assertSame(self.load("a.tif", "--page", 1), second)


if __name__ == "__main__":
    main()
