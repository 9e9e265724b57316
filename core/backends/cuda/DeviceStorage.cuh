#pragma once

#include "cuda/Launches.h"

#include <cuda_runtime.h>

/// Marks a const parameter of a kernel whose address is taken, so that threads read it in place instead of copying it.
/// GPUs before compute capability 7.0 lack the annotation.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define TB_GRID_CONSTANT
#else
#define TB_GRID_CONSTANT __grid_constant__
#endif

namespace tb::cuda {

inline LaunchStatus lastLaunchError()
{
    const cudaError_t error = cudaGetLastError();
    return {error == cudaSuccess ? nullptr : cudaGetErrorString(error), error == cudaErrorMemoryAllocation};
}

/// The storage of texel/Storage.h over a DeviceRegion.
struct DeviceStorage {
    cudaSurfaceObject_t surface;
    texel::Shape shape;
    texel::Int3 corner;
    texel::LinearStorage linear;

    explicit DeviceStorage(const DeviceRegion& region)
        : surface(region.surface), shape(region.shape), corner(region.corner), linear(region.linear)
    {
    }

    __device__ __forceinline__ texel::Bits load(int plane, int x, int y, int z) const
    {
        if (surface == 0)
            return linear.load(plane, x, y, z);
        texel::Bits bits;
        withSurfaceLoader([&](const auto& read) { bits = read(x, y, z); });
        return bits;
    }

    template <class Use>
    __device__ __forceinline__ void withLoader(const Use& use) const
    {
        if (surface == 0)
            linear.withLoader(use);
        else
            withSurfaceLoader(use);
    }

    __device__ __forceinline__ void store(int plane, int x, int y, int z, const texel::Bits& bits) const
    {
        if (surface == 0)
            return linear.store(plane, x, y, z, bits);
        withSurfaceStorer([&](const auto& write) { write(x, y, z, bits); });
    }

    /// The counterpart of withLoader().
    template <class Use>
    __device__ __forceinline__ void withStorer(const Use& use) const
    {
        if (surface == 0)
            use([this](int x, int y, int z, const texel::Bits& bits) { linear.store(0, x, y, z, bits); });
        else
            withSurfaceStorer(use);
    }

private:
    template <class Use>
    __device__ __forceinline__ void withSurfaceLoader(const Use& use) const
    {
        switch (linear.planes[0].elementBytes) {
        case 1: return withLoaderOf<unsigned char>(use);
        case 2: return withLoaderOf<unsigned short>(use);
        case 4: return withLoaderOf<unsigned>(use);
        case 8: return withLoaderOf<uint2>(use);
        default: return withLoaderOf<uint4>(use);
        }
    }

    __device__ __forceinline__ static texel::Bits toBits(unsigned word) { return {{word}}; }
    __device__ __forceinline__ static texel::Bits toBits(uint2 words) { return {{words.x, words.y}}; }
    __device__ __forceinline__ static texel::Bits toBits(uint4 words) { return {{words.x, words.y, words.z, words.w}}; }

    // Surface calls count x in bytes. To a surface, the faces of a cubemap are the layers of a 2D array.
    template <class T, class Use>
    __device__ __forceinline__ void withLoaderOf(const Use& use) const
    {
        const auto from = [&](const auto& read) {
            use([&](int x, int y, int z) {
                return toBits(read((x + corner.x) * static_cast<int>(sizeof(T)), y + corner.y, z + corner.z));
            });
        };
        switch (shape) {
        case texel::Shape::OneD: return from([&](int x, int, int) { return surf1Dread<T>(surface, x); });
        case texel::Shape::TwoD: return from([&](int x, int y, int) { return surf2Dread<T>(surface, x, y); });
        case texel::Shape::ThreeD: return from([&](int x, int y, int z) { return surf3Dread<T>(surface, x, y, z); });
        case texel::Shape::OneDLayered:
            return from([&](int x, int, int z) { return surf1DLayeredread<T>(surface, x, z); });
        default: return from([&](int x, int y, int z) { return surf2DLayeredread<T>(surface, x, y, z); });
        }
    }

    template <class Use>
    __device__ __forceinline__ void withSurfaceStorer(const Use& use) const
    {
        using texel::Bits;
        switch (linear.planes[0].elementBytes) {
        case 1: return withStorerOf([](const Bits& bits) { return static_cast<unsigned char>(bits[0]); }, use);
        case 2: return withStorerOf([](const Bits& bits) { return static_cast<unsigned short>(bits[0]); }, use);
        case 4: return withStorerOf([](const Bits& bits) { return bits[0]; }, use);
        case 8: return withStorerOf([](const Bits& bits) { return make_uint2(bits[0], bits[1]); }, use);
        default: return withStorerOf([](const Bits& bits) { return texel::bitCast<uint4>(bits); }, use);
        }
    }

    template <class ToElement, class Use>
    __device__ __forceinline__ void withStorerOf(const ToElement& toElement, const Use& use) const
    {
        const auto to = [&](const auto& write) {
            use([&](int x, int y, int z, const texel::Bits& bits) {
                const auto value = toElement(bits);
                write(value, (x + corner.x) * static_cast<int>(sizeof value), y + corner.y, z + corner.z);
            });
        };
        switch (shape) {
        case texel::Shape::OneD: return to([&](auto value, int x, int, int) { surf1Dwrite(value, surface, x); });
        case texel::Shape::TwoD: return to([&](auto value, int x, int y, int) { surf2Dwrite(value, surface, x, y); });
        case texel::Shape::ThreeD:
            return to([&](auto value, int x, int y, int z) { surf3Dwrite(value, surface, x, y, z); });
        case texel::Shape::OneDLayered:
            return to([&](auto value, int x, int, int z) { surf1DLayeredwrite(value, surface, x, z); });
        default: return to([&](auto value, int x, int y, int z) { surf2DLayeredwrite(value, surface, x, y, z); });
        }
    }
};

inline texel::Source<DeviceStorage> sourceOver(const DeviceRegion& region)
{
    return {DeviceStorage(region), region.format, region.size};
}

} // namespace tb::cuda
