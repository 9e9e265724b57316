#include "ui/canvas/BrushPath.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

bool passesOver(const BrushMove& move, const texel::PixelRect& area)
{
    double enter = 0;
    double leave = 1;
    const auto clip = [&](double from, double to, int low, int high) {
        // A pixel is hit at its middle.
        const double along = to == from ? 1e-9 : to - from;
        const double first = (low - from - 0.5) / along;
        const double last = (high - from - 0.5) / along;
        enter = std::max(enter, std::min(first, last));
        leave = std::min(leave, std::max(first, last));
    };
    clip(move.from.x, move.to.x, area.left, area.right);
    clip(move.from.y, move.to.y, area.top, area.bottom);
    return enter <= leave;
}

/// To a texel's center, or for an even size to its corner, so that a brush of N texels paints N across.
texel::Float3 snappedToTexels(ScreenPoint point, float diameter, const texel::Panel& panel, const Composition& shown)
{
    const texel::Float3 flat =
        alongAxes(panel.axes, positionAt(panel, {point.x + 0.5, shown.plot ? panel.area.top : point.y + 0.5}));
    const bool isOdd = static_cast<int>(diameter) % 2 == 1;
    const auto snap = [&](float place) { return isOdd ? std::floor(place) + 0.5F : std::round(place); };
    return alongAxes(panel.axes, texel::Float3{snap(flat.x), snap(flat.y), flat.z});
}

std::vector<Dab> dabsOnSheet(const BrushMove& move, const Composition& shown)
{
    const ViewSubject subject = viewModeRow(shown.view.mode).subject;
    const bool standApart = subject == ViewSubject::AllImages || subject == ViewSubject::ThreeSlices;
    std::vector<Dab> dabs;
    for (const texel::Panel& panel : shown.layer().panels) {
        Region plane = planeOf(panel);
        if (panel.area.left >= move.coveredFrom || move.level.value_or(plane.level) != plane.level ||
            (standApart && !passesOver(move, panel.area)))
            continue;
        if (move.coveredFrom < panel.area.right) {
            size_t& columns = panel.axes == texel::PlaneAxes::ZY ? plane.size.depth : plane.size.width;
            const float edge = alongAxes(panel.axes, positionAt(panel, {move.coveredFrom, 0})).x;
            columns = std::min(columns, static_cast<size_t>(std::max(std::round(edge), 0.F)));
        }
        dabs.push_back({plane, snappedToTexels(move.from, move.diameter, panel, shown),
                        snappedToTexels(move.to, move.diameter, panel, shown), move.diameter});
    }
    return dabs;
}

/// The edge of what is covered runs aslant over a face, so a dab that it crosses is halved until each part is on one
/// side.
void addUncoveredParts(const Dab& dab, double coveredFrom, const Composition& shown, std::vector<Dab>& dabs)
{
    const Region& box = dab.plane;
    int uncovered = 0;
    for (const size_t x : {box.x, box.x + box.size.width - 1}) {
        for (const size_t y : {box.y, box.y + box.size.height - 1}) {
            const std::optional<ScreenPoint> point = shown.locate(
                texel::texelToDirection(static_cast<int>(box.z % kFaces), static_cast<float>(x) + 0.5F,
                                        static_cast<float>(y) + 0.5F, shown.layer().panels.front().size.x));
            uncovered += point && point->x < coveredFrom ? 1 : 0;
        }
    }
    if (uncovered == 4)
        dabs.push_back(dab);
    if (uncovered % 4 == 0)
        return;
    Dab first = dab;
    Dab second = dab;
    const bool isWide = box.size.width > box.size.height;
    const auto length = isWide ? &Extent::width : &Extent::height;
    first.plane.size.*length /= 2;
    second.plane.size.*length -= first.plane.size.*length;
    (isWide ? second.plane.x : second.plane.y) += first.plane.size.*length;
    addUncoveredParts(first, coveredFrom, shown, dabs);
    addUncoveredParts(second, coveredFrom, shown, dabs);
}

/// A straight line on the screen is bent on the faces, so it is followed in short steps.
std::vector<Dab> dabsOnCube(const BrushMove& move, const Composition& shown, const Descriptor& descriptor)
{
    std::vector<Dab> dabs;
    const int steps = static_cast<int>(std::ceil(std::hypot(move.to.x - move.from.x, move.to.y - move.from.y) /
                                                 (4 * shown.pixelRatio))) +
                      1;
    for (int step = 0; step <= steps; ++step) {
        const auto pixel = [&](double from, double to) {
            return static_cast<int>(std::floor(std::lerp(from, to, 1.0 * step / steps)));
        };
        const std::optional<PickedTexel> texel =
            shown.pick(pixel(move.from.x, move.to.x), pixel(move.from.y, move.to.y));
        if (!texel || texel->level >= descriptor.levelCount())
            continue;
        const Region face = wholeImages(descriptor, texel->level, texel->place.z);
        const auto middle = [](int place) { return static_cast<float>(place) + 0.5F; };
        const texel::Float3 center{middle(texel->place.x), middle(texel->place.y), middle(texel->place.z)};
        dabs.push_back(
            {face, !dabs.empty() && dabs.back().plane == face ? dabs.back().to : center, center, move.diameter});
    }
    if (move.coveredFrom >= shown.scene.width)
        return dabs;
    std::vector<Dab> parts;
    for (const Dab& dab : dabs) {
        if (const std::optional<Region> reach = reachOf(dab))
            addUncoveredParts({*reach, dab.from, dab.to, dab.diameter}, move.coveredFrom, shown, parts);
    }
    return parts;
}

} // namespace

std::vector<Dab> dabsOf(const BrushMove& move, const Composition& shown, const Descriptor& descriptor)
{
    const std::vector<texel::Panel>& panels = shown.layer().panels;
    return !panels.empty() && panels.front().projection != texel::Projection::Flat ? dabsOnCube(move, shown, descriptor)
                                                                                   : dabsOnSheet(move, shown);
}

} // namespace tb
