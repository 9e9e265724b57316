"""Prints copies.tsv: random copies with arrays, right and wrong, each with its result and where its bytes landed.

Usage: record_copies.py GROUP COUNT. It needs a GPU and CuPy. A child process makes the calls, since some crash it;
the result is then the negated signal. The groups:
  plain   every call, shape and memory, with linear memory far larger than the copy
  sized   device and pinned allocations of about the size that the copy needs
  yuv     the planes of YUV arrays
  large   pitches and row counts near 2^31 and 2^32
"""
import ctypes
import random
import subprocess
import sys
from ctypes import byref, c_int, c_size_t, c_uint64, c_void_p

import numpy as np

from driver import FORMATS, ArrayDesc, Copy, CopySide, Resource, check, cuda, structure

runtime = ctypes.CDLL("libcudart.so.13")
GROUP, COUNT = sys.argv[1], int(sys.argv[2])
choose = random.Random(GROUP + "".join(sys.argv[3:]))
ROOM = 9 << 30 if GROUP == "large" else 1 << 18
VIDEO = 0x100
# Name: CUarray_format, and for each plane the bytes of an element and the texels across and down that it covers.
YUV = {"nv12": (0xb0, [(1, 1, 1), (2, 2, 2)]), "p016": (0xa1, [(2, 1, 1), (4, 2, 2)]),
       "nv16": (0xa2, [(1, 1, 1), (2, 2, 1)]), "y444_planar8": (0xb2, [(1, 1, 1)] * 3)}

Side2D = structure(x=c_size_t, y=c_size_t, type=c_int, host=c_void_p, device=c_uint64, array=c_void_p, pitch=c_size_t)
Copy2D = structure(source=Side2D, target=Side2D, row_bytes=c_size_t, rows=c_size_t)
RuntimeSide = structure(array=c_void_p, x=c_size_t, y=c_size_t, z=c_size_t, pointer=c_void_p, pitch=c_size_t,
                        xsize=c_size_t, ysize=c_size_t)
RuntimeCopy = structure(source=RuntimeSide, target=RuntimeSide, width=c_size_t, height=c_size_t, depth=c_size_t,
                        kind=c_int)

