#pragma once

#include "base/HostBuffer.h"
#include "tensor/Element.h"

#include <vector>

namespace tb {

/// Finds the rows of a picture in a run of numbers: a value is like the one that lies a row later, and unlike those
/// half a row before or after that one.
class RowLikeness {
public:
    RowLikeness() = default;
    /// `channels` numbers make one texel, and each is compared only with its own channel.
    RowLikeness(Bytes bytes, ElementType type, size_t channels);

    /// Whether values that lie so many texels apart stand out as alike.
    bool isRowLength(size_t texels) const;
    /// The likeliest of the lengths that divide `total`, among the multiples of `unit` above it.
    std::optional<size_t> findRowLength(size_t total, size_t unit = 1) const;

private:
    /// The mean difference. NaN where the run is too short for it.
    double distanceAt(size_t texels) const;
    bool standsOut(size_t texels, size_t unit) const;

    std::vector<double> m_values;
    size_t m_channels = 1;
};

} // namespace tb
