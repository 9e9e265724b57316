#include "import/Remedies.h"

#include "base/NumberText.h"
#include "import/ImportRequest.h"
#include "model/DescriptorText.h"
#include "model/FormatNames.h"

namespace tb {
namespace {

template <class Target, class Value>
bool assignParsed(std::optional<Target>& target, const Result<Value>& parsed)
{
    if (parsed)
        target = static_cast<Target>(*parsed);
    return parsed.has_value();
}

bool changeSetting(ImportRequest& request, const Remedy& remedy)
{
    switch (remedy.setting) {
    case Setting::Format: return assignParsed(request.format, parseFormat(remedy.value));
    case Setting::Channels: return assignParsed(request.channels, parseCount(remedy.value));
    case Setting::Slices: return assignParsed(request.selection.slices, parseSliceRange(remedy.value));
    case Setting::Entry: request.reading.entry = remedy.value; return !remedy.value.empty();
    case Setting::KeepValues: request.keepValues = true; return true;
    case Setting::SliceGrid: return assignParsed(request.grid, parseSliceGrid(remedy.value));
    case Setting::LevelFiles: request.levelFiles = true; return true;
    case Setting::NoLevelFiles: request.levelFiles = false; return true;
    case Setting::RawIgnoreRest:
        if (request.reading.raw)
            request.reading.raw->ignoresRest = true;
        return request.reading.raw.has_value();
    default: return false;
    }
}

} // namespace

std::optional<ImportRequest> applyRemedy(ImportRequest request, const Remedy& remedy)
{
    return changeSetting(request, remedy) ? std::optional(std::move(request)) : std::nullopt;
}

bool isImportRemedy(const Remedy& remedy)
{
    return !remedy.empty() && remedy.setting < Setting::Replace;
}

std::string remedyLabel(const Remedy& remedy)
{
    switch (remedy.setting) {

    case Setting::Format: return fmt::format("Load as {}", remedy.value);
    case Setting::Channels: return fmt::format("Load the First {} Bands", remedy.value);
    case Setting::Slices: return "Load the First Frame";
    case Setting::Entry: return remedy.value.empty() ? "Choose an Entry…" : "Load This Layer Alone";
    case Setting::TiffPage: return "Choose a Page…";
    case Setting::Axes: return "Name the Axes…";
    case Setting::FaceFile: return "Assign the Faces…";
    case Setting::RawLayout: return "Describe the Raw Data…";
    case Setting::RawIgnoreRest: return "Ignore the Rest";
    case Setting::KeepValues: return "Keep the Values";
    case Setting::SliceGrid:
        return parseSliceGrid(remedy.value) ? fmt::format("Cut as {}", remedy.value) : "Choose the Grid…";
    case Setting::LevelFiles: return "Take as Mip Levels";
    case Setting::NoLevelFiles: return "Take as Layers";
    default: return {};
    }
}

} // namespace tb
