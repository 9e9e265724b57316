#include "view/ColorScale.h"
#include "view/Marks.h"
#include "view/Tones.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace tb {
namespace {

void addRamp(Format format, const Layer& layer, const ScreenRect& bar, double numbersY, bool hasMiddle,
             Annotations& annotations)
{
    using Label = Annotations::Label;
    constexpr int kSteps = 112;
    const double step = (bar.right - bar.left) / kSteps;
    const texel::Tone& tone = layer.tone;
    const ColorScale scale(layer, format);
    for (int i = 0; i < kSteps; ++i)
        annotations.swatches.push_back(
            {{bar.left + i * step, bar.top, bar.left + (i + 1) * step, bar.bottom}, scale.colorAt((i + 0.5) / kSteps)});
    const double span = scale.valueAt(1) - scale.valueAt(0);
    for (const auto& [share, anchor] :
         {std::pair(0.0, Label::Left), std::pair(0.5, Label::Center), std::pair(1.0, Label::Right)}) {
        const double value = scale.valueAt(share);
        const std::string text =
            tone.origin != 0 || (std::abs(value) >= 1000 && std::abs(value) < 1e6)
                ? fmt::format("{:.0f}", value)
                : fmt::format("{:.3g}",
                              tone.mapping == texel::Mapping::Linear && std::abs(value) < 1e-5 * span ? 0 : value);
        if (hasMiddle || anchor != Label::Center)
            annotations.labels.push_back({text, {bar.left + share * kSteps * step, numbersY}, anchor, Label::Number});
    }
}

} // namespace

void addLegend(Format format, Composition& composition)
{
    using Label = Annotations::Label;
    texel::Tone tone = composition.layer().tone;
    // No one key fits images that have their own ranges.
    tone.hasRamp = tone.hasRamp && std::ranges::none_of(composition.layer().panels, [](const texel::Panel& panel) {
                       return panel.range.scale != 0;
                   });
    const double unit = composition.pixelRatio;
    // In a small frame, such as one of six panes, it must not hide the picture.
    const bool isSmall = composition.scene.width < 380 * unit || composition.scene.height < 240 * unit;
    const double width = (tone.hasRamp ? (isSmall ? 136 : 240) : 96) * unit;
    const double height = (8 + (tone.hasRamp ? (isSmall ? 17 : 34) : 0) + 16 * std::popcount(tone.marks)) * unit;
    const ScreenPoint corner{composition.scene.width - 8 * unit,
                             composition.plot.value_or(ScreenRect{0, 0, 0, 1.0 * composition.scene.height}).bottom -
                                 8 * unit};
    if ((!tone.hasRamp && tone.marks == 0) || corner.x < width || corner.y < height)
        return;
    Annotations& annotations = composition.annotations;
    annotations.swatches.push_back({{corner.x - width, corner.y - height, corner.x, corner.y}, 0xc0000000});
    const double left = corner.x - width + 8 * unit;
    double top = corner.y - height + 4 * unit;
    for (const MarkName& mark : kMarkNames) {
        if ((tone.marks & mark.bit) == 0)
            continue;
        annotations.swatches.push_back(
            {{left, top + 3 * unit, left + 10 * unit, top + 13 * unit}, texel::mark::color(mark.bit)});
        annotations.labels.push_back(
            {std::string(mark.title), {left + 16 * unit, top + 8 * unit}, Label::Left, Label::Number});
        top += 16 * unit;
    }
    if (tone.hasRamp)
        addRamp(format, composition.layer(),
                {left, top + (isSmall ? 0 : 4) * unit, corner.x - 8 * unit, top + (isSmall ? 5 : 16) * unit},
                top + (isSmall ? 13 : 26) * unit, !isSmall, annotations);
}

} // namespace tb
