#pragma once

#include "cuda/DeviceStorage.cuh"

namespace tb::cuda {

constexpr int kBlockWidth = 32;
constexpr int kBlockHeight = 8;

/// The elements that one thread computes, one below the other.
template <class Kernel>
constexpr int kRowsPerThread = 1;
template <texel::GatheringKernel Kernel>
constexpr int kRowsPerThread<Kernel> = sizeof(typename Kernel::Gathered) > sizeof(texel::Bits) ? 1 : 4;

/// A whole warp calls it.
__device__ __forceinline__ void countClamped(std::uint32_t clamped, unsigned long long* clampedTotal)
{
    // One atomic addition for each warp, and none in the usual case that nothing was clamped.
    if (__any_sync(~0U, clamped != 0)) {
        for (int distance = kBlockWidth / 2; distance > 0; distance /= 2)
            clamped += __shfl_down_sync(~0U, clamped, distance);
        if (threadIdx.x == 0)
            atomicAdd(clampedTotal, clamped);
    }
}

template <texel::GatheringKernel Kernel>
__device__ __forceinline__ void runRows(const Kernel& kernel, const texel::Source<DeviceStorage>& source,
                                        const DeviceStorage& target, texel::OutputElement first, std::uint32_t& clamped)
{
    constexpr int kRows = kRowsPerThread<Kernel>;
    typename Kernel::Gathered gathered[kRows];
    source.storage.withLoader([&](const auto& load) {
#pragma unroll
        for (int i = 0; i < kRows; ++i)
            gathered[i] = kernel.gather(load, {0, first.x, min(first.y + i, first.size.y - 1), first.z, first.size});
    });
    texel::Bits results[kRows];
    const auto finishAll = [&](texel::Encoding encoding) {
#pragma unroll
        for (int i = 0; i < kRows; ++i) {
            if (first.y + i < first.size.y)
                results[i] = kernel.finish(gathered[i], encoding, clamped);
        }
    };
    // With the usual encodings as constants, the choice is made once and not for each texel that is read.
    switch (source.format.encoding) {
    case texel::Encoding::U8:
    case texel::Encoding::Unorm8: finishAll(texel::Encoding::U8); break;
    case texel::Encoding::F16: finishAll(texel::Encoding::F16); break;
    default: finishAll(source.format.encoding);
    }
    target.withStorer([&](const auto& store) {
#pragma unroll
        for (int i = 0; i < kRows; ++i) {
            if (first.y + i < first.size.y)
                store(first.x, first.y + i, first.z, results[i]);
        }
    });
}

template <class Kernel>
__global__ void __launch_bounds__(kBlockWidth* kBlockHeight)
    runKernel(const TB_GRID_CONSTANT Kernel kernel, const TB_GRID_CONSTANT texel::Source<DeviceStorage> source,
              const TB_GRID_CONSTANT texel::Source<DeviceStorage> second, const TB_GRID_CONSTANT DeviceStorage target,
              int plane, texel::Int3 elements, texel::Int3 size, unsigned long long* clampedTotal)
{
    const texel::OutputElement output{plane, static_cast<int>(blockIdx.x * kBlockWidth + threadIdx.x),
                                      static_cast<int>(blockIdx.y * kBlockHeight + threadIdx.y) *
                                          kRowsPerThread<Kernel>,
                                      static_cast<int>(blockIdx.z), size};
    std::uint32_t clamped = 0;
    if (output.x < elements.x && output.y < elements.y) {
        if constexpr (texel::GatheringKernel<Kernel>)
            runRows(kernel, source, target, output, clamped);
        else
            target.store(plane, output.x, output.y, output.z,
                         texel::computeElement(kernel, source, second, output, clamped));
    }
    countClamped(clamped, clampedTotal);
}

template <class Kernel>
void launchOne(const Kernel& kernel, const KernelCall& call)
{
    constexpr int kRows = kBlockHeight * kRowsPerThread<Kernel>;
    const dim3 grid((call.elements.x + kBlockWidth - 1) / kBlockWidth, (call.elements.y + kRows - 1) / kRows,
                    call.elements.z);
    runKernel<<<grid, dim3(kBlockWidth, kBlockHeight)>>>(kernel, sourceOver(call.source), sourceOver(call.second),
                                                         DeviceStorage(call.target), call.plane, call.elements,
                                                         call.target.size, call.clamped);
}

/// In Panorama.cu.
void launchOne(const texel::PanoramaToCube& kernel, const KernelCall& call);

// Compress.cu has these.
extern template void launchOne(const texel::EncodeBlocks<texel::BlockFamily::Bc1To5>&, const KernelCall&);
extern template void launchOne(const texel::EncodeBlocks<texel::BlockFamily::Bc6h>&, const KernelCall&);
extern template void launchOne(const texel::EncodeBlocks<texel::BlockFamily::Bc7>&, const KernelCall&);

} // namespace tb::cuda
