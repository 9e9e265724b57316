"""PNG's filters and compressed stream, which are our own code, against Pillow, zlib and the specification."""

import struct
import zlib

import numpy as np
from harness import CliTest, main
from PIL import Image, ImageDraw
from reading import png_chunks

COLOR_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}


def chunk(name, body):
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))


def filtered(texels, filters):
    """The lines of [height][width][channel] texels, with these filters in turn."""
    here = texels.astype(texels.dtype.newbyteorder(">")).view(np.uint8).astype(np.int16)
    padded = np.pad(here, [(1, 0), (1, 0), (0, 0)])
    left, above, corner = padded[1:, :-1], padded[:-1, 1:], padded[:-1, :-1]
    paeth = np.choose(np.argmin([abs(left + above - corner - each) for each in (left, above, corner)], 0), [left, above, corner])
    predicted = [0 * here, left, above, (left + above) // 2, paeth]
    return b"".join(bytes([number]) + (here[y] - predicted[number][y]).astype(np.uint8).tobytes()
                    for y, number in enumerate(np.resize(filters, len(here))))


def png_file(texels, stream, chunk_bytes=1 << 30, before=b""):
    height, width, channels = texels.shape
    header = struct.pack(">2I5B", width, height, 8 * texels.itemsize, COLOR_TYPES[channels], 0, 0, 0)
    data = b"".join(chunk(b"IDAT", stream[at : at + chunk_bytes]) for at in range(0, len(stream), chunk_bytes))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + before + data + chunk(b"IEND", b"")


def as_loaded(texels):
    if texels.shape[2] == 3:
        return np.dstack([texels, np.full(texels.shape[:2], np.iinfo(texels.dtype).max, texels.dtype)])
    return texels[..., 0] if texels.shape[2] == 1 else texels


class Reading(CliTest):
    def test_every_filter_at_every_pixel_size(self):
        for dtype in np.uint8, np.uint16:
            for channels in COLOR_TYPES:
                for first, width in enumerate([1, 2, 7, 8, 37]):
                    # Few levels, so that Paeth's ties occur.
                    texels = self.noise(11, width, channels, dtype=dtype) & dtype(0xC1C3 & np.iinfo(dtype).max)
                    data = png_file(texels, zlib.compress(filtered(texels, np.roll(range(5), first))))
                    self.assertSame(self.load(self.write("a.png", data)), as_loaded(texels))

    def test_chunks_may_split_the_stream_anywhere(self):
        texels = self.noise(30, 20, 3) // 32
        for level in 0, 9:
            stream = zlib.compress(filtered(texels, [4]), level)
            for size in 1, 3, len(stream) - 4, len(stream) - 1:
                self.assertSame(self.load(self.write("a.png", png_file(texels, stream, size, chunk(b"IDAT", b"")))), as_loaded(texels))

    def test_data_beyond_the_last_row_is_passed_over(self):
        texels = self.noise(3, 5, 4)
        for stream in zlib.compress(filtered(texels, [1]) + bytes(99999)), zlib.compress(filtered(texels, [1])) + b"more":
            self.assertSame(self.load(self.write("a.png", png_file(texels, stream))), texels)

    def test_a_color_key_becomes_alpha(self):
        texels = np.uint8([[[1, 2, 3], [1, 2, 4]]])
        data = png_file(texels, zlib.compress(filtered(texels, [0])), before=chunk(b"tRNS", struct.pack(">3H", 1, 2, 3)))
        self.assertSame(self.load(self.write("a.png", data)), [[[1, 2, 3, 0], [1, 2, 4, 255]]])

    def test_damage_is_refused_with_its_cause(self):
        # The larger picture is inflated on a second thread.
        for side in 9, 1000:
            texels = self.noise(side, side, 3)
            lines = filtered(texels, [1])
            stream = zlib.compress(lines, 0)
            whole = png_file(texels, stream)
            last = len(lines) - len(lines) // side
            for saying, data in [
                ("CRC", whole[:-13] + bytes([whole[-13] ^ 1]) + whole[-12:]),
                ("checksum", png_file(texels, stream[:-5] + bytes([stream[-5] ^ 1]) + stream[-4:])),
                ("checksum", png_file(texels, stream[:-1] + bytes([stream[-1] ^ 1]), len(stream) - 2)),
                ("is damaged", png_file(texels, stream[:2] + b"\7" + stream[3:])),
                ("is damaged", png_file(texels, b"\x79" + stream[1:])),
                ("cut short", png_file(texels, stream[:-2])),
                ("before the last row", png_file(texels, zlib.compress(lines[:-1], 0))),
                ("filter 5", png_file(texels, zlib.compress(lines[:last] + b"\5" + lines[last + 1 :], 0))),
                ("truncated", whole[:-30]),
            ]:
                with self.subTest(f"{side} {saying}"):
                    self.refused("convert", self.write("a.png", data), "-o", "a.npy", status=3, saying=saying)


class Writing(CliTest):
    def save(self, texels, *options):
        """The color type of the PNG file."""
        np.save(self.folder / "a.npy", texels)
        self.answer = self.cli("convert", "a.npy", *options, "-o", "a.png", "--force")
        return png_chunks(self.folder / "a.png")["IHDR"][9]

    def pillow(self):
        with Image.open(self.folder / "a.png") as image:
            image.verify()
        with Image.open(self.folder / "a.png") as image:
            return np.array(image)

    def size(self):
        return (self.folder / "a.png").stat().st_size

    def test_opaque_color_is_rgb_and_comes_back_the_same(self):
        for dtype, name in (np.uint8, "unorm8x4"), (np.uint16, "unorm16x4"):
            for options in [], ["--color-space", "linear"], ["--spacing", "2"]:
                texels = as_loaded(self.noise(5, 7, 3, dtype=dtype))
                self.assertEqual(self.save(texels, "--format", name, "--content", "color", *options), 2)
                saved = self.answer
                self.assertSame(self.pillow(), texels[..., :3] >> (8 * texels.itemsize - 8))
                self.assertSame(self.load("a.png"), texels)
                for field in "format", "content", "color_space", "alpha":
                    self.assertEqual(self.answer[field], saved[field])

    def test_color_whose_fourth_channel_is_no_alpha_is_rgb(self):
        texels = self.noise(5, 7, 4)
        self.assertEqual(self.save(texels, "--alpha", "none"), 2)
        self.assertSame(self.pillow(), texels[..., :3])
        self.assertEqual(self.save(texels, "--alpha", "none", "--keep-values"), 6)
        self.assertSame(self.pillow(), texels)

    def test_every_other_last_channel_stays(self):
        texels = as_loaded(self.noise(5, 7, 3))
        self.assertEqual(self.save(texels, "--content", "data"), 6)
        self.assertSame(self.pillow(), texels)
        self.assertEqual(self.save(as_loaded(self.noise(6, 4, 4, 3).reshape(24, 4, 3)).reshape(6, 4, 4, 4), "--shape", "cubemap"), 6)
        self.assertSame(self.pillow()[[0, 4], 0, 3], [0, 255])
        Image.fromarray(texels[..., 2:]).save(self.folder / "gray.png")
        self.cli("convert", "gray.png", "-o", "a.png", "--force")
        self.assertSame(self.pillow(), texels[..., 2:])
        texels[-1, -1, 3] = 254
        self.assertEqual(self.save(texels), 6)
        self.assertSame(self.pillow(), texels)

    def test_pieces_and_slabs_join_into_one_stream(self):
        # More than a slab of 32 MiB, with bands of noise that cannot be compressed, of slopes and of nothing.
        y, x = np.ogrid[:2900, :3001]
        texels = np.dstack([x + y, x * y >> 6, (x >> 2) - y, x ^ y]).astype(np.uint8)
        texels[:200] = self.noise(200, 3001, 4)
        texels[1000:1200] = 0
        self.save(texels)
        self.assertSame(self.pillow(), texels)
        self.assertSame(self.load("a.png"), texels)

    def test_narrow_and_wide_pictures(self):
        for shape in (1, 1), (3, 1), (1, 9), (60000, 9):
            texels = self.noise(*shape, dtype=np.uint16)
            self.save(texels)
            self.assertSame(self.pillow(), texels)

    def test_sizes_are_near_those_of_zlib(self):
        shapes = Image.new("RGB", (1500, 900), "white")
        pen = ImageDraw.Draw(shapes)
        for x, y, radius, *color in self.random.integers(0, [1500, 900, 150, 256, 256, 256], (60, 6)).tolist():
            pen.ellipse([x - radius, y - radius, x + radius, y + radius], fill=tuple(color))
            pen.text((y, x // 2), "The same words, here and there", fill="black")
        pictures = {"artwork": np.array(shapes), "mask": np.uint8(255) * (np.array(shapes.convert("L")) > 128),
                    "pattern": np.tile(self.noise(32, 32, 3) // 16, (30, 64, 1)),
                    "grain": self.random.normal(128, 2, (600, 800, 3)).astype(np.uint8)}
        for name, texels in pictures.items():
            with self.subTest(name):
                self.save(texels)
                self.assertSame(self.pillow(), texels)
                Image.fromarray(texels).save(self.folder / "zlib.png", compress_level=3)
                self.assertLess(self.size(), (1 if name == "grain" else 1.15) * (self.folder / "zlib.png").stat().st_size)


class Animations(CliTest):
    def with_late_chunk(self, frames, late):
        """An animation that has the chunk before its end."""
        first, *rest = map(Image.fromarray, frames)
        first.save(self.folder / "a.png", save_all=True, append_images=rest)
        whole = (self.folder / "a.png").read_bytes()
        return self.write("late.png", whole[:-12] + late + whole[-12:])

    def test_a_second_header_is_refused(self):
        gray = chunk(b"IHDR", struct.pack(">IIBBBBB", 4, 4, 8, 0, 0, 0, 0))
        self.refused("info", self.with_late_chunk(self.noise(2, 4, 4, 3), gray), status=3, saying="second IHDR")

    def test_a_color_key_after_the_texels_is_ignored(self):
        frames = self.noise(2, 4, 4)
        self.assertSame(self.load(self.with_late_chunk(frames, chunk(b"tRNS", bytes(2)))), frames)


if __name__ == "__main__":
    main()
