#include "model/Layout.h"

#include "base/Checked.h"
#include "base/Text.h"

#include <algorithm>
#include <cstring>

namespace tb {

Region wholeLevel(const Descriptor& descriptor, size_t level)
{
    return {level, 0, 0, 0, descriptor.levelExtent(level)};
}

Region wholeImages(const Descriptor& descriptor, size_t level, size_t first, size_t count)
{
    Region region = wholeLevel(descriptor, level);
    region.z = first;
    region.size.depth = count;
    return region;
}

Result<void> checkRegion(const Descriptor& descriptor, const Region& region)
{
    if (region.level >= descriptor.levelCount()) {
        return fail(ErrorKind::BadArgument, "There is no mip level {}: the array has {}.", region.level,
                    counted(descriptor.levelCount(), "level"));
    }
    const Extent level = descriptor.levelExtent(region.level);
    const Extent size = region.size;
    const auto fits = [](size_t start, size_t length, size_t limit) {
        return length > 0 && checkedAdd(start, length) <= limit;
    };
    if (!fits(region.x, size.width, level.width) || !fits(region.y, size.height, level.height) ||
        !fits(region.z, size.depth, level.depth)) {
        return fail(ErrorKind::BadArgument,
                    "The region {}x{}x{} at ({}, {}, {}) does not lie within level {}, {}x{}x{}.", size.width,
                    size.height, size.depth, region.x, region.y, region.z, region.level, level.width, level.height,
                    level.depth);
    }
    if (alignedToBlocks(descriptor, region) != region) {
        return fail(ErrorKind::BadArgument, "The region {}x{} at ({}, {}) cuts through the {}x{} blocks of {}.",
                    size.width, size.height, region.x, region.y, descriptor.format.blockSide(),
                    descriptor.format.blockSide(), descriptor.format.name());
    }
    return {};
}

Result<void> checkTexels(Descriptor descriptor, const Region& region)
{
    descriptor.format = descriptor.format.decoded();
    return checkRegion(descriptor, region);
}

Region alignedToBlocks(const Descriptor& descriptor, const Region& region)
{
    const Extent level = descriptor.levelExtent(region.level);
    const size_t side = descriptor.format.blockSide();
    Region aligned = region;
    aligned.x -= region.x % side;
    aligned.y -= region.y % side;
    aligned.size.width = std::min(roundUp(region.x + region.size.width, side), level.width) - aligned.x;
    aligned.size.height = std::min(roundUp(region.y + region.size.height, side), level.height) - aligned.y;
    return aligned;
}

PackedLayout packedLayout(Format format, Extent size)
{
    PackedLayout layout;
    layout.planeCount = format.planeCount();
    for (size_t index = 0; index < layout.planeCount; ++index) {
        PlaneLayout& plane = layout.planes[index];
        plane.element = format.plane(index);
        plane.offset = layout.imageBytes;
        plane.columns = divideRoundingUp(size.width, plane.element.width);
        plane.rows = divideRoundingUp(size.height, plane.element.height);
        plane.rowBytes = checkedProduct(plane.columns, plane.element.bytes);
        layout.imageBytes = checkedAdd(layout.imageBytes, checkedProduct(plane.rowBytes, plane.rows));
    }
    layout.bytes = checkedProduct(layout.imageBytes, size.depth);
    return layout;
}

size_t packedBytes(Format format, Extent size)
{
    return packedLayout(format, size).bytes;
}

size_t arrayBytes(const Descriptor& descriptor)
{
    size_t bytes = 0;
    for (size_t level = 0; level < descriptor.levelCount() && descriptor.width > 0; ++level)
        bytes = checkedAdd(bytes, packedBytes(descriptor.format, descriptor.levelExtent(level)));
    return bytes;
}

size_t rowBytes(const Descriptor& descriptor)
{
    return packedLayout(descriptor.format, descriptor.size()).planes[0].rowBytes;
}

size_t rowPitch(const Descriptor& descriptor)
{
    constexpr size_t kAllocatorsMultiple = 512;
    if (descriptor.memory != Memory::Pitched)
        return rowBytes(descriptor);
    return descriptor.pitch != 0 ? descriptor.pitch : roundUp(rowBytes(descriptor), kAllocatorsMultiple);
}

size_t allocatedBytes(const Descriptor& descriptor)
{
    if (descriptor.memory == Memory::Array)
        return arrayBytes(descriptor);
    return checkedAdd(descriptor.offset, checkedProduct(rowPitch(descriptor), descriptor.size().height));
}

texel::LinearStorage packedStorage(Format format, Extent size, std::byte* data, const Region& window)
{
    const PackedLayout layout = packedLayout(format, size);
    texel::LinearStorage storage{};
    for (size_t index = 0; index < layout.planeCount; ++index) {
        const PlaneLayout& plane = layout.planes[index];
        const size_t corner = window.z * layout.imageBytes + plane.offset +
                              window.y / plane.element.height * plane.rowBytes +
                              window.x / plane.element.width * plane.element.bytes;
        storage.planes[index] = {reinterpret_cast<unsigned char*>(data) + corner, plane.rowBytes, layout.imageBytes,
                                 static_cast<int>(plane.element.bytes)};
    }
    return storage;
}

void copyBox(Format format, Extent size, const texel::LinearStorage& from, const texel::LinearStorage& to)
{
    const PackedLayout layout = packedLayout(format, size);
    for (size_t index = 0; index < layout.planeCount; ++index) {
        const PlaneLayout& plane = layout.planes[index];
        const texel::LinearPlane& source = from.planes[index];
        const texel::LinearPlane& target = to.planes[index];
        const bool contiguous = source.rowPitch == plane.rowBytes && target.rowPitch == plane.rowBytes;
        const size_t rowsAtOnce = contiguous ? plane.rows : 1;
        for (int z = 0; z < static_cast<int>(size.depth); ++z) {
            for (int y = 0; y < static_cast<int>(plane.rows); y += static_cast<int>(rowsAtOnce))
                std::memcpy(target.at(0, y, z), source.at(0, y, z), plane.rowBytes * rowsAtOnce);
        }
    }
}

std::vector<Slab> splitIntoSlabs(Format format, const Region& region, size_t maxBytes)
{
    const PackedLayout layout = packedLayout(format, region.size);
    const size_t side = format.blockSide();
    const bool wholeImagesFit = layout.imageBytes <= maxBytes || layout.planeCount > 1;
    const size_t images = std::max<size_t>(maxBytes / layout.imageBytes, 1);
    const size_t rows = wholeImagesFit
                            ? region.size.height
                            : std::max<size_t>(maxBytes / packedBytes(format, {region.size.width, side, 1}), 1) * side;
    std::vector<Slab> slabs;
    size_t offset = 0;
    for (size_t z = 0; z < region.size.depth; z += images) {
        for (size_t y = 0; y < region.size.height; y += rows) {
            const Extent size{region.size.width, std::min(rows, region.size.height - y),
                              std::min(images, region.size.depth - z)};
            const size_t bytes = packedBytes(format, size);
            slabs.push_back({{region.level, region.x, region.y + y, region.z + z, size}, offset, bytes});
            offset += bytes;
        }
    }
    return slabs;
}

texel::Int3 forKernels(Extent size)
{
    return {static_cast<int>(size.width), static_cast<int>(size.height), static_cast<int>(size.depth)};
}

bool overlap(const Region& a, const Region& b)
{
    const auto meet = [](size_t p, size_t pLength, size_t q, size_t qLength) {
        return p < q + qLength && q < p + pLength;
    };
    return a.level == b.level && meet(a.x, a.size.width, b.x, b.size.width) &&
           meet(a.y, a.size.height, b.y, b.size.height) && meet(a.z, a.size.depth, b.z, b.size.depth);
}

Region regionOfTexel(size_t level, texel::Int3 place)
{
    return {level, static_cast<size_t>(place.x), static_cast<size_t>(place.y), static_cast<size_t>(place.z), {}};
}

} // namespace tb
