#include "bench/KeptRuns.h"

#include "io/Folders.h"
#include "io/OutputSet.h"

#include <algorithm>
#include <chrono>

namespace tb {

KeptRuns readKeptRuns(const Path& folder)
{
    std::vector<Path> files = entriesMatching(folder, "run-*.json");
    std::ranges::sort(files, std::greater());
    KeptRuns kept;
    for (const Path& file : files) {
        if (Result<CopyRun> run = readCopyRun(file))
            kept.runs.push_back({file.filename().string(), std::move(*run)});
        else
            kept.notes.emplace_back(run.error().message());
    }
    return kept;
}

Result<std::pair<std::string, KeptRuns>> keepRun(const Path& folder, const CopyRun& run)
{
    std::error_code error;
    if (create_directories(folder, error); error)
        return fail(ErrorKind::WriteFailed, "{}: {}.", folder.string(), error.message());
    // The names sort by age.
    const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
    const std::string file = fmt::format("run-{:020}.json", now.count());
    TB_TRY(writeTextFile(folder / file, copyRunToJson(run), IfExists::Refuse));

    KeptRuns kept = readKeptRuns(folder);
    size_t others = 0;
    for (KeptRun& each : std::exchange(kept.runs, {})) {
        if (each.file == file || ++others < kMostKeptRuns)
            kept.runs.push_back(std::move(each));
        else
            TB_TRY(removeKeptRun(folder, each.file));
    }
    return std::pair(file, std::move(kept));
}

Result<void> removeKeptRun(const Path& folder, const std::string& file)
{
    std::error_code error;
    if (remove(folder / file, error); error)
        return fail(ErrorKind::WriteFailed, "{} cannot be removed: {}.", (folder / file).string(), error.message());
    return {};
}

} // namespace tb
