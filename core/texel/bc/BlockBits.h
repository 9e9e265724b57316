#pragma once

#include "texel/Portable.h"

namespace tb::texel {

/// Up to 24 bits of a block, starting at bit `first`.
TB_HD int blockField(const Bits& block, int first, int count)
{
    const int word = first / 32;
    const std::uint64_t window = block.pick(word) | static_cast<std::uint64_t>(block.pick(word + 1)) << 32;
    return static_cast<int>(window >> (first % 32) & ((1U << count) - 1));
}

TB_HD int countOnes(std::uint32_t bits)
{
    int count = 0;
    for (; bits != 0; bits &= bits - 1)
        ++count;
    return count;
}

TB_HD int signExtend(int value, int bits)
{
    return static_cast<int>(static_cast<std::uint32_t>(value) << (32 - bits)) >> (32 - bits);
}

/// Widens a code of 4 to 8 bits to 8 by repeating its highest bits.
TB_HD int widenToByte(int code, int bits)
{
    return code << (8 - bits) | code >> (2 * bits - 8);
}

} // namespace tb::texel
