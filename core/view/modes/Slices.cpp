// Three slices of a volume that meet in one texel.

#include "view/Sheet.h"

#include <algorithm>

namespace tb {
namespace {

/// The side view shares the front view's rows, and the view from above its columns.
SheetCells threeSlices(const Descriptor& descriptor, const ViewSettings& view)
{
    const auto width = static_cast<double>(descriptor.width);
    const double height = static_cast<double>(descriptor.height) * view.stretch[1];
    const double depth = static_cast<double>(descriptor.depth) * view.stretch[2];
    const double gap = std::max({width, height, depth}) * 0.03;
    const Extent level = descriptor.levelExtent(view.level);
    const size_t x = std::min(view.column >> view.level, level.width - 1);
    const size_t y = std::min(view.row >> view.level, level.height - 1);
    const size_t z = shownImage(descriptor, view);
    return {{0, 0, width, height, view.level, z, fmt::format("XY, z {}", z)},
            {width + gap, 0, depth, height, view.level, x, fmt::format("ZY, x {}", x), texel::PlaneAxes::ZY},
            {0, height + gap, width, depth, view.level, y, fmt::format("XZ, y {}", y), texel::PlaneAxes::XZ}};
}

/// Each slice shows where the other two cut it, in the color of the axis that they cut.
void addCrosshair(const texel::Panel& panel, const SheetCells& slices, Annotations& annotations)
{
    const auto middle = [&](size_t index) { return static_cast<float>(slices[index].image) + 0.5F; };
    const ScreenPoint at = pointAt(panel, {middle(1), middle(2), middle(0)});
    const texel::Int3 axis = alongAxes(panel.axes, texel::Int3{0, 1, 2});
    const ScreenRect area{1.0 * panel.area.left, 1.0 * panel.area.top, 1.0 * panel.area.right, 1.0 * panel.area.bottom};
    // The lines stop short of the texel itself, so that they do not hide it.
    const double gap = 0.5 / panel.texelsPerPixelX + 4;
    const auto add = [&](ScreenPoint from, ScreenPoint to, int colorOf) {
        if (from.x <= to.x && from.y <= to.y)
            annotations.lines.push_back({{from, to}, Annotations::kChannelColors[colorOf] & 0xb0ffffff});
    };
    if (at.x >= area.left && at.x < area.right) {
        add({at.x, area.top}, {at.x, std::min(at.y - gap, area.bottom)}, axis.x);
        add({at.x, std::max(at.y + gap, area.top)}, {at.x, area.bottom}, axis.x);
    }
    if (at.y >= area.top && at.y < area.bottom) {
        add({area.left, at.y}, {std::min(at.x - gap, area.right), at.y}, axis.y);
        add({std::max(at.x + gap, area.left), at.y}, {area.right, at.y}, axis.y);
    }
}

void composeSlices(const Descriptor& descriptor, const Viewport& viewport, Composition& composition)
{
    composeSheet(descriptor, viewport, composition);
    for (const texel::Panel& panel : composition.layer().panels)
        addCrosshair(panel, threeSlices(descriptor, composition.view), composition.annotations);
}

} // namespace

extern const ViewModeRow kSlicesMode{
    .name = "slices",
    .action = "modeSlices",
    .title = "Three Slices",
    .key = '5',
    .suits = [](const Descriptor& descriptor) { return descriptor.shape() == Shape::ThreeD; },
    .subject = ViewSubject::ThreeSlices,
    .layOut = threeSlices,
    .compose = composeSlices,
};

} // namespace tb
