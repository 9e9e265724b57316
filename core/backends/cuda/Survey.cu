#include "cuda/DeviceStorage.cuh"

namespace tb::cuda {
namespace {

constexpr int kThreads = 256;
constexpr int kWarp = 32;

__device__ texel::ChannelSums fromLaneAbove(const texel::ChannelSums& sums, int distance)
{
    const auto take = [distance](auto value) { return __shfl_down_sync(~0U, value, distance); };
    return {take(sums.lowest), take(sums.highest), take(sums.sum), take(sums.nans), take(sums.infinities)};
}

/// Each warp takes whole rows and leaves sums of its own, which the host adds up in a fixed order: atomic additions
/// would make the mean differ from run to run.
__global__ void __launch_bounds__(kThreads) surveyRows(const __grid_constant__ texel::Source<DeviceStorage> source,
                                                       texel::Binning binning, SurveyResults* results)
{
    __shared__ unsigned counts[4][texel::kHistogramBins];
    static_assert(kThreads == texel::kHistogramBins);
    for (int c = 0; c < 4; ++c)
        counts[c][threadIdx.x] = 0;
    __syncthreads();

    const int warp = static_cast<int>(blockIdx.x * kThreads + threadIdx.x) / kWarp;
    const int lane = static_cast<int>(threadIdx.x) % kWarp;
    texel::ChannelSums sums[4];
    for (int row = warp; row < source.size.y * source.size.z; row += kSurveyWarps) {
        for (texel::Int3 at{lane, row % source.size.y, row / source.size.y}; at.x < source.size.x; at.x += kWarp)
            texel::surveyTexel(source, at, binning, sums, [&](int c, int bin) { atomicAdd(&counts[c][bin], 1); });
    }
    __syncthreads();

#pragma unroll
    for (int c = 0; c < 4; ++c) {
        for (int distance = kWarp / 2; distance > 0; distance /= 2)
            sums[c].merge(fromLaneAbove(sums[c], distance));
        if (lane == 0)
            results->sums[warp][c] = sums[c];
        if (counts[c][threadIdx.x] != 0)
            atomicAdd(&results->counts[c][threadIdx.x], counts[c][threadIdx.x]);
    }
}

} // namespace

const char* launchSurvey(const DeviceRegion& source, texel::Binning binning, SurveyResults* results)
{
    const texel::Source<DeviceStorage> input{DeviceStorage(source), source.format, source.size};
    surveyRows<<<kSurveyWarps * kWarp / kThreads, kThreads>>>(input, binning, results);
    return lastLaunchError();
}

} // namespace tb::cuda
