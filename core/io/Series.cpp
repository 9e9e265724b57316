#include "io/Series.h"

#include "io/ArrayDescription.h"
#include "io/FaceNames.h"
#include "io/FileNames.h"
#include "io/Folders.h"

#include <algorithm>
#include <set>

namespace tb {
namespace {

/// What a file of a series adds to the series' stem.
struct SeriesSuffix {
    std::string digits;
    bool hasFace = false;
};

bool removeFaceSuffix(std::string& stem)
{
    for (size_t face = 0; face < kFaces; ++face) {
        if (const std::string suffix = fmt::format("_{}", faceFileSuffix(face)); stem.ends_with(suffix)) {
            stem.resize(stem.size() - suffix.size());
            return true;
        }
    }
    return false;
}

/// Returns the digits.
std::string removeNumberSuffix(std::string& stem)
{
    constexpr size_t kFewestDigits = 3;
    const size_t bar = stem.find_last_not_of("0123456789");
    if (bar == std::string::npos || stem[bar] != '_' || stem.size() - bar <= kFewestDigits)
        return {};
    std::string digits = stem.substr(bar + 1);
    stem.resize(bar);
    return digits;
}

/// Empty unless `file` is named as one of the series `name`. Their folders are not looked at.
std::optional<SeriesSuffix> suffixInSeries(const Path& name, const Path& file)
{
    const std::string stem = name.stem();
    std::string rest = file.stem();
    if (file.extension() != name.extension() || !rest.starts_with(stem + '_'))
        return std::nullopt;
    rest.erase(0, stem.size());
    const bool hasFace = removeFaceSuffix(rest);
    const std::string digits = removeNumberSuffix(rest);
    return rest.empty() ? std::optional(SeriesSuffix{digits, hasFace}) : std::nullopt;
}

Path seriesName(const std::vector<Path>& series)
{
    std::string stem = series.front().stem();
    if (!removeFaceSuffix(stem) || series.size() > kFaces)
        removeNumberSuffix(stem);
    return series.front().parent_path() / (stem + series.front().extension().string());
}

/// The mip level of the save `name` that `file` is named as a part of.
std::optional<size_t> levelInSeries(const Path& name, const Path& file)
{
    const std::string lead = name.stem().string() + "_mip";
    const std::string stem = file.stem();
    if (!stem.starts_with(lead))
        return std::nullopt;
    const auto level = parseUnsigned(stem.substr(lead.size(), stem.find('_', lead.size()) - lead.size()));
    if (!level)
        return std::nullopt;
    const Path ofLevel = levelPath(name, *level);
    return ofLevel.filename() == file.filename() || suffixInSeries(ofLevel, file) ? level : std::nullopt;
}

Failure strayFailure(const Path& name, const std::vector<Path>& strays)
{
    return Failure(Error{ErrorKind::WriteFailed,
                         fmt::format("{} would be taken for a part of this series. Move {} away, or choose another "
                                     "name or folder.",
                                     fileNames(strays, 4), strays.size() == 1 ? "it" : "them"),
                         fmt::format("write {}", name.string())});
}

} // namespace

Result<std::vector<Path>> restOfOldSeries(const std::vector<Path>& series)
{
    if (series.size() < 2)
        return std::vector<Path>();
    const Path name = seriesName(series);
    std::set<Path> written;
    for (const Path& file : series)
        written.insert(file.filename());
    std::vector<Path> others = entriesMatching(name.parent_path(), "*_*");
    std::erase_if(others,
                  [&](const Path& file) { return written.contains(file.filename()) || !suffixInSeries(name, file); });
    std::ranges::sort(others);

    const SeriesSuffix last = suffixInSeries(name, series.back()).value_or(SeriesSuffix{});
    std::error_code ignored;
    const bool replacesSeries = !last.digits.empty() && exists(series.back(), ignored);
    size_t reached = parseUnsigned(last.digits).value_or(0);
    std::vector<Path> strays;
    for (const Path& file : others) {
        const SeriesSuffix suffix = *suffixInSeries(name, file);
        const size_t number = parseUnsigned(suffix.digits).value_or(0);
        if (replacesSeries && suffix.hasFace == last.hasFace && suffix.digits.size() == last.digits.size() &&
            number <= reached + 1)
            reached = number;
        else
            strays.push_back(file);
    }
    if (strays.empty())
        return others;
    return strayFailure(name, strays);
}

Path levelPath(const Path& name, size_t level)
{
    return name.parent_path() / fmt::format("{}_mip{}{}", name.stem().string(), level, name.extension().string());
}

Result<std::vector<Path>> restOfOldLevels(const Path& name, size_t count, bool replacesChain)
{
    std::vector<Path> others = entriesMatching(name.parent_path(), "*_mip*");
    std::erase_if(others, [&](const Path& file) { return levelInSeries(name, file).value_or(0) < count; });
    std::ranges::sort(others);
    if (others.empty() || replacesChain)
        return others;
    return strayFailure(name, others);
}

void leaveOutOutputs(std::vector<Path>& images, const OutputNames& output, bool hasSubfolders, Notes& notes)
{
    if (output.path.empty())
        return;
    const auto isOutput = [&](const Path& file) { return isSameFile(file, output.path); };
    const auto isInSeries = [&](const Path& file) {
        const std::optional<SeriesSuffix> suffix = suffixInSeries(output.path, file);
        const bool isNamedSo = output.mayBeLevels
                                   ? levelInSeries(output.path, file).has_value()
                                   : suffix && (suffix->hasFace ? output.mayBeFaces : output.mayBeNumbered);
        return isNamedSo && isSameFile(file, output.path.parent_path() / file.filename());
    };
    std::vector<Path> outputs;
    const auto leaveOut = [&](const auto& isWritten, bool mayLeaveNone) {
        const auto isInput = [&](const Path& file) {
            const Path described = file.parent_path() / file.stem();
            return !isWritten(file) && !(rawDescriptionPath(described) == file && isWritten(described));
        };
        const auto written = std::ranges::stable_partition(images, isInput);
        if (written.begin() == images.begin() && !mayLeaveNone)
            return;
        outputs.insert(outputs.end(), written.begin(), written.end());
        images.erase(written.begin(), written.end());
    };
    leaveOut(isOutput, hasSubfolders);
    leaveOut(isInSeries, false);
    std::ranges::sort(outputs);
    if (!outputs.empty())
        notes.push_back(fmt::format("Not read, as this command's output: {}.", fileNames(outputs, 4)));
}

} // namespace tb
