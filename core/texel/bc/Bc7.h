#pragma once

#include "texel/bc/Partitions.h"

namespace tb::texel {

/// The widths, in bits, of the fields of one mode.
struct Bc7Mode {
    std::uint8_t subsets, partition, rotation, indexSelection, color, alpha;
    std::uint8_t parityPerSubset; ///< 2: each endpoint has a lowest bit of its own; 1: the two share one.
    std::uint8_t index, secondIndex;
};

TB_HD Bc7Mode bc7Mode(int number)
{
    static constexpr Bc7Mode kModes[8] = {{3, 4, 0, 0, 4, 0, 2, 3, 0}, {2, 6, 0, 0, 6, 0, 1, 3, 0},
                                          {3, 6, 0, 0, 5, 0, 0, 2, 0}, {2, 6, 0, 0, 7, 0, 2, 2, 0},
                                          {1, 0, 2, 1, 5, 6, 0, 2, 3}, {1, 0, 2, 0, 7, 8, 0, 2, 2},
                                          {1, 0, 0, 0, 7, 7, 2, 4, 0}, {2, 6, 0, 0, 5, 5, 2, 2, 0}};
    return kModes[number];
}

/// The 8-bit codes of one texel. A block of the reserved mode is transparent black.
TB_HD_OUTLINE Bits decodeBc7(const Bits& block, int texel)
{
    if ((block[0] & 255U) == 0)
        return {};
    int number = 0;
    while ((block[0] >> number & 1U) == 0)
        ++number;
    const Bc7Mode mode = bc7Mode(number);

    // The fields follow one another: mode, partition, rotation, index selection, endpoints by channel, parity, indices.
    const int partition = blockField(block, number + 1, mode.partition);
    const int rotation = blockField(block, number + 1 + mode.partition, mode.rotation);
    const bool indicesSwapped =
        blockField(block, number + 1 + mode.partition + mode.rotation, mode.indexSelection) != 0;
    const int endpointsAt = number + 1 + mode.partition + mode.rotation + mode.indexSelection;
    const int parityAt = endpointsAt + 2 * mode.subsets * (3 * mode.color + mode.alpha);
    const int indicesAt = parityAt + mode.subsets * mode.parityPerSubset;

    const int subset = subsetOf(mode.subsets, partition, texel);
    const int firstWeight = indexWeight(block, indicesAt, mode.index, anchorMask(mode.subsets, partition), texel);
    const int secondWeight = mode.secondIndex == 0
                                 ? firstWeight
                                 : indexWeight(block, indicesAt + 16 * mode.index - 1, mode.secondIndex, 1, texel);
    const auto endpoint = [&](int channel, int end) {
        const int bits = channel == 3 ? mode.alpha : mode.color;
        const int code =
            blockField(block, endpointsAt + channel * 2 * mode.subsets * mode.color + (2 * subset + end) * bits, bits);
        if (mode.parityPerSubset == 0)
            return widenToByte(code, bits);
        const int parity = blockField(block, parityAt + (mode.parityPerSubset == 2 ? 2 * subset + end : subset), 1);
        return widenToByte(code << 1 | parity, bits + 1);
    };

    Bits codes{{0, 0, 0, 255}};
    TB_UNROLL
    for (int c = 0; c < 4; ++c) {
        const int weight = (c == 3) != indicesSwapped ? secondWeight : firstWeight;
        if (c < 3 || mode.alpha > 0)
            codes[c] = static_cast<std::uint32_t>(interpolateEndpoints(endpoint(c, 0), endpoint(c, 1), weight));
    }
    // A rotation swaps alpha with one of the colors.
    return {{rotation == 1 ? codes[3] : codes[0], rotation == 2 ? codes[3] : codes[1],
             rotation == 3 ? codes[3] : codes[2], codes.pick((rotation + 3) % 4)}};
}

} // namespace tb::texel
