#include "sampler/SamplerRules.h"
#include "texel/Srgb.h"
#include "view/Composers.h"
#include <algorithm>

namespace tb {
namespace {

/// Changes the tags and the tone so that what the calls return looks as the stored values do, where it means the same.
void suitToneToFetches(const Descriptor& descriptor, const Descriptor& returned, Tags& tags, ViewSettings& view)
{
    const Sampler& sampler = samplerInUse(view.sampling);
    const Format viewed = viewedResource(descriptor, sampler).format;
    if (viewed.asIntegers() == descriptor.format.asIntegers()) {
        view.range = viewOfCompared(view, descriptor, returned).range;
    } else {
        tags = viewed.channels() == 4 && viewed.isBlockCompressed() ? pictureTags() : guessedTags(viewed);
        view.range.reset();
        view.channels = ViewSettings().channels;
    }
    if (srgbChannels(viewed, sampler) > 0 && (tags.isSrgb() || viewed.row().srgb)) {
        const auto decoded = [](double value) { return texel::srgbToLinear(static_cast<float>(value)); };
        if (view.range)
            view.range = {decoded(view.range->black), decoded(view.range->white)};
        tags.transfer = {};
        view.srgb = view.srgb.value_or(true);
    }
    if (view.sampling.method.call == FetchCall::Gather)
        view.channels = 1;
    view.yuvPlane.reset();
}

/// The edge of the texture, where a panel goes on beyond it.
void outlineTexture(Composition& composition)
{
    if (composition.plot || composition.layer().panels.size() != 1 ||
        composition.layer().panels[0].projection != texel::Projection::Flat)
        return;
    const texel::Panel& panel = composition.layer().panels[0];
    const auto inSight = [&](ScreenPoint p) {
        return ScreenPoint{std::clamp(p.x, -9.0, composition.scene.width + 9.0),
                           std::clamp(p.y, -9.0, composition.scene.height + 9.0)};
    };
    const ScreenPoint a = inSight(pointAt(panel, {}));
    const ScreenPoint b =
        inSight(pointAt(panel, {static_cast<float>(panel.size.x), static_cast<float>(panel.size.y), 0}));

    for (const auto& [color, width] : {std::pair(0xc0000000, 3.0), std::pair(0xffffffff, 1.0)})
        composition.annotations.lines.push_back({{a, {b.x, a.y}, b, {a.x, b.y}, a}, color, width});
}

} // namespace

Composition composeSampled(const Descriptor& descriptor, const Tags& tags, const ViewSettings& view,
                           const Viewport& viewport)
{
    Layer::Sampled sampled{samplerInUse(view.sampling), {descriptor.shape(), view.sampling.method, view.point}};
    if (!checkSampling(descriptor, view.sampling)) {
        Composition refused = emptyComposition(view, viewport);
        refused.layer().sampled = sampled;
        return refused;
    }

    const Descriptor viewed = viewedResource(descriptor, sampled.sampler);
    Descriptor returned = viewed;
    returned.format = returnedFormat(descriptor, view.sampling);
    Tags shownTags = tags;
    ViewSettings shown = fittedTo(viewed, view);
    shown.mode = unlitMode(shown.mode);
    suitToneToFetches(descriptor, returned, shownTags, shown);
    Composition composition = composePanels(returned, shownTags, shown, viewport);

    texel::SampledDrawing& drawing = sampled.drawing;
    const bool showsAllLevels = viewModeRow(shown.mode).subject == ViewSubject::AllLevels;
    if (showsAllLevels && drawing.method.call != FetchCall::Surface)
        drawing.method.call = FetchCall::Lod;
    drawing.lodOfPanel = showsAllLevels || drawing.method.call == FetchCall::Surface;
    drawing.extent = coordinateExtent(descriptor, sampled.sampler);
    drawing.words = wordEncoding(descriptor, view.sampling);
    composition.layer().sampled = sampled;
    composition.showsStoredTexels = viewed.levelExtent(0) == descriptor.levelExtent(0) &&
                                    viewed.format.asIntegers() == descriptor.format.asIntegers();
    if (!isCube(viewed.shape()))
        outlineTexture(composition);
    restoreSettings(view, composition);
    return composition;
}

} // namespace tb
