#pragma once

#include "base/Error.h"
#include "model/Limits.h"

#include <optional>
#include <vector>

namespace tb {

class Device;

struct LargestArray {
    Descriptor descriptor;
    std::optional<size_t> footprint;
    std::string bound; ///< What keeps it from being larger, and what is not known, in sentences.
};

/// The legal array with the longest equal sides that fits in a device's free memory or, without a device, in a
/// profile's. It has the shape, layers, format and flags of `like`, and a full mip chain if that is mipmapped.
Result<LargestArray> findLargestArray(const Descriptor& like, const Limits& limits, Device* device);

using LargestArrays = std::vector<Result<LargestArray>>;
LargestArrays findLargestArrays(const std::vector<Descriptor>& kinds, const Limits& limits, Device* device);

/// "3.8 MiB of texels, 3.9 MiB on the device (+3.2%)".
std::string footprintText(const Descriptor& descriptor, std::optional<size_t> footprint);

} // namespace tb
