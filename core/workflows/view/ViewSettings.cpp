#include "workflows/view/ViewSettings.h"

#include <algorithm>

namespace tb {

std::vector<ViewMode> viewModesFor(Shape shape)
{
    if (isCube(shape))
        return {ViewMode::Cross, ViewMode::LookAround, ViewMode::Image};
    return {ViewMode::Image};
}

ValueRange typeRange(Format format)
{
    const Encoding encoding = format.decoded().encoding();
    const double white = texel::isInteger(encoding) ? texel::fullScaleCode(encoding, 0) : 1;
    return {texel::hasNegativeCodes(encoding) ? -white : 0, white};
}

ViewSettings defaultView(const Descriptor& descriptor, const Tags& tags)
{
    ViewSettings view;
    const Format plain = descriptor.format.decoded();
    view.autoRange =
        tags.colorSpace != ColorSpace::Srgb && (plain.channels() < 4 || texel::isInteger(plain.encoding()));
    view.mode = viewModesFor(descriptor.shape()).front();
    // The first slice of a scan is usually empty.
    if (descriptor.shape() == Shape::ThreeD)
        view.layer = descriptor.depth / 2;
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

} // namespace tb
