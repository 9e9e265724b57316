#include "export/ExportDestinations.h"

#include "io/ArrayDescription.h"
#include "io/FileNames.h"
#include "io/Series.h"

#include <algorithm>

namespace tb {
namespace {

Result<std::vector<Path>> restOfOldSave(const ExportPlan& plan)
{
    std::map<size_t, std::vector<Path>> levels;
    for (const ExportedFile& file : plan.files)
        levels[file.level].push_back(file.path);
    std::vector<Path> rest;
    std::error_code ignored;
    if (plan.hasLevelFiles())
        rest = TB_TRY(restOfOldLevels(plan.levelsName, levels.size(), exists(plan.files.back().path, ignored)));
    for (const auto& [level, series] : levels) {
        const std::vector<Path> more = TB_TRY(restOfOldSeries(series));
        rest.insert(rest.end(), more.begin(), more.end());
    }
    return rest;
}

} // namespace

Result<std::vector<Path>> outdatedPaths(const ExportPlan& plan)
{
    std::vector<Path> files;
    std::ranges::transform(plan.files, std::back_inserter(files), &ExportedFile::path);
    std::vector<Path> outdated = TB_TRY(restOfOldSave(plan));
    if (plan.encoder->hasDescriptionFile)
        files.clear();
    files.insert(files.end(), outdated.begin(), outdated.end());
    for (const Path& file : files) {
        if (hasDescriptionBeside(file))
            outdated.push_back(rawDescriptionPath(file));
    }
    return outdated;
}

Result<void> checkDestinations(const ExportPlan& plan)
{
    Notes ignored;
    TB_TRY(beginSave(plan, ignored));
    return {};
}

Result<OutputSet> beginSave(const ExportPlan& plan, Notes& notes)
{
    for (const Path& path : writtenPaths(plan))
        TB_TRY(checkDestination(path, replaceIf(plan.replace)));
    OutputSet files(replaceIf(plan.replace));
    const std::vector<Path> outdated = TB_TRY(outdatedPaths(plan));
    for (const Path& path : outdated)
        TB_TRY(files.addRemoval(path));
    if (!outdated.empty())
        notes.push_back(fmt::format("Removed, as the rest of what this save replaces: {}.", fileNames(outdated)));
    return files;
}

} // namespace tb
