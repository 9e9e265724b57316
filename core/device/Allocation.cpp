#include "device/Allocation.h"

namespace tb {

std::string_view memoryKindName(MemoryKind kind)
{
    constexpr std::array kNames{"pageable", "pinned", "write-combined", "registered", "linear", "pitched", "array"};
    return kNames[static_cast<size_t>(kind)];
}

Window Allocation::window(size_t plane, const Region& region) const
{
    const PackedLayout layout = packedLayout(descriptor.format, whole().size);
    const PlaneLayout& own = layout.planes[plane];
    const size_t rows = pitch != 0 ? pitch : own.rowBytes;
    const size_t images = pitch != 0 ? pitch * own.rows : layout.imageBytes;
    return {region.z * images + own.offset + region.y / own.element.height * rows +
                region.x / own.element.width * own.element.bytes,
            rows, images};
}

Allocation allocationOver(MemoryKind kind, const Descriptor& descriptor, HostBuffer memory)
{
    auto owner = std::make_shared<HostBuffer>(std::move(memory));
    return {.kind = kind, .descriptor = descriptor, .address = owner->data(), .owner = owner};
}

texel::LinearStorage AllocationRegion::storage() const
{
    const Format format = allocation->descriptor.format;
    texel::LinearStorage made{};
    for (size_t plane = 0; plane < format.planeCount(); ++plane) {
        const Window at = window(plane);
        made.planes[plane] = {reinterpret_cast<unsigned char*>(allocation->address) + at.offset, at.rowPitch,
                              at.imagePitch, static_cast<int>(format.plane(plane).bytes)};
    }
    return made;
}

} // namespace tb
