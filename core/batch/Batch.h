#pragma once

#include "batch/BatchPlan.h"

#include <functional>
#include <vector>

namespace tb {

struct FileOutcome {
    size_t index = 0; ///< Among the plan's conversions.
    Result<Converted> result;
};

/// Does the conversion with this index. Several threads call it at once. It is called again for a file that found no
/// memory beside the others.
using FileWork = std::function<Result<Converted>(size_t index, const FileContext&)>;

/// Works on several files at once, as many as the cores and a share of the free memory allow, and makes the outputs'
/// folders where they are missing. A file that fails does not stop the others.
///
/// `tell` gets the outcomes on the calling thread, in the plan's order. After a cancellation, the call fails, and the
/// files that were not told have not been written. Without `work`, each file gets runConversion().
Result<void> runBatch(const BatchPlan& plan, Device& device, Progress& progress,
                      const std::function<void(const FileOutcome&)>& tell, const FileWork& work = {});

} // namespace tb
