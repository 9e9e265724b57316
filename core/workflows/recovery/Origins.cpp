#include "workflows/recovery/Origins.h"

#include "workflows/Samples.h"
#include "workflows/import/Import.h"

#include <sys/stat.h>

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

} // namespace

Recipe recipeFor(const Origin& origin)
{
    if (const auto* request = std::get_if<ImportRequest>(&origin))
        return importRecipe(*request);
    if (const auto* sample = std::get_if<Sample>(&origin))
        return sampleRecipe(*sample);
    const auto& [descriptor, tags] = std::get<ArrayDescription>(origin);
    return emptyArrayRecipe(descriptor, tags);
}

std::vector<Path> inputsOf(const std::optional<Origin>& origin)
{
    const auto* request = origin ? std::get_if<ImportRequest>(&*origin) : nullptr;
    if (request == nullptr)
        return {};
    std::vector<Path> inputs = request->inputs;
    for (const Path& file : request->faceFiles) {
        if (!file.empty() && std::ranges::count(inputs, file) == 0)
            inputs.push_back(file);
    }
    return inputs;
}

std::uint64_t fingerprintOf(const Origin& origin)
{
    std::uint64_t sum = 0;
    for (const Path& input : inputsOf(origin))
        sum += stampsWithin(input, 2) + stampOf(rawDescriptionPath(input));
    return sum;
}

Recipe withFingerprint(Recipe recipe)
{
    if (const std::optional<Origin>& origin = recipe.origin())
        recipe.fingerprint = fingerprintOf(*origin);
    return recipe;
}

} // namespace tb
