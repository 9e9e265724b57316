#pragma once

// Percentiles from histograms that narrow in on them, so that no value has to be kept or sorted.

#include "model/ValueRange.h"
#include "tensor/TensorStatistics.h"

namespace tb {

class Device;
struct Texture;

using Bins = std::array<size_t, texel::kHistogramBins>;
/// Counts the finite values, in one pass.
using CountBins = std::function<Result<Bins>(texel::Binning)>;

/// Of all channels but alpha. Both borrow their arguments.
CountBins binsOf(const Texture& texture, const Region& region, Device& device, Progress& progress);
CountBins binsOf(const MeasuredValues& values, Progress& progress);

/// The values whose ranks are nearest to two percentiles, to a hundred-thousandth of the distance between them. `all`
/// is from the least value to the greatest.
Result<ValueRange> findPercentiles(ValueRange all, ValueRange percentiles, const CountBins& countBins);

} // namespace tb
