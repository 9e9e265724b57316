#pragma once

#include "document/Texture.h"
#include "workflows/view/ViewSettings.h"

namespace tb {

/// Over the values that a fetch gives, decoded for block and YUV formats. Without finite values, the three are NaN.
struct ChannelStatistics {
    double lowest = 0;
    double highest = 0;
    double mean = 0;
    size_t nans = 0;
    size_t infinities = 0;
    std::vector<size_t> histogram;
};

struct Statistics {
    std::vector<ChannelStatistics> channels;
    /// Of the finite values of all channels but alpha; the histograms span it. Empty if there are none.
    std::optional<ValueRange> range;
};

/// Computed on the device. A histogram takes a second pass.
Result<Statistics> computeStatistics(const Texture& texture, const Region& region, bool withHistogram, Device& device,
                                     Progress& progress);

/// Black and white points that show the first level neither all black nor all white; empty where the type's own will
/// do.
Result<std::optional<ValueRange>> findAutoRange(const Texture& texture, Device& device, Progress& progress);

} // namespace tb
