"""ETC and EAC against Mesa, ASTC against astcenc and Mesa, and Basis Universal against its own transcoder."""

import csv
import hashlib
import shutil
import struct
import subprocess
import zlib
from pathlib import Path

import mesa
import numpy as np
from harness import CliTest, main, oiiotool, public_file
from PIL import Image

BASIS = Path(__file__).resolve().parent.parent / "data" / "basis"
FOOTPRINTS = [(4, 4), (5, 4), (5, 5), (6, 5), (6, 6), (8, 5), (8, 6), (8, 8), (10, 5), (10, 6), (10, 8), (10, 10), (12, 10), (12, 12)]
CHANNEL, SECOND_CHANNEL = 31, 47  # Bytes of a data format descriptor.


def key_values(metadata):
    entries = [f"{key}\0{value}\0".encode() for key, value in metadata.items()]
    return b"".join(struct.pack("<I", len(entry)) + entry + bytes(-len(entry) % 4) for entry in entries)


def ktx1(internal_format, width, height, levels, *, layers=0, faces=1, order="<", **metadata):
    pairs = key_values(metadata)
    header = struct.pack(order + "13I", 0x04030201, 0, 1, 0, internal_format, 0, width, height, 0, layers, faces, len(levels), len(pairs))
    parts = 1 if layers else faces
    return b"\xabKTX 11\xbb\r\n\x1a\n" + header + pairs + b"".join(struct.pack(order + "I", len(level) // parts) + level for level in levels)


def ktx2(vulkan, width, height, levels, *, depth=0, layers=0, faces=1, scheme=0, model=0, channel=0, **metadata):
    descriptor = struct.pack("<2I2H4B12x3xB12x", 44, 0, 2, 40, model, 1, 1, 0, channel)
    pairs = key_values(metadata)
    stored = [zlib.compress(level) if scheme == 3 else level for level in levels]
    start = 80 + 24 * len(levels)
    offsets = start + 44 + len(pairs) + np.cumsum([0] + [len(level) for level in stored])
    header = struct.pack("<13I2Q", vulkan, 1, width, height, depth, layers, faces, len(levels), scheme, start, 44, start + 44, len(pairs), 0, 0)
    index = b"".join(struct.pack("<3Q", offset, len(packed), len(level)) for offset, packed, level in zip(offsets, stored, levels))
    return b"\xabKTX 20\xbb\r\n\x1a\n" + header + index + descriptor + pairs + b"".join(stored)


def astc(footprint, size, blocks):
    return b"\x13\xab\xa1\x5c" + bytes(footprint) + b"".join(side.to_bytes(3, "little") for side in size) + blocks


def constant_astc(words, *, hdr=False):
    return struct.pack("<Q4H", 0xFFFFFFFFFFFFFDFC | hdr << 9, *words)


def patched(contents, offset, layout, *values):
    contents = bytearray(contents)
    struct.pack_into(layout, contents, offset, *values)
    return bytes(contents)


def word(contents, offset):
    return struct.unpack_from("<I", contents, offset)[0]


class MobileTest(CliTest):
    def tags(self, name):
        answer = self.cli("info", name)
        return answer["format"], answer["content"], answer["color_space"]

    def damaged(self, contents, saying):
        self.refused("convert", self.write("a", contents), "-o", "b.npy", status=3, saying=saying)


class Etc(MobileTest):
    def blocks(self, width, height, block_bytes):
        return self.noise(-(-width // 4) * -(-height // 4) * block_bytes).tobytes()

    def test_random_blocks_of_color(self):
        for vulkan, opengl, block_bytes in [(147, 0x9274, 8), (149, 0x9276, 8), (151, 0x9278, 16)]:
            blocks = self.blocks(509, 254, block_bytes)
            expected = mesa.decode(opengl, 509, 254, blocks)
            for srgb, curve in enumerate(["linear", "srgb"]):
                for contents in [ktx2(vulkan + srgb, 509, 254, [blocks]), ktx1(opengl + srgb, 509, 254, [blocks])]:
                    self.assertSame(self.load(self.write("a", contents)), expected)
                    self.assertIn("ETC2, so it is decoded to unorm8x4", self.noted())
                    self.assertEqual(self.tags("a"), ("unorm8x4", "color", curve))

    def test_random_blocks_of_eac_keep_11_bits(self):
        for index, (channels, dtype, name) in enumerate([(1, np.uint16, "unorm16x1"), (1, np.int16, "snorm16x1"), (2, np.uint16, "unorm16x2"), (2, np.int16, "snorm16x2")]):
            blocks = self.blocks(509, 254, 8 * channels)
            expected = mesa.decode(0x9270 + index, 509, 254, blocks, dtype)[..., :channels].squeeze()
            for contents in [ktx2(153 + index, 509, 254, [blocks]), ktx1(0x9270 + index, 509, 254, [blocks])]:
                self.assertSame(self.load(self.write("a", contents)), expected)
                self.assertEqual(self.tags("a"), (name, "data", "linear"))

    def test_etc1_is_a_picture_in_either_byte_order(self):
        blocks = self.blocks(9, 5, 8)
        for order in "<>":
            self.assertSame(self.load(self.write("a", ktx1(0x8D64, 9, 5, [blocks], order=order))), mesa.decode(0x9274, 9, 5, blocks))
            self.assertEqual(self.tags("a"), ("unorm8x4", "color", "srgb"))

    def test_every_level_of_every_shape(self):
        for shape, counts, images in [("2d-layered", {"layers": 3}, [3] * 4), ("cubemap", {"faces": 6}, [6] * 4),
                                      ("cubemap-layered", {"layers": 2, "faces": 6}, [12] * 4), ("3d", {"depth": 5}, [5, 2, 1, 1])]:
            sides = [10, 5, 2, 1]
            levels = [[self.blocks(side, side, 8) for _ in range(count)] for side, count in zip(sides, images)]
            joined = [b"".join(level) for level in levels]
            files = [ktx2(147, 10, 10, joined, scheme=3, **counts)] + ([] if shape == "3d" else [ktx1(0x9274, 10, 10, joined, **counts)])
            for contents in files:
                self.assertEqual(self.cli("info", self.write("a", contents))["shape"], shape)
                for level, side in enumerate(sides):
                    expected = np.array([mesa.decode(0x9274, side, side, image) for image in levels[level]])
                    self.assertSame(self.load("a", "--level", level).reshape(expected.shape), expected)

    def test_one_layer_of_images_with_several_bands(self):
        layers = [self.blocks(1030, 1027, 8) for _ in range(2)]
        for scheme in [0, 3]:
            name = self.write("a", ktx2(147, 1030, 1027, [b"".join(layers)], layers=2, scheme=scheme))
            self.assertSame(self.load(name, "--layer", 1).squeeze(), mesa.decode(0x9274, 1030, 1027, layers[1]))

    def test_orientation_and_swizzle(self):
        blocks = self.blocks(8, 8, 8)
        expected = mesa.decode(0x9274, 8, 8, blocks)
        self.assertSame(self.load(self.write("a", ktx2(148, 8, 8, [blocks], KTXswizzle="bgr1"))), expected[..., [2, 1, 0, 3]])
        for contents in [ktx2(148, 8, 8, [blocks], KTXorientation="ru"), ktx1(0x9275, 8, 8, [blocks], KTXorientation="S=r,T=u")]:
            self.assertEqual(self.cli("info", self.write("a", contents))["orientation"], "ru")

    def test_missing_blocks(self):
        self.damaged(ktx1(0x9278, 8, 8, [bytes(63)]), "truncated")
        self.damaged(ktx2(151, 8, 8, [bytes(48)]), "need 64")


class Astc(MobileTest):
    def astcenc(self, *arguments):
        if not shutil.which("astcenc"):
            self.skipTest("astcenc is not installed")
        subprocess.run(["astcenc", *arguments], cwd=self.folder, capture_output=True, check=True)

    def decoded(self, profile, name):
        self.astcenc(profile, "a.astc", name)
        return self.load(name)

    def test_every_footprint_in_every_container(self):
        texels = self.noise(37, 50, 4)
        texels[12:] //= 8
        texels[24:] = [10, 100, 200, 255]
        Image.fromarray(texels).save(self.folder / "a.png")
        for index, (width, height) in enumerate(FOOTPRINTS):
            self.astcenc("-cl", "a.png", "a.astc", f"{width}x{height}", "-fast")
            blocks = (self.folder / "a.astc").read_bytes()[16:]
            # The bytes of -dl depend on astcenc's version, and the halves that they are rounded from do not.
            linear, srgb = np.floor(self.decoded("-dh", "decoded.exr").astype(float) * 255 + 0.5), self.decoded("-ds", "decoded.png")
            self.assertSame(self.load("a.astc"), linear)
            self.assertIn(f"ASTC {width}x{height}, so it is decoded to unorm8x4", self.noted())
            for name, contents, expected in [("linear.ktx2", ktx2(157 + 2 * index, 50, 37, [blocks]), linear), ("srgb.ktx2", ktx2(158 + 2 * index, 50, 37, [blocks]), srgb),
                                             ("linear.ktx", ktx1(0x93B0 + index, 50, 37, [blocks]), linear), ("srgb.ktx", ktx1(0x93D0 + index, 50, 37, [blocks]), srgb)]:
                self.assertSame(self.load(self.write(name, contents)), expected)
            self.assertSame(srgb, mesa.decode(0x93D0 + index, 50, 37, blocks))
        for name, curve in [("a.astc", "srgb"), ("srgb.ktx", "srgb"), ("srgb.ktx2", "srgb"), ("linear.ktx", "linear"), ("linear.ktx2", "linear")]:
            self.assertEqual(self.tags(name), ("unorm8x4", "color", curve))

    def test_hdr_is_found_in_the_blocks(self):
        light = np.exp(self.random.normal(0, 2, (21, 26, 3))).astype("<f4")
        oiiotool(self.folder / self.write("a.pfm", b"PF\n26 21\n-1\n" + light.tobytes()), "-d", "half", "-o", self.folder / "a.exr")
        self.astcenc("-ch", "a.exr", "a.astc", "6x5", "-medium")
        expected = self.decoded("-dh", "decoded.exr")
        blocks = (self.folder / "a.astc").read_bytes()[16:]
        for name in ["a.astc", self.write("a.ktx", ktx1(0x93B3, 26, 21, [blocks])), self.write("a.ktx2", ktx2(1000066003, 26, 21, [blocks]))]:
            self.assertSame(self.load(name), expected)
            self.assertEqual(self.tags(name), ("f16x4", "color", "linear"))
        self.damaged(ktx2(163, 26, 21, [blocks]), "HDR blocks")

    def test_one_hdr_block_in_the_last_slice_of_a_volume(self):
        halves = np.array([1000, 2, 0.25, 1], np.float16)
        blocks = constant_astc([65535, 0, 0, 65535]) + constant_astc(halves.view(np.uint16), hdr=True)
        self.assertSame(self.load(self.write("a", astc((4, 4, 1), (3, 2, 2), blocks))), [[[[1, 0, 0, 1]] * 3] * 2, [[halves] * 3] * 2])
        self.assertEqual(self.answer["shape"], "3d")

    def test_uastc_hdr_4x4_is_astc(self):
        halves = np.array([8, 2, 0.5, 1], np.float16)
        contents = ktx2(1000066000, 2, 2, [constant_astc(halves.view(np.uint16), hdr=True)], model=167)
        self.assertSame(self.load(self.write("a", contents)), [[halves] * 2] * 2)

    def test_refusals(self):
        block = constant_astc([1, 2, 3, 4])
        for contents in [astc((4, 4, 4), (4, 4, 4), block), ktx1(0x93C0, 3, 3, [block]), ktx2(1000288000, 3, 3, [block])]:
            self.damaged(contents, "3D blocks")
        self.damaged(astc((7, 7, 1), (4, 4, 1), block), "7x7")
        self.damaged(astc((4, 4, 1), (4, 0, 1), block), "size of 0")
        self.damaged(astc((4, 4, 1), (60000, 60000, 1), block), "truncated")
        for vulkan in [157, 158, 1000066000]:
            self.damaged(ktx2(vulkan, 8, 4, [block + bytes(16)]), "not legal in ASTC")


class Basis(MobileTest):
    def test_every_level_equals_the_transcoders(self):
        with open(BASIS / "transcoded.tsv") as file:
            rows = list(csv.DictReader(file, delimiter="\t"))
        self.assertEqual({row["file"] for row in rows}, {path.name for path in BASIS.glob("*.ktx2")})
        for row in rows:
            with self.subTest(row["file"], level=row["level"]):
                self.assertEqual(hashlib.sha256(self.load(BASIS / row["file"], "--level", row["level"]).tobytes()).hexdigest(), row["sha256"])
                self.assertIn("Basis Universal", self.noted())

    def test_the_curve_is_the_descriptors(self):
        for name, curve in [("etc1s-mips", "srgb"), ("etc1s-gray", "linear"), ("uastc-zstd-cube", "srgb"), ("uastc-modes", "linear")]:
            self.assertEqual(self.tags(BASIS / f"{name}.ktx2"), ("unorm8x4", "color", curve))

    def test_one_frame_of_a_video(self):
        self.assertSame(self.load(BASIS / "etc1s-video.ktx2", "--layer", 3).squeeze(), self.load(BASIS / "etc1s-video.ktx2")[3])

    def test_the_channels_of_uastc(self):
        rgba = self.load(BASIS / "uastc-modes.ktx2")
        blocks = (BASIS / "uastc-modes.ktx2").read_bytes()[-rgba.size // 4 :]
        opaque = np.concatenate([rgba[..., :3], np.full_like(rgba[..., 3:], 255)], -1)
        for channel, expected in [(0, opaque), (3, rgba), (4, rgba[..., 0]), (5, rgba[..., [0, 3]]), (6, rgba[..., :2])]:
            self.assertSame(self.load(self.write("a", ktx2(0, rgba.shape[1], 4, [blocks], scheme=3, model=166, channel=channel))), expected)

    def test_the_channels_of_etc1s(self):
        for name, channels, kept in [("etc1s-gray", {CHANNEL: 3}, 0), ("etc1s-alpha-layers", {CHANNEL: 3, SECOND_CHANNEL: 4}, [0, 3])]:
            contents = (BASIS / f"{name}.ktx2").read_bytes()
            for offset, channel in channels.items():
                contents = patched(contents, word(contents, 48) + offset, "B", channel)
            self.assertSame(self.load(self.write("a", contents)), self.load(BASIS / f"{name}.ktx2")[..., kept])

    def test_etc1s_as_a_volume(self):
        contents = (BASIS / "etc1s-alpha-layers.ktx2").read_bytes()
        # Three slices and then one, where the layers had three and three. The global data's sections move up.
        start, images = word(contents, 64) + 20, 3 * word(contents, 40)
        sections = contents[start + 20 * images : word(contents, 64) + word(contents, 72)]
        volume = patched(patched(contents, 28, "<4I", 3, 0, 1, 2), start + 20 * 4, f"{len(sections)}s", sections)
        self.assertSame(self.load(self.write("a", volume)), self.load(BASIS / "etc1s-alpha-layers.ktx2"))
        self.assertSame(self.load("a", "--level", 1).squeeze(), self.load(BASIS / "etc1s-alpha-layers.ktx2", "--level", 1)[0])

    def test_damaged_etc1s(self):
        contents = (BASIS / "etc1s-mips.ktx2").read_bytes()
        start = word(contents, 64)
        for offset, layout, value, saying in [(start, "<H", 60000, "codebook of endpoints"), (start + 2, "<H", 60000, "codebook of selectors"),
                                              (start + 12, "<I", 3, "Huffman tables"), (start + 4, "<I", 1 << 30, "global data"), (start + 20, "<I", 2, "P-frame"),
                                              (start + 28, "<I", 9, "image 0 of mip level 0"), (start + 44, "<I", 1 << 30, "image 0 of mip level 1"),
                                              (44, "<I", 2, "BasisLZ and ETC1S"), (word(contents, 48) + CHANNEL, "B", 9, "channels")]:
            with self.subTest(saying):
                self.damaged(patched(contents, offset, layout, value), saying)
        self.damaged(contents[:-1], "truncated")

    def test_a_forged_size_of_etc1s_is_refused_cheaply(self):
        name = self.write("a", patched((BASIS / "etc1s-gray.ktx2").read_bytes(), 20, "<2I", 30000, 30000))
        self.refused("info", name, status=3, saying="damaged")
        self.assertLess(self.measure("convert", name, "-o", "b.npy")[2], 200)

    def test_a_reserved_mode_of_uastc_and_newer_forms(self):
        self.damaged(ktx2(0, 4, 4, [b"\x45" + bytes(15)], model=166), "not legal in Basis Universal (UASTC)")
        self.damaged(ktx2(0, 6, 6, [bytes(16)], model=168, scheme=4), "UASTC HDR 6x6")


class PublicFiles(MobileTest):
    def test_the_figures_of_the_reference_decoders(self):
        data = public_file("../data")
        with open(data / "MANIFEST.tsv", encoding="utf-8") as manifest:
            rows = [row for row in csv.DictReader(manifest, delimiter="\t") if row["path"].split("/")[0] in ("astc", "basis", "etc")]
        self.assertGreater(len(rows), 6)
        for row in rows:
            with self.subTest(row["path"]):
                codes = self.load(data / row["path"])
                values = codes.astype("f8") / (1 if codes.dtype.kind == "f" else np.iinfo(codes.dtype).max)
                self.assertEqual("x".join(map(str, values.squeeze().shape)), row["shape"])
                ramp = (values.ravel() * (np.arange(values.size) + 0.5) / values.size).mean()
                np.testing.assert_allclose([values.min(), values.max(), values.mean(), ramp], [float(row[name]) for name in ("min", "max", "mean", "ramp")], 2e-6)


if __name__ == "__main__":
    main()
