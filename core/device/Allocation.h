#pragma once

#include "device/Array.h"
#include "device/CopyKinds.h"

namespace tb {

/// Where a plane of a region lies in memory that has addresses, in bytes.
struct Window {
    size_t offset = 0;
    size_t rowPitch = 0;
    size_t imagePitch = 0;
};

/// Memory of one kind that holds the first level of an array: packed, or with padded rows. Copies share the memory.
struct Allocation {
    MemoryKind kind = MemoryKind::Pageable;
    Descriptor descriptor;
    size_t pitch = 0;             ///< Of pitched memory.
    std::byte* address = nullptr; ///< The host may follow it only for a host kind. Null for arrays and OpenCL buffers.
    ArrayPtr array;
    std::shared_ptr<void> owner; ///< Frees the memory. For an OpenCL buffer, it is the cl_mem.
    double pinningSeconds = 0;   ///< What it took to page-lock host memory.

    Region whole() const { return wholeLevel(descriptor); }
    /// Without padding.
    size_t bytes() const { return packedBytes(descriptor.format, whole().size); }
    Window window(size_t plane, const Region& region) const;
};

/// Takes over host memory.
Allocation allocationOver(MemoryKind kind, const Descriptor& descriptor, HostBuffer memory);

/// A region of an allocation, which is borrowed until the work on it is done.
struct AllocationRegion {
    const Allocation* allocation = nullptr;
    Region region;

    Window window(size_t plane) const { return allocation->window(plane, region); }
    /// Only where the allocation has an address.
    texel::LinearStorage storage() const;
};

inline AllocationRegion wholeOf(const Allocation& allocation)
{
    return {&allocation, allocation.whole()};
}

} // namespace tb
