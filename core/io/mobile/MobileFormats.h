#pragma once

// ETC, EAC and ASTC as Vulkan (KTX2) and OpenGL (KTX) number them.

#include "io/mobile/Astc.h"

#include <cstdint>
#include <optional>

namespace tb::mobile {

/// Both give nothing for a format of another family, and fail for ASTC with 3D blocks.
Result<std::optional<BlockCodec>> codecOfVulkan(std::uint32_t format);
Result<std::optional<BlockCodec>> codecOfOpenGl(std::uint32_t internalFormat);

/// OpenGL has no numbers for ASTC HDR, so its linear ASTC formats may hold that too. Nothing for all others.
std::optional<AstcFootprint> linearAstcOfOpenGl(std::uint32_t internalFormat);

/// ETC1 is older than the formats that name a curve.
constexpr std::uint32_t kGlEtc1 = 0x8d64;
constexpr std::uint32_t kVulkanAstcHdr4x4 = 1000066000;

} // namespace tb::mobile
