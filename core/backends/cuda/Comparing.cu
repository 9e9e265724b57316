#include "cuda/ComparingLaunches.h"
#include "cuda/DeviceStorage.cuh"

namespace tb::cuda {
namespace {

using Region = texel::Source<DeviceStorage>;

constexpr int kThreads = 256;
constexpr int kWarp = 32;
constexpr int kWarps = kThreads / kWarp;
// Blocks take tiles of this size in turn.
constexpr int kTileColumns = kWarp;
constexpr int kTileRows = 16;
constexpr int kRowsPerThread = kTileRows / kWarps;

__host__ __device__ texel::Int3 tilesOver(texel::Int3 size)
{
    return {(size.x - 1) / kTileColumns + 1, (size.y - 1) / kTileRows + 1, size.z};
}

/// Calls use(corner) for this block's tiles.
template <class Use>
__device__ __forceinline__ void forOwnTiles(texel::Int3 size, const Use& use)
{
    const texel::Int3 tiles = tilesOver(size);
    for (int tile = blockIdx.x; tile < tiles.x * tiles.y * tiles.z; tile += gridDim.x)
        use(texel::Int3{tile % tiles.x * kTileColumns, tile / tiles.x % tiles.y * kTileRows, tile / tiles.x / tiles.y});
}

/// Not inlined, since it holds a case for every shape and format.
__device__ __noinline__ texel::Double4 valuesAt(const Region& region, int x, int y, int z, bool byCodes)
{
    return texel::comparedValues(region.format.encoding, region.storage.load(0, x, y, z), byCodes);
}

/// Merges the block's sums, which consist of doubles, into those of its first thread.
template <class Sums>
__device__ __forceinline__ void mergeOverBlock(Sums& sums)
{
    struct Doubles {
        double at[sizeof(Sums) / sizeof(double)];
    };
    __shared__ Doubles ofWarps[kWarps];
    for (int distance = kWarp / 2; distance > 0; distance /= 2) {
        auto above = texel::bitCast<Doubles>(sums);
        for (double& each : above.at)
            each = __shfl_down_sync(~0U, each, distance);
        sums.merge(texel::bitCast<Sums>(above));
    }
    __syncthreads();
    if (threadIdx.x % kWarp == 0)
        ofWarps[threadIdx.x / kWarp] = texel::bitCast<Doubles>(sums);
    __syncthreads();
    for (int warp = 1; warp < kWarps && threadIdx.x == 0; ++warp)
        sums.merge(texel::bitCast<Sums>(ofWarps[warp]));
}

__global__ void __launch_bounds__(kThreads)
    totalErrors(const TB_GRID_CONSTANT Region values, const TB_GRID_CONSTANT Region reference, texel::ErrorPass pass,
                texel::ErrorSums* ofBlocks)
{
    texel::ErrorSums sums;
    forOwnTiles(values.size, [&](texel::Int3 corner) {
        const int x = corner.x + static_cast<int>(threadIdx.x) % kWarp;
        const int end = x < values.size.x ? min(corner.y + kTileRows, values.size.y) : 0;
        for (int y = corner.y + static_cast<int>(threadIdx.x) / kWarp; y < end; y += kWarps) {
            const texel::Double4 a = valuesAt(values, x, y, corner.z, pass.byCodes);
            const texel::Double4 b = valuesAt(reference, x, y, corner.z, pass.byCodes);
#pragma unroll
            for (int c = 0; c < 4; ++c) {
                if (c < values.format.channels)
                    sums.channels[c].merge(pass(a[c], b[c]));
            }
        }
    });
#pragma unroll
    for (texel::ChannelErrors& channel : sums.channels)
        mergeOverBlock(channel);
    if (threadIdx.x == 0)
        ofBlocks[blockIdx.x] = sums;
}

/// One channel of a tile and of the texels that its windows reach.
struct SsimTile {
    static constexpr int kColumns = kTileColumns + 2 * texel::kSsimReach;
    static constexpr int kRows = kTileRows + 2 * texel::kSsimReach;

    double pairs[2][kRows][kColumns]; ///< The sums, and the differences.
    double blurred[texel::kSsimMoments][kRows][kTileColumns];

