#include "cuda/DeviceStorage.cuh"

namespace tb::cuda {
namespace {

constexpr int kBlockWidth = 32;
constexpr int kBlockHeight = 8;

template <class Kernel>
__global__ void __launch_bounds__(kBlockWidth* kBlockHeight)
    runKernel(const __grid_constant__ Kernel kernel, const __grid_constant__ texel::Source<DeviceStorage> source,
              const __grid_constant__ DeviceStorage target, int plane, texel::Int3 elements, texel::Int3 size,
              unsigned long long* clampedTotal)
{
    const texel::Site site{plane, static_cast<int>(blockIdx.x * kBlockWidth + threadIdx.x),
                           static_cast<int>(blockIdx.y * kBlockHeight + threadIdx.y), static_cast<int>(blockIdx.z),
                           size};
    std::uint32_t clamped = 0;
    if (site.x < elements.x && site.y < elements.y)
        target.store(plane, site.x, site.y, site.z, kernel(source, site, clamped));

    // One atomic addition for each warp, and none in the usual case that nothing was clamped.
    if (__any_sync(~0U, clamped != 0)) {
        for (int distance = kBlockWidth / 2; distance > 0; distance /= 2)
            clamped += __shfl_down_sync(~0U, clamped, distance);
        if (threadIdx.x == 0)
            atomicAdd(clampedTotal, clamped);
    }
}

} // namespace

const char* launchKernel(const texel::Kernel& kernel, const DeviceRegion& source, const DeviceRegion& target, int plane,
                         texel::Int3 elements, unsigned long long* clamped)
{
    const dim3 grid((elements.x + kBlockWidth - 1) / kBlockWidth, (elements.y + kBlockHeight - 1) / kBlockHeight,
                    elements.z);
    const texel::Source<DeviceStorage> input{DeviceStorage(source), source.format, source.size};
    std::visit(
        [&](const auto& each) {
            runKernel<<<grid, dim3(kBlockWidth, kBlockHeight)>>>(each, input, DeviceStorage(target), plane, elements,
                                                                 target.size, clamped);
        },
        kernel);
    return lastLaunchError();
}

const char* probeKernels()
{
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, runKernel<texel::Fill>);
    return lastLaunchError();
}

} // namespace tb::cuda
