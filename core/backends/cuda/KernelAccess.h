#pragma once

// How kernels reach arrays: through surfaces and textures where the array allows, else through scratch memory.

#include "cuda/CudaArray.h"
#include "cuda/Launches.h"

namespace tb::cuda {

Result<void> checkLaunch(LaunchStatus status);

// A piece counts from the corner of its region, and so do the coordinates of the kernel, which may reach only the
// piece.

ArrayRegion partOf(const ArrayRegion& whole, const Region& piece);
/// What the functions below take of the scratch memory. It is 0 where there is no array.
size_t scratchBytes(const ArrayRegion& whole, const Region& piece);

/// For a kernel to read: without a surface or a pointer, the piece is copied to `scratch`.
Result<DeviceRegion> accessForReading(const ArrayRegion& whole, const Region& piece, Scratch& scratch);
/// For a kernel to write all of the piece. Call finishWriting() after the launch.
Result<DeviceRegion> accessForWriting(const ArrayRegion& whole, const Region& piece, Scratch& scratch);
Result<void> finishWriting(const ArrayRegion& whole, const Region& piece, const DeviceRegion& access);

/// For fetches from these whole images. Of YUV, which has no texture, they are copied.
Result<DeviceTexture> accessAsTexture(Array& array, const Region& images);
Result<SampledObject> accessAsSampled(Array& array, const Sampling& sampling);

} // namespace tb::cuda
