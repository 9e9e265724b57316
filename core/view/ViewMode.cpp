#include "view/ViewMode.h"

#include "base/Text.h"

#include <algorithm>

namespace tb {

extern const ViewModeRow kImageMode, kCrossMode, kLookAroundMode, kPanoramaMode, kSlicesMode, kMaxIntensityMode,
    kOpacityMode, kCurveMode, kAllImagesMode, kAllMipsMode, kTiledMode, kLitNormalsMode, kLitSpheresMode;

namespace {

/// ViewMode::Image is the first.
constexpr std::array kViewModes{&kImageMode,        &kCrossMode,      &kLookAroundMode, &kPanoramaMode,  &kSlicesMode,
                                &kMaxIntensityMode, &kOpacityMode,    &kCurveMode,      &kAllImagesMode, &kAllMipsMode,
                                &kTiledMode,        &kLitNormalsMode, &kLitSpheresMode};

} // namespace

const ViewModeRow& viewModeRow(ViewMode mode)
{
    return *kViewModes.at(static_cast<size_t>(mode));
}

std::vector<ViewMode> allViewModes()
{
    std::vector<ViewMode> modes(kViewModes.size());
    for (size_t index = 0; index < modes.size(); ++index)
        modes[index] = static_cast<ViewMode>(index);
    return modes;
}

std::vector<ViewMode> viewModesFor(const Descriptor& descriptor)
{
    std::vector<ViewMode> modes;
    for (const bool preferred : {true, false}) {
        for (const ViewMode mode : allViewModes()) {
            if (viewModeRow(mode).isPreferred == preferred && viewModeRow(mode).suits(descriptor))
                modes.push_back(mode);
        }
    }
    return modes;
}

ViewMode unlitMode(ViewMode mode)
{
    const ViewModeRow* unlit = viewModeRow(mode).unlit;
    return unlit != nullptr ? static_cast<ViewMode>(std::ranges::find(kViewModes, unlit) - kViewModes.begin()) : mode;
}

std::string_view viewModeName(ViewMode mode)
{
    return viewModeRow(mode).name;
}

Result<ViewMode> parseViewMode(std::string_view text)
{
    std::array<const char*, kViewModes.size()> names{};
    std::ranges::transform(kViewModes, names.begin(), &ViewModeRow::name);
    return parseEnum<ViewMode>(text, names);
}

} // namespace tb
