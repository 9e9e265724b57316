#include "workflows/view/Composition.h"

#include "io/CubeLayout.h"
#include "model/DescriptorText.h"

#include <algorithm>
#include <numbers>

namespace tb {
namespace {

/// One image and its rectangle on the sheet.
struct SheetCell {
    double x, y, width, height;
    size_t level;
    size_t image;
    std::string label;
};

texel::Tone toneFor(Format format, const Tags& tags, const ViewSettings& view, double pixelRatio)
{
    const Format plain = format.decoded();
    texel::Tone tone;
    tone.channels = plain.channels();
    tone.grayAlpha = tags.grayAlpha && tone.channels == 2;
    tone.premultiplied = tags.premultiplied;
    tone.shownChannels = view.channels;
    const ValueRange range = view.range.value_or(typeRange(format));
    // The range is in stored values, and the texture unit has already decoded those of an sRGB format.
    const auto asFetched = [&](double value) {
        return format.row().srgb ? texel::srgbToLinear(static_cast<float>(value)) : static_cast<float>(value);
    };
    tone.black = asFetched(range.black);
    tone.white = asFetched(range.white);
    tone.opaque = static_cast<float>(typeRange(format).white);
    tone.gain = static_cast<float>(std::exp2(view.exposure));
    const bool isSrgb = tags.colorSpace == ColorSpace::Srgb || format.row().srgb;
    tone.decodeSrgb = isSrgb && !format.row().srgb;
    tone.encodeSrgb = isSrgb || (texel::isFloat(plain.encoding()) && tone.channels == 4);
    tone.checkerSize = static_cast<int>(std::lround(8 * pixelRatio));
    if (format.isYuv() && view.yuvPlane)
        tone.shownChannels = 1U << *view.yuvPlane;
    return tone;
}

std::vector<SheetCell> sheetCells(const Descriptor& descriptor, const ViewSettings& view)
{
    const auto width = static_cast<double>(descriptor.width);
    if (view.mode == ViewMode::Image) {
        // One row of texels would be too thin to see.
        const double height =
            isOneDimensional(descriptor.shape()) ? std::max(width / 8, 1.0) : static_cast<double>(descriptor.height);
        return {{0, 0, width, height, view.level, shownImage(descriptor, view),
                 std::string(isCube(descriptor.shape()) ? faceLabel(view.face) : "")}};
    }
    std::vector<SheetCell> cells;
    for (size_t face = 0; face < kFaces; ++face) {
        const LayoutCell cell = layoutCell(CubeLayout::HCross, face);
        cells.push_back({static_cast<double>(cell.column) * width, static_cast<double>(cell.row) * width, width, width,
                         view.level, view.layer * kFaces + face, std::string(faceLabel(face))});
    }
    return cells;
}

void fitSheet(const std::vector<SheetCell>& cells, const Viewport& viewport, ViewSettings& view)
{
    double width = 0;
    double height = 0;
    for (const SheetCell& cell : cells) {
        width = std::max(width, cell.x + cell.width);
        height = std::max(height, cell.y + cell.height);
    }
    view.zoom = std::min(std::max(viewport.width - 2 * viewport.margin, 1) / width,
                         std::max(viewport.height - 2 * viewport.margin, 1) / height);
    view.centerX = width / 2;
    view.centerY = height / 2;
}

/// Where a cell's extent along one axis falls in the frame.
struct AxisOnScreen {
    int low, high, firstTexel;
    float offset, texelsPerPixel;

