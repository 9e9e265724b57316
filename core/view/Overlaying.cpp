#include "view/Overlaying.h"

#include "view/Composers.h"
#include "view/Tones.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

/// The place along one axis of `above` that lies over the middle of a texel below.
int placeAbove(int place, int below, int above)
{
    return static_cast<int>((2 * std::int64_t{place} + 1) * above / (2 * std::int64_t{below}));
}

void stretchAxis(double ratio, int& first, float& offset, float& texelsPerPixel)
{
    if (ratio == 1)
        return;
    const double start = (first + static_cast<double>(offset)) * ratio;
    first = static_cast<int>(std::floor(start));
    offset = static_cast<float>(start - first);
    texelsPerPixel = static_cast<float>(texelsPerPixel * ratio);
}

/// The panel that shows the finest level of `above` in the same place. Coarser levels would have blended its labels.
texel::Panel panelAbove(texel::Panel panel, const Descriptor& above, bool isHeatMap)
{
    const texel::Int3 from = alongAxes(panel.axes, panel.size);
    panel.level = 0;
    panel.size = forKernels(above.levelExtent(0));
    const texel::Int3 to = alongAxes(panel.axes, panel.size);
    const bool isFlat = panel.projection == texel::Projection::Flat;
    panel.image = isCube(above.shape()) ? panel.image % to.z : placeAbove(panel.image, from.z, to.z);
    stretchAxis(1.0 * to.x / from.x, panel.firstColumn, panel.offsetX, panel.texelsPerPixelX);
    stretchAxis(1.0 * to.y / from.y, panel.firstRow, panel.offsetY, panel.texelsPerPixelY);
    panel.smooth = isHeatMap && (isFlat ? panel.texelsPerPixelX > 1.01F : panel.smooth);
    panel.showsLargest = false;
    panel.byMagnitude = false;
    panel.range = {};
    return panel;
}

/// Those that show the array's own texels, in their own places.
std::vector<texel::Panel> panelsBelow(const PaneContents& contents, const Viewport& viewport,
                                      const Composition& composition)
{
    if (!composition.showsStoredTexels)
        return {};
    std::vector<texel::Panel> panels = composition.layer().panels;
    if (composition.layer().sampled) {
        ViewSettings plain = composition.view;
        plain.mode = unlitMode(plain.mode);
        plain.throughSampler = false;
        plain.fit = false;
        panels = composePanels(contents.descriptor, contents.tags, plain, viewport).layer().panels;
    }
    const bool showsDirections = isCube(contents.overlay->descriptor.shape()) && !composition.layer().lighting;
    std::erase_if(panels, [&](const texel::Panel& panel) {
        return isThroughVolume(panel.projection) || (panel.projection != texel::Projection::Flat && !showsDirections);
    });
    return panels;
}

texel::Tone toneOfLabels(Format plain, const Tags& tags)
{
    const int colors = tags.colorChannels(plain);
    const Encoding encoding = plain.encoding();
    return {.colorChannels = colors >= 3 ? 7U : 1U,
            .alphaChannel =
                colors < plain.channels() && (tags.alpha == Alpha::Straight || tags.isPremultiplied()) ? colors : -1,
            .scale = texel::isNormalized(encoding) ? static_cast<float>(texel::fullScaleCode(encoding, 0)) : 1,
            .mapping = texel::Mapping::Labels};
}

texel::Tone toneOfHeat(const OverlaidArray& above)
{
    ViewSettings view = above.view;
    view.colorMap = view.colorMap == ColorMap::None ? ColorMap::Inferno : view.colorMap;
    view.marks = 0;
    view.yuvPlane.reset();
    texel::Tone tone = toneFor(above.descriptor.format, above.tags, view, 1);
    tone.alphaChannel = -1;
    return tone;
}

