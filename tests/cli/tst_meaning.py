"""Values keep what they stand for through loading, changes of format, pastes and filters."""

import struct

import numpy as np
from harness import CliTest, main, oiiotool, optional_module, public_file
from numpy.testing import assert_allclose
from PIL import Image
from reading import FAULTS, ktx2_file, linear_to_srgb, oiio_pixels, png_chunks, srgb_to_linear, with_png_chunk

MID = float(srgb_to_linear(128 / 255))


class MeaningTest(CliTest):
    def fetch(self, *arguments):
        return self.cli("sample", *arguments, "--at", "0.5,0.5")["values"][0]

    def edited(self, source, *steps, options=()):
        words = [word for step in steps for word in ("--do", step)]
        self.cli("edit", source, *options, *words, "-o", "edited.ktx2", "--force")
        return "edited.ktx2"

    def picture(self, *arguments):
        self.cli("convert", *arguments, "-o", "picture.png", "--force")
        return np.array(Image.open(self.folder / "picture.png"))

    def save(self, name, values, dtype):
        np.save(self.folder / name, np.array(values, dtype))
        return name


class Curves(MeaningTest):
    def test_a_format_that_fixes_the_curve_converts(self):
        for name in ["bc1-srgb", "bc3-srgb", "bc7-srgb"]:
            assert_allclose(self.fetch(FAULTS / "light.exr", "--format", name)[:3], 0.214, atol=0.012)
            assert_allclose(self.fetch(self.edited(FAULTS / "light.exr", f"format {name}"))[:3], 0.214, atol=0.012)
        assert_allclose(self.fetch(FAULTS / "mid.png", "--format", "bc6h")[:3], MID, atol=0.002)
        assert_allclose(self.fetch(self.edited(FAULTS / "mid.png", "format bc7-srgb", "format bc6h-signed"))[:3], MID, atol=0.004)

    def test_keep_values_turns_that_off(self):
        assert_allclose(self.fetch(FAULTS / "mid.png", "--format", "bc6h", "--keep-values")[:3], 128 / 255, atol=0.002)
        assert_allclose(self.load(self.edited(FAULTS / "light.exr", f"paste {FAULTS / 'mid.png'}", options=["--keep-values"]))[0, 0, 0], 128 / 255)
        self.assertSame(self.picture(FAULTS / "white.exr", "--keep-values")[0, 0], [128] * 4)

    def test_pastes_and_sets_keep_the_look(self):
        assert_allclose(self.load(self.edited(FAULTS / "light.exr", f"paste {FAULTS / 'mid.png'}"))[..., :3], MID, atol=1e-5)
        assert_allclose(self.load(self.edited(FAULTS / "flat.png", f"paste {FAULTS / 'light.exr'}"))[..., :3], 127.5, atol=0.5)
        for names in [("mid.png", "light.exr"), ("light.exr", "mid.png")]:
            assert_allclose(self.load(*(FAULTS / name for name in names))[..., :3], 0.215, atol=0.0011)
            self.assertEqual(self.answer["color_space"], "linear")

    def test_color_is_pasted_into_gray_as_its_luminance(self):
        Image.new("RGBA", (2, 2), (128, 64, 32, 100)).save(self.folder / "color.png")
        gray = round(255 * float(linear_to_srgb(srgb_to_linear(np.array([128, 64, 32]) / 255) @ [0.2126, 0.7152, 0.0722])))
        for mode, expected in {"L": gray, "LA": (gray, 100)}.items():
            Image.new(mode, (2, 2)).save(self.folder / "gray.png")
            self.cli("edit", "gray.png", "--do", "paste color.png", "-o", f"{mode}.png")
            self.assertEqual(Image.open(self.folder / f"{mode}.png").getpixel((1, 1)), expected)

    def test_sixteen_bit_color_has_one_meaning_in_every_kind_of_file(self):
        codes = np.full((2, 2, 3), 128 * 257, np.uint16)
        optional_module("tifffile").imwrite(self.folder / "a.tif", codes, photometric="rgb")
        for name in ["a.tif", self.write("a.ppm", b"P6 2 2 65535\n" + codes.tobytes())]:
            self.cli("convert", name, "-o", "a.exr", "--force")
            assert_allclose(oiio_pixels(self.folder / "a.exr")[..., 0], 0.21586, atol=1e-4)
        np.save(self.folder / "bytes.npy", np.full((2, 2, 3), 128, np.uint8))
        self.assertSame(self.load("a.tif", "bytes.npy")[:, 0, 0], [[32896, 32896, 32896, 65535]] * 2)

    def test_the_step_converts_only_on_request(self):
        self.assertSame(self.load(self.edited(FAULTS / "mid.png", "color-space linear"))[0, 0], [128, 128, 128, 255])
        self.assertSame(self.load(self.edited(FAULTS / "mid.png", "color-space linear convert=yes"))[0, 0], [55, 55, 55, 255])
        assert_allclose(self.load(self.edited(FAULTS / "white.exr", "alpha straight convert=yes"))[0, 0], [1, 1, 1, 0.5], atol=0.003)

    def test_pq_and_other_gammas(self):
        self.cli("convert", FAULTS / "pq.png", "-o", "a.exr")
        assert_allclose(oiio_pixels(self.folder / "a.exr")[:, :3], 1000 / 203, rtol=0.002)
        self.assertIn("0.708", oiiotool("--info", "-v", self.folder / "a.exr"))
        self.cli("convert", FAULTS / "pq.png", "-o", "a.png")
        chunks = png_chunks(self.folder / "a.png")
        self.assertEqual((chunks["cICP"], "sRGB" in chunks), (bytes([9, 16, 0, 1]), False))
        self.assertTrue(self.cli("diff", FAULTS / "pq.png", "a.png")["identical"])

        mid = (FAULTS / "mid.png").read_bytes()
        self.write("mac.png", with_png_chunk(mid, b"gAMA", struct.pack(">I", 55556)))
        self.cli("convert", "mac.png", "-o", "mac.exr")
        assert_allclose(oiio_pixels(self.folder / "mac.exr")[:, :3], (128 / 255) ** 1.8, rtol=1e-4)
        self.cli("convert", "mac.png", "-o", "again.png")
        self.assertEqual(png_chunks(self.folder / "again.png")["gAMA"], struct.pack(">I", 55556))

        # BT.2408 puts white at a signal of 0.75.
        Image.new("RGB", (2, 2), (191,) * 3).save(self.folder / "plain.png")
        self.write("hlg.png", with_png_chunk((self.folder / "plain.png").read_bytes(), b"cICP", bytes([9, 18, 0, 1])))
        assert_allclose(self.load(self.edited("hlg.png", "format f32x4", "color-space linear convert=yes"))[..., :3], 1, atol=0.01)
        self.assertSame(self.load(self.edited("hlg.png", "mips"), "--level", 1)[0, 0], [191, 191, 191, 255])

    def test_profiles_and_primaries(self):
        self.assertEqual(self.cli("info", FAULTS / "profile16.tif")["color_space"], "srgb")
        p3 = "0.68,0.32,0.265,0.69,0.15,0.06,0.3127,0.329"
        oiiotool("--pattern", "constant:color=0.5,0.2,0.1", "2x2", 3, "-d", "float", "--attrib:type=float[8]", "chromaticities", p3, "-o", self.folder / "p3.exr")
        # The matrix from Display P3 to sRGB of CSS Color 4.
        in_srgb = np.array([[1.2249, -0.2249, 0], [-0.0421, 1.0421, 0], [-0.0196, -0.0786, 1.0983]]) @ [0.5, 0.2, 0.1]
        assert_allclose(self.picture("p3.exr")[0, 0, :3], 255 * linear_to_srgb(in_srgb), atol=0.6)
        self.cli("convert", "p3.exr", "-o", "again.exr")
        self.assertIn("0.265", oiiotool("--info", "-v", self.folder / "again.exr"))

        # LittleCMS reads the profiles that we write, and we read them back.
        cms = optional_module("PIL.ImageCms")
        self.edited("p3.exr", "color-space srgb convert=yes", "format unorm8x4")
        for name in ["a.png", "a.jpg", "a.tif"]:
            self.cli("convert", "edited.ktx2", "-o", name)
            image = Image.open(self.folder / name)
            self.write("a.icc", image.info["icc_profile"])
            shown = cms.profileToProfile(image.convert("RGB"), str(self.folder / "a.icc"), cms.createProfile("sRGB"))
            assert_allclose(np.array(shown)[0, 0], 255 * linear_to_srgb(in_srgb), atol=2.5)
            image.convert("RGB").save(self.folder / "foreign.png", icc_profile=image.info["icc_profile"])
            assert_allclose(self.cli("info", "foreign.png")["primaries"], [float(word) for word in p3.split(",")], atol=1e-6)

    def test_radiance_exposure_is_undone(self):
        self.write("a.hdr", b"#?RADIANCE\nEXPOSURE=4\nEXPOSURE= 2.0\nCOLORCORR=1 1 2\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x80\x80\x81")
        self.assertSame(self.load("a.hdr")[0, 0], [1 / 8, 1 / 8, 1 / 16, 1])


