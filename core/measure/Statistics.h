#pragma once

#include "base/Progress.h"
#include "model/Layout.h"
#include "model/ValueRange.h"
#include "texel/RawStatistics.h"

namespace tb {

class Device;
class PixelWork;
struct Texture;

/// Over the values that a fetch gives, decoded for block and YUV formats. Without finite values, the four are NaN.
struct ChannelStatistics {
    double lowest = 0;
    double highest = 0;
    double mean = 0;
    double deviation = 0; ///< The standard deviation.
    size_t nans = 0;
    size_t infinities = 0;
    std::vector<size_t> histogram;
    std::array<std::string, 2> exactEnds; ///< The lowest and the highest, where they are a tensor's. Else empty.
};

struct Statistics {
    std::vector<ChannelStatistics> channels;
    /// Of the finite values of all channels but alpha; the histograms span it. Empty if there are none.
    std::optional<ValueRange> range;
    std::vector<std::pair<std::string, size_t>> labels; ///< With their counts, where they were asked for.
};

/// Device::gatherStatistics() for any region of any format, in pieces that can be cancelled.
Result<texel::RawStatistics> gatherStatistics(const Texture& texture, const Region& region, texel::Binning binning,
                                              PixelWork& work);

/// Whether the codes of the first channel of the finest level lie within those of an integer format.
Result<bool> codesFit(const Texture& texture, Format integers, PixelWork& work);

enum class SearchOrder : std::uint8_t { Forward, Backward };

/// The first texel, in memory order or against it, of those that make `holds` true for the statistics of a region with
/// them in it. It takes the longer the farther that texel is.
Result<std::optional<texel::Int3>> findFirst(const Texture& texture, Region region,
                                             const std::function<bool(const texel::RawStatistics&)>& holds,
                                             PixelWork& work, SearchOrder order = SearchOrder::Forward);

/// Computed on the device. A histogram takes a second pass.
Result<Statistics> computeStatistics(const Texture& texture, const Region& region, bool withHistogram, Device& device,
                                     Progress& progress);

} // namespace tb
