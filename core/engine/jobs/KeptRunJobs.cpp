#include "engine/jobs/KeptRunJobs.h"

namespace tb {

Result<KeptRuns> ListKeptRuns::run(JobContext& /*context*/) const
{
    return readKeptRuns(folder);
}

Result<std::pair<std::string, KeptRuns>> KeepRun::run(JobContext& /*context*/) const
{
    return attempting("keep the run", keepRun(folder, added));
}

Result<KeptRuns> RemoveKeptRun::run(JobContext& /*context*/) const
{
    TB_TRY(removeKeptRun(folder, file));
    return readKeptRuns(folder);
}

} // namespace tb
