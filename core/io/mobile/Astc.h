#pragma once

// ASTC with flat blocks, through astcenc.

#include "io/mobile/BlockCodec.h"

#include <array>
#include <cstdint>

namespace tb::mobile {

struct AstcFootprint {
    unsigned width, height;

    bool operator==(const AstcFootprint&) const = default;
};

/// In the order in which Vulkan and OpenGL number them.
inline constexpr std::array<AstcFootprint, 14> kAstcFootprints{{{4, 4},
                                                                {5, 4},
                                                                {5, 5},
                                                                {6, 5},
                                                                {6, 6},
                                                                {8, 5},
                                                                {8, 6},
                                                                {8, 8},
                                                                {10, 5},
                                                                {10, 6},
                                                                {10, 8},
                                                                {10, 10},
                                                                {12, 10},
                                                                {12, 12}}};

enum class AstcProfile : std::uint8_t { Linear, Srgb, Hdr };

/// HDR becomes f16x4. The others are rounded to unorm8x4, and refuse HDR blocks.
BlockCodec astcCodec(AstcFootprint footprint, AstcProfile profile);

/// For the footprints that span several slices of a volume.
Failure refuseAstc3d();

/// Reads the blocks in a range of a file, for the containers that do not say whether they hold HDR.
Result<bool> hasHdrBlocks(const InputFile& file, size_t offset, size_t bytes, AstcFootprint footprint);

} // namespace tb::mobile
