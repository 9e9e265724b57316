#pragma once

// The partitions that BC7 and BC6H share, as the formats define them. Texel i of a block is at (i % 4, i / 4).

#include "texel/bc/BlockBits.h"

namespace tb::texel {

/// Which of a block's 1 to 3 subsets a texel belongs to.
TB_HD int subsetOf(int subsets, int partition, int texel)
{
    static constexpr std::uint16_t kOfTwo[64] = {
        0xcccc, 0x8888, 0xeeee, 0xecc8, 0xc880, 0xfeec, 0xfec8, 0xec80, 0xc800, 0xffec, 0xfe80, 0xe800, 0xffe8,
        0xff00, 0xfff0, 0xf000, 0xf710, 0x008e, 0x7100, 0x08ce, 0x008c, 0x7310, 0x3100, 0x8cce, 0x088c, 0x3110,
        0x6666, 0x366c, 0x17e8, 0x0ff0, 0x718e, 0x399c, 0xaaaa, 0xf0f0, 0x5a5a, 0x33cc, 0x3c3c, 0x55aa, 0x9696,
        0xa55a, 0x73ce, 0x13c8, 0x324c, 0x3bdc, 0x6996, 0xc33c, 0x9966, 0x0660, 0x0272, 0x04e4, 0x4e40, 0x2720,
        0xc936, 0x936c, 0x39c6, 0x639c, 0x9336, 0x9cc6, 0x817e, 0xe718, 0xccf0, 0x0fcc, 0x7744, 0xee22};
    static constexpr std::uint32_t kOfThree[64] = {
        0xaa685050, 0x6a5a5040, 0x5a5a4200, 0x5450a0a8, 0xa5a50000, 0xa0a05050, 0x5555a0a0, 0x5a5a5050,
        0xaa550000, 0xaa555500, 0xaaaa5500, 0x90909090, 0x94949494, 0xa4a4a4a4, 0xa9a59450, 0x2a0a4250,
        0xa5945040, 0x0a425054, 0xa5a5a500, 0x55a0a0a0, 0xa8a85454, 0x6a6a4040, 0xa4a45000, 0x1a1a0500,
        0x0050a4a4, 0xaaa59090, 0x14696914, 0x69691400, 0xa08585a0, 0xaa821414, 0x50a4a450, 0x6a5a0200,
        0xa9a58000, 0x5090a0a8, 0xa8a09050, 0x24242424, 0x00aa5500, 0x24924924, 0x24499224, 0x50a50a50,
        0x500aa550, 0xaaaa4444, 0x66660000, 0xa5a0a5a0, 0x50a050a0, 0x69286928, 0x44aaaa44, 0x66666600,
        0xaa444444, 0x54a854a8, 0x95809580, 0x96969600, 0xa85454a8, 0x80959580, 0xaa141414, 0x96960000,
        0xaaaa1414, 0xa05050a0, 0xa0a5a5a0, 0x96000000, 0x40804080, 0xa9a8a9a8, 0xaaaaaa44, 0x2a4a5254};
    if (subsets == 1)
        return 0;
    return static_cast<int>(subsets == 2 ? kOfTwo[partition] >> texel & 1U : kOfThree[partition] >> (2 * texel) & 3U);
}

/// A bit for the one texel of each subset whose index is stored without its highest bit.
TB_HD std::uint32_t anchorMask(int subsets, int partition)
{
    static constexpr std::uint8_t kSecondOfTwo[64] = {15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15,
                                                      15, 2,  8,  2,  2,  8,  8,  15, 2,  8,  2,  2,  8,  8,  2,  2,
                                                      15, 15, 6,  8,  2,  8,  15, 15, 2,  8,  2,  2,  2,  15, 15, 6,
                                                      6,  2,  6,  8,  15, 15, 2,  2,  15, 15, 15, 15, 15, 2,  2,  15};
    static constexpr std::uint16_t kOfThree[64] = {
        0x8009, 0x0109, 0x8101, 0x8009, 0x8101, 0x8009, 0x8009, 0x8101, 0x8101, 0x8101, 0x8041, 0x8041, 0x8041,
        0x8021, 0x8009, 0x0109, 0x8009, 0x0109, 0x8101, 0x8009, 0x8009, 0x0109, 0x8041, 0x0501, 0x0029, 0x8101,
        0x0141, 0x0441, 0x8101, 0x8021, 0x8401, 0x8101, 0x8101, 0x8009, 0x8009, 0x0421, 0x0441, 0x0501, 0x0301,
        0x8401, 0x8041, 0x8009, 0x8101, 0x8021, 0x8009, 0x8041, 0x8041, 0x8101, 0x8009, 0x8009, 0x8021, 0x8021,
        0x8021, 0x8101, 0x8021, 0x8401, 0x8021, 0x8401, 0x8101, 0xa001, 0x8009, 0x9001, 0x8009, 0x0109};
    if (subsets == 1)
        return 1;
    return subsets == 2 ? 1U | 1U << kSecondOfTwo[partition] : kOfThree[partition];
}

/// The weight, out of 64, of a texel's second endpoint, from the `bits`-bit indices that start at bit `first`.
TB_HD int indexWeight(const Bits& block, int first, int bits, std::uint32_t anchors, int texel)
{
    const int anchorsBefore = countOnes(anchors & ((1U << texel) - 1));
    const int index =
        blockField(block, first + texel * bits - anchorsBefore, bits - static_cast<int>(anchors >> texel & 1U));
    const int last = (1 << bits) - 1;
    return (index * 64 + last / 2) / last;
}

TB_HD int interpolateEndpoints(int first, int second, int weight)
{
    return (first * (64 - weight) + second * weight + 32) >> 6;
}

} // namespace tb::texel
