#include "view/Pairing.h"

#include "document/Texture.h"
#include "measure/PairRules.h"
#include "model/ValueRules.h"
#include "view/Composers.h"
#include "view/Tones.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

/// The steps that compareArrays() takes through temporary arrays, for one texel at a time.
texel::Subtraction subtractionOf(std::array<const Descriptor*, 2> descriptors, std::array<const Tags*, 2> tags,
                                 ComparisonBasis basis)
{
    const PairRules rules({descriptors[0]->format, descriptors[1]->format}, {*tags[0], *tags[1]}, basis);
    texel::Subtraction subtraction;
    subtraction.channels = (1U << rules.countedChannels()) - 1;
    subtraction.byCodes = rules.byCodes();
    for (size_t side = 0; side < 2; ++side) {
        const Tags& own = *tags[side];
        const bool isUnroundedYuv = descriptors[side]->format.isYuv() && rules.takesFloats(side);
        const Format from = isUnroundedYuv ? Format(Encoding::F32, 4) : rules.plainFormat(side);
        subtraction.operands[side] = {
            own.yuvColor(),
            isUnroundedYuv,
            from.encoding(),
            {makeConversion(from, own, rules.comparedFormat(side), rules.comparedTags(side)), rules.flips(side)}};
    }
    return subtraction;
}

Composition composeWipe(Composition first, Composition second, double share)
{
    first.layer().right = second.layer().left = static_cast<int>(std::clamp(share, 0.0, 1.0) * first.scene.width);
    second.layer().source = 1;
    first.scene.layers.push_back(second.layer());
    first.laterLayers.push_back(std::move(second));
    return first;
}

/// Puts a label in the place of each of these panels, in its part from the column `left` on.
void labelAsAbsent(Composition& composition, const std::function<bool(const texel::Panel&)>& isAbsent, double left = 0)
{
    for (const texel::Panel& panel : composition.layer().panels) {
        const texel::PixelRect area = panel.area;
        if (isAbsent(panel) && area.right > left)
            composition.annotations.labels.push_back(
                {"Not in B",
                 {(std::max<double>(area.left, left) + area.right) / 2, (area.top + area.bottom) / 2.0},
                 Annotations::Label::Center});
    }
    std::erase_if(composition.layer().panels, isAbsent);
}

Composition composeErrors(const Descriptor& descriptor, const Tags& tags, const ViewSettings& view,
                          const Viewport& viewport, const SecondArray& second)
{
    const auto& errors = std::get<Errors>(second.shownAs);
    Descriptor ofErrors = descriptor;
    ofErrors.format = differenceFormat();
    ViewSettings shown = view;
    shown.mode = unlitMode(view.mode);
    shown.channels = ViewSettings().channels;
    shown.showsLargest = true;
    shown.yuvPlane.reset();
    Composition composition = composePanels(ofErrors, {}, shown, viewport);
    Layer& layer = composition.layer();
    // After the legend is made, which names NaN only where the view expects it.
    layer.tone.marks |= texel::mark::kNan;
    for (texel::Panel& panel : layer.panels)
        panel.byMagnitude = errors.measure == texel::ErrorMeasure::Signed;

    texel::Subtraction subtraction =
        subtractionOf({&descriptor, &second.descriptor}, {&tags, &second.tags}, errors.basis);
    subtraction.measure = errors.measure;
    subtraction.channels &= view.channels;
    layer.difference = {1, subtraction};

    // A level that only the first array has is left empty, because black would say that it is equal.
    const size_t levels = second.descriptor.levelCount();
    labelAsAbsent(composition, [&](const texel::Panel& panel) { return static_cast<size_t>(panel.level) >= levels; });
    leaveOutAbsent(composition, second.absentImages);
    restoreSettings(view, composition);
    return composition;
}

} // namespace

void leaveOutAbsent(Composition& composition, const std::vector<size_t>& absentImages, double left)
{
    const auto isAbsent = [&](const texel::Panel& panel) {
        const Region plane = panel.projection == texel::Projection::Flat
                                 ? planeOf(panel)
                                 : Region{.z = static_cast<size_t>(panel.image)};
        return plane.size.depth == 1 && std::ranges::binary_search(absentImages, plane.z);
    };
    if (!absentImages.empty() && !isVolumeRendering(composition.view.mode))
        labelAsAbsent(composition, isAbsent, left);
}

Composition composePair(const Descriptor& descriptor, const Tags& tags, const ViewSettings& view,
                        const Viewport& viewport, const SecondArray& second)
{
    const Wipe* wipe = std::get_if<Wipe>(&second.shownAs);
    if (wipe == nullptr)
        return composeErrors(descriptor, tags, view, viewport, second);
    Composition right =
        compose(second.descriptor, second.tags, viewOfCompared(view, descriptor, second.descriptor), viewport);
    leaveOutAbsent(right, second.absentImages, wipe->share * right.scene.width);
    return composeWipe(compose(descriptor, tags, view, viewport), std::move(right), wipe->share);
}

} // namespace tb
