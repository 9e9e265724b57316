#include "export/ExportDestinations.h"

#include "import/InputSet.h"
#include "io/ArrayDescription.h"
#include "io/Series.h"

#include <algorithm>

namespace tb {

Result<std::vector<Path>> outdatedPaths(const ExportPlan& plan)
{
    std::vector<Path> files;
    std::ranges::transform(plan.files, std::back_inserter(files), &ExportedFile::path);
    std::vector<Path> outdated = TB_TRY(restOfOldSeries(files));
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
