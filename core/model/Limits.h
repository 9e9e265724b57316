#pragma once

#include "model/Descriptor.h"

#include <map>

namespace tb {

/// What a device, or a saved profile of one, allows.
struct Limits {
    std::string name;
    size_t totalMemory = 0;
    int driverVersion = 0; ///< As cuDriverGetVersion gives it: 13000 is CUDA 13.0.
    /// By the driver's names, without CU_DEVICE_ATTRIBUTE_.
    std::map<std::string, std::int64_t, std::less<>> attributes;

    /// 0 for an attribute that the device does not report.
    size_t attribute(std::string_view attributeName) const;
};

enum class Axis : std::uint8_t { Width, Height, Depth };

/// The largest value that one field of a descriptor may take, and the attribute that says so.
struct ExtentLimit {
    Axis axis;
    std::string attribute;
    size_t largest;
    std::string_view condition; ///< Why it applies beyond the shape: "with the surface flag". May be empty.
};

size_t extentAlong(const Descriptor& descriptor, Axis axis);

/// Every limit that a descriptor of this shape, flags and mip count must keep. A 3D array gets the alternate triple
/// where only that one holds it.
std::vector<ExtentLimit> extentLimits(const Descriptor& descriptor, const Limits& limits);

} // namespace tb
