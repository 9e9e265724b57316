#pragma once

#include "capture/RecordText.h"

namespace tb {

/// Why the copy in a record of a failure was refused.
std::vector<Problem> copyProblems(const CaptureRecord& failure, const ResourceLookup& lookUp);

} // namespace tb
