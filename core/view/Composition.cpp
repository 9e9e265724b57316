#include "view/Composers.h"

#include "view/Camera.h"
#include "view/Tones.h"

#include <utility>

namespace tb {
namespace {

std::optional<ScreenPoint> pointInDirection(const texel::Panel& panel, texel::Float3 direction)
{
    if (panel.projection == texel::Projection::Panorama) {
        const auto side = static_cast<float>(panel.size.x);
        return pointAt(panel, {texel::Equirect{}.u(direction) * 4 * side, texel::Equirect::v(direction) * 2 * side, 0});
    }
    const texel::Rays& rays = panel.rays;
    const ScreenPoint middle{panel.area.right / 2.0, panel.area.bottom / 2.0};
    const texel::Float3 ahead = rays.through(static_cast<float>(middle.x), static_cast<float>(middle.y));
    const double depth = dot(direction, ahead) / dot(ahead, ahead);
    if (depth <= 0)
        return std::nullopt;
    return ScreenPoint{middle.x + dot(direction, rays.right) / depth, middle.y + dot(direction, rays.down) / depth};
}

texel::Float3 asFloats(size_t x, size_t y, size_t z)
{
    return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
}

} // namespace

Region planeOf(const texel::Panel& panel)
{
    const texel::Int3 flat = alongAxes(panel.axes, panel.size);
    const texel::Int3 size = alongAxes(panel.axes, texel::Int3{flat.x, flat.y, 1});
    Region plane =
        PickedTexel{static_cast<size_t>(panel.level), alongAxes(panel.axes, texel::Int3{0, 0, panel.image})}.region();
    plane.size = {static_cast<size_t>(size.x), static_cast<size_t>(size.y), static_cast<size_t>(size.z)};
    return plane;
}

Region visiblePart(const texel::Panel& panel)
{
    const auto corner = [&](int x, int y) {
        return PickedTexel{static_cast<size_t>(panel.level),
                           panel.texelAt(static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F)}
            .region();
    };
    Region part = corner(panel.area.left, panel.area.top);
    const Region last = corner(panel.area.right - 1, panel.area.bottom - 1);
    part.size = {last.x - part.x + 1, last.y - part.y + 1, last.z - part.z + 1};
    return part;
}

texel::Float3 positionAt(const texel::Panel& panel, ScreenPoint point)
{
    const double across = panel.firstColumn + (panel.offsetX + (point.x - panel.area.left) * panel.texelsPerPixelX);
    const double down = panel.firstRow + (panel.offsetY + (point.y - panel.area.top) * panel.texelsPerPixelY);
    return alongAxes(panel.axes, texel::Float3{static_cast<float>(across), static_cast<float>(down),
                                               static_cast<float>(panel.image) + 0.5F});
}

ScreenPoint pointAt(const texel::Panel& panel, texel::Float3 position)
{
    const texel::Float3 flat = alongAxes(panel.axes, position);
    return {panel.area.left + (static_cast<double>(flat.x) - panel.firstColumn - panel.offsetX) / panel.texelsPerPixelX,
            panel.area.top + (static_cast<double>(flat.y) - panel.firstRow - panel.offsetY) / panel.texelsPerPixelY};
}

const texel::Panel* Composition::panelAt(int x, int y) const
{
    for (const texel::Panel& panel : layer().panels) {
        if (!isThroughVolume(panel.projection) && panel.area.contains(x, plot ? panel.area.top : y))
            return &panel;
    }
    return nullptr;
}

std::optional<PickedTexel> Composition::pick(int x, int y) const
{
    const texel::Panel* panel = panelAt(x, y);
    if (panel == nullptr || !showsStoredTexels)
        return std::nullopt;
    if (const auto& lighting = layer().lighting;
        lighting && texel::Lighting::liesOver(*panel) && lighting->spheres.hitAt(x, y).coverage > 0)
        return std::nullopt;
    if (layer().sampled && panel->projection == texel::Projection::Flat) {
        const texel::Float3 at = positionAt(*panel, {x + 0.5, plot ? panel->area.top + 0.5 : y + 0.5});
        if (at.x < 0 || at.y < 0 || at.x >= static_cast<float>(panel->size.x) ||
            at.y >= static_cast<float>(panel->size.y))
            return std::nullopt;
    }
    return PickedTexel{static_cast<size_t>(panel->level),
                       panel->texelAt(static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F)};
}

std::vector<ScreenRect> Composition::outline(const Region& region) const
{
    const texel::Float3 low = asFloats(region.x, region.y, region.z);
    const texel::Float3 high = low + asFloats(region.size.width, region.size.height, region.size.depth);
    std::vector<ScreenRect> rectangles;
    for (const texel::Panel& panel : layer().panels) {
        const auto cut = static_cast<float>(panel.image);
        if (!showsStoredTexels || panel.projection != texel::Projection::Flat ||
            static_cast<size_t>(panel.level) != region.level || cut < alongAxes(panel.axes, low).z ||
            cut >= alongAxes(panel.axes, high).z)
            continue;
        const ScreenPoint first = pointAt(panel, low);
        const ScreenPoint last = pointAt(panel, high);
        rectangles.push_back({first.x, plot ? plot->top : first.y, last.x, last.y});
    }
    return rectangles;
}

std::optional<ScreenPoint> Composition::locate(texel::Float3 direction) const
{
    return layer().panels.empty() ? std::nullopt : pointInDirection(layer().panels.front(), direction);
}

std::optional<FetchPoint> Composition::fetchAt(int x, int y) const
{
    const texel::Panel* panel = panelAt(x, y);
    if (panel == nullptr || !layer().sampled)
        return std::nullopt;
    return layer().sampled->drawing.pointAt(*panel, static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F);
}

std::optional<ScreenPoint> Composition::locate(const PickedTexel& texel) const
{
    std::optional<ScreenPoint> point;
    if (const std::vector<ScreenRect> found = outline(texel.region()); !found.empty()) {
        point = {(found[0].left + found[0].right) / 2, (found[0].top + found[0].bottom) / 2};
    } else if (viewModeRow(view.mode).subject == ViewSubject::OneCube && !layer().panels.empty()) {
        const texel::Panel& panel = layer().panels.front();
        if (panel.projection != texel::Projection::Flat && texel.level == view.level &&
            texel.place.z / kFaces == view.layer)
            point = pointInDirection(panel, directionOf(texel.place, panel.size.x));
    }
    return point && point->x >= 0 && point->y >= 0 && point->x < scene.width && point->y < scene.height ? point
                                                                                                        : std::nullopt;
}

Composition compose(const Descriptor& descriptor, const Tags& tags, const ViewSettings& view, const Viewport& viewport)
{
    Composition composition = view.throughSampler && !isVolumeRendering(view.mode)
                                  ? composeSampled(descriptor, tags, view, viewport)
                                  : composePanels(descriptor, tags, view, viewport);
    return composition;
}

Composition compose(const PaneContents& contents, const Viewport& viewport)
{
    Composition composition =
        contents.second ? composePair(contents.descriptor, contents.tags, contents.view, viewport, *contents.second)
                        : compose(contents.descriptor, contents.tags, contents.view, viewport);
    leaveOutAbsent(composition, contents.absentImages);
    if (contents.overlay)
        addOverlay(contents, viewport, composition);
    return composition;
}

Composition emptyComposition(const ViewSettings& view, const Viewport& viewport)
{
    Composition composition{.view = view, .pixelRatio = viewport.pixelRatio};
    composition.scene.width = viewport.width;
    composition.scene.height = viewport.height;
    composition.scene.background = viewport.background;
    return composition;
}

Composition composePanels(const Descriptor& descriptor, const Tags& tags, const ViewSettings& view,
                          const Viewport& viewport)
{
    Composition composition = emptyComposition(view, viewport);
    ViewSettings toned = view;
    // A lit surface shows light, and not the values that these stand for.
    if (viewModeRow(view.mode).unlit != nullptr) {
        toned.colorMap = ColorMap::None;
        toned.scale = Scale::Linear;
        toned.marks = 0;
    }
    composition.layer().tone = toneFor(descriptor.format, tags, toned, viewport.pixelRatio);
    composition.layer().yuv = {tags.yuvColor(), view.yuvPlane.has_value()};
    viewModeRow(view.mode).compose(descriptor, viewport, composition);
    if (std::optional<texel::Lighting>& lighting = composition.layer().lighting)
        lighting->normals.upright = tags.upright();
    toneEachPanel(descriptor, tags, composition);
    if (viewport.hasLegend)
        addLegend(descriptor.format, composition);
    return composition;
}

void restoreSettings(const ViewSettings& view, Composition& composition)
{
    const ViewSettings fitted = std::exchange(composition.view, view);
    composition.view.zoom = fitted.zoom;
    composition.view.centerX = fitted.centerX;
    composition.view.centerY = fitted.centerY;
}

ViewSettings centeredOn(const Descriptor& descriptor, const PickedTexel& texel, ViewSettings view)
{
    chooseImageOf(descriptor, texel, view);
    viewModeRow(view.mode).centerOn(descriptor, texel, view);
    return view;
}

} // namespace tb
