"""Other programs' view of the files that Texelbench writes, and the formulas of the standards."""

import struct
import zlib
from pathlib import Path

import numpy as np
from harness import oiiotool

FAULTS = Path(__file__).resolve().parents[1] / "data" / "faults"


def srgb_to_linear(value):
    value = np.asarray(value, float)
    return np.where(value <= 0.04045, value / 12.92, ((np.abs(value) + 0.055) / 1.055) ** 2.4)


def linear_to_srgb(light):
    light = np.asarray(light, float)
    return np.where(light <= 0.0031308, light * 12.92, 1.055 * np.abs(light) ** (1 / 2.4) - 0.055)


def oiio_pixels(path, *options):
    """[texel][channel] as OpenImageIO reads them, from 0 to 1 for integers and with alpha left as the file has it."""
    lines = oiiotool("--no-autopremult", *options, "--dumpdata", path).splitlines()
    texts = [line.split(":", 1)[1] for line in lines if "Pixel (" in line]
    return np.array([[float(word) for word in text.split("(")[-1].strip(" )").split()] for text in texts])


def png_chunks(path):
    data, chunks, at = Path(path).read_bytes(), {}, 8
    while at < len(data):
        length, name = struct.unpack_from(">I4s", data, at)
        chunks[name.decode()] = data[at + 8 : at + 8 + length]
        at += length + 12
    return chunks


def with_png_chunk(data, name, body):
    """A PNG file's bytes with another chunk after its header."""
    return data[:33] + struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body)) + data[33:]


def ktx2_file(vulkan_format, width, height, texels, entries=()):
    """One level, without a data format descriptor."""
    metadata = b""
    for key, value in entries:
        pair = key + b"\0" + value + b"\0"
        metadata += struct.pack("<I", len(pair)) + pair + bytes(-len(pair) % 4)
    header = struct.pack("<9I4I2Q", vulkan_format, 1, width, height, 0, 0, 1, 1, 0, 0, 0, 104, len(metadata), 0, 0)
    return b"\xabKTX 20\xbb\r\n\x1a\n" + header + struct.pack("<3Q", 104 + len(metadata), len(texels), len(texels)) + metadata + texels
