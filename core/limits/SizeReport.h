#pragma once

#include "limits/MoreLayers.h"

namespace tb {

/// Questions that are answered together, for one reading of the free memory.
struct SizeQuestions {
    std::vector<SizeQuestion> questions; ///< One alone is answered for every goal, and several for their first.
    std::optional<Descriptor> array;     ///< To find more layers for.
    bool isArrayInRoom = false;          ///< As for findMoreLayers().
};

struct SizeReport {
    std::vector<std::pair<Shape, Result<std::vector<LargestArray>>>> sizes;
    std::optional<MoreLayers> more;
};

/// `device` is null for a profile.
Result<SizeReport> reportSizes(const SizeQuestions& asked, const Limits& limits, Device* device);

} // namespace tb