    __device__ void load(const Region& first, const Region& second, const texel::SsimPass& pass, texel::Int3 corner,
                         int channel)
    {
        const double center = pass.centers.pick(channel);
        for (int index = threadIdx.x; index < kRows * kColumns; index += kThreads) {
            const int row = index / kColumns;
            const int column = index % kColumns;
            const int x = texel::mirroredInto(pass.left + corner.x + column - texel::kSsimReach, first.size.x);
            const int y = texel::mirroredInto(pass.top + corner.y + row - texel::kSsimReach, first.size.y);
            const double a = valuesAt(first, x, y, corner.z, pass.byCodes).pick(channel) - center;
            const double b = valuesAt(second, x, y, corner.z, pass.byCodes).pick(channel) - center;
            pairs[0][row][column] = a + b;
            pairs[1][row][column] = a - b;
        }
    }

    __device__ void blurRows()
    {
        const int column = static_cast<int>(threadIdx.x) % kWarp;
        for (int row = static_cast<int>(threadIdx.x) / kWarp; row < kRows; row += kWarps) {
            for (int plane = 0; plane < 2; ++plane) {
                const double* from = &pairs[plane][row][column];
                blurred[plane][row][column] = texel::ssimBlur([&](int i) { return from[i]; });
                blurred[plane + 2][row][column] = texel::ssimBlur([&](int i) { return from[i] * from[i]; });
            }
        }
    }

    __device__ double moment(int which, int column, int row) const
    {
        return texel::ssimBlur([&](int i) { return blurred[which][row + i][column]; });
    }
};

__global__ void __launch_bounds__(kThreads, 2)
    totalSsim(const TB_GRID_CONSTANT Region first, const TB_GRID_CONSTANT Region second,
              const TB_GRID_CONSTANT texel::SsimPass pass, const TB_GRID_CONSTANT Region map, texel::SsimSums* ofBlocks)
{
    __shared__ SsimTile tile;
    const int column = static_cast<int>(threadIdx.x) % kWarp;
    const int firstRow = static_cast<int>(threadIdx.x) / kWarp * kRowsPerThread;
    texel::SsimSums sums;
    forOwnTiles({pass.width, pass.height, first.size.z}, [&](texel::Int3 corner) {
        const auto isWanted = [&](int i) {
            return corner.x + column < pass.width && corner.y + firstRow + i < pass.height;
        };
        double totals[kRowsPerThread] = {};
        for (int channel = 0; channel < pass.channels; ++channel) {
            tile.load(first, second, pass, corner, channel);
            __syncthreads();
            tile.blurRows();
            __syncthreads();
#pragma unroll
            for (int i = 0; i < kRowsPerThread; ++i) {
                const auto moment = [&](int which) { return tile.moment(which, column, firstRow + i); };
                const double ssim = pass(pass.centers.pick(channel), moment(0), moment(1), moment(2), moment(3));
                totals[i] += ssim;
                if (isWanted(i))
                    sums.add(ssim);
            }
        }
#pragma unroll
        for (int i = 0; i < kRowsPerThread; ++i) {
            if (map.size.x > 0 && isWanted(i))
                map.storage.store(0, corner.x + column, corner.y + firstRow + i, corner.z,
                                  {{texel::bitCast<std::uint32_t>(pass.mapped(totals[i]))}});
        }
    });
    mergeOverBlock(sums);
    if (threadIdx.x == 0)
        ofBlocks[blockIdx.x] = sums;
}

} // namespace

int comparingBlocks(texel::Int3 size)
{
    const texel::Int3 tiles = tilesOver(size);
    return texel::lesser(tiles.x * tiles.y * tiles.z, kStatisticsBlocks);
}

LaunchStatus launchErrors(const DeviceRegion& values, const DeviceRegion& reference, const texel::ErrorPass& pass,
                          int blocks, texel::ErrorSums* ofBlocks)
{
    totalErrors<<<blocks, kThreads>>>(sourceOver(values), sourceOver(reference), pass, ofBlocks);
    return lastLaunchError();
}

LaunchStatus launchSsim(const DeviceRegion& first, const DeviceRegion& second, const texel::SsimPass& pass,
                        const DeviceRegion& map, int blocks, texel::SsimSums* ofBlocks)
{
    totalSsim<<<blocks, kThreads>>>(sourceOver(first), sourceOver(second), pass, sourceOver(map), ofBlocks);
    return lastLaunchError();
}

} // namespace tb::cuda
