#pragma once

// Figures over all values of a tensor, in their own type. They are found on the host, as the tensor streams by.

#include "tensor/Slice.h"
#include "texel/RawStatistics.h"

namespace tb {

/// All but the two counts are over the finite values.
struct Moments {
    Number lowest = INFINITY;
    Number highest = -INFINITY;
    Number mean = 0;
    Number squares = 0; ///< Of the distances to the mean.
    size_t finite = 0;
    size_t nans = 0;
    size_t infinities = 0;

    void merge(const Moments& other);
    double deviation() const { return static_cast<double>(std::sqrt(squares / static_cast<Number>(finite))); }
};

/// A tensor of real values, with the axis whose elements are told apart.
struct MeasuredValues {
    Tensor tensor;
    std::optional<size_t> channelAxis;

    size_t channels() const { return channelAxis ? tensor.info().shape[*channelAxis] : 1; }
};

/// All of a slice's tensor, by the slicing's channel axis. Of complex values it takes the part that is shown; both
/// parts are two channels.
MeasuredValues valuesOf(const TensorSlice& slice);

/// One for each channel.
Result<std::vector<Moments>> measureMoments(const MeasuredValues& values, Progress& progress);
/// For each channel, texel::kHistogramBins counts of its finite values.
Result<std::vector<std::vector<size_t>>> countInBins(const MeasuredValues& values, texel::Binning binning,
                                                     Progress& progress);

/// More different values than this are no labels.
constexpr size_t kMostLabels = 1 << 16;
/// How often each value occurs, NaN aside, added to `counts`. Fails beyond kMostLabels.
Result<std::map<Number, size_t>> countLabels(const Tensor& tensor, Progress& progress,
                                             std::map<Number, size_t> counts = {});

/// The position in C order of the first, or else the last, element from `first` up to `end` that `matches`. Both parts
/// of a complex value are tried.
Result<std::optional<size_t>> findElement(const Tensor& tensor, size_t first, size_t end, bool takesLast,
                                          const std::function<bool(double)>& matches, Progress& progress);

} // namespace tb
