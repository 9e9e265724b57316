#include "engine/jobs/KeptRunJobs.h"

namespace tb {

Result<KeptRuns> ListKeptRuns::run(JobContext& /*context*/) const
{
    return readKeptRuns(folder);
}

Result<std::pair<std::string, KeptRuns>> KeepRun::run(JobContext& /*context*/) const
{
    const std::string file = TB_TRY(attempting("keep the run", keepRun(folder, added)));
    return std::pair(file, readKeptRuns(folder));
}

Result<KeptRuns> RemoveKeptRun::run(JobContext& /*context*/) const
{
    TB_TRY(removeKeptRun(folder, file));
    return readKeptRuns(folder);
}

} // namespace tb
