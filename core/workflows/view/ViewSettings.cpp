#include "workflows/view/ViewSettings.h"

#include <algorithm>

namespace tb {

std::vector<ViewMode> viewModesFor(const Descriptor& descriptor)
{
    using enum ViewMode;
    std::vector modes{Image};
    if (isCube(descriptor.shape()))
        modes = {Cross, LookAround, Panorama, Image};
    else if (descriptor.shape() == Shape::ThreeD)
        modes = {Image, Slices, Brightest, Opacity};
    else if (isOneDimensional(descriptor.shape()))
        modes = {Curve, Image};
    if (descriptor.depth > 1)
        modes.push_back(AllImages);
    if (descriptor.levelCount() > 1)
        modes.push_back(AllMips);
    return modes;
}

bool isVolumeRendering(ViewMode mode)
{
    return mode == ViewMode::Brightest || mode == ViewMode::Opacity;
}

bool hasCamera(ViewMode mode)
{
    return mode == ViewMode::LookAround || isVolumeRendering(mode);
}

ValueRange typeRange(Format format)
{
    const Encoding encoding = format.decoded().encoding();
    const double white = texel::isInteger(encoding) ? texel::fullScaleCode(encoding, 0) : 1;
    return {texel::hasNegativeCodes(encoding) ? -white : 0, white};
}

ViewSettings defaultView(const Descriptor& descriptor)
{
    ViewSettings view;
    view.mode = viewModesFor(descriptor).front();
    // The first slice of a scan is usually empty, and a volume seen head on looks flat.
    if (descriptor.shape() == Shape::ThreeD) {
        view.column = descriptor.width / 2;
        view.row = descriptor.height / 2;
        view.layer = descriptor.depth / 2;
        view.yawDegrees = -30;
        view.pitchDegrees = -20;
    }
    return view;
}

ViewSettings fittedTo(const Descriptor& descriptor, ViewSettings view)
{
    if (std::ranges::count(viewModesFor(descriptor), view.mode) == 0) {
        view.mode = viewModesFor(descriptor).front();
        view.fit = true;
    }
    view.level = std::min(view.level, descriptor.levelCount() - 1);
    view.layer = std::min(view.layer, layerCount(descriptor) - 1);
    view.column = std::min(view.column, descriptor.size().width - 1);
    view.row = std::min(view.row, descriptor.size().height - 1);
    if (!descriptor.format.isYuv())
        view.yuvPlane.reset();
    if (descriptor.format.decoded().channels() == 1)
        view.channels = ViewSettings().channels;
    return view;
}

ViewSettings viewOfCompared(ViewSettings view, const Descriptor& first, const Descriptor& second)
{
    // Between an integer format and a normalized one, it is the codes that are alike.
    const auto codesPerValue = [](Format format) {
        const Encoding encoding = format.decoded().encoding();
        return texel::isNormalized(encoding) ? texel::fullScaleCode(encoding, 0) : 1;
    };
    if (texel::isInteger(first.format.encoding()) != texel::isInteger(second.format.encoding())) {
        const double scale = codesPerValue(first.format) / codesPerValue(second.format);
        const ValueRange range = view.range.value_or(typeRange(first.format));
        view.range = {range.black * scale, range.white * scale};
    }
    return fittedTo(second, view);
}

ViewSettings asHeatMap(ViewSettings view, double largest)
{
    view.range = {0, largest > 0 ? largest : 1};
    view.channels = ViewSettings().channels;
    view.srgb = false;
    view.colorMap = ColorMap::Inferno;
    view.marks = 0;
    view.showsLargest = true;
    view.yuvPlane.reset();
    return view;
}

size_t layerCount(const Descriptor& descriptor)
{
    return descriptor.shape() == Shape::ThreeD ? descriptor.depth : descriptor.layers();
}

size_t shownImage(const Descriptor& descriptor, const ViewSettings& view)
{
    if (descriptor.shape() == Shape::ThreeD)
        return std::min(view.layer >> view.level, descriptor.levelExtent(view.level).depth - 1);
    return isCube(descriptor.shape()) ? view.layer * kFaces + view.face : view.layer;
}

Region PickedTexel::region() const
{
    return {level, static_cast<size_t>(place.x), static_cast<size_t>(place.y), static_cast<size_t>(place.z), {}};
}

void chooseImageOf(const Descriptor& descriptor, const PickedTexel& texel, ViewSettings& view)
{
    const Region at = texel.region();
    view.level = at.level;
    view.layer = isCube(descriptor.shape()) ? at.z / kFaces : at.z;
    if (isCube(descriptor.shape()))
        view.face = at.z % kFaces;
    if (descriptor.shape() == Shape::ThreeD) {
        view.column = at.x << at.level;
        view.row = at.y << at.level;
        view.layer = at.z << at.level;
    }
}

} // namespace tb