texel::Overlay blendingOf(const OverlaidArray& above, const Tags& below, double pixelRatio)
{
    using texel::Overlay;
    const Format plain = above.descriptor.format.decoded();
    Overlay overlay{.weight =
                        static_cast<int>(std::lround(texel::clampTo(above.look.opacity, 0.0, 1.0) * Overlay::kOpaque)),
                    .white = static_cast<float>(typeRange(plain).white),
                    .flips = above.tags.upright().then(below.upright())};
    if (above.look.style == OverlayStyle::Outline)
        overlay.outlineWidth = std::clamp(static_cast<int>(std::lround(1.5 * pixelRatio)), 1, Overlay::kWidestOutline);
    if (above.tags.content != Content::Labels)
        overlay.maskLabel = texel::labelNear(overlay.white * toneOfLabels(plain, above.tags).scale);
    return overlay;
}

/// The heat map's legend stands on top of the picture's own, and is then named.
void addLegendAbove(Format format, const Composition& below, Composition& own)
{
    double top = below.plot ? below.plot->bottom : below.scene.height;
    for (const Annotations::Swatch& swatch : below.annotations.swatches) {
        if (swatch.area.right > below.scene.width - 9 * below.pixelRatio)
            top = std::min(top, swatch.area.top + 4 * below.pixelRatio);
    }
    own.scene.height = static_cast<int>(top);
    addLegend(format, own);
    own.scene.height = below.scene.height;
    if (!own.annotations.swatches.empty() && !below.annotations.swatches.empty()) {
        const ScreenRect plate = own.annotations.swatches.front().area;
        own.annotations.labels.push_back({"Overlay",
                                          {plate.left - 4 * below.pixelRatio, (plate.top + plate.bottom) / 2},
                                          Annotations::Label::Right});
    }
}

} // namespace

OverlayLook defaultOverlayLook(const Descriptor& descriptor, const Tags& tags)
{
    const Format format = descriptor.format;
    const bool isWhole = tags.content == Content::Labels || (format.isPlain() && !texel::isFloat(format.encoding()));
    return {isWhole ? OverlayStyle::Fill : OverlayStyle::HeatMap};
}

Result<void> checkOverlay(const Descriptor& below, const Descriptor& above)
{
    const size_t images = above.levelExtent(0).depth;
    const bool areCubes = isCube(below.shape()) && isCube(above.shape());
    const bool areVolumes = below.shape() == Shape::ThreeD && above.shape() == Shape::ThreeD;
    if (isCube(above.shape()) && !areCubes)
        return fail(ErrorKind::BadArgument, "A cubemap can lie only over another cubemap.");
    if (images == 1 || images == below.levelExtent(0).depth || areVolumes || (areCubes && images == kFaces))
        return {};
    return fail(ErrorKind::BadArgument,
                "The overlay has {} images, and the array below it {}. It needs as many, or only one.", images,
                below.levelExtent(0).depth);
}

void addOverlay(const PaneContents& contents, const Viewport& viewport, Composition& composition)
{
    const OverlaidArray& above = *contents.overlay;
    if (!checkOverlay(contents.descriptor, above.descriptor))
        return;
    const bool isHeatMap = above.look.style == OverlayStyle::HeatMap;
    Composition own = emptyComposition(above.view, viewport);
    Layer& layer = own.layer();
    for (const texel::Panel& panel : panelsBelow(contents, viewport, composition))
        layer.panels.push_back(panelAbove(panel, above.descriptor, isHeatMap));
    if (layer.panels.empty())
        return;
    layer.source = contents.second ? 2 : 1;
    layer.tone = isHeatMap ? toneOfHeat(above) : toneOfLabels(above.descriptor.format.decoded(), above.tags);
    layer.yuv = {above.tags.yuvColor()};
    layer.overlay = blendingOf(above, contents.tags, viewport.pixelRatio);
    if (viewport.hasLegend)
        addLegendAbove(above.descriptor.format, composition, own);
    composition.scene.layers.push_back(layer);
    composition.laterLayers.push_back(std::move(own));
}

} // namespace tb