class Scales(MeaningTest):
    def test_color_takes_the_maximum_as_white(self):
        self.cli("convert", FAULTS / "rgb-u8.npy", "-o", "a.exr")
        assert_allclose(oiio_pixels(self.folder / "a.exr"), [[MID, MID, MID, 1]] * 64, atol=1e-5)
        self.cli("convert", FAULTS / "rgb-u8.npy", "-o", "a.png")
        self.assertEqual({"sRGB", "gAMA"} & set(png_chunks(self.folder / "a.png")), {"sRGB"})
        self.assertSame(self.load(FAULTS / "light.exr", "--format", "uchar4")[0, 0], [55, 55, 55, 255])

    def test_a_sky_as_bytes_is_a_picture(self):
        sky = public_file("panorama/dresden_square_1k.hdr")
        assert_allclose(self.load(sky, "--format", "uchar4"), np.clip(self.load(sky), 0, 1) * 255, atol=0.501)

    def test_codes_stay_in_integers_that_hold_them(self):
        self.assertSame(self.load(FAULTS / "gray.png", "--format", "u16x1"), self.load(FAULTS / "gray.png"))
        for codes, expected in [([0, 3, 200], [0, 3, 200]), ([0, 257, 65535], [0, 1, 255])]:
            Image.fromarray(np.array([codes], np.uint16)).save(self.folder / "deep.png")
            self.assertSame(self.load("deep.png", "--format", "u8x1"), [expected])
            self.assertSame(self.load(self.edited("deep.png", "format u8x1")), [expected])

    def test_sixteen_bit_gray_has_one_scale(self):
        both = self.load(FAULTS / "g16.png", FAULTS / "g16.tif")
        self.assertSame(both[0], both[1])
        self.cli("convert", FAULTS / "g16.png", "-o", "a.tif")
        self.assertEqual(self.cli("stats", "a.tif")["channels"], self.cli("stats", FAULTS / "g16.png")["channels"])

    def test_labels_keep_their_numbers_and_are_never_blended(self):
        labels = self.random.choice(np.array([3, 40, 200], np.uint8), (12, 24))
        Image.fromarray(labels).save(self.folder / "mask.png")
        as_labels = ["--content", "labels"]
        self.assertSame(self.load("mask.png", *as_labels, "--format", "f32x1"), labels)
        for steps, level in [(["mips"], 2), (["mips kaiser"], 1), (["resize 37x5"], 0), (["shape cubemap"], 0), (["mips", "paste mask.png at=1,1"], 1)]:
            self.assertLessEqual(set(self.load(self.edited("mask.png", *steps, options=as_labels), "--level", level).flat), {3, 40, 200})
        self.refused("convert", "mask.png", *as_labels, "-o", "a.jpg", status=2, saying="labels")

    def test_labels_with_a_palette_are_its_indices(self):
        labels = self.random.integers(0, 4, (5, 7), np.uint8)
        picture = Image.fromarray(labels, "P")
        picture.putpalette(self.noise(12).tobytes())
        for name in ["mask.png", "mask.tif"]:
            picture.save(self.folder / name)
            self.assertSame(self.load(name, "--content", "labels"), labels)

    def test_large_integers_are_averaged_exactly(self):
        values = 4_000_000_000 + 4 * self.random.integers(0, 50, (4, 4))
        self.assertSame(self.load(self.save("a.npy", values, np.uint32), "--size", 2), values.reshape(2, 2, 2, 2).mean(axis=(1, 3)))

    def test_yuv_keeps_its_precision_and_matrix(self):
        self.write("a.yuv", bytes([100] * 4 + [120, 140]))
        luma, blue, red = (100 - 16) / 219, -8 / 224, 12 / 224
        found = self.load("a.yuv", "--raw-format", "nv12", "--raw-size", "2x2", "--format", "f32x4")[0, 0]
        assert_allclose(found[[0, 2]], [luma + 1.5748 * red, luma + 1.8556 * blue], atol=1e-6)
        self.cli("convert", FAULTS / "red.png", "--format", "nv12", "--yuv-matrix", 601, "--yuv-range", "full", "-o", "a.dds")
        assert_allclose(self.load("a.dds")[0, 0, :3], [200, 40, 40], atol=1)


