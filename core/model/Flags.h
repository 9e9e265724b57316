#pragma once

#include "base/Error.h"

#include <cstdint>
#include <span>

namespace tb {

/// The driver's CUDA_ARRAY3D_ bits.
using Flags = std::uint32_t;

namespace flag {
constexpr Flags kLayered = 0x01;
constexpr Flags kSurface = 0x02;
constexpr Flags kCubemap = 0x04;
constexpr Flags kGather = 0x08;
constexpr Flags kDepthTexture = 0x10;
constexpr Flags kColorAttachment = 0x20;
constexpr Flags kSparse = 0x40;
constexpr Flags kDeferredMapping = 0x80;
constexpr Flags kVideo = 0x100;
/// Not in cuda.h, yet the driver lets it pass.
constexpr Flags kUndocumented = 0x80000000;

/// The bits that follow from the shape.
constexpr Flags kShape = kLayered | kCubemap;
} // namespace flag

struct FlagName {
    Flags bit;
    std::string_view name;
    std::string_view driverName;
    std::string_view runtimeName; ///< Empty where the runtime lacks the flag.
};

std::span<const FlagName> flagNames();

/// A number, or our, the driver's or the runtime's names separated by commas or bars, in any letter case.
Result<Flags> parseFlags(std::string_view text);

/// "surface,gather", or "none". parseFlags() reads it back.
std::string flagsText(Flags flags);

/// "CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP", or "0".
std::string driverFlagsText(Flags flags, std::string_view separator = " | ");

} // namespace tb