    AxisOnScreen(double start, double length, double center, double zoom, int pixels, int texels)
    {
        const double edge = (start - center) * zoom + pixels / 2.0;
        const auto toPixel = [&](double position) {
            return static_cast<int>(std::clamp(std::floor(position + 0.5), 0.0, 1.0 * pixels));
        };
        low = toPixel(edge);
        high = toPixel((start + length - center) * zoom + pixels / 2.0);
        const double scale = texels / (length * zoom);
        const double first = std::clamp((low - edge) * scale, -1.0 * texels, 1.0 * texels);
        firstTexel = static_cast<int>(std::floor(first));
        offset = static_cast<float>(first - firstTexel);
        texelsPerPixel = static_cast<float>(scale);
    }
};

void composeSheet(const Descriptor& descriptor, const Viewport& viewport, Composition& composition)
{
    ViewSettings& view = composition.view;
    const std::vector<SheetCell> cells = sheetCells(descriptor, view);
    if (view.fit)
        fitSheet(cells, viewport, view);
    for (const SheetCell& cell : cells) {
        const texel::Int3 size = forKernels(descriptor.levelExtent(cell.level));
        const AxisOnScreen x(cell.x, cell.width, view.centerX, view.zoom, viewport.width, size.x);
        const AxisOnScreen y(cell.y, cell.height, view.centerY, view.zoom, viewport.height, size.y);
        if (x.low >= x.high || y.low >= y.high)
            continue;
        composition.scene.panels.push_back({.area = {x.low, y.low, x.high, y.high},
                                            .level = static_cast<int>(cell.level),
                                            .size = size,
                                            .image = static_cast<int>(cell.image),
                                            .firstColumn = x.firstTexel,
                                            .firstRow = y.firstTexel,
                                            .offsetX = x.offset,
                                            .offsetY = y.offset,
                                            .texelsPerPixelX = x.texelsPerPixel,
                                            .texelsPerPixelY = y.texelsPerPixel,
                                            .smooth = x.texelsPerPixel > 1.01F});
        const double room = 40 * viewport.pixelRatio;
        if (!cell.label.empty() && x.high - x.low > room && y.high - y.low > room)
            composition.labels.push_back({cell.label, 1.0 * x.low, 1.0 * y.low});
    }
}

/// From the cube's center, with +X to the right of +Z, so that the faces read as they do when laid flat.
void composeLookAround(const Descriptor& descriptor, const Viewport& viewport, Composition& composition)
{
    const ViewSettings& view = composition.view;
    const auto radians = [](double degrees) { return static_cast<float>(degrees * std::numbers::pi / 180); };
    const float yaw = radians(view.yawDegrees);
    const float pitch = radians(view.pitchDegrees);
    const texel::Float3 forward{std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch)};
    const texel::Float3 right{std::cos(yaw), 0, -std::sin(yaw)};
    const texel::Float3 down{std::sin(yaw) * std::sin(pitch), -std::cos(pitch), std::cos(yaw) * std::sin(pitch)};
    const float halfWidth = static_cast<float>(viewport.width) / 2;
    const float halfHeight = static_cast<float>(viewport.height) / 2;
    const float distance = std::min(halfWidth, halfHeight) / std::tan(radians(view.fieldOfViewDegrees) / 2);

    composition.scene.panels.push_back(
        {.projection = texel::Projection::LookAround,
         .area = {0, 0, viewport.width, viewport.height},
         .level = static_cast<int>(view.level),
         .size = forKernels(descriptor.levelExtent(view.level)),
         .image = static_cast<int>(view.layer * kFaces),
         .rays = {forward * distance + right * -halfWidth + down * -halfHeight, right, down},
         .smooth = view.smooth});
    for (size_t face = 0; face < kFaces; ++face) {
        const texel::Float3 axis = texel::faceToDirection(static_cast<int>(face), 0, 0);
        if (const float ahead = dot(axis, forward); ahead > 0.05F) {
            composition.labels.push_back({std::string(faceLabel(face)), halfWidth + dot(axis, right) * distance / ahead,
                                          halfHeight + dot(axis, down) * distance / ahead, true});
        }
    }
}

} // namespace

std::optional<PickedTexel> Composition::pick(int x, int y) const
{
    for (const texel::Panel& panel : scene.panels) {
        if (panel.area.contains(x, y))
            return PickedTexel{static_cast<size_t>(panel.level),
                               panel.texelAt(static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F)};
    }
    return std::nullopt;
}

Composition compose(const Descriptor& descriptor, const Tags& tags, const ViewSettings& view, const Viewport& viewport)
{
    Composition composition{{viewport.width,
                             viewport.height,
                             viewport.background,
                             toneFor(descriptor.format, tags, view, viewport.pixelRatio),
                             {}},
                            {},
                            view};
    composition.scene.yuv = {tags.yuvColor(), view.yuvPlane.has_value()};
    if (view.mode == ViewMode::LookAround)
        composeLookAround(descriptor, viewport, composition);
    else
        composeSheet(descriptor, viewport, composition);
    return composition;
}

} // namespace tb
