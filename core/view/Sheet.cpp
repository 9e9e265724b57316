// The flat views: where each image lies on the sheet, and where that puts it in the frame.

#include "view/Composers.h"

#include "base/Text.h"
#include "io/CubeLayout.h"
#include "model/DescriptorText.h"

#include "base/Checked.h"
#include <algorithm>
#include <cmath>

namespace tb {
namespace {

/// One image and its rectangle on the sheet.
struct SheetCell {
    double x, y, width, height;
    size_t level;
    size_t image;
    std::string label;
    texel::PlaneAxes axes = texel::PlaneAxes::XY;
};

using SheetCells = std::vector<SheetCell>;

SheetCell cellOfImage(const Descriptor& descriptor, size_t level, size_t image, std::string label)
{
    const auto width = static_cast<double>(descriptor.width);
    // One row of texels would be too thin to see.
    const double height =
        isOneDimensional(descriptor.shape()) ? std::max(width / 8, 1.0) : static_cast<double>(descriptor.height);
    return {0, 0, width, height, level, image, std::move(label)};
}

/// In rows of a multiple of `together` cells, with about the proportions of a screen.
void arrangeInGrid(SheetCells& cells, size_t together)
{
    const double gap = std::min(cells[0].width, cells[0].height) * 0.05;
    const double across = cells[0].width + gap;
    const double down = cells[0].height + gap;
    size_t columns = together;
    const auto sideNeeded = [&](size_t count) {
        return std::max(static_cast<double>(count) * across / 1.5,
                        static_cast<double>(divideRoundingUp(cells.size(), count)) * down);
    };
    for (size_t count = together; count <= cells.size(); count += together)
        columns = sideNeeded(count) < sideNeeded(columns) ? count : columns;
    for (size_t index = 0; index < cells.size(); ++index) {
        const size_t row = index / columns;
        cells[index].x = static_cast<double>(index % columns) * across;
        cells[index].y = static_cast<double>(row) * down;
    }
}

SheetCells contactSheet(const Descriptor& descriptor, ViewSettings view)
{
    SheetCells cells;
    const Shape shape = descriptor.shape();
    if (view.mode == ViewMode::AllMips) {
        for (view.level = 0; view.level < descriptor.levelCount(); ++view.level) {
            const std::string size = sizeText(Descriptor::of(shape, descriptor.levelExtent(view.level), 1, {}));
            cells.push_back(cellOfImage(descriptor, view.level, shownImage(descriptor, view),
                                        fmt::format("Mip {}: {}", view.level, size)));
        }
        arrangeInGrid(cells, 1);
        return cells;
    }
    for (size_t image = 0; image < descriptor.levelExtent(view.level).depth; ++image) {
        const std::string cube = isLayered(shape) ? fmt::format("{} ", image / kFaces) : "";
        cells.push_back(
            cellOfImage(descriptor, view.level, image,
                        isCube(shape) ? cube + std::string(faceLabel(image % kFaces)) : std::to_string(image)));
    }
    arrangeInGrid(cells, shape == Shape::CubemapLayered && descriptor.layers() > 1 ? kFaces : 1);
    return cells;
}

/// The side view shares the front view's rows, and the view from above its columns.
SheetCells threeSlices(const Descriptor& descriptor, const ViewSettings& view)
{
    const auto width = static_cast<double>(descriptor.width);
    const auto height = static_cast<double>(descriptor.height);
    const auto depth = static_cast<double>(descriptor.depth);
    const double gap = std::max({width, height, depth}) * 0.03;
    const Extent level = descriptor.levelExtent(view.level);
    const size_t x = std::min(view.column >> view.level, level.width - 1);
    const size_t y = std::min(view.row >> view.level, level.height - 1);
    const size_t z = shownImage(descriptor, view);
    return {{0, 0, width, height, view.level, z, fmt::format("XY, z {}", z)},
            {width + gap, 0, depth, height, view.level, x, fmt::format("ZY, x {}", x), texel::PlaneAxes::ZY},
            {0, height + gap, width, depth, view.level, y, fmt::format("XZ, y {}", y), texel::PlaneAxes::XZ}};
}

SheetCells sheetCells(const Descriptor& descriptor, const ViewSettings& view)
{
    const auto side = static_cast<double>(descriptor.width);
    SheetCells cells;
    switch (view.mode) {
    case ViewMode::AllImages:
    case ViewMode::AllMips: return contactSheet(descriptor, view);
    case ViewMode::Slices: return threeSlices(descriptor, view);
    case ViewMode::Panorama: return {{0, 0, 4 * side, 2 * side, view.level, view.layer * kFaces, {}}};
    case ViewMode::Cross:
        for (size_t face = 0; face < kFaces; ++face) {
            const LayoutCell cell = layoutCell(CubeLayout::HCross, face);
            cells.push_back({static_cast<double>(cell.column) * side, static_cast<double>(cell.row) * side, side, side,
                             view.level, view.layer * kFaces + face, std::string(faceLabel(face))});
        }
        return cells;
    default:
        return {cellOfImage(descriptor, view.level, shownImage(descriptor, view),
                            std::string(isCube(descriptor.shape()) ? faceLabel(view.face) : ""))};
    }
}

/// True where the one image goes on to the edges of the frame, so that the address modes show.
bool reachesBeyond(const Descriptor& descriptor, const ViewSettings& view)
{
    return view.throughSampler && !isCube(descriptor.shape()) &&
           (view.mode == ViewMode::Image || view.mode == ViewMode::Curve);
}

/// The sheet takes `share` of the room along the tighter axis.
void fitSheet(const SheetCells& cells, const Viewport& viewport, double share, Composition& composition)
{
    double width = 0;
    double height = 0;
    for (const SheetCell& cell : cells) {
        width = std::max(width, cell.x + cell.width);
        height = std::max(height, cell.y + cell.height);
    }
    ViewSettings& view = composition.view;
    view.zoom = share * std::min(std::max(viewport.width - 2 * viewport.margin, 1) / width,
                                 std::max(viewport.height - 2 * viewport.margin, 1) / height);
    view.centerX = width / 2;
    view.centerY = height / 2;
    if (const std::optional<ScreenRect>& plot = composition.plot) {
        view.zoom = share * (plot->right - plot->left) / width;
        view.centerX += (viewport.width - plot->left - plot->right) / 2 / view.zoom;
    }
}

/// Where a cell's extent along one axis falls in the frame.
struct AxisOnScreen {
    int low, high, firstTexel;
    float offset, texelsPerPixel;

