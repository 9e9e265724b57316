#pragma once

// What depends on the driver's version. Versions are CUDA's, as in Limits::driverVersion.

#include "model/Limits.h"

#include <string>
#include <string_view>

namespace tb {

constexpr int kOldestCudaVersion = 12000;
constexpr int kVideoFlagSince = 12050;

/// "12.5".
std::string cudaVersionText(int version);
/// "driver 555 (CUDA 12.5)".
std::string driverTitle(int version);
/// "p010 needs driver 555 (CUDA 12.5) or later, and this one has CUDA 12.2."
std::string needsDriverText(std::string_view subject, int since, const Limits& limits);

/// The format itself where the driver is known to make arrays of it. Otherwise one that holds all of its values.
Format standInFormat(Format format, const Limits& limits);

} // namespace tb
