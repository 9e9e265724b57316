#include "cuda/DeviceStorage.cuh"

namespace tb::cuda {
namespace {

constexpr int kGatherThreads = 256;

/// A thread for each channel of each texel, so that neighbours write neighbouring bytes.
__global__ void gatherChannels(const TB_GRID_CONSTANT texel::Gather gather, const std::byte* tensor, texel::Int3 first,
                               texel::Int3 size, unsigned channels, unsigned count, std::byte* packed)
{
    const unsigned index = blockIdx.x * kGatherThreads + threadIdx.x;
    if (index >= count)
        return;
    const unsigned row = index / channels / size.x;
    const texel::Int3 at{static_cast<int>(index / channels % size.x), first.y + static_cast<int>(row % size.y),
                         first.z + static_cast<int>(row / size.y)};
    const std::uint32_t bits = gather.channel(tensor, at, static_cast<int>(index % channels));
    if (gather.channelBytes == 4)
        reinterpret_cast<std::uint32_t*>(packed)[index] = bits;
    else if (gather.channelBytes == 2)
        reinterpret_cast<std::uint16_t*>(packed)[index] = static_cast<std::uint16_t>(bits);
    else
        packed[index] = static_cast<std::byte>(bits);
}

} // namespace

LaunchStatus launchGather(const texel::Gather& gather, const std::byte* tensor, texel::Int3 first, texel::Int3 size,
                          std::byte* packed)
{
    const unsigned channels = gather.channels == 3 ? 4 : gather.channels;
    const unsigned count = channels * size.x * size.y * size.z;
    gatherChannels<<<(count + kGatherThreads - 1) / kGatherThreads, kGatherThreads>>>(gather, tensor, first, size,
                                                                                      channels, count, packed);
    return lastLaunchError();
}

} // namespace tb::cuda
