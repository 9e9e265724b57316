#pragma once

#include "cuda/DeviceStorage.cuh"

namespace tb::cuda {

// An array keeps two rows in each sector of memory. A warp that stores only one of them takes half as long again.
constexpr int kBlockWidth = 16;
constexpr int kBlockHeight = 16;

/// The elements that one thread computes, a block's height apart.
template <class Kernel>
constexpr int kRowsPerThread = 1;
template <texel::GatheringKernel Kernel>
constexpr int kRowsPerThread<Kernel> = sizeof(typename Kernel::Gathered) > sizeof(texel::Bits) ? 1 : 4;

/// A whole warp calls it.
__device__ __forceinline__ void countClamped(std::uint32_t clamped, unsigned long long* clampedTotal)
{
    // One atomic addition for each warp, and none in the usual case that nothing was clamped.
    if (__any_sync(~0U, clamped != 0)) {
        for (int distance = warpSize / 2; distance > 0; distance /= 2)
            clamped += __shfl_down_sync(~0U, clamped, distance);
        if ((threadIdx.y * blockDim.x + threadIdx.x) % warpSize == 0)
            atomicAdd(clampedTotal, clamped);
    }
}

template <int kRows, texel::GatheringKernel Kernel>
__device__ __forceinline__ void runRows(const Kernel& kernel, const texel::Source<DeviceStorage>& source,
                                        const DeviceStorage& target, texel::OutputElement first, int endRow,
                                        std::uint32_t& clamped)
{

    typename Kernel::Gathered gathered[kRows];
    source.storage.withLoader([&](const auto& load) {
#pragma unroll
        for (int i = 0; i < kRows; ++i)
            gathered[i] =
                kernel.gather(load, {0, first.x, min(first.y + i * kBlockHeight, endRow - 1), first.z, first.size});
    });
    texel::Bits results[kRows];
    const auto finishAll = [&](texel::Encoding encoding) {
#pragma unroll
        for (int i = 0; i < kRows; ++i) {
            if (first.y + i * kBlockHeight < endRow)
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
            if (first.y + i * kBlockHeight < endRow)
                store(first.x, first.y + i * kBlockHeight, first.z, results[i]);
        }
    });
}

/// The elements of one launch.
struct Elements {
    int plane;
    texel::Int3 first, end;
    texel::Int3 size; ///< Of the target region, in texels.

    explicit Elements(const KernelCall& call)
        : plane(call.plane), first(call.first),
          end{call.elements.x, first.y + call.elements.y, first.z + call.elements.z}, size(call.target.size)
    {
    }

    dim3 grid(int rowsPerThread) const
    {
        const int rows = kBlockHeight * rowsPerThread;
        return dim3((end.x + kBlockWidth - 1) / kBlockWidth, (end.y - first.y + rows - 1) / rows, end.z - first.z);
    }

    /// The first one of this thread. It may lie beyond the end.
    __device__ __forceinline__ texel::OutputElement own(int rowsPerThread) const
    {
        return {plane, static_cast<int>(blockIdx.x * kBlockWidth + threadIdx.x),
                first.y + static_cast<int>(blockIdx.y * kBlockHeight * rowsPerThread + threadIdx.y),
                first.z + static_cast<int>(blockIdx.z), size};
    }
};

template <class Kernel>
__global__ void __launch_bounds__(kBlockWidth* kBlockHeight)
    runKernel(const TB_GRID_CONSTANT Kernel kernel, const TB_GRID_CONSTANT texel::Source<DeviceStorage> source,
              const TB_GRID_CONSTANT texel::Source<DeviceStorage> second, const TB_GRID_CONSTANT DeviceStorage target,
              Elements elements, unsigned long long* clampedTotal)
{
    const texel::OutputElement output = elements.own(kRowsPerThread<Kernel>);
    std::uint32_t clamped = 0;
    if (output.x < elements.end.x && output.y < elements.end.y) {
        if constexpr (texel::GatheringKernel<Kernel>)
            runRows<kRowsPerThread<Kernel>>(kernel, source, target, output, elements.end.y, clamped);
        else
            target.store(output.plane, output.x, output.y, output.z,
                         texel::computeElement(kernel, source, second, output, clamped));
    }
    countClamped(clamped, clampedTotal);
}

template <class Kernel>
void launchOne(const Kernel& kernel, const KernelCall& call)
{
    const Elements elements(call);
    runKernel<<<elements.grid(kRowsPerThread<Kernel>), dim3(kBlockWidth, kBlockHeight)>>>(
        kernel, sourceOver(call.source), sourceOver(call.second), DeviceStorage(call.target), elements, call.clamped);
}

/// In UsualFormats.cu. False where it has no code for the call.
bool launchForUsualFormats(const texel::Kernel& kernel, const KernelCall& call);

/// In Panorama.cu.
void launchOne(const texel::PanoramaToCube& kernel, const KernelCall& call);

// Compress.cu has these.
extern template void launchOne(const texel::EncodeBlocks<texel::BlockFamily::Bc1To5>&, const KernelCall&);
extern template void launchOne(const texel::EncodeBlocks<texel::BlockFamily::Bc6h>&, const KernelCall&);
extern template void launchOne(const texel::EncodeBlocks<texel::BlockFamily::Bc7>&, const KernelCall&);

} // namespace tb::cuda
