#include "support/TestArrays.h"

#include "base/Checked.h"
#include "model/Validation.h"

#include <algorithm>

namespace tb::test {

ByteVector randomBytes(size_t count, std::mt19937& random)
{
    ByteVector bytes(count + 3);
    for (size_t offset = 0; offset < count; offset += 4) {
        const auto word = static_cast<std::uint32_t>(random());
        std::memcpy(&bytes[offset], &word, 4);
    }
    bytes.resize(count);
    return bytes;
}

Descriptor oddDescriptor(Shape shape, Format format, Flags flags, size_t mipLevels)
{
    const Extent flat = format.isYuv() ? Extent{38, 14, 5} : Extent{37, 13, 5};
    return Descriptor::of(shape, isCube(shape) ? Extent{13, 13, 1} : flat, isCube(shape) ? 2 : 3, format, flags,
                          mipLevels);
}

std::vector<Descriptor> everyLegalDescriptor(const Limits& limits)
{
    std::vector<Descriptor> all;
    for (const Shape shape : kShapes) {
        for (const Format format : legalFormats()) {
            for (const int variant : {0, 1, 2, 3}) {
                Descriptor descriptor = oddDescriptor(shape, format, (variant & 1) != 0 ? flag::kSurface : 0);
                if ((variant & 2) != 0)
                    descriptor.mipLevels = descriptor.fullMipCount();
                if (validate(descriptor, limits).isValid())
                    all.push_back(descriptor);
            }
        }
    }
    return all;
}

Region randomRegion(const Descriptor& descriptor, std::mt19937& random)
{
    Region region;
    region.level = random() % descriptor.levelCount();
    const Extent level = descriptor.levelExtent(region.level);
    const auto choose = [&](size_t limit, size_t& start, size_t& length) {
        start = random() % limit;
        length = 1 + random() % (limit - start);
    };
    choose(level.width, region.x, region.size.width);
    choose(level.height, region.y, region.size.height);
    choose(level.depth, region.z, region.size.depth);
    return alignedToBlocks(descriptor, region);
}

ByteVector readBytes(Device& device, const ArrayRegion& part)
{
    return valuesOf<std::byte>(device, part);
}

ArrayPtr randomArray(Device& device, const Descriptor& descriptor, std::mt19937& random)
{
    ArrayPtr array = must(device.create(descriptor));
    for (size_t level = 0; level < descriptor.levelCount(); ++level)
        must(device.upload(wholeLevel(*array, level),
                           randomBytes(packedBytes(descriptor.format, descriptor.levelExtent(level)), random)));
    return array;
}

std::vector<ArrayPtr> takeAllBut(Device& device, size_t bytes)
{
    constexpr size_t kLayerBytes = 2 * kMiB;
    std::vector<ArrayPtr> taken;
    for (size_t free = must(device.memory()).free; free > bytes; free = must(device.memory()).free) {
        const size_t layers = std::clamp<size_t>((free - bytes) / kLayerBytes * 15 / 16, 1, 2048);
        taken.push_back(
            must(device.create(Descriptor::of(Shape::TwoDLayered, {1024, 512, 1}, layers, {}, flag::kSurface))));
    }
    return taken;
}

} // namespace tb::test
