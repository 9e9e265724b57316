#pragma once

// BC1 to BC5, by the specification's formulas, rounded to nearest. GPUs approximate these; docs/formats.md has by how
// much an H100 does.

#include "texel/bc/BlockBits.h"

namespace tb::texel {

/// The 8-bit codes of one texel of a color block: all of BC1, or the second half of BC2 and BC3, which have no
/// transparent mode.
TB_HD Bits decodeColorBlock(std::uint32_t endpoints, std::uint32_t indices, int texel, bool allowsTransparent)
{
    const auto first = static_cast<int>(endpoints & 0xffffU);
    const auto second = static_cast<int>(endpoints >> 16);
    const auto index = static_cast<int>(indices >> (2 * texel) & 3U);
    const int steps = allowsTransparent && first <= second ? 2 : 3;
    if (steps == 2 && index == 3)
        return {};
    const int weight = index < 2 ? index * steps : index - 1;
    const auto channel = [&](int shift, int bits) {
        const int mask = (1 << bits) - 1;
        const int sum = widenToByte(first >> shift & mask, bits) * (steps - weight) +
                        widenToByte(second >> shift & mask, bits) * weight;
        return static_cast<std::uint32_t>((sum + steps / 2) / steps);
    };
    return {{channel(11, 5), channel(5, 6), channel(0, 5), 255}};
}

/// The 8-bit code of one texel of the single-channel block at bit `start`: BC4, a half of BC5, or BC3's alpha.
TB_HD std::uint32_t decodeChannelBlock(const Bits& block, int start, int texel, bool isSigned)
{
    // -128 counts as -127 already when the endpoints are compared, as on the hardware.
    const int lowest = isSigned ? -127 : 0;
    const auto endpoint = [&](int bit) {
        return isSigned ? greater(signExtend(blockField(block, bit, 8), 8), lowest) - lowest
                        : blockField(block, bit, 8);
    };
    const int steps = endpoint(start) > endpoint(start + 8) ? 7 : 5;
    const int index = blockField(block, start + 16 + 3 * texel, 3);
    if (index > steps)
        return static_cast<std::uint32_t>(index == 6 ? lowest : lowest + (isSigned ? 254 : 255));
    const int weight = index < 2 ? index * steps : index - 1;
    const int sum = endpoint(start) * (steps - weight) + endpoint(start + 8) * weight;
    return static_cast<std::uint32_t>(lowest + (sum + steps / 2) / steps);
}

} // namespace tb::texel
