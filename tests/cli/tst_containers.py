"""DDS and KTX: files built here as other tools write them, faults included, and ours as other tools read them."""

import struct
import zlib

import numpy as np
from harness import CliTest, main, oiiotool
from PIL import Image

RGBA8, BC1, BC3, BC6H, BC7 = 28, 71, 77, 95, 98


def dds(width, height, data, *, dxgi=None, code=b"DX10", masks=None, bits=32, mips=1, depth=0, flags=0x1007, caps2=0,
        pitch=0, dimension=3, misc=0, count=1):
    pixel_format = struct.pack("<2I4s5I", 32, 0x41 if masks else 4, b"\0" * 4 if masks else code, bits, *(masks or [0] * 4))
    header = b"DDS " + struct.pack("<7I44x", 124, flags, height, width, pitch, depth, mips) + pixel_format + struct.pack("<2I12x", 0, caps2)
    return header + (struct.pack("<5I", dxgi, dimension, misc, count, 0) if dxgi else b"") + bytes(data)


def ktx1(width, height, levels, *, types=(0x1401, 1, 0x1907, 0x8051), faces=1, order="<"):
    header = struct.pack(order + "13I", 0x04030201, *types, 0, width, height, 0, 0, faces, len(levels), 0)
    return b"\xabKTX 11\xbb\r\n\x1a\n" + header + b"".join(struct.pack(order + "I", size) + data + bytes(-len(data) % 4) for size, data in levels)


def ktx2(vulkan, width, height, data, *, scheme=0, size=None):
    fields = struct.pack("<13I5Q", vulkan, 1, width, height, 0, 0, 1, 1, scheme, 0, 0, 0, 0, 0, 0, 104, len(data), size or len(data))
    return b"\xabKTX 20\xbb\r\n\x1a\n" + fields + data


