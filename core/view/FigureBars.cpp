#include "view/FigureBars.h"

#include "base/Ticks.h"
#include "view/Tones.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

bool standsForNumbers(const FigurePane& pane, const Composition& composition)
{
    const Layer& layer = composition.layer();
    const texel::Tone& tone = layer.tone;
    const auto hasOwnRange = [](const texel::Panel& panel) { return panel.range.scale != 0; };
    if (layer.lighting || tone.mapping == texel::Mapping::Labels || tone.mapping == texel::Mapping::Flow ||
        tone.colorChannels == 0 || std::ranges::any_of(layer.panels, hasOwnRange))
        return false;
    const PaneContents& contents = pane.contents;
    const Format format = contents.descriptor.format;
    const bool isGrayPicture = !pane.error && isShownAsLight(format, contents.tags) && !contents.view.range &&
                               contents.view.scale == Scale::Linear &&
                               contents.tags.colorChannels(format.decoded()) == 1;
    return tone.hasRamp || (tone.isGray() && !isGrayPicture && !composition.plot);
}

/// Whether the view draws the axes of the array to one scale.
bool keepsProportions(const PaneContents& contents)
{
    const std::array<double, 3>& step = contents.tags.spacing->step;
    const ViewSubject subject = viewModeRow(contents.view.mode).subject;
    const bool showsDepth = subject == ViewSubject::ThreeSlices || subject == ViewSubject::Volume;
    for (size_t axis = 1; axis < std::min<size_t>(axisCount(contents.descriptor.shape()), showsDepth ? 3 : 2); ++axis) {
        if (std::abs(contents.view.stretch[axis] * step[0] / step[axis] - 1) > 1e-3)
            return false;
    }
    return true;
}

} // namespace

std::string errorCaption(ErrorView error)
{
    return error == ErrorView::Ssim ? "SSIM" : fmt::format("{} error", kErrorViewNames[static_cast<size_t>(error)]);
}

std::vector<ColorScale> colorScalesOf(const FigurePane& pane, const Composition& composition)
{
    const PaneContents& contents = pane.contents;
    std::vector<ColorScale> scales;
    if (standsForNumbers(pane, composition))
        scales.emplace_back(composition.layer(), contents.descriptor.format,
                            pane.error ? errorCaption(*pane.error) : "");
    if (const Layer& top = composition.scene.layers.back(); top.overlay && top.tone.hasRamp)
        scales.emplace_back(top, contents.overlay->descriptor.format, "overlay");
    return scales;
}

std::optional<double> lengthPerPixel(const PaneContents& contents, const Composition& composition)
{
    const Descriptor& descriptor = contents.descriptor;
    if (!contents.tags.spacing || isCube(descriptor.shape()) || composition.plot || !composition.showsStoredTexels)
        return std::nullopt;
    const std::array<double, 3>& step = contents.tags.spacing->step;
    if (!isVolumeRendering(contents.view.mode))
        return step[0] / composition.view.zoom;
    if (!keepsProportions(contents) || composition.layer().panels.empty())
        return std::nullopt;
    // The rays are parallel, and start a pixel apart.
    const texel::Panel& panel = composition.layer().panels.front();
    const texel::Float3 apart = panel.rays.right;
    return std::hypot(apart.x * step[0] * static_cast<double>(descriptor.width) / panel.size.x,
                      apart.y * step[1] * static_cast<double>(descriptor.height) / panel.size.y,
                      apart.z * step[2] * static_cast<double>(descriptor.depth) / panel.size.z);
}

double roundLength(double most)
{
    const double decade = std::pow(10.0, std::floor(std::log10(most)));
    return decade * (most >= 5 * decade ? 5 : (most >= 2 * decade ? 2 : 1));
}

std::string scaleBarText(const PaneContents& contents, double length)
{
    const std::string& unit = contents.tags.spacing->unit;
    return fmt::format("{} {}{}", tickText(length, length), !unit.empty() ? unit : (length == 1 ? "unit" : "units"),
                       keepsProportions(contents) ? "" : " along x");
}

} // namespace tb
