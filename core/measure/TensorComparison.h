#pragma once

// Comparisons of tensors' own values, in the form that those of arrays have.

#include "measure/Compare.h"
#include "tensor/Slice.h"
#include "tensor/TensorDifference.h"

namespace tb {

/// Two tensors that areComparable(), or the same part of each.
class TensorPair {
public:
    TensorPair(const TensorSlice& first, const Tensor& second);

    /// What lies under a region of the first one's array, in all channels: of its slice, or of every slice.
    Result<TensorPair> within(const Region& region, bool ofEverySlice) const;

    /// The request's region and listing are not used. The similarity has no SSIM yet. The worst value's index and
    /// place are of the whole tensor.
    Result<Comparison> compare(const ComparisonRequest& request, Progress& progress) const;
    /// Completes what compare() gave. Each plane along the slicing's x and y is an image. Complex tensors have none.
    Result<void> addSsim(Comparison& comparison, Device& device, Progress& progress) const;

private:
    SliceInfo m_slice;
    std::array<Tensor, 2> m_parts; ///< Of one shape.
    Index m_corner;                ///< Of the parts, in the whole tensor.
};

} // namespace tb
