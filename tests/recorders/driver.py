"""Arrays, texture objects and fetches through libcuda and CuPy, with none of Texelbench's code in between."""
import ctypes
from ctypes import byref, c_float, c_int, c_size_t, c_uint, c_uint64, c_void_p

import cupy
import numpy as np

cupy.zeros(1)  # Makes the primary context current.
cuda = ctypes.CDLL("libcuda.so.1")

LAYERED, SURFACE, CUBEMAP, GATHER = 1, 2, 4, 8
WRAP, CLAMP, MIRROR, BORDER = range(4)
AS_INTEGER, NORMALIZED, SRGB, EXACT_TRILINEAR, SEAMLESS = 0x1, 0x2, 0x10, 0x20, 0x40
SHAPES = ["1d", "2d", "3d", "1d-layered", "2d-layered", "cubemap", "cubemap-layered", "linear", "pitch2d"]
CALLS = ["plain", "lod", "grad", "gather0", "gather1", "gather2", "gather3"]

# Name: CUarray_format, NumChannels, bytes of a texel or block.
FORMATS = {f"{name}x{n}": (value, n, size * n) for n in (1, 2, 4) for name, value, size in [
    ("u8", 1, 1), ("u16", 2, 2), ("u32", 3, 4), ("i8", 8, 1), ("i16", 9, 2), ("i32", 10, 4), ("f16", 16, 2),
    ("f32", 32, 4)]}
FORMATS |= {f"{name}x{n}": (value + n // 2, n, size * n) for n in (1, 2, 4) for name, value, size in [
    ("unorm8", 0xc0, 1), ("unorm16", 0xc3, 2), ("snorm8", 0xc6, 1), ("snorm16", 0xc9, 2)]}
FORMATS |= {"unorm1010102": (0x50, 4, 4), "bc1": (0x91, 4, 8), "bc1-srgb": (0x92, 4, 8), "bc2": (0x93, 4, 16),
            "bc2-srgb": (0x94, 4, 16), "bc3": (0x95, 4, 16), "bc3-srgb": (0x96, 4, 16), "bc4": (0x97, 1, 8),
            "bc4-snorm": (0x98, 1, 8), "bc5": (0x99, 2, 16), "bc5-snorm": (0x9a, 2, 16), "bc6h": (0x9b, 3, 16),
            "bc6h-signed": (0x9c, 3, 16), "bc7": (0x9d, 4, 16), "bc7-srgb": (0x9e, 4, 16)}
# In the order of CUresourceViewFormat.
VIEW_FORMATS = ["none"] + [f"{name}x{n}" for name in ("u8", "i8", "u16", "i16", "u32", "i32", "f16", "f32")
                           for n in (1, 2, 4)] + ["bc1", "bc2", "bc3", "bc4", "bc4-snorm", "bc5", "bc5-snorm", "bc6h",
                                                  "bc6h-signed", "bc7"]


def structure(**fields):
    return type("Structure", (ctypes.Structure,), {"_fields_": list(fields.items())})


ArrayDesc = structure(width=c_size_t, height=c_size_t, depth=c_size_t, format=c_int, channels=c_uint, flags=c_uint)
CopySide = structure(x=c_size_t, y=c_size_t, z=c_size_t, lod=c_size_t, type=c_int, host=c_void_p, device=c_uint64,
                     array=c_void_p, reserved=c_void_p, pitch=c_size_t, height=c_size_t)
Copy = structure(source=CopySide, target=CopySide, row_bytes=c_size_t, rows=c_size_t, images=c_size_t)
ResourceDesc = structure(type=c_int, handle=c_uint64, format=c_int, channels=c_uint, width=c_size_t, height=c_size_t,
                         pitch=c_size_t, reserved=c_int * 22, flags=c_uint)
TextureDesc = structure(address=c_int * 3, filter=c_int, flags=c_uint, anisotropy=c_uint, mip_filter=c_int,
                        bias=c_float, min_lod=c_float, max_lod=c_float, border=c_float * 4, reserved=c_int * 12)
ViewDesc = structure(format=c_int, width=c_size_t, height=c_size_t, depth=c_size_t, first_level=c_uint,
                     last_level=c_uint, first_layer=c_uint, last_layer=c_uint, reserved=c_uint * 16)

