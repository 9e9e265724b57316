#pragma once

// How kernels reach arrays: through surfaces and textures where the array allows, else through scratch memory.

#include "cuda/CudaArray.h"
#include "cuda/Launches.h"

namespace tb::cuda {

/// Linear device memory that is kept between calls, because allocating it costs more than most kernels do.
class Scratch {
public:
    /// At least `bytes`, with undefined contents, valid until the next call.
    Result<std::byte*> reserve(size_t bytes);
    /// Gives the memory back if it is much, so that the user's arrays can have it.
    void trim();

private:
    OwnedMemory m_memory;
    size_t m_bytes = 0;
};

Result<void> checkLaunch(const char* error);

/// The region for a kernel to read: without a surface or a pointer, it is copied to `scratch`.
Result<DeviceRegion> accessForReading(const ArrayRegion& part, Scratch& scratch);
/// The region for a kernel to write all of. Call finishWriting() after the launch.
Result<DeviceRegion> accessForWriting(const ArrayRegion& part, Scratch& scratch);
Result<void> finishWriting(const ArrayRegion& part, const DeviceRegion& access);

Result<DeviceTexture> accessAsTexture(Array& array);
Result<SampledObject> accessAsSampled(Array& array, const Sampling& sampling);

} // namespace tb::cuda
