#include "model/Geometry.h"

#include <algorithm>

namespace tb {
namespace {

/// OpenEXR keeps its coordinates within half the range of an int.
int windowCoordinate(double value)
{
    constexpr double kLargest = (1 << 30) - 1;
    return static_cast<int>(std::lround(std::clamp(value, -kLargest, kLargest)));
}

} // namespace

bool dependsOnGrid(const Tags& tags)
{
    const Provenance& source = tags.source;
    return tags.spacing || tags.windows || std::ranges::any_of(source.omitted, &Omission::isOtherExrPart) ||
           (source.metadata && std::ranges::any_of(*source.metadata, &MetadataEntry::describesGrid));
}

Tags croppedTags(Tags tags, size_t x, size_t y)
{
    tags.source.gridChanged = true;
    if (tags.windows) {
        tags.windows->x = windowCoordinate(tags.windows->x + static_cast<double>(x));
        tags.windows->y = windowCoordinate(tags.windows->y + static_cast<double>(y));
    }
    return tags;
}

Tags coarsenedTags(Tags tags, std::array<double, 3> factors)
{
    if (factors == std::array{1.0, 1.0, 1.0})
        return tags;
    tags.source.gridChanged = true;
    for (size_t axis = 0; tags.spacing && axis < factors.size(); ++axis)
        tags.spacing->step[axis] *= factors[axis];
    if (tags.windows) {
        auto& [x, y, display] = *tags.windows;
        x = windowCoordinate(x / factors[0]);
        y = windowCoordinate(y / factors[1]);
        for (size_t index = 0; index < display.size(); ++index) {
            const int scaled = windowCoordinate(display[index] / factors[index % 2]);
            display[index] = index < 2 ? scaled : std::max(scaled, 1);
        }
    }
    return tags;
}

Tags scaledTags(Tags tags, Extent from, Extent to)
{
    const auto ratio = [](size_t a, size_t b) { return static_cast<double>(a) / static_cast<double>(b); };
    return coarsenedTags(std::move(tags),
                         {ratio(from.width, to.width), ratio(from.height, to.height), ratio(from.depth, to.depth)});
}

Tags orientedTags(Tags tags, Extent size, texel::Orientation orientation)
{
    if (orientation == texel::Orientation{})
        return tags;
    tags.source.gridChanged = true;
    if (tags.spacing && orientation.transposed)
        std::swap(tags.spacing->step[0], tags.spacing->step[1]);
    if (!tags.windows)
        return tags;
    auto& [x, y, display] = *tags.windows;
    if (orientation.transposed) {
        std::swap(x, y);
        std::swap(size.width, size.height);
        display = {display[1], display[0], display[3], display[2]};
    }
    if (orientation.flipX)
        x = windowCoordinate(2.0 * display[0] + display[2] - x - static_cast<double>(size.width));
    if (orientation.flipY)
        y = windowCoordinate(2.0 * display[1] + display[3] - y - static_cast<double>(size.height));
    return tags;
}

Tags withoutGrid(Tags tags)
{
    tags.source.gridChanged = true;
    tags.spacing.reset();
    tags.windows.reset();
    return tags;
}

} // namespace tb