class AlphaAndNormals(MeaningTest):
    def test_saving_converts_alpha(self):
        self.assertSame(self.picture(FAULTS / "white.exr")[0, 0], [255, 255, 255, 128])
        self.cli("convert", FAULTS / "white.png", "-o", "a.exr")
        assert_allclose(oiio_pixels(self.folder / "a.exr"), 128 / 255, atol=1e-6)
        self.assertSame(self.picture(FAULTS / "extra-sample.tif")[0, 0], [200, 0, 0])
        tifffile = optional_module("tifffile")
        tifffile.imwrite(self.folder / "a.tif", np.full((2, 2, 4), 128, np.uint8), photometric="rgb", extrasamples=["assocalpha"])
        self.assertSame(self.picture("a.tif")[0, 0], [255, 255, 255, 128])

    def test_filters_weigh_color_by_alpha(self):
        cut = FAULTS / "cut.png"
        for found in [self.load(self.edited(cut, "mips"), "--level", 1), self.load(self.edited(cut, "resize 1")), self.load(cut, "--size", 1)]:
            self.assertSame(found[0, 0], [255, 255, 0, 128])
        self.assertSame(self.load(self.edited(cut, "mips alpha=separate"), "--level", 1)[0, 0], [188, 188, 0, 128])
        self.assertSame(self.load(cut, "--content", "data", "--size", 1)[0, 0], [128, 128, 0, 128])
        invisible = self.save("a.npy", [[[255, 0, 0, 0], [0, 0, 0, 0]]], np.uint8)
        self.assertSame(self.load(invisible, "--size", 1)[0, 0], [188, 0, 0, 0])

    def test_bc5_implies_data(self):
        ridges = FAULTS / "ridges.png"
        self.cli("convert", ridges, "--format", "bc5", "--mips", "full", "-o", "direct.ktx2")
        self.cli("convert", ridges, "--mips", "full", "-o", "mips.ktx2")
        self.cli("convert", "mips.ktx2", "--format", "bc5", "-o", "later.ktx2")
        for name in ["direct.ktx2", "later.ktx2", self.edited(ridges, "mips", "format bc5")]:
            assert_allclose(self.load(name, "--level", 1)[..., 0], 128, atol=1)
            self.assertEqual((self.answer["content"], self.answer["color_space"]), ("data", "linear"))
        by_hand = self.edited(ridges, "mips", "fill 0.2 level=1", "format bc5")
        assert_allclose(self.load(by_hand, "--level", 1), 51, atol=1)

    def test_normals_keep_their_direction(self):
        self.assertSame(self.load(FAULTS / "flat.png", "--format", "bc5-snorm")[0, 0], [0, 0])
        self.assertEqual(self.answer["content"], "normal")
        as_normal = ["--content", "normal"]
        tilted = self.save("a.npy", [[[0.6, 0, 0.8], [0, -0.6, 0.8]]], np.float32)
        assert_allclose(self.load(tilted, *as_normal, "--format", "unorm8x4")[0, 1], [127.5, 51, 229.5, 255], atol=0.51)
        assert_allclose(self.load(tilted, *as_normal, "--size", 1)[0, 0, :3], np.array([0.3, -0.3, 0.8]) / 0.82**0.5, atol=1e-6)
        self.cli("convert", tilted, *as_normal, "--format", "snorm8x2", "-o", "a.dds")
        assert_allclose(self.picture("a.dds")[0, 1], [127.5, 51, 229.5, 255], atol=1.1)
        self.refused("convert", tilted, *as_normal, "--format", "bc7-srgb", "-o", "b.dds", status=2, saying="bc7.")

    def test_signed_bc5_from_another_tool(self):
        path = public_file("dds/DX10 BC5_SNORM.dds")
        assert_allclose(self.picture(path)[..., :2], (np.maximum(self.load(path) / 127, -1) + 1) * 127.5, atol=0.51)


