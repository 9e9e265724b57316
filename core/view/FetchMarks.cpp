#include "view/FetchMarks.h"

#include "measure/FetchExplanation.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

using Outline = std::vector<ScreenPoint>;

texel::Float3 levelSizeOf(const Descriptor& viewed, int level)
{
    const Extent size = viewed.levelExtent(level);
    return {static_cast<float>(size.width), static_cast<float>(size.height), static_cast<float>(size.depth)};
}

/// Where a panel shows a place that is given from 0 to 1 within one of the resource's images, if it shows that image.
/// A lone image or slice stands for all, so that a fetch stays in sight while the view steps through them.
std::optional<ScreenPoint> placeOnScreen(const Composition& shown, const texel::Panel& panel, Shape shape,
                                         texel::Float3 place, int image)
{
    if (panel.projection != texel::Projection::Flat)
        return shown.locate(texel::faceToDirection(image % texel::kCubeFaces, 2 * place.x - 1, 2 * place.y - 1));
    const bool isOtherFace = isCube(shape) && (image - panel.image) % texel::kCubeFaces != 0;
    if (isOtherFace || (viewModeRow(shown.view.mode).subject == ViewSubject::AllImages && image != panel.image))
        return std::nullopt;
    return pointAt(panel, {place.x * static_cast<float>(panel.size.x), place.y * static_cast<float>(panel.size.y),
                           place.z * static_cast<float>(panel.size.z)});
}

/// The four corners of a tap, from the top left one. Empty where the panel does not show it.
Outline outlineOfTap(const Composition& shown, const texel::Panel& panel, const Descriptor& viewed, const Tap& tap)
{
    if (viewModeRow(shown.view.mode).subject == ViewSubject::AllLevels && tap.level != panel.level)
        return {};
    const texel::Float3 size = levelSizeOf(viewed, tap.level);
    Outline corners;
    for (const texel::Int3 step : {texel::Int3{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}) {
        const texel::Int3 offset = alongAxes(panel.axes, step);
        const texel::Float3 place{static_cast<float>(tap.place.x + offset.x) / size.x,
                                  static_cast<float>(tap.place.y + offset.y) / size.y,
                                  static_cast<float>(tap.place.z + offset.z) / size.z};
        const std::optional<ScreenPoint> point = placeOnScreen(shown, panel, viewed.shape(), place, tap.place.z);
        if (!point || std::abs(point->x) > 1e5 || std::abs(point->y) > 1e5)
            return {};
        corners.push_back(
            {shown.plot ? std::clamp(point->x, shown.plot->left, shown.plot->right) : point->x, point->y});
    }
    // Not across the panorama's own edge.
    const bool isTorn = panel.projection == texel::Projection::Panorama &&
                        std::abs(corners[2].x - corners[0].x) * panel.texelsPerPixelX > 2.0 * panel.size.x;
    return isTorn ? Outline() : corners;
}

/// The fetch's place from 0 to 1 within its image, and that image.
std::pair<texel::Float3, int> placeOfFetch(const FetchExplanation& fetch)
{
    const texel::Float3 extent = fetch.extent;
    const Shape shape = fetch.viewed.shape();
    const texel::Float3 at = fetch.point.at;
    const Tap& first = fetch.texels.front().tap;
    if (shape == Shape::Linear || fetch.sampling.method.call == FetchCall::Surface) {
        const texel::Float3 size = levelSizeOf(fetch.viewed, first.level);
        const auto center = [](int place, float length) { return (static_cast<float>(place) + 0.5F) / length; };
        return {{center(first.place.x, size.x), center(first.place.y, size.y), center(first.place.z, size.z)},
                first.place.z};
    }
    if (!isCube(shape))
        return {{at.x / extent.x, isOneDimensional(shape) ? 0.5F : at.y / extent.y, at.z / extent.z}, first.place.z};
    const texel::FacePoint hit = texel::directionToFace(at);
    return {{(hit.s + 1) / 2, (hit.t + 1) / 2, 0}, first.place.z / texel::kCubeFaces * texel::kCubeFaces + hit.face};
}

void addContrastingLine(const Outline& points, texel::Pixel color, Annotations& annotations)
{
    annotations.lines.push_back({points, 0xc0000000, 4});
    annotations.lines.push_back({points, color, 2});
}

} // namespace

