#include "cuda/DeviceStorage.cuh"

namespace tb::cuda {
namespace {

constexpr int kThreads = 256;
constexpr int kWarp = 32;
constexpr int kWarps = kThreads / kWarp;
/// A thread loads this many rows at once, which keeps the memory busy and suits the arrays' tiled layout.
constexpr int kTileRows = 8;
constexpr int kTileColumns = 128;

/// Calls use(bits) for this thread's share of the texels. Warps take tiles in turn.
template <class Use>
__device__ __forceinline__ void forOwnTexels(const texel::Source<DeviceStorage>& source, const Use& use)
{
    const texel::Int3 size = source.size;
    const unsigned across = (size.x + kTileColumns - 1) / kTileColumns;
    const unsigned down = (size.y + kTileRows - 1) / kTileRows;
    for (unsigned tile = blockIdx.x * kWarps + threadIdx.x / kWarp; tile < across * down * size.z;
         tile += gridDim.x * kWarps) {
        const int left = static_cast<int>(tile % across) * kTileColumns;
        const int top = static_cast<int>(tile / across % down) * kTileRows;
        const int z = static_cast<int>(tile / across / down);
        for (int x = left + static_cast<int>(threadIdx.x) % kWarp; x < min(left + kTileColumns, size.x); x += kWarp) {
            texel::Bits rows[kTileRows];
            source.storage.withLoader([&](const auto& load) {
#pragma unroll
                for (int i = 0; i < kTileRows; ++i)
                    rows[i] = load(x, min(top + i, size.y - 1), z);
            });
#pragma unroll
            for (int i = 0; i < kTileRows; ++i) {
                if (top + i < size.y)
                    use(rows[i]);
            }
        }
    }
}

__device__ texel::ChannelSums fromLaneAbove(const texel::ChannelSums& sums, int distance)
{
    const auto take = [distance](auto value) { return __shfl_down_sync(~0U, value, distance); };
    return {take(sums.lowest),       take(sums.highest), take(sums.sum),
            take(sums.sumOfSquares), take(sums.nans),    take(sums.infinities)};
}

/// Four floats, the heaviest texels, get code of their own, in which the choices of format fold away.
template <bool IsFourFloats>
__device__ __forceinline__ texel::Source<DeviceStorage> withKnownFormat(texel::Source<DeviceStorage> source)
{
    if constexpr (IsFourFloats) {
        source.format.encoding = texel::Encoding::F32;
        source.format.channels = 4;
        source.storage.linear.planes[0].elementBytes = sizeof(float4);
    }
    return source;
}

/// Each block leaves sums of its own, which are then added up in a fixed order: atomic additions would make the mean
/// differ from run to run.
template <bool IsFourFloats>
__global__ void __launch_bounds__(kThreads, 2) totalCodes(const TB_GRID_CONSTANT texel::Source<DeviceStorage> any,
                                                          texel::StatisticsPass pass, StatisticsResults* results)
{
    const auto source = withKnownFormat<IsFourFloats>(any);
    texel::ChannelSums sums[4];
    forOwnTexels(source, [&](const texel::Bits& bits) { pass.total(source.format, bits, sums); });

    __shared__ alignas(texel::ChannelSums) unsigned char memory[kWarps * sizeof sums];
    auto* ofWarps = reinterpret_cast<texel::ChannelSums*>(memory);
#pragma unroll
    for (int c = 0; c < 4; ++c) {
        for (int distance = kWarp / 2; distance > 0; distance /= 2)
            sums[c].merge(fromLaneAbove(sums[c], distance));
        if (threadIdx.x % kWarp == 0)
            ofWarps[threadIdx.x / kWarp * 4 + c] = sums[c];
    }
    __syncthreads();
    if (threadIdx.x < 4) {
        texel::ChannelSums total;
        for (int warp = 0; warp < kWarps; ++warp)
            total.merge(ofWarps[warp * 4 + threadIdx.x]);
        results->ofBlocks[blockIdx.x][threadIdx.x] = total;
    }
}

/// A warp for each channel.
__global__ void totalBlocks(bool isFirst, StatisticsResults* results)
{
    texel::ChannelSums sums;
#pragma unroll
    for (int block = 0; block < kStatisticsBlocks; block += kWarp) {
        if (block + threadIdx.x < kStatisticsBlocks)
            sums.merge(results->ofBlocks[block + threadIdx.x][threadIdx.y]);
    }
    for (int distance = kWarp / 2; distance > 0; distance /= 2)
        sums.merge(fromLaneAbove(sums, distance));
    if (threadIdx.x != 0)
        return;
    if (!isFirst)
        sums.merge(results->sums[threadIdx.y]);
    results->sums[threadIdx.y] = sums;
}

template <bool IsFourFloats>
__global__ void __launch_bounds__(kThreads, 4) countCodes(const TB_GRID_CONSTANT texel::Source<DeviceStorage> any,
                                                          texel::StatisticsPass pass, StatisticsResults* results)
{
    const auto source = withKnownFormat<IsFourFloats>(any);
    __shared__ unsigned counts[4][texel::kHistogramBins];
    static_assert(kThreads == texel::kHistogramBins);
    for (int c = 0; c < 4; ++c)
        counts[c][threadIdx.x] = 0;
    __syncthreads();
    forOwnTexels(source, [&](const texel::Bits& bits) {
        pass.count(source.format, bits, [&](int c, int bin) { atomicAdd(&counts[c][bin], 1); });
    });
    __syncthreads();
    for (int c = 0; c < 4; ++c) {
        if (counts[c][threadIdx.x] != 0)
            atomicAdd(&results->counts[c][threadIdx.x], counts[c][threadIdx.x]);
    }
}

template <class Word>
__device__ __forceinline__ double valueOfElement(texel::ElementType type, Word bits)
{
    using texel::ElementType;
    if constexpr (sizeof(Word) == 8) {
        if (type == ElementType::F64)
            return texel::bitCast<double>(bits);
    } else if constexpr (sizeof(Word) == 4) {
        if (type == ElementType::F32)
            return texel::bitCast<float>(bits);
    } else if (type == ElementType::Bool || type >= ElementType::F8E4M3) {
        const std::uint32_t shown = texel::ElementView{type}.shown(reinterpret_cast<const std::byte*>(&bits), 0);
        if (type == ElementType::BF16)
            return texel::bitCast<float>(shown);
        return type == ElementType::Bool ? shown : texel::halfToFloat(shown);
    }
    return type >= ElementType::I8 ? static_cast<double>(static_cast<std::make_signed_t<Word>>(bits))
                                   : static_cast<double>(bits);
}

/// One pass serves the copy and the totals, because each launch takes the GPU from the program that is being watched.
template <class Word>
__global__ void __launch_bounds__(kThreads, 4)
    packElements(const TB_GRID_CONSTANT texel::Strided layout, const std::byte* source, Word* packed,
                 texel::ChannelSums* ofBlocks)
{
    constexpr int kPerVector = sizeof(uint4) / sizeof(Word);
    const size_t thread = blockIdx.x * kThreads + threadIdx.x;
    const size_t threads = gridDim.x * kThreads;
    const size_t vectors = layout.isPacked() && layout.offset % sizeof(uint4) == 0 ? layout.count / kPerVector : 0;
    texel::ChannelSums sums;
    // A thread loads several at once, which keeps the memory busy.
    constexpr int kAtOnce = 4;
    for (size_t first = thread; first < vectors; first += kAtOnce * threads) {
        uint4 loaded[kAtOnce];
#pragma unroll
        for (int i = 0; i < kAtOnce; ++i)
            loaded[i] = reinterpret_cast<const uint4*>(source + layout.offset)[min(first + i * threads, vectors - 1)];
#pragma unroll
        for (int i = 0; i < kAtOnce; ++i) {
            if (first + i * threads >= vectors)
                break;
            reinterpret_cast<uint4*>(packed)[first + i * threads] = loaded[i];
            Word words[kPerVector];
            memcpy(words, &loaded[i], sizeof words);
#pragma unroll
            for (const Word word : words)
                sums.add(valueOfElement(layout.type, word));
        }
    }
    for (size_t index = vectors * kPerVector + thread; index < layout.count; index += threads) {
        const Word word = texel::loadElement<Word>(source + layout.offsetOf(index));
        packed[index] = word;
        sums.add(valueOfElement(layout.type, word));
    }

    __shared__ alignas(texel::ChannelSums) unsigned char memory[kWarps * sizeof sums];
    auto* ofWarps = reinterpret_cast<texel::ChannelSums*>(memory);
    for (int distance = kWarp / 2; distance > 0; distance /= 2)
        sums.merge(fromLaneAbove(sums, distance));
    if (threadIdx.x % kWarp == 0)
        ofWarps[threadIdx.x / kWarp] = sums;
    __syncthreads();
    if (threadIdx.x != 0)
        return;
    for (int warp = 1; warp < kWarps; ++warp)
        sums.merge(ofWarps[warp]);
    ofBlocks[blockIdx.x] = sums;
}

} // namespace

LaunchStatus launchPacking(const texel::Strided& layout, const std::byte* source, std::byte* packed,
                           texel::ChannelSums* ofBlocks)
{
    const auto launch = [&](auto word) {
        packElements<<<kStatisticsBlocks, kThreads>>>(layout, source, reinterpret_cast<decltype(word)*>(packed),
                                                      ofBlocks);
    };
    switch (layout.elementBytes) {
    case 1: launch(std::uint8_t()); break;
    case 2: launch(std::uint16_t()); break;
    case 4: launch(std::uint32_t()); break;
    default: launch(std::uint64_t());
    }
    return lastLaunchError();
}

LaunchStatus launchStatistics(const DeviceRegion& source, const texel::StatisticsPass& pass, bool isFirst,
                              StatisticsResults* results)
{
    const bool isFourFloats = source.format.encoding == texel::Encoding::F32 && source.format.channels == 4;
    if (pass.isCounting()) {
        if (isFirst)
            cudaMemsetAsync(results->counts, 0, sizeof results->counts);
        (isFourFloats ? countCodes<true> : countCodes<false>)<<<kStatisticsBlocks, kThreads>>>(sourceOver(source), pass,
                                                                                               results);
    } else {
        (isFourFloats ? totalCodes<true> : totalCodes<false>)<<<kStatisticsBlocks, kThreads>>>(sourceOver(source), pass,
                                                                                               results);
        totalBlocks<<<1, dim3(kWarp, 4)>>>(isFirst, results);
    }
    return lastLaunchError();
}

} // namespace tb::cuda
