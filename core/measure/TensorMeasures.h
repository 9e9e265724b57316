#pragma once

// Statistics of tensors' own values, in the forms that those of arrays have.

#include "measure/Statistics.h"
#include "tensor/TensorStatistics.h"

namespace tb {

Result<Statistics> computeStatistics(const MeasuredValues& values, bool withHistogram, Progress& progress);
ChannelStatistics statisticsOf(const Moments& moments, ElementType type);

/// Each label of the first channel with its count, in rising order.
Result<std::vector<std::pair<std::string, size_t>>> countLabels(const Texture& texture, const Region& region,
                                                                Device& device, Progress& progress);
Result<std::vector<std::pair<std::string, size_t>>> countLabels(const MeasuredValues& values, Progress& progress);

/// With histograms, and the counts of labels. It takes the tensor's values where the texels hold less, and all of them
/// where there is no region.
Result<Statistics> measureExactly(const Texture& texture, const std::optional<Region>& region, Device& device,
                                  Progress& progress);

} // namespace tb
