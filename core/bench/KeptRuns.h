#pragma once

// The latest runs of the benchmark, as one file each in a folder. Several processes may share the folder.

#include "bench/CopyRun.h"
#include "io/InputFile.h"

namespace tb {

constexpr size_t kMostKeptRuns = 20;

struct KeptRun {
    std::string file; ///< Its name within the folder.
    CopyRun run;
};

struct KeptRuns {
    std::vector<KeptRun> runs; ///< The newest first.
    Notes notes;               ///< On files that cannot be read. Those are left alone.
};

KeptRuns readKeptRuns(const Path& folder);
/// Adds a run, and removes the oldest beyond kMostKeptRuns. Returns the name of its file, and what is kept then.
Result<std::pair<std::string, KeptRuns>> keepRun(const Path& folder, const CopyRun& run);
/// One that is gone already is no error.
Result<void> removeKeptRun(const Path& folder, const std::string& file);

} // namespace tb
