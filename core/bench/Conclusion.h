#pragma once

#include "bench/CopyRun.h"

namespace tb {

struct Conclusion {
    std::vector<std::string> sentences;
    /// The host memory to upload the focus array from: the plainest that comes within 5% of the fastest.
    std::optional<MemoryKind> winner;
};

/// Says only what the run has measured. It names the focus array, or calls it "this array" if that `isOnShow`.
Conclusion conclude(const CopyRun& run, bool isOnShow = false);

} // namespace tb
