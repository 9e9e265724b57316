#pragma once

#include "capture/Capture.h"

namespace tb {

struct SnapshotDifference {
    std::optional<Number> maxAbs = 0; ///< Empty where the two cannot be subtracted.
    std::optional<Index> index;
    std::string text; ///< Completes "Buffer 1 ".
};

/// Of one snapshot from each of two runs, which both have a file. What neither run has written does not count, nor do
/// pointers to the runs' buffers.
Result<SnapshotDifference> subtractSnapshots(const std::array<const Capture*, 2>& captures, const CapturedSnapshot& own,
                                             const CapturedSnapshot& other);

} // namespace tb
