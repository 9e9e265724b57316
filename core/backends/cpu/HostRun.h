#pragma once

#include "device/Device.h"
#include "texel/ErrorSums.h"
#include "texel/Ssim.h"

namespace tb::cpu {

/// Device::run() for any device, by the CPU: reads the sources back, and uploads the result.
Result<size_t> runOnHost(Device& device, const texel::Kernel& kernel, const ArrayRegion& source,
                         const ArrayRegion& second, const ArrayRegion& target, const Progress& progress);

// The same for the passes that measure.
Result<texel::RawStatistics> gatherOnHost(Device& device, const ArrayRegion& source, const texel::StatisticsPass& pass);
Result<texel::ErrorSums> gatherOnHost(Device& device, const ArrayRegion& values, const ArrayRegion& reference,
                                      const texel::ErrorPass& pass);
Result<texel::SsimSums> gatherOnHost(Device& device, const ArrayRegion& first, const ArrayRegion& second,
                                     const texel::SsimPass& pass, const ArrayRegion& map);

} // namespace tb::cpu
