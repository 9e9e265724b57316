#pragma once

#include "device/Device.h"

namespace tb::cpu {

/// Device::run() for any device, by the CPU: reads the sources back, and uploads the result.
Result<size_t> runOnHost(Device& device, const texel::Kernel& kernel, const ArrayRegion& source,
                         const ArrayRegion& second, const ArrayRegion& target, const Progress& progress);

/// The same for a pass of statistics.
Result<texel::RawStatistics> gatherOnHost(Device& device, const ArrayRegion& source, const texel::StatisticsPass& pass);

} // namespace tb::cpu
