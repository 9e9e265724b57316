#include "batch/BatchPlan.h"

#include "batch/NameFields.h"
#include "import/FileOrder.h"
#include "import/InputSet.h"
#include "io/Folders.h"

#include <filesystem>
#include <set>
#include <string>
#include <utility>

namespace tb {
namespace {

Result<std::vector<Path>> imagesMatching(const Path& folder, const std::string& wildcards, bool isRaw, Notes& notes)
{
    const std::string shown = folder.empty() ? "." : folder.string();
    std::error_code error;
    if (const std::filesystem::directory_iterator first(shown, error); error)
        return Failure(Error{ErrorKind::UnreadableFile, error.message() + ".", "read the folder " + shown});
    std::vector<Path> entries = entriesMatching(folder, wildcards.c_str());
    sortNaturally(entries);
    std::vector<Path> images;
    std::vector<Path> folders;
    std::vector<Path> others;
    for (const Path& entry : entries) {
        if (entry.filename().string().starts_with('.'))
            continue;
        if (std::error_code ignored; is_directory(entry, ignored))
            folders.push_back(entry);
        else
            (isTakenFromFolder(entry, isRaw) ? images : others).push_back(entry);
    }
    if (images.empty())
        return fail(ErrorKind::UnreadableFile, "The folder {} holds no images{}.{}", shown,
                    wildcards == "*" ? "" : " that match " + wildcards,
                    folders.empty() ? "" : " A batch does not look into subfolders.");
    if (!others.empty())
        notes.push_back(fmt::format("Skipped, as not images: {}.", fileNames(others)));
    if (!folders.empty())
        notes.push_back(fmt::format("Skipped, as subfolders: {}.", fileNames(folders)));
    return images;
}

/// In the order given. A file that is named twice counts once.
Result<std::vector<Path>> listBatchInputs(const ImportRequest& request, Notes& notes)
{
    const bool isRaw = request.reading.raw.has_value();
    std::vector<Path> files;
    std::set<Path> seen;
    for (const Path& input : request.inputs) {
        std::error_code ignored;
        std::vector<Path> found{input};
        if (is_directory(input, ignored))
            found = TB_TRY(imagesMatching(input, "*", isRaw, notes));
        else if (input.filename().string().find_first_of("*?[") != std::string::npos && !exists(input, ignored))
            found = TB_TRY(imagesMatching(input.parent_path(), input.filename(), isRaw, notes));
        for (const Path& file : found) {
            if (seen.insert(weakly_canonical(absolute(file, ignored).parent_path(), ignored) / file.filename()).second)
                files.push_back(file);
        }
    }
    return files;
}

/// `blank` has no inputs.
Result<Conversion> conversionOfInput(const Conversion& blank, const Path& input, FileClaims& claims)
{
    Conversion conversion = blank;
    conversion.input.inputs = {input};
    conversion.output.path = fillFields(blank.output.path.native(), input);
    claims.addReader(input, input);
    const auto fill = [&](const std::string& pattern) {
        std::string word = fillFields(pattern, input);
        if (const Path file = fileNamedBy(word); !file.empty())
            claims.addReader(file, input);
        return word;
    };
    for (Edit& step : conversion.steps)
        step = TB_TRY(attempting(fmt::format("do the step {} for {}", step.name(), input.string()),
                                 withChangedWords(step, fill)));
    return conversion;
}

} // namespace

Result<BatchPlan> planBatch(const Conversion& pattern)
{
    if (pattern.input.inputs.empty() || !assignedFiles(pattern.input).empty())
        return fail(ErrorKind::BadArgument,
                    "A batch takes files or folders as inputs, and makes one array of each file.");
    const Path& output = pattern.output.path;
    TB_TRY(attempting(fmt::format("write {}", output.string()), encoderFor(output)));
    BatchPlan plan;
    const std::vector<Path> inputs = TB_TRY(listBatchInputs(pattern.input, plan.notes));
    if (inputs.size() > 1 && !hasFields(output.native()))
        return fail(ErrorKind::BadArgument,
                    "All {} inputs would be saved as {}. Put {{name}} into that, which stands for each input's name.",
                    inputs.size(), output.string());

    Conversion blank = pattern;
    blank.input.inputs = {};
    for (const Path& input : inputs)
        plan.conversions.push_back(TB_TRY(conversionOfInput(blank, input, plan.claims)));
    for (size_t index = 0; index < inputs.size(); ++index) {
        const Path& path = plan.conversions[index].output.path;
        TB_TRY(plan.claims.addWriter(path, inputs[index]));
        if (std::error_code ignored; exists(path, ignored))
            plan.existing.push_back(index);
    }
    return plan;
}

} // namespace tb