    /// `edge` and `length` are in pixels. Only those from `least` to `most` may be drawn.
    AxisOnScreen(double edge, double length, double least, double most, int texels, bool reachesBeyond = false)
    {
        const auto toPixel = [&](double position) {
            return static_cast<int>(std::floor(std::clamp(position, least, most) + 0.5));
        };
        low = toPixel(reachesBeyond ? least : edge);
        high = toPixel(reachesBeyond ? most : edge + length);
        const double scale = texels / length;
        const double reach = reachesBeyond ? 0x1p30 : texels;
        const double first = std::clamp((low - edge) * scale, -reach, reach);
        firstTexel = static_cast<int>(std::floor(first));
        offset = static_cast<float>(first - firstTexel);
        texelsPerPixel = static_cast<float>(scale);
    }
};

/// The room for a curve, which leaves some for the axes' numbers and for the texels themselves as a strip below.
ScreenRect plotArea(const Viewport& viewport)
{
    const double unit = std::min({viewport.pixelRatio, viewport.width / 400.0, viewport.height / 240.0});
    return {72 * unit, 16 * unit, viewport.width - 20 * unit, viewport.height - 60 * unit};
}

std::optional<texel::Panel> panelOf(const SheetCell& cell, const Descriptor& descriptor, const Composition& composition)
{
    const ViewSettings& view = composition.view;
    const texel::Int3 size = forKernels(descriptor.levelExtent(cell.level));
    const bool isPanorama = view.mode == ViewMode::Panorama;
    const texel::Int3 texels = isPanorama ? texel::Int3{4 * size.x, 2 * size.x, 1} : alongAxes(cell.axes, size);
    const double width = composition.scene.width;
    const double height = composition.scene.height;
    const ScreenRect room = composition.plot.value_or(ScreenRect{0, 0, width, height});
    const AxisOnScreen x((cell.x - view.centerX) * view.zoom + width / 2, cell.width * view.zoom, room.left, room.right,
                         texels.x, reachesBeyond(descriptor, view));
    const double below = height - room.bottom;
    const AxisOnScreen y =
        composition.plot
            ? AxisOnScreen(room.bottom + 0.1 * below, 0.45 * below, 0, height, 1)
            : AxisOnScreen((cell.y - view.centerY) * view.zoom + height / 2, cell.height * view.zoom, 0, height,
                           texels.y, reachesBeyond(descriptor, view) && !isOneDimensional(descriptor.shape()));
    if (x.low >= x.high || y.low >= y.high)
        return std::nullopt;
    // Blending four neighbours does nothing for a picture that skips as many.
    constexpr float kBlendedBelow = 3;
    return texel::Panel{.projection = isPanorama ? texel::Projection::Panorama : texel::Projection::Flat,
                        .area = {x.low, y.low, x.high, y.high},
                        .level = static_cast<int>(cell.level),
                        .size = size,
                        .image = static_cast<int>(cell.image),
                        .axes = cell.axes,
                        .firstColumn = x.firstTexel,
                        .firstRow = y.firstTexel,
                        .offsetX = x.offset,
                        .offsetY = y.offset,
                        .texelsPerPixelX = x.texelsPerPixel,
                        .texelsPerPixelY = y.texelsPerPixel,
                        .smooth =
                            isPanorama ? view.smooth && x.texelsPerPixel < kBlendedBelow : x.texelsPerPixel > 1.01F,
                        .showsLargest = view.showsLargest};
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

void addPanoramaLabels(const texel::Panel& panel, Annotations& annotations)
{
    constexpr std::array<ScreenPoint, kFaces> kPlaces{{{3, 1}, {1, 1}, {2, 0.08}, {2, 1.92}, {2, 1}, {3.9, 1}}};
    for (size_t face = 0; face < kFaces; ++face) {
        const texel::Float3 place{static_cast<float>(kPlaces[face].x * panel.size.x),
                                  static_cast<float>(kPlaces[face].y * panel.size.x), 0};
        annotations.labels.push_back({std::string(faceLabel(face)), pointAt(panel, place), Annotations::Label::Center});
    }
}

} // namespace

void composeSheet(const Descriptor& descriptor, const Viewport& viewport, Composition& composition)
{
    const SheetCells cells = sheetCells(descriptor, composition.view);
    if (composition.view.mode == ViewMode::Curve)
        composition.plot = plotArea(viewport);
    if (composition.view.fit)
        fitSheet(cells, viewport, reachesBeyond(descriptor, composition.view) ? 0.6 : 1, composition);
    for (const SheetCell& cell : cells) {
        const std::optional<texel::Panel> panel = panelOf(cell, descriptor, composition);
        if (!panel)
            continue;
        composition.scene.panels.push_back(*panel);
        const texel::PixelRect area = panel->area;
        const double labelWidth = (16 + 7.0 * static_cast<double>(cell.label.size())) * viewport.pixelRatio;
        if (!cell.label.empty() && area.right - area.left > labelWidth &&
            area.bottom - area.top > 26 * viewport.pixelRatio)
            composition.annotations.labels.push_back({cell.label, {1.0 * area.left, 1.0 * area.top}});
        if (composition.view.mode == ViewMode::Slices)
            addCrosshair(*panel, cells, composition.annotations);
        if (composition.view.mode == ViewMode::Panorama)
            addPanoramaLabels(*panel, composition.annotations);
    }
}

ScreenPoint placeOnSheet(const Descriptor& descriptor, const ViewSettings& view, const PickedTexel& texel)
{
    const texel::Int3 size = forKernels(descriptor.levelExtent(texel.level));
    const SheetCells cells = sheetCells(descriptor, view);
    if (view.mode == ViewMode::Panorama) {
        const texel::Float3 direction = directionOf(texel.place, size.x);
        return {texel::Equirect{}.u(direction) * cells[0].width, texel::Equirect::v(direction) * cells[0].height};
    }
    const auto holds = [&](const SheetCell& cell) {
        return cell.level == texel.level && cell.image == texel.region().z;
    };
    const auto found = std::ranges::find_if(cells, holds);
    const SheetCell& cell = found != cells.end() ? *found : cells.front();
    return {cell.x + (texel.place.x + 0.5) / size.x * cell.width,
            cell.y + (texel.place.y + 0.5) / size.y * cell.height};
}

} // namespace tb
