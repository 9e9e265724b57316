#pragma once

#include "batch/Batch.h"

namespace tb {

struct JobContext;

/// It has no target.
struct PlanBatch {
    Conversion pattern;
    Result<BatchPlan> run(JobContext& context) const;
};

/// Its target is a device. It reports a FileOutcome for each file.
struct RunBatch {
    BatchPlan plan;
    Result<void> run(JobContext& context) const;
};

} // namespace tb
