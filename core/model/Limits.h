#pragma once

#include "model/Descriptor.h"

#include <map>

namespace tb {

/// What a device, or a saved profile of one, allows.
struct Limits {
    std::string name;
    size_t totalMemory = 0; ///< 0 where it is not known.
    int driverVersion = 0;  ///< As cuDriverGetVersion gives it: 13000 is CUDA 13.0. 0 for no driver in particular.
    /// By the driver's names, without CU_DEVICE_ATTRIBUTE_.
    std::map<std::string, std::int64_t, std::less<>> attributes;
    /// Taken from NVIDIA's tables rather than recorded on a device. What they leave out is not known.
    bool isPublished = false;

    /// 0 for an attribute that the device does not report.
    size_t attribute(std::string_view attributeName) const;
    /// A recorded device is known to lack an attribute that it does not report.
    bool knows(std::string_view attributeName) const { return !isPublished || attributes.contains(attributeName); }
    /// Whether the driver is older than a CUDA version such as 12050.
    bool predates(int cudaVersion) const { return driverVersion > 0 && driverVersion < cudaVersion; }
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

/// Whether only a published profile's alternate 3D limits, which are not known, could hold the array.
bool mayFitAlternateLimits(const Descriptor& descriptor, const Limits& limits);

/// Every known limit that a descriptor of this shape, flags and mip count must keep. A 3D array gets the alternate
/// triple where only that one holds it.
std::vector<ExtentLimit> extentLimits(const Descriptor& descriptor, const Limits& limits);

} // namespace tb
