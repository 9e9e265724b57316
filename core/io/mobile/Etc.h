#pragma once

// ETC1, ETC2 and EAC, from the Khronos Data Format Specification.

#include "io/mobile/BlockCodec.h"

#include <array>
#include <cstdint>

namespace tb::mobile {

enum class EtcKind : std::uint8_t { Etc1, Rgb, PunchThrough, Rgba, R11, SignedR11, Rg11, SignedRg11 };

/// Color becomes unorm8x4. The 11 bits of EAC are widened to 16.
BlockCodec etcCodec(EtcKind kind, bool srgb = false);

/// The small and the large step from a base color, for each of ETC1's intensity tables.
inline constexpr std::array<std::array<int, 2>, 8> kEtcIntensities{
    {{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}}};

/// Widens a code of 4 to 8 bits to 8, by repeating its high bits.
constexpr int widenedTo8(int code, int bits)
{
    return code << (8 - bits) | code >> (2 * bits - 8);
}

} // namespace tb::mobile
