#pragma once

#include "bench/CopyRun.h"

#include <functional>

namespace tb {

class Progress;

/// Runs the plan, and calls `report` with the run so far after each measurement and at the end. With a `peer`, copies
/// from it are timed too. Returns notes on what was left out, as for lack of memory. The device's settings are put back
/// afterwards.
Result<Notes> runCopyBenchmark(Device& device, Device* peer, const CopyPlan& plan,
                               const std::function<void(const CopyRun&)>& report, Progress& progress);

} // namespace tb
