#include "model/Descriptor.h"

#include "base/Checked.h"

#include <algorithm>
#include <bit>

namespace tb {

Descriptor Descriptor::of(Shape shape, Extent size, size_t layers, Format format, Flags flags, size_t mipLevels)
{
    Descriptor descriptor{size.width, isOneDimensional(shape) ? 0 : size.height, 0, format, flags, mipLevels};
    if (shape == Shape::ThreeD)
        descriptor.depth = size.depth;
    if (isLayered(shape)) {
        descriptor.depth = layers;
        descriptor.flags |= flag::kLayered;
    }
    if (isCube(shape)) {
        descriptor.depth = checkedProduct(kFaces, isLayered(shape) ? layers : 1);
        descriptor.flags |= flag::kCubemap;
    }
    if (isInLinearMemory(shape))
        descriptor.memory = shape == Shape::Linear ? Memory::Linear : Memory::Pitched;
    else if (format.isYuv())
        descriptor.flags |= flag::kVideo;
    return descriptor;
}

Shape Descriptor::shape() const
{
    if (memory != Memory::Array)
        return memory == Memory::Linear ? Shape::Linear : Shape::Pitch2D;
    if (has(flag::kCubemap))
        return has(flag::kLayered) ? Shape::CubemapLayered : Shape::Cubemap;
    if (has(flag::kLayered))
        return height == 0 ? Shape::OneDLayered : Shape::TwoDLayered;
    if (depth > 0)
        return Shape::ThreeD;
    return height == 0 ? Shape::OneD : Shape::TwoD;
}

Extent Descriptor::size() const
{
    return {width, std::max<size_t>(height, 1), shape() == Shape::ThreeD ? depth : 1};
}

size_t Descriptor::layers() const
{
    if (!has(flag::kLayered))
        return 1;
    return has(flag::kCubemap) ? depth / kFaces : depth;
}

size_t Descriptor::fullMipCount() const
{
    const Extent base = size();
    return std::bit_width(std::max({base.width, base.height, base.depth}));
}

size_t Descriptor::levelCount() const
{
    return std::clamp<size_t>(mipLevels, 1, fullMipCount());
}

Extent Descriptor::levelExtent(size_t level) const
{
    const auto halved = [level](size_t length) { return std::max<size_t>(length >> level, 1); };
    return {halved(width), halved(height), shape() == Shape::ThreeD ? halved(depth) : std::max<size_t>(depth, 1)};
}

size_t layerCount(const Descriptor& descriptor)
{
    return descriptor.shape() == Shape::ThreeD ? descriptor.depth : descriptor.layers();
}

} // namespace tb
