#include "import/ArraySource.h"

#include "document/Texture.h"
#include "import/Import.h"
#include "import/InputSet.h"
#include "import/Samples.h"

#include <sys/stat.h>

#include <algorithm>

namespace tb {
namespace {

/// FNV-1a. Unlike std::hash, it is the same in every release.
std::uint64_t stampOf(const Path& file)
{
    struct stat status{};
    stat(file.c_str(), &status);
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char letter : fmt::format("{} {} {} {}", file.filename().string(), status.st_size, status.st_mtim.tv_sec,
                                         status.st_mtim.tv_nsec))
        hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
    return hash;
}

/// As deep as an import looks: into a folder's subfolders.
std::uint64_t stampsWithin(const Path& input, int levels)
{
    std::error_code error;
    if (levels == 0 || !is_directory(input, error))
        return stampOf(input);
    std::uint64_t sum = 0;
    for (std::filesystem::directory_iterator entry(input, error), end; !error && entry != end; entry.increment(error))
        sum += stampsWithin(entry->path(), levels - 1);
    return sum;
}

std::uint64_t stampsOfRead(const Path& input, bool isRaw)
{
    std::error_code error;
    if (!is_directory(input, error))
        return stampOf(input);
    std::vector<Path> files;
    std::vector<Path> folders;
    for (std::filesystem::directory_iterator entry(input, error), end; !error && entry != end; entry.increment(error)) {
        std::error_code ignored;
        (entry->is_directory(ignored) ? folders : files).push_back(entry->path());
    }
    if (!folders.empty() &&
        std::ranges::any_of(files, [&](const Path& file) { return isTakenFromFolder(file, isRaw); }))
        folders.clear();
    std::uint64_t sum = 0;
    for (const Path& file : files)
        sum += stampOf(file);
    for (const Path& folder : folders)
        sum += stampsWithin(folder, 1);
    return sum;
}

} // namespace

Result<LoadedArray> loadArray(const ArraySource& source, Device& device, Progress& progress,
                              const std::shared_ptr<ReadAhead>& readAhead, const RegionLoaded& loaded)
{
    if (const auto* request = std::get_if<ImportRequest>(&source)) {
        progress.beginStage("Reading headers");
        ImportPlan plan = TB_TRY(planImport(*request, device.limits()));
        plan.readAhead = readAhead;
        return runImport(plan, device, progress, loaded);
    }
    if (const auto* sample = std::get_if<Sample>(&source))
        return makeSample(*sample, device, progress);
    const auto& blank = std::get<ArrayDescription>(source);
    const ArrayPtr array = TB_TRY(device.create(blank.descriptor));
    return LoadedArray{{array, blank.tags}, {}};
}

std::vector<Path> inputsOf(const std::optional<ArraySource>& source)
{
    const auto* request = source ? std::get_if<ImportRequest>(&*source) : nullptr;
    if (request == nullptr)
        return {};
    std::vector<Path> inputs = request->inputs;
    for (const Path& file : assignedFiles(*request)) {
        if (std::ranges::count(inputs, file) == 0)
            inputs.push_back(file);
    }
    return inputs;
}

std::uint64_t fingerprintOf(const ArraySource& source)
{
    std::uint64_t sum = 0;
    for (const Path& input : inputsOf(source))
        sum += stampsWithin(input, 2) + stampOf(rawDescriptionPath(input));
    return sum;
}

std::uint64_t watchedStampOf(const ArraySource& source)
{
    std::uint64_t sum = 0;
    for (const Path& input : inputsOf(source)) {
        const bool isRaw = std::get<ImportRequest>(source).reading.raw.has_value();
        sum += stampsOfRead(input, isRaw) + stampOf(rawDescriptionPath(input));
    }
    return sum;
}

} // namespace tb
