#pragma once

// Kernels reach memory through a "storage": anything with load(plane, x, y, z) and store(plane, x, y, z, bits), where
// x and y count the plane's elements (texels or blocks) from the corner of the region that the kernel was given.

#include "texel/Packing.h"

namespace tb::texel {

constexpr int kMaxPlanes = 3;

struct LinearPlane {
    unsigned char* corner;
    size_t rowPitch;
    size_t imagePitch;
    int elementBytes;

    TB_HD unsigned char* at(int x, int y, int z) const
    {
        return corner + static_cast<size_t>(z) * imagePitch + static_cast<size_t>(y) * rowPitch +
               static_cast<size_t>(x) * static_cast<size_t>(elementBytes);
    }
};

/// Device memory is aligned to its element size, which lets this be one instruction there.
template <int Size>
TB_HD void copyElement(void* to, const void* from)
{
#ifdef __CUDA_ARCH__
    memcpy(__builtin_assume_aligned(to, Size), __builtin_assume_aligned(from, Size), Size);
#else
    memcpy(to, from, Size);
#endif
}

/// For 1, 2, 4, 8 or 16 bytes.
TB_HD void copyElement(void* to, const void* from, int size)
{
    switch (size) {
    case 1: copyElement<1>(to, from); break;
    case 2: copyElement<2>(to, from); break;
    case 4: copyElement<4>(to, from); break;
    case 8: copyElement<8>(to, from); break;
    default: copyElement<16>(to, from); break;
    }
}

/// Storage in ordinary memory: the CPU device's arrays, and the CUDA device's scratch copies.
struct LinearStorage {
    LinearPlane planes[kMaxPlanes];

    TB_HD Bits load(int plane, int x, int y, int z) const
    {
        alignas(16) Bits bits{};
        copyElement(&bits, planes[plane].at(x, y, z), planes[plane].elementBytes);
        return bits;
    }

    /// Calls use(load), where load(x, y, z) reads the first plane. A storage that has to choose how to read does so
    /// once, outside `use`, which lets a GPU have all of its loads under way together.
    template <class Use>
    TB_HD void withLoader(const Use& use) const
    {
        use([this](int x, int y, int z) { return load(0, x, y, z); });
    }

    TB_HD void store(int plane, int x, int y, int z, const Bits& bits) const
    {
        alignas(16) const Bits aligned = bits;
        copyElement(planes[plane].at(x, y, z), &aligned, planes[plane].elementBytes);
    }
};

/// The region that a kernel reads.
template <class Storage>
struct Source {
    Storage storage;
    TexelFormat format;
    Int3 size;

    /// The codes of a texel. The format must be plain.
    template <class T>
    TB_HD Vec4<T> codes(int x, int y, int z) const
    {
        return unpack<T>(format.encoding, storage.load(0, x, y, z));
    }
};

/// The element that one call of a kernel produces, within a target region of `size` texels.
struct OutputElement {
    int plane;
    int x, y, z;
    Int3 size;
};

} // namespace tb::texel
