#pragma once

// Each block of these launches leaves sums of its own in device memory.

#include "cuda/Launches.h"
#include "texel/ErrorSums.h"
#include "texel/Ssim.h"

namespace tb::cuda {

/// How many blocks share so many texels or windows. It does not depend on the GPU.
int comparingBlocks(texel::Int3 size);

LaunchStatus launchErrors(const DeviceRegion& values, const DeviceRegion& reference, const texel::ErrorPass& pass,
                          int blocks, texel::ErrorSums* ofBlocks);

/// A `map` without texels is not written.
LaunchStatus launchSsim(const DeviceRegion& first, const DeviceRegion& second, const texel::SsimPass& pass,
                        const DeviceRegion& map, int blocks, texel::SsimSums* ofBlocks);

} // namespace tb::cuda