Annotations fetchAnnotations(const Composition& shown, const FetchExplanation& fetch)
{
    Annotations marks;
    if (!shown.layer().sampled || fetch.texels.empty())
        return marks;
    const double unit = shown.pixelRatio;
    const auto [place, image] = placeOfFetch(fetch);
    for (const texel::Panel& panel : shown.layer().panels) {
        for (size_t i = 0; i < fetch.texels.size(); ++i) {
            const Tap& tap = fetch.texels[i].tap;
            Outline corners = outlineOfTap(shown, panel, fetch.viewed, tap);
            if (corners.empty())
                continue;
            const bool isCoarser = tap.level != fetch.texels.front().tap.level;
            // Of two slices, whose texels cover each other, only the shown one has its weights written.
            const bool isBehind = fetch.viewed.shape() == Shape::ThreeD &&
                                  alongAxes(panel.axes, tap.place).z != (panel.image << panel.level) >> tap.level;
            if (!isBehind && std::hypot(corners[2].x - corners[0].x, corners[2].y - corners[0].y) > 80 * unit) {
                const bool gathers = fetch.sampling.method.call == FetchCall::Gather;
                marks.labels.push_back({gathers ? fmt::format(".{}", "xyzw"[i]) : weightText(tap.weight),
                                        isCoarser ? ScreenPoint{corners[3].x, corners[3].y - 26 * unit} : corners[0],
                                        Annotations::Label::TopLeft, Annotations::Label::Tag,
                                        kTapColors[isCoarser ? 1 : 0]});
            }
            corners.push_back(corners.front());
            addContrastingLine(corners, kTapColors[isCoarser ? 1 : 0], marks);
        }
        const std::optional<ScreenPoint> at = placeOnScreen(shown, panel, fetch.viewed.shape(), place, image);
        if (at && shown.plot) {
            if (at->x >= shown.plot->left && at->x <= shown.plot->right)
                marks.lines.push_back({{{at->x, shown.plot->top}, *at}, 0xffffffff});
        } else if (at && std::abs(at->x) < 1e5 && std::abs(at->y) < 1e5) {
            addContrastingLine({{at->x - 7 * unit, at->y}, {at->x + 7 * unit, at->y}}, 0xffffffff, marks);
            addContrastingLine({{at->x, at->y - 7 * unit}, {at->x, at->y + 7 * unit}}, 0xffffffff, marks);
        }
    }
    return marks;
}

ViewSettings zoomedToFetch(const FetchExplanation& fetch, ViewSettings view, double pixelRatio)
{
    constexpr double kTexelPixels = 110;
    const Tap heaviest =
        std::ranges::max(fetch.texels, {}, [](const TouchedTexel& each) { return each.tap.weight; }).tap;
    const texel::Int3 size = forKernels(fetch.viewed.levelExtent(heaviest.level));
    const texel::Int3 place{std::clamp(heaviest.place.x, 0, size.x - 1), std::clamp(heaviest.place.y, 0, size.y - 1),
                            std::clamp(heaviest.place.z, 0, size.z - 1)};
    const size_t level = view.level;
    view = centeredOn(fetch.viewed, {static_cast<size_t>(heaviest.level), place}, fittedTo(fetch.viewed, view));
    view.level = level;
    if (const texel::Float3 at = placeOfFetch(fetch).first; viewModeRow(view.mode).isPlot && std::isfinite(at.x))
        view.centerX = at.x * static_cast<double>(fetch.viewed.width);
    view.zoom = kTexelPixels * pixelRatio / std::exp2(heaviest.level);
    if (viewModeRow(view.mode).drag == ViewDrag::LookAround)
        view.fieldOfViewDegrees = std::clamp(600.0 / size.x, 0.5, 100.0);
    return view;
}

} // namespace tb
