"""Writes fetches.jsonl.gz and textures.tsv.gz into the folder that it is given. It needs a GPU and CuPy."""
import gzip
import json
import random
import sys

import numpy as np

import driver
from driver import AS_INTEGER, EXACT_TRILINEAR, FORMATS, NORMALIZED, SEAMLESS, SRGB, VIEW_FORMATS, Resource

CASES = 3000
POINTS = 16
choose = random.Random(1)


def texel_bytes(count, seed, mask, ones):
    """Hashed 32-bit words. tests/support/RecordedFetches.cpp makes the same."""
    words = (np.arange(-(-count // 4), dtype=np.uint32) + np.uint32(seed * 65537)) * np.uint32(2654435761)
    words = (words ^ words >> 15) * np.uint32(2246822519)
    return ((words ^ words >> 13) & np.uint32(mask) | np.uint32(ones)).view(np.uint8)[:count]


def random_resource():
    shape = choose.choice(driver.SHAPES[:7] * 3 + ["2d"] * 4 + driver.SHAPES[7:])
    in_memory = shape in ("linear", "pitch2d")
    names = [name for name in FORMATS if not (in_memory and ("norm" in name or name.startswith("bc")))
             and not (shape.startswith("1d") and name.startswith("bc"))]
    name = choose.choice(choose.choice([names, names, ["f32x1", "f32x2"], ["f16x1", "f16x4", "u8x4"]]))
    width, height, depth = (choose.choice([1, 2, 3, 5, 8, 13, 32]) for _ in range(3))
    if shape in ("1d", "2d", "pitch2d") and choose.random() < 0.25:
        width, height = choose.choice([1000, 8192, 8193, 12000, 16385, 30000]), min(height, 3)
        if shape != "1d" and choose.random() < 0.4:
            width, height = height, width
    layers = choose.choice([1, 3])
    extent = {"1d": (width, 0, 0), "linear": (width, 0, 0), "3d": (width, height, depth),
              "1d-layered": (width, 0, layers), "2d-layered": (width, height, layers), "cubemap": (width, width, 6),
              "cubemap-layered": (width, width, 6 * layers)}.get(shape, (width, height, 0))
    full = max(extent if shape == "3d" else extent[:2]).bit_length()
    levels = 0 if in_memory or choose.random() < 0.5 else choose.choice([full, full, choose.randint(1, full)])
    return Resource(shape, extent, name, levels, pitch=-(-width * FORMATS[name][2] // 32) * 32 * (shape == "pitch2d"))


def random_view(resource):
    takes_blocks = resource.format in ("u32x2", "u32x4") and resource.extent[1] > 0 and max(resource.extent) < 100
    if resource.shape in ("linear", "pitch2d") or resource.format.startswith("bc"):
        return None
    if choose.random() > (0.8 if takes_blocks else 0.12):
        return None
    name = choose.choice([name for name in VIEW_FORMATS[1:] if FORMATS[name][2] == resource.element
                          and (takes_blocks or not name.startswith("bc"))])
    side = 4 if name.startswith("bc") else 1
    faces = 6 if resource.shape.startswith("cubemap") else 1
    layers = resource.extent[2] // faces if resource.shape.endswith("layered") else 1
    levels = sorted(choose.randrange(max(resource.levels, 1) if side == 1 else 1) for _ in range(2))
    first, last = sorted(choose.randrange(layers) for _ in range(2))
    return (name, resource.extent[0] * side, resource.extent[1] * side, resource.extent[2], *levels, first * faces,
            first * faces + last - first)


def random_settings(resource, view):
    name = view[0] if view else resource.format
    often = lambda bit, chance: bit * (choose.random() < chance)
    flags = (often(NORMALIZED, 0.7) | often(AS_INTEGER, 0.15) | often(EXACT_TRILINEAR, 0.5)
             | often(SRGB, 1 if "srgb" in name else 0.3) | often(SEAMLESS, 0.6 * resource.shape.startswith("cubemap")))
    now_and_then = lambda low, high, usual: round(choose.uniform(low, high), 3) if choose.random() < 0.3 else usual
    return dict(address=[choose.randrange(4) for _ in range(3)], filter=int(choose.random() < 0.7), flags=flags,
                anisotropy=choose.choice([0, 0, 0, 2, 4, 16]), mip_filter=choose.randrange(2),
                bias=now_and_then(-1, 2, 0), min_lod=now_and_then(0, 2, 0), max_lod=now_and_then(0, 4, 15),
                border=[round(choose.uniform(-0.3, 1.2), 3) for _ in range(4)], view=view)


def random_point(resource, settings, call):
    shape = resource.shape
    size = [max(n, 1) for n in (settings["view"][1:4] if settings["view"] else resource.extent)]
    normalized = settings["flags"] & NORMALIZED or resource.levels or shape.startswith("cubemap")
    axes = 1 if shape.startswith("1d") else 3 if shape == "3d" or shape.startswith("cubemap") else 2
    vector = lambda each: [float(f"{each(n):.6g}") for n in size[:axes]] + [0] * (3 - axes)
    reach = choose.choice([0, 0, 0.3, 2])
    at = vector(lambda n: choose.uniform(-1, 1) if shape.startswith("cubemap") else
                choose.uniform(-reach, 1 + reach) * (1 if normalized else n))
    point = at + [choose.randint(-1, size[0] if shape == "linear" else 3), round(choose.uniform(-0.5, 4), 3) * (call == "lod")]
    if call == "grad":
        texels = 2 ** choose.uniform(-1, 3) / (2 if shape.startswith("cubemap") else 1)
        for _ in range(2):
            point += vector(lambda n: round(choose.uniform(-1, 1) * texels, 2) / (n if normalized else 1))
    return point


def record_case(seed):
    resource = random_resource()
    view = random_view(resource)
    name = view[0] if view else resource.format
    # Floats get exponents near 0, so that they are finite.
    mask, ones = {"f32": (0x83ffffff, 0x3c000000), "f16": (0x9fff9fff, 0x20002000)}.get(name[:3], (0xffffffff, 0))
    for level in range(max(resource.levels, 1)):
        resource.upload(texel_bytes(int(np.prod(resource.layout(level))), seed * 16 + level, mask, ones), level)
    settings = random_settings(resource, view)
    calls = ["plain"] + ["lod", "lod", "grad"] * (resource.levels > 0) + ["plain", "plain", "lod", "grad"] * (not resource.levels)
    calls += [choose.choice(driver.CALLS[3:])] * 2 * (resource.shape in ("2d", "pitch2d"))
    call = "plain" if resource.shape == "linear" else choose.choice(calls)
    points = [random_point(resource, settings, call) for _ in range(POINTS)]
    return dict(shape=resource.shape, extent=resource.extent, format=resource.format, levels=resource.levels,
                pitch=resource.pitch, seed=seed * 16, mask=mask, ones=ones, **settings, call=call, points=points,
                words=resource.fetch(points, call, **settings).tolist())


def texture_rows():
    """Whether cuTexObjectCreate takes linear memory, pitched memory and views."""
    yield "shape", "width", "height", "format", "pitch", "offset", "view", "result"
    for name in FORMATS:
        flags = SRGB * ("srgb" in name)
        yield "linear", 16, 0, name, 0, 0, "-", Resource("linear", (16, 0, 0), name).texture(flags=flags)[0]
        yield "pitch2d", 16, 4, name, 512, 0, "-", Resource("pitch2d", (16, 4, 0), name, pitch=512).texture(flags=flags)[0]
        array = Resource("2d", (8, 8, 0), name)
        for view in VIEW_FORMATS[1:]:
            side = 32 if view.startswith("bc") else 8
            yield "2d", 8, 8, name, 0, 0, view, array.texture(flags=flags, view=(view, side, side, 0))[0]
    for width, height, pitch, offset in [(16, 2, 64, 0), (16, 2, 80, 0), (16, 2, 96, 0), (17, 2, 68, 0), (16, 2, 64, 32),
                                         (16, 2, 64, 256), (16, 2, 64, 512), (131072, 1, 1 << 19, 0),
                                         (131073, 1, 1 << 20, 0), (8, 65000, 32, 0), (8, 65001, 32, 0),
                                         (8, 1, 2097120, 0), (8, 1, 2097152, 0)]:
        resource = Resource("pitch2d", (width, height, 0), "f32x1", pitch=pitch, offset=offset)
        yield "pitch2d", width, height, "f32x1", pitch, offset, "-", resource.texture()[0]
    for width, offset in [(16, 16), (16, 256), (16, 1024), (1 << 28, 0), ((1 << 28) + 1, 0)]:
        yield "linear", width, 0, "f32x4", 0, offset, "-", Resource("linear", (width, 0, 0), "f32x4", offset=offset).texture()[0]


def write(name, lines):
    with open(f"{sys.argv[1]}/{name}", "wb") as file:
        file.write(gzip.compress("".join(line + "\n" for line in lines).encode(), mtime=0))


write("fetches.jsonl.gz", (json.dumps(record_case(seed), separators=(",", ":")) for seed in range(CASES)))
write("textures.tsv.gz", ("\t".join(map(str, row)) for row in texture_rows()))