KERNEL = cupy.RawKernel(r"""
extern "C" __global__ void fetch(cudaTextureObject_t t, int shape, int call, const float* points, uint4* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    const float* p = points + 11 * i;
    float x = p[0], y = p[1], z = p[2], lod = p[4];
    int k = (int)p[3];
    float2 a2{p[5], p[6]}, b2{p[8], p[9]};
    float4 a4{p[5], p[6], p[7], 0}, b4{p[8], p[9], p[10], 0};
    typedef uint4 T;
#define CALL(name, a, b, ...) out[i] = call == 0 ? name<T>(t, __VA_ARGS__) : \
    call == 1 ? name##Lod<T>(t, __VA_ARGS__, lod) : name##Grad<T>(t, __VA_ARGS__, a, b); break
    if (call == 3) out[i] = tex2Dgather<T>(t, x, y, 0);
    else if (call == 4) out[i] = tex2Dgather<T>(t, x, y, 1);
    else if (call == 5) out[i] = tex2Dgather<T>(t, x, y, 2);
    else if (call == 6) out[i] = tex2Dgather<T>(t, x, y, 3);
    else switch (shape) {
    case 0: CALL(tex1D, a2.x, b2.x, x);
    case 1: case 8: CALL(tex2D, a2, b2, x, y);
    case 2: CALL(tex3D, a4, b4, x, y, z);
    case 3: CALL(tex1DLayered, a2.x, b2.x, x, k);
    case 4: CALL(tex2DLayered, a2, b2, x, y, k);
    case 5: CALL(texCubemap, a4, b4, x, y, z);
    case 6: CALL(texCubemapLayered, a4, b4, x, y, z, k);
    default: out[i] = tex1Dfetch<T>(t, k);
    }
}""", "fetch")


def check(result):
    if result != 0:
        raise RuntimeError(f"CUresult {result}")


class Resource:
    """`extent` is the driver's Width, Height and Depth. `levels` is 0 for what is not a mipmapped array."""

    def __init__(self, shape, extent, format_name, levels=0, flags=0, pitch=0, offset=0):
        self.shape, self.extent, self.format, self.levels, self.pitch = shape, extent, format_name, levels, pitch
        value, channels, self.element = FORMATS[format_name]
        self.flags = flags | LAYERED * shape.endswith("layered") | CUBEMAP * shape.startswith("cubemap")
        width, height, _ = extent
        if shape in ("linear", "pitch2d"):
            linear = shape == "linear"
            self.memory = cupy.zeros(offset + max(width * self.element if linear else pitch * height, 1), np.uint8)
            self.memory = self.memory[offset:]
            self.desc = ResourceDesc(2 if linear else 3, self.memory.data.ptr, value, channels,
                                     width * self.element if linear else width, height, pitch)
            return
        self.handle = c_void_p()
        desc = ArrayDesc(*extent, value, channels, self.flags)
        check(cuda.cuMipmappedArrayCreate(byref(self.handle), byref(desc), levels) if levels else
              cuda.cuArray3DCreate_v2(byref(self.handle), byref(desc)))
        self.desc = ResourceDesc(1 if levels else 0, self.handle.value)

    def layout(self, level):
        """Images, rows and bytes in a row."""
        width, height, depth = (max(n >> level, 1) for n in self.extent)
        side = 4 if self.format.startswith("bc") else 1
        return depth if self.shape == "3d" else max(self.extent[2], 1), -(-height // side), -(-width // side) * self.element

    def upload(self, texels, level=0):
        images, rows, row_bytes = self.layout(level)
        data = np.ascontiguousarray(texels).view(np.uint8).reshape(images * rows, row_bytes)
        if self.shape in ("linear", "pitch2d"):
            self.memory.reshape(rows, -1)[:, :row_bytes] = cupy.asarray(data)
            return
        array = c_void_p(self.handle.value)
        if self.levels:
            check(cuda.cuMipmappedArrayGetLevel(byref(array), self.handle, level))
        copy = Copy(CopySide(type=1, host=data.ctypes.data, pitch=row_bytes, height=rows),
                    CopySide(type=3, array=array), row_bytes, rows, images)
        check(cuda.cuMemcpy3D_v2(byref(copy)))

    def texture(self, address=(CLAMP,) * 3, filter=0, flags=0, anisotropy=0, mip_filter=0, bias=0, min_lod=0, max_lod=0,
                border=(0,) * 4, view=None):
        """The result of cuTexObjectCreate, and the object. `view` lists the fields of CUDA_RESOURCE_VIEW_DESC."""
        desc = TextureDesc(tuple(address), filter, flags, anisotropy, mip_filter, bias, min_lod, max_lod, tuple(border))
        texture = c_uint64()
        view_desc = byref(ViewDesc(VIEW_FORMATS.index(view[0]), *view[1:])) if view else None
        return cuda.cuTexObjectCreate(byref(texture), byref(self.desc), byref(desc), view_desc), texture

    def fetch(self, points, call="plain", **settings):
        """The four words of each fetch. A point is x, y, z, layer or index, LOD, dPdx and dPdy, or a start of them."""
        result, texture = self.texture(**settings)
        check(result)
        full = np.zeros((len(points), 11), np.float32)
        full[:, :np.shape(points)[1]] = points
        words = cupy.zeros((len(points), 4), np.uint32)
        KERNEL((-(-len(points) // 128),), (128,), (np.uint64(texture.value), np.int32(SHAPES.index(self.shape)),
                                                   np.int32(CALLS.index(call)), cupy.asarray(full), words,
                                                   np.int32(len(points))))
        words = words.get()
        cuda.cuTexObjectDestroy(texture)
        return words
