#pragma once

#include "app/agent/CheckJob.h"
#include "model/Descriptor.h"

#include <cuda.h>

namespace tb::agent {

/// One end of a copy, in the driver's units.
struct CopySide {
    CUmemorytype type = CU_MEMORYTYPE_HOST;
    CUarray array = nullptr;
    CUdeviceptr address = 0;
    size_t xBytes = 0, y = 0, z = 0;
    size_t pitch = 0;
    size_t rows = 0; ///< Of one image in linear memory.

    bool isDeviceMemory() const { return type == CU_MEMORYTYPE_DEVICE || type == CU_MEMORYTYPE_UNIFIED; }
    /// Of the first byte that is copied.
    CUdeviceptr corner() const { return address + (z * rows + y) * pitch + xBytes; }
    /// Within the linear memory that begins at `base`.
    ByteBox boxIn(CUdeviceptr base, Extent size) const
    {
        return {corner() - base, size.width, size.height, size.depth, pitch, pitch * rows};
    }
};

struct CopyCall {
    CopySide source, target;
    Extent size; ///< The width is in bytes.

    size_t bytes() const { return size.width * size.height * size.depth; }
};

} // namespace tb::agent
