#pragma once

#include "device/Allocation.h"
#include "opencl/Api.h"

// OpenCL has a function for each pair of host memory, buffer and image. Here they are one.
namespace tb::opencl {

/// The corner of a box of one plane's elements.
struct Corner {
    std::byte* host = nullptr;
    cl_mem buffer = nullptr;
    Window window; ///< Within either of those.
    cl_mem image = nullptr;
    std::array<size_t, 3> origin{}; ///< Column, row and image.
    bool isRowArray = false;        ///< A 1D image array, which counts its images along the second axis.
};

/// Copies `images` times a plane. At most one end is on the host. Without `blocks` it only enqueues.
Result<void> copyBox(cl_command_queue queue, const Corner& source, const Corner& target, const PlaneLayout& plane,
                     size_t images, bool blocks);
/// Enqueues a memset of a box in a buffer.
Result<void> setBox(cl_command_queue queue, const Corner& target, std::byte value, const PlaneLayout& plane,
                    size_t images);

/// Where a plane lies within the packed bytes of a region.
inline Window packedWindow(const PackedLayout& layout, size_t plane)
{
    return {layout.planes[plane].offset, layout.planes[plane].rowBytes, layout.imageBytes};
}

} // namespace tb::opencl