class Containers(MeaningTest):
    def test_rows_are_saved_the_right_way_up(self):
        rows = self.noise(4, 4, 4)
        self.write("up.ktx2", ktx2_file(43, 4, 4, rows.tobytes(), [(b"KTXorientation", b"ru")]))
        self.assertSame(self.picture("up.ktx2"), rows[::-1])
        self.cli("convert", "up.ktx2", "-o", "a.dds")
        self.assertSame(np.array(Image.open(self.folder / "a.dds")), rows[::-1])
        self.assertTrue(self.cli("diff", "up.ktx2", "picture.png")["identical"])
        self.assertSame(self.load(self.edited("picture.png", "fill 0", "paste up.ktx2")), rows[::-1])
        self.assertSame(self.load("picture.png", "up.ktx2"), [rows[::-1]] * 2)

    def test_swizzles_are_applied(self):
        self.write("a.ktx2", ktx2_file(43, 1, 1, bytes([1, 2, 3, 4]), [(b"KTXswizzle", b"bgr1")]))
        self.assertSame(self.load("a.ktx2"), [[[3, 2, 1, 255]]])
        self.write("b.ktx2", ktx2_file(9, 1, 1, bytes([9]), [(b"KTXswizzle", b"000r")]))
        self.assertSame(self.load("b.ktx2"), [[[0, 0, 0, 9]]])

    def test_bc1_without_alpha_is_opaque(self):
        self.write("holes.ktx2", ktx2_file(131, 4, 4, struct.pack("<HHI", 0, 0xFFFF, 0xFFFFFFFF)))
        self.assertEqual(self.fetch("holes.ktx2"), [0, 0, 0, 1])
        self.write("solid.ktx2", ktx2_file(131, 4, 4, struct.pack("<HHI", 0xFFFF, 0, 0xFFFFFFFF)))
        self.assertEqual(self.cli("info", "solid.ktx2")["format"], "bc1")

    def test_ordinary_files_that_are_unusual(self):
        self.assertSame(self.load(FAULTS / "top-down.bmp")[..., :3], np.array(Image.open(FAULTS / "top-down.bmp")))
        self.assertSame(self.load(FAULTS / "numbered-format.dds")[0, 0], [10, 20, 30, 255])
        for start in [b"II*\0\xff\xff\0\0", b""]:
            self.refused("info", self.write("scan.dcm", start.ljust(128, b"\0") + b"DICM" + bytes(64)), status=3, saying="DICOM")

    def test_tiff_pages_that_are_volumes(self):
        tifffile = optional_module("tifffile")
        self.assertSame(self.load(FAULTS / "volumetric.tif"), tifffile.imread(FAULTS / "volumetric.tif"))
        volume = self.noise(5, 20, 40, dtype=np.uint16)
        tifffile.imwrite(self.folder / "a.tif", volume, volumetric=True, tile=(2, 16, 16), compression="zlib", photometric="minisblack")
        self.assertSame(self.load("a.tif"), volume)

    def test_files_of_version_1_mean_what_they_did(self):
        folder = FAULTS.parent / "files-v1"
        for ending in ["ktx2", "dds", "tif", "raw"]:
            with self.subTest(ending):
                self.assertSame(self.picture(folder / f"picture.{ending}")[0, 0], [255, 255, 255, 128])
                self.assertSame(self.picture(folder / f"integers.{ending}")[0, 0], [200, 100, 50, 7])
                self.assertSame(self.load(folder / f"floats.{ending}")[0, 0], [2, 1, 0.25, 0.5])
                tags = [self.cli("info", folder / f"{name}.{ending}")["color_space"] for name in ["picture", "integers", "floats", "mask"]]
                self.assertEqual(tags, ["srgb", "linear", "linear", "linear"])
                self.assertEqual(self.cli("info", folder / f"mask.{ending}")["content"], "data")
        self.assertEqual(self.load(folder / "integers.ktx2", "--format", "f32x4")[0, 0, 0], 200)
        self.assertSame(self.picture(folder / "light.ktx2")[0, 0], [255, 255, 255, 128])
        self.assertEqual([self.cli("info", folder / "bc7.dds")[key] for key in ["format", "color_space"]], ["bc7", "srgb"])


