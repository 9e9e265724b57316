// The values of a 1D array as a plot, above a strip of its texels. view/Curve.cpp draws the lines.

#include "view/Sheet.h"

#include <algorithm>

namespace tb {
namespace {

bool canBePlotted(const Descriptor& descriptor)
{
    // A curve is plotted from a copy of the whole row.
    constexpr size_t kLongestCurve = size_t{1} << 20;
    return isOneDimensional(descriptor.shape()) && descriptor.width <= kLongestCurve;
}

SheetCells stripOfTexels(const Descriptor& descriptor, const ViewSettings& view)
{
    return {cellOfImage(descriptor, view, shownImage(descriptor, view), {})};
}

void composeCurve(const Descriptor& descriptor, const Viewport& viewport, Composition& composition)
{
    // The plot leaves room for the axes' numbers, and for the strip below it.
    const double unit = std::min({viewport.pixelRatio, viewport.width / 400.0, viewport.height / 240.0});
    composition.plot = {72 * unit, 16 * unit, viewport.width - 20 * unit, viewport.height - 60 * unit};
    composeSheet(descriptor, viewport, composition);
}

} // namespace

extern const ViewModeRow kCurveMode{
    .name = "curve",
    .action = "modeCurve",
    .title = "Curve",
    .key = '8',
    .suits = canBePlotted,
    .isPreferred = true,
    .isPlot = true,
    .layOut = stripOfTexels,
    .compose = composeCurve,
};

} // namespace tb
