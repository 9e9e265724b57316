#include "view/Sheet.h"

#include "base/Checked.h"

#include <algorithm>
#include <cmath>

namespace tb {
namespace {

/// True where the one image goes on to the edges of the frame, so that the address modes show.
bool reachesBeyond(const Descriptor& descriptor, const ViewSettings& view)
{
    return view.throughSampler && !isCube(descriptor.shape()) &&
           viewModeRow(view.mode).subject == ViewSubject::OneImage && viewModeRow(view.mode).imagesAcross <= 1;
}

/// The sheet takes `share` of the room along the tighter axis.
void fitSheet(const SheetCells& cells, const Viewport& viewport, double share, Composition& composition)
{
    const auto [width, height] = sizeOfSheet(cells);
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

std::optional<texel::Panel> panelOf(const SheetCell& cell, const Descriptor& descriptor, const Composition& composition)
{
    const ViewSettings& view = composition.view;
    const texel::Int3 size = forKernels(descriptor.levelExtent(cell.level));
    const bool isPanorama = cell.projection == texel::Projection::Panorama;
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
    return texel::Panel{.projection = cell.projection,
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

} // namespace

ScreenPoint sizeOfSheet(const SheetCells& cells)
{
    ScreenPoint size;
    for (const SheetCell& cell : cells)
        size = {std::max(size.x, cell.x + cell.width), std::max(size.y, cell.y + cell.height)};
    return size;
}

SheetCell cellOfImage(const Descriptor& descriptor, const ViewSettings& view, size_t image, std::string label)
{
    const auto width = static_cast<double>(descriptor.width);
    // One row of texels would be too thin to see.
    const double height = isOneDimensional(descriptor.shape())
                              ? std::max(width / 8, 1.0)
                              : static_cast<double>(descriptor.height) * view.stretch[1];
    return {0, 0, width, height, view.level, image, std::move(label)};
}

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

void composeSheet(const Descriptor& descriptor, const Viewport& viewport, Composition& composition)
{
    const SheetCells cells = viewModeRow(composition.view.mode).layOut(descriptor, composition.view);
    if (composition.view.fit)
        fitSheet(cells, viewport, reachesBeyond(descriptor, composition.view) ? 0.6 : 1, composition);
    for (const SheetCell& cell : cells) {
        const std::optional<texel::Panel> panel = panelOf(cell, descriptor, composition);
        if (!panel)
            continue;
        composition.layer().panels.push_back(*panel);
        const texel::PixelRect area = panel->area;
        const double labelWidth = (16 + 7.0 * static_cast<double>(cell.label.size())) * viewport.pixelRatio;
        if (!cell.label.empty() && area.right - area.left > labelWidth &&
            area.bottom - area.top > 26 * viewport.pixelRatio)
            composition.annotations.labels.push_back({cell.label, {1.0 * area.left, 1.0 * area.top}});
    }
}

void centerOnSheet(const Descriptor& descriptor, const PickedTexel& texel, ViewSettings& view)
{
    const texel::Int3 size = forKernels(descriptor.levelExtent(texel.level));
    const SheetCells cells = viewModeRow(view.mode).layOut(descriptor, view);
    const auto holds = [&](const SheetCell& cell) {
        return cell.level == texel.level && cell.image == texel.region().z;
    };
    const auto found = std::ranges::find_if(cells, holds);
    const SheetCell& cell = found != cells.end() ? *found : cells.front();
    view.centerX = cell.x + (texel.place.x + 0.5) / size.x * cell.width;
    view.centerY = cell.y + (texel.place.y + 0.5) / size.y * cell.height;
    view.fit = false;
}

} // namespace tb
