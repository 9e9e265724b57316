#include "engine/jobs/ProgramJobs.h"

#include "capture/SavedRun.h"
#include "capture/Timeline.h"
#include "engine/JobContext.h"

namespace tb {

Result<KernelReport> CompileKernel::run(JobContext& context) const
{
    return compileUserKernel(source, textures, context.progress);
}

Result<Exit> RecordCapture::run(JobContext& context) const
{
    return recordCapture(request, context.progress);
}

Result<void> SaveRun::run(JobContext& context) const
{
    return attempting("save the run", saveRun(capture, request, context.progress));
}

} // namespace tb