class Dds(CliTest):
    def test_a_mip_count_of_zero_no_flags_and_a_wrong_pitch(self):
        texels = self.noise(3, 2, 5, 4)
        self.assertSame(self.load(self.write("a", dds(5, 2, texels, dxgi=RGBA8, mips=0, count=3, flags=0, pitch=4096))), texels)

    def test_mips_without_their_flag_follow_each_layer(self):
        layers = [(self.noise(2, 4, 4), self.noise(1, 2, 4)) for _ in range(2)]
        name = self.write("a", dds(4, 2, b"".join(level.tobytes() for layer in layers for level in layer), dxgi=RGBA8, mips=2, count=2))
        self.assertSame(self.load(name, "--level", 1), [layer[1] for layer in layers])

    def test_masks_and_types_that_cuda_lacks_widen(self):
        self.assertSame(self.load(self.write("a", dds(2, 1, b"\1\2\3\4\5\6", masks=[0xFF0000, 0xFF00, 0xFF, 0], bits=24))), [[[3, 2, 1, 255], [6, 5, 4, 255]]])
        self.assertSame(self.load(self.write("a", dds(1, 1, struct.pack("<H", 31 << 11 | 21 << 5), dxgi=85))), [[[65535, 21845, 0, 65535]]])
        one, two, half = 15 << 6, 16 << 6, 14 << 5
        self.assertSame(self.load(self.write("a", dds(1, 1, struct.pack("<I", one | two << 11 | half << 22), dxgi=26))), [[[1, 2, 0.5, 1]]])

    def test_blocks_at_awkward_sizes_stay_untouched(self):
        for width, height, blocks in [(13, 7, [8, 2, 1, 1]), (16, 4, [4, 2, 1, 1, 1])]:
            data = self.noise(sum(blocks) * 16).tobytes()
            name = self.write("a", dds(width, height, data, code=b"DXT5", mips=len(blocks)))
            self.assertEqual(self.cli("convert", name, "-o", "b.dds", "--force")["format"], "bc3")
            self.assertEqual((self.folder / "b.dds").read_bytes()[148:], data)
            with Image.open(self.folder / self.write("level.dds", dds(width // 2, height // 2, data[blocks[0] * 16 :], code=b"DXT5"))) as level:
                np.testing.assert_allclose(self.load(name, "--level", 1).astype(int), np.array(level), atol=1)
            self.refused("info", self.write("a", dds(width, height, data[:-1], code=b"DXT5", mips=len(blocks))), status=3, saying="truncated")

    def test_bc7_agrees_with_pillow(self):
        blocks = self.noise(256, 16)
        blocks[:, 0] = (blocks[:, 0] | 1) << (np.arange(256) % 8).astype(np.uint8)
        with Image.open(self.folder / self.write("a.dds", dds(64, 64, blocks, dxgi=BC7))) as image:
            self.assertSame(self.load("a.dds"), np.array(image))

    def test_cubes_by_caps_by_flag_and_with_faces_counted_as_cubes(self):
        cube = self.noise(6, 2, 2, 4)
        for options in [{"masks": [0xFF, 0xFF00, 0xFF0000, 0xFF000000], "caps2": 0xFE00}, {"dxgi": RGBA8, "misc": 4}, {"dxgi": RGBA8, "misc": 4, "count": 6}]:
            self.assertSame(self.load(self.write("a", dds(2, 2, cube, **options))), cube)
            self.assertEqual(self.answer["shape"], "cubemap")

    def test_a_written_header_is_complete_and_keeps_the_shape(self):
        self.cli("convert", self.write("a", dds(8, 8, self.noise(6 * 5 * 16), dxgi=BC7, misc=4, mips=2)), "-o", "a.ktx2")
        self.cli("convert", "a.ktx2", "-o", "b.dds")
        words = np.frombuffer((self.folder / "b.dds").read_bytes(), "<u4", 37)
        self.assertEqual(list(words[[2, 5, 7, 27, 28, 32, 34, 35]]), [0xA1007, 64, 2, 0x401008, 0xFE00, BC7, 4, 1])
        self.assertEqual(self.load("b.dds", "--format", "f16x4").shape, (6, 8, 8, 4))

    def test_other_readers_take_ours(self):
        texels = self.noise(5, 7, 4)
        np.save(self.folder / "a.npy", texels)
        self.cli("convert", "a.npy", "--format", "rgba8", "-o", "a.dds")
        with Image.open(self.folder / "a.dds") as image:
            self.assertSame(np.array(image), texels)
        self.cli("convert", self.write("hdr", dds(16, 16, self.noise(256), dxgi=BC6H)), "-o", "b.dds")
        oiiotool(self.folder / "b.dds", "-o", self.folder / "b.exr")
        self.assertSame(self.load("b.dds"), self.load("b.exr"))

    def test_yuv_frames(self):
        frame = bytes([81] * 4 + [90, 240])
        self.assertSame(self.load(self.write("a", dds(2, 2, frame, dxgi=103)), "--yuv-matrix", 601), [[[254, 0, 0, 255]] * 2] * 2)
        self.assertEqual(self.answer["format"], "nv12")
        self.refused("convert", "a", "-o", "a.ktx2", status=3, saying=".raw")


class Ktx(CliTest):
    def test_rows_with_and_without_padding(self):
        top, small = self.noise(2, 3, 3), self.noise(1, 1, 3)
        padded = b"".join(row.tobytes() + b"..." for row in top)
        for levels in [[(24, padded), (4, small.tobytes())], [(18, top.tobytes()), (3, small.tobytes())]]:
            self.assertSame(self.load(self.write("a", ktx1(3, 2, levels)))[..., :3], top)
            self.assertSame(self.load("a", "--level", 1)[..., :3], small)

    def test_a_cube_gives_the_size_of_one_face_or_of_six(self):
        cube = self.noise(6, 4, 4, 3)
        for size in [48, 288]:
            self.assertSame(self.load(self.write("a", ktx1(4, 4, [(size, cube.tobytes())], faces=6)))[..., :3], cube)

    def test_big_endian(self):
        values = np.array([[1.5, -2]], ">f4")
        self.assertSame(self.load(self.write("a", ktx1(2, 1, [(8, values.tobytes())], types=(0x1406, 4, 0x1903, 0x822E), order=">"))), values)

    def test_zlib_and_zstd(self):
        texels = self.noise(3, 4, 4)
        stored_zstd_frame = b"\x28\xb5\x2f\xfd\x20\x30" + (48 << 3 | 1).to_bytes(3, "little") + texels.tobytes()
        for scheme, data in [(3, zlib.compress(texels.tobytes())), (2, stored_zstd_frame)]:
            self.assertSame(self.load(self.write("a", ktx2(37, 4, 3, data, scheme=scheme, size=48))), texels)
            self.refused("convert", self.write("a", ktx2(37, 4, 3, data[:20], scheme=scheme, size=48)), "-o", "b.npy", status=3, saying="truncated")

    def test_written_levels_are_indexed_largest_first_and_stored_smallest_first(self):
        np.save(self.folder / "a.npy", self.noise(6, 5, 5, dtype=np.uint16))
        self.cli("convert", "a.npy", "--shape", "cubemap", "--mips", "full", "--flags", "none", "-o", "a.ktx2")
        data = (self.folder / "a.ktx2").read_bytes()
        self.assertEqual(struct.unpack_from("<9I", data, 12), (74, 2, 5, 5, 0, 0, 6, 3, 0))
        offsets, lengths, _ = np.frombuffer(data, "<u8", 9, 80).reshape(3, 3).T
        self.assertEqual(list(lengths), [300, 48, 12])
        self.assertTrue(offsets[2] < offsets[1] < offsets[0] == len(data) - 300 and not any(offsets % np.uint64(4)))
        self.assertEqual(data[-300:], np.load(self.folder / "a.npy").tobytes())
        self.assertEqual(self.cli("info", "a.ktx2")["flags"], "none")

    def test_payloads_that_are_not_decoded_are_named(self):
        for contents, name in [(ktx2(1000054000, 8, 8, bytes(32)), "PVRTC"), (ktx1(8, 8, [(32, bytes(32))], types=(0, 1, 0, 0x8C00)), "PVRTC"),
                               (dds(4, 4, bytes(16), dxgi=134), "ASTC"), (b"PKM 10" + bytes(18), "ETC"), (b"sB\x13" + bytes(80), "Basis Universal")]:
            self.refused("info", self.write("a", contents), status=3, saying=name)


class ForgedSizes(CliTest):
    def test_a_tiny_file_that_claims_60000_squared_is_refused_cheaply(self):
        n = 60000
        ihdr = b"IHDR" + struct.pack(">2I5B", n, n, 8, 6, 0, 0, 0)
        Image.new("L", (8, 8)).save(self.folder / "small.jpg", optimize=True)
        jpeg = (self.folder / "small.jpg").read_bytes().replace(b"\x08\x00\x08\x00\x08\x01", b"\x08" + struct.pack(">2H", n, n) + b"\x01")
        tags = [(256, n), (257, n), (258, 8), (259, 8), (262, 1), (273, 120), (278, n), (279, 20)]
        attribute = lambda name, kind, value: name + b"\0" + kind + b"\0" + struct.pack("<I", len(value)) + value
        window = struct.pack("<4i", 0, 0, n - 1, n - 1)
        forged = {
            "dds": dds(n, n, bytes(52), dxgi=RGBA8),
            "ktx": ktx1(n, n, [(100, bytes(100))]),
            "ktx2": ktx2(37, n, n, bytes(90), scheme=2, size=4 * n * n),
            "png": b"\x89PNG\r\n\x1a\n\0\0\0\r" + ihdr + struct.pack(">I", zlib.crc32(ihdr)) + b"\0\0\0\x90IDAT" + bytes(150),
            "jpeg": jpeg,
            "tiff": b"II*\0\x08\0\0\0\x08\0" + b"".join(struct.pack("<2H2I", tag, 4, 1, value) for tag, value in tags) + bytes(90),
            "exr": b"\x76\x2f\x31\x01\2\0\0\0" + attribute(b"channels", b"chlist", b"Y\0" + struct.pack("<4i", 1, 0, 1, 1) + b"\0")
            + attribute(b"compression", b"compression", b"\3") + attribute(b"dataWindow", b"box2i", window) + attribute(b"displayWindow", b"box2i", window) + bytes(40),
            "hdr": b"#?RADIANCE\n\n-Y 60000 +X 60000\n" + bytes(170),
            "tga": struct.pack("<3B9x2H2B", 0, 0, 10, n, n, 32, 8) + bytes(180),
            "bmp": b"BM" + struct.pack("<I4x2I2i2H2I", 200, 54, 40, n, n, 1, 8, 1, 0) + bytes(160),
            "pfm": b"PF\n60000 60000\n-1\n" + bytes(180),
            "npy": b"\x93NUMPY\1\0\x44\0{'descr': '<f4', 'fortran_order': False, 'shape': (60000, 60000), }\n" + bytes(120),
        }
        for kind, contents in forged.items():
            with self.subTest(kind):
                status, seconds, megabytes = self.measure("convert", self.write("a", contents), "-o", "b.npy")
                self.assertEqual(status, 3)
                self.assertLess(seconds, 1)
                self.assertLess(megabytes, 200)


if __name__ == "__main__":
    main()
