#include "engine/jobs/BatchJobs.h"

#include "engine/JobContext.h"

namespace tb {

Result<BatchPlan> PlanBatch::run(JobContext& /*context*/) const
{
    return planBatch(pattern);
}

Result<void> RunBatch::run(JobContext& context) const
{
    return runBatch(plan, context.device, context.progress, context.report);
}

} // namespace tb
