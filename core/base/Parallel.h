#pragma once

#include "base/Error.h"

#include <cstddef>
#include <functional>

namespace tb {

/// The number of threads that parallelFor can keep busy.
size_t hardwareThreads();

/// Calls body(begin, end) over disjoint ranges that cover [0, count), on several threads, and waits for all of them.
/// Ranges hold about `grain` items, so work of one grain or less stays on the calling thread.
void parallelFor(size_t count, size_t grain, const std::function<void(size_t, size_t)>& body);
/// The same for work that can fail. No range is begun after a failure, and the first error is returned.
Result<void> tryInParallel(size_t count, size_t grain, const std::function<Result<void>(size_t, size_t)>& body);

} // namespace tb
