#pragma once

// The jobs about the benchmark's earlier runs. They have no target, and each replies with the runs that are kept then.

#include "bench/KeptRuns.h"

namespace tb {

struct JobContext;

struct ListKeptRuns {
    Path folder;
    Result<KeptRuns> run(JobContext& context) const;
};

struct KeepRun {
    Path folder;
    CopyRun added;
    /// The first of the reply is the name of the new file.
    Result<std::pair<std::string, KeptRuns>> run(JobContext& context) const;
};

struct RemoveKeptRun {
    Path folder;
    std::string file;
    Result<KeptRuns> run(JobContext& context) const;
};

} // namespace tb