class MipsFollow(MeaningTest):
    def levels(self, name):
        return [self.load(name, "--level", level) for level in range(self.cli("info", name)["mip_levels"])]

    def test_they_equal_new_ones_after_any_edit_of_the_finest_level(self):
        for shape in [(32, 32), (27, 45), (6, 11, 14)]:
            self.save("a.npy", self.noise(*shape), np.uint8)
            self.save("patch.npy", self.noise(3, 5), np.uint8)
            for step in ["paint 255 1,2 10,8 size=3", "fill 0 rect=3,1,5,7", "paste patch.npy at=5,3", "set 9,9 7", "flip x rect=1,1,8,3"]:
                with self.subTest(shape=shape, step=step):
                    followed = self.levels(self.edited("a.npy", "mips", step))
                    for found, expected in zip(followed, self.levels(self.edited("a.npy", step, "mips")), strict=True):
                        self.assertSame(found, expected)

    def test_only_under_the_edit(self):
        self.save("a.npy", np.zeros((32, 32)), np.uint8)
        level = self.load(self.edited("a.npy", "mips", "fill 9 level=1", "paint 200 0,0 31,31"), "--level", 1)
        self.assertSame(level, np.where(np.eye(16), 100, 9))

    def test_a_named_level_changes_alone(self):
        self.save("a.npy", np.zeros((8, 8)), np.uint8)
        levels = self.levels(self.edited("a.npy", "mips", "fill 2 level=2", "fill 1 level=1", "fill 7 level=0"))
        self.assertEqual([level.max() for level in levels], [7, 1, 2, 0])
        self.assertNotIn("mips", " ".join(self.cli("edit", "edited.ktx2", "--do", "fill 1 level=1", "-o", "b.ktx2").get("notes", [])))

    def test_a_scaled_or_cropped_file_gets_new_ones(self):
        self.edited(FAULTS / "mid.png", "mips")
        self.assertEqual(self.cli("info", "edited.ktx2", "--size", 32)["mip_levels"], 6)
        self.assertSame(self.load("edited.ktx2", "--crop", "0,0,4,4", "--level", 2)[0, 0], [128, 128, 128, 255])


if __name__ == "__main__":
    main()