# Three digits of each byte's offset, none of them 0: three copies tell where every written byte came from.
DIGITS = [(np.arange(1 << 18) // 255 ** place % 255 + 1).astype(np.uint8) for place in range(3)]


class Level:
    """One level of a random array, or one plane."""
    kind, type, pointer = "array", 3, 0

    def __init__(self):
        self.handle = c_void_p()
        self.make_plane() if GROUP == "yuv" else self.make_level()
        self.bytes = self.images * self.rows * self.row_bytes

    def make_level(self):
        shape = choose.choice(["1d", "2d", "2d", "3d", "3d", "1d-layered", "2d-layered", "cubemap", "cubemap-layered"])
        name = choose.choice(choose.choice([list(FORMATS), ["u8x1", "u8x4", "f32x1", "f16x4", "f32x4", "bc1", "bc7"]]))
        self.side = 4 if name.startswith("bc") else 1
        width, height = (choose.choice([1, 3, 4, 8, 10, 13, 16, 24, 32]) for _ in range(2))
        depth = {"1d": 0, "2d": 0, "cubemap": 6, "cubemap-layered": choose.choice([6, 12])}.get(shape, choose.randint(1, 6))
        height = 0 if shape.startswith("1d") else width if shape.startswith("cubemap") else height
        levels = choose.choice([0, 0, min(3, width.bit_length())])
        array = Resource(shape, (width, height, depth), name, levels)
        level = choose.randrange(max(levels, 1))
        self.handle = array.handle
        if levels:
            self.handle = c_void_p()
            check(cuda.cuMipmappedArrayGetLevel(byref(self.handle), array.handle, level))
        self.element = array.element
        self.images, self.rows, self.row_bytes = array.layout(level)
        self.texels = max(width >> level, 1), max(height >> level, 1)
        self.text = f"{name},{width},{height},{depth},{array.flags},{levels},{level},0"

    def make_plane(self):
        name = choose.choice(list(YUV))
        value, planes = YUV[name]
        width, height, plane = choose.choice([8, 20, 32]), choose.choice([4, 10, 32]), choose.randrange(len(planes))
        array = c_void_p()
        check(cuda.cuArray3DCreate_v2(byref(array), byref(ArrayDesc(width, height, 0, value, 3, VIDEO))))
        check(cuda.cuArrayGetPlane(byref(self.handle), array, plane))
        self.element, across, down = planes[plane]
        self.side, self.texels = 1, (width // across, height // down)
        self.images, self.rows, self.row_bytes = 1, height // down, width // across * self.element
        self.text = f"{name},{width},{height},0,{VIDEO},0,0,{plane}"

    def transfer(self, data, is_upload):
        sides = [CopySide(type=1, host=data.ctypes.data, pitch=self.row_bytes, height=self.rows),
                 CopySide(type=3, array=self.handle)]
        check(cuda.cuMemcpy3D_v2(byref(Copy(*(sides if is_upload else sides[::-1]), self.row_bytes, self.rows, self.images))))


class Linear:
    handle = None

    def __init__(self, kind, size=ROOM):
        self.kind, self.bytes, self.type = kind, size, 2 if kind == "device" else 1
        self.text = f"{kind},{size}"
        address = c_uint64()
        if kind == "host":
            self.data = np.zeros(size, np.uint8)
        else:
            check((cuda.cuMemAlloc_v2 if kind == "device" else cuda.cuMemAllocHost_v2)(byref(address), c_size_t(size)))
        self.pointer = self.data.ctypes.data if kind == "host" else address.value

    def transfer(self, data, is_upload):
        ends = (self.pointer, data.ctypes.data) if is_upload else (data.ctypes.data, self.pointer)
        if self.kind == "device":
            check(cuda.cuMemcpy(*map(c_uint64, ends), c_size_t(self.bytes)))
        else:
            ctypes.memmove(*ends, self.bytes)


def call_name(family, source, target):
    if family == "cudaMemcpy2D":
        return family + ("FromArray" if not target.handle else "ArrayToArray" if source.handle else "ToArray")
    if family == "cuMemcpy1D":
        return "cuMemcpy" + "to".join({"array": "A", "device": "D"}.get(end.kind, "H") for end in (source, target))
    return family


def run(family, source, target, n):
    """Makes the call with the numbers `n`, and returns its result."""
    ends = (source, "s"), (target, "d")
    size = lambda *keys: [c_size_t(n[key]) for key in keys]
    name = call_name(family, source, target)
    if family == "cuMemcpy3D":
        sides = [CopySide(n[k + "x"], n[k + "y"], n[k + "z"], 0, e.type, e.pointer, e.pointer, e.handle, None,
                          n[k + "pitch"], n[k + "rows"]) for e, k in ends]
        return cuda.cuMemcpy3D_v2(byref(Copy(*sides, n["w"], n["h"], n["d"])))
    if family.startswith("cuMemcpy2D"):
        sides = [Side2D(n[k + "x"], n[k + "y"], e.type, e.pointer, e.pointer, e.handle, n[k + "pitch"]) for e, k in ends]
        return getattr(cuda, family + "_v2")(byref(Copy2D(*sides, n["w"], n["h"])))
    if family == "cudaMemcpy3D":
        sides = [RuntimeSide(e.handle, n[k + "x"], n[k + "y"], n[k + "z"], e.pointer, n[k + "pitch"], 0, n[k + "rows"])
                 for e, k in ends]
        return runtime.cudaMemcpy3D(byref(RuntimeCopy(*sides, n["w"], n["h"], n["d"], 4)))
    if family == "cudaMemcpy2D":
        a, b = ([e.handle, *size(k + "x", k + "y")] if e.handle else [c_void_p(e.pointer), *size(k + "pitch")] for e, k in ends)
        return getattr(runtime, name)(*b, *a, *size("w", "h"), 4)
    a, b = ([e.handle, *size(k + "x")] if e.handle else [c_uint64(e.pointer)] for e, k in ends)
    return getattr(cuda, name + "_v2")(*b, *a, *size("w"))


def fields(family, source, target):
    """The numbers that the call has."""
    axes = {"cuMemcpy3D": 3, "cudaMemcpy3D": 3, "cuMemcpy1D": 1}.get(family, 2)
    keys = list("whd"[:axes])
    for end, k in (source, "s"), (target, "d"):
        if end.handle or family not in ("cudaMemcpy2D", "cuMemcpy1D"):
            keys += [k + axis for axis in "xyz"[:axes]]
        if not end.handle:
            keys += [k + "pitch", k + "rows"][:axes - 1]
    return keys


KEYS = "w h d sx sy sz spitch srows dx dy dz dpitch drows".split()


def right_numbers(family, source, target):
    """A copy of a box that both ends hold, as the documentation describes it."""
    keys, arrays = fields(family, source, target), [end for end in (source, target) if end.handle]
    first = arrays[0]
    room = [max(min(a.row_bytes for a in arrays) // first.element, 1), min(a.rows for a in arrays), min(a.images for a in arrays)]
    is_whole = choose.random() < 0.5
    box = [1 if key not in keys else length if is_whole else choose.randint(1, length) for key, length in zip("whd", room)]
    in_texels = family == "cudaMemcpy3D"
    n = dict.fromkeys(KEYS, 0)
    n.update(w=box[0] * (first.side if in_texels else first.element), h=box[1] * (first.side if in_texels else 1), d=box[2])
    if in_texels and is_whole and len(arrays) == 1:
        n.update(w=first.texels[0], h=first.texels[1])
    for end, k in (source, "s"), (target, "d"):
        if end.handle:
            x, y, z = (choose.randint(0, length - used) for length, used in zip(room, box))
            n.update({k + "x": x * (end.side if in_texels else end.element), k + "y": y * (end.side if in_texels else 1), k + "z": z})
            continue
        x, y, z = (choose.choice([0, 0, 0, 1, 3, 4]) * (k + axis in keys) for axis in "xyz")
        x *= choose.choice([1, first.element])
        row = x + box[0] * first.element
        n.update({k + "x": x, k + "y": y, k + "z": z, k + "pitch": choose.choice([row, row, row + 1, row + 16, -(-row // 512) * 512]),
                  k + "rows": choose.choice([y + box[1], y + box[1], y + n["h"], y + box[1] + 2])})
    return {key: value if key in keys or key in "whd" else 0 for key, value in n.items()}


def mistaken(n, keys, element):
    for key in choose.choices(keys, [3 if key in "whd" or len(key) > 2 else 1 for key in keys], k=choose.choice([0, 1, 1, 1, 2, 2, 3])):
        v = n[key]
        n[key] = max(choose.choice([0, 0, 1, v + 1, v - 1, v + 2, v + element, v - element, v * element, v // element,
                                    v * 4, v // 4, v // 6, v + 4, choose.randint(0, 40)]), 0)


def reach(n, k, row_bytes, rows):
    pitch, image_rows = n[k + "pitch"] or row_bytes, n[k + "rows"] or rows
    return n[k + "x"] + row_bytes + pitch * (n[k + "y"] + rows - 1 + image_rows * (n[k + "z"] + n["d"] - 1))


def landing(family, source, target, n):
    """The count of bytes written, then the offsets of the first and the last, each in the target and in the source."""
    origin = np.zeros(target.bytes, np.int64)
    for place, digits in enumerate(DIGITS):
        written = np.zeros(target.bytes, np.uint8)
        source.transfer(digits, True)
        target.transfer(written, True)
        check(cuda.cuCtxSynchronize())
        check(run(family, source, target, n))
        check(cuda.cuCtxSynchronize())
        target.transfer(written, False)
        at = np.flatnonzero(written)
        origin[at] += (written[at].astype(np.int64) - 1) * 255 ** place
    return [len(at), at[0], origin[at[0]], at[-1], origin[at[-1]]] if len(at) else [0]


def random_copy(levels, memories):
    family = choose.choice(["cuMemcpy3D", "cudaMemcpy3D"] * 4 + ["cuMemcpy2D", "cudaMemcpy2D"] * 2 + ["cuMemcpy2DUnaligned", "cuMemcpy1D"])
    array = choose.choice(levels)
    other = choose.choice(memories)
    if GROUP == "plain" and choose.random() < 0.25:
        is_alike = choose.random() < 0.6
        other = choose.choice([a for a in levels if a is not array and (not is_alike or (a.element, a.side) == (array.element, array.side))])
    source, target = choose.sample([array, other], 2)
    n, keys = right_numbers(family, source, target), fields(family, source, target)
    k = "s" if other is source else "d"
    if GROUP in ("plain", "yuv"):
        mistaken(n, keys, array.element)
        if family == "cudaMemcpy2D" and not other.handle and n[k + "pitch"] == 0 and choose.random() < 0.85:
            return None  # Many of these crash, and a new child is slow to start.
        # Whatever the units turn out to be, the copy must stay within our memory.
        widest = dict(n, **{k + "pitch": max(n[k + "pitch"], 16 * (n["w"] + n[k + "x"])) if n[k + "pitch"] < n["w"] * 16 else n[k + "pitch"],
                            k + "rows": max(n[k + "rows"], n["h"] + n[k + "y"]), "d": n["d"] + 1})
        if not other.handle and reach(widest, k, 16 * n["w"], n["h"] + 1) > ROOM:
            return None
    elif GROUP == "sized":
        side = array.side if family == "cudaMemcpy3D" else 1
        row_bytes = -(-n["w"] // side) * (array.element if family == "cudaMemcpy3D" else 1)
        size = max(reach(n, k, row_bytes, -(-n["h"] // side)) + choose.choice([0, 0, 0, -1, -1, 1, -16, -600, 600]), 1)
        if size > ROOM:
            return None
        other = Linear(choose.choice(["device", "pinned"]), size)
        source, target = (other, array) if k == "s" else (array, other)
    else:
        key = choose.choice([k + "pitch", k + "pitch", k + "rows"])
        n[key] = choose.choice([1 << 21, (1 << 31) - 512, (1 << 31) - 1, 1 << 31, (1 << 31) + 512, 1 << 32, (1 << 32) + 512])
        n["h"], n["d"] = min(n["h"], choose.choice([1, 2, 8])), min(n["d"], choose.choice([1, 2]))
        if key not in keys or reach(n, k, 16 * n["w"], n["h"]) > ROOM:
            return None
    return family, source, target, n


def record():
    levels = []
    while len(levels) < 600:
        try:
            levels.append(Level())
        except RuntimeError:  # Block formats have no 1D arrays.
            pass
    kinds = {"yuv": ["host"], "large": ["host", "device"]}.get(GROUP, ["host", "host", "device", "device", "pinned"])
    memories = [Linear(kind) for kind in kinds]
    for _ in range(COUNT):
        while not (copy := random_copy(levels, memories)):
            pass
        print(call_name(*copy[:3]), copy[1].text, copy[2].text, *(copy[3][key] for key in KEYS), sep="\t", end="\t", flush=True)
        result = run(*copy)
        check(cuda.cuCtxSynchronize())
        print(result, ",".join(map(str, landing(*copy))) if result == 0 and GROUP != "large" else "-", sep="\t")


def supervise():
    print("call", "source", "target", *KEYS, "result", "landing", sep="\t")
    done = 0
    while done < COUNT:
        child = subprocess.run([sys.executable, "-B", __file__, GROUP, str(COUNT - done), str(done)], stdout=subprocess.PIPE, text=True)
        ending = child.returncode if child.returncode < 0 else "fault"
        rows = child.stdout if child.stdout.endswith("\n") else child.stdout + f"{ending}\t-\n"
        if not child.stdout:
            sys.exit("The child recorded nothing.")
        print(rows, end="", flush=True)
        done += rows.count("\n")


record() if len(sys.argv) > 3 else supervise()
