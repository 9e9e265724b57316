#pragma once

#include "texel/bc/Partitions.h"

namespace tb::texel {

/// One of BC6H's 14 modes. Its endpoints are scattered over the block in runs of bits.
struct Bc6hMode {
    struct Run {
        std::uint8_t channel, endpoint, lowestBit, bits;
    };

    std::uint8_t precision;
    std::uint8_t deltaBits[3]; ///< For each channel. Endpoints after the first are differences if these are fewer.
    std::uint8_t runCount = 0;
    Run runs[24] = {};

    /// `layout` lists the runs in the block's order, as in "g2.4 r0.0-9": bit 4 of green's third endpoint, then bits 0
    /// to 9 of red's first. Bits are hexadecimal digits.
    constexpr Bc6hMode(std::uint8_t endpointBits, std::uint8_t red, std::uint8_t green, std::uint8_t blue,
                       const char* layout)
        : precision(endpointBits), deltaBits{red, green, blue}
    {
        const auto digit = [](char c) { return c <= '9' ? c - '0' : c - 'a' + 10; };
        for (const char* word = layout;; ++word) {
            const bool isRange = word[4] == '-';
            const int greenOrBlue = word[0] == 'g' ? 1 : 2;
            runs[runCount++] = {static_cast<std::uint8_t>(word[0] == 'r' ? 0 : greenOrBlue),
                                static_cast<std::uint8_t>(digit(word[1])), static_cast<std::uint8_t>(digit(word[3])),
                                static_cast<std::uint8_t>(isRange ? digit(word[5]) - digit(word[3]) + 1 : 1)};
            word += isRange ? 6 : 4;
            if (*word == '\0')
                break;
        }
    }
};

/// The first ten modes have two subsets, and the last four one.
TB_HD const Bc6hMode& bc6hMode(int number)
{
    static constexpr Bc6hMode kModes[14] = {
        {10, 5, 5, 5,
         "g2.4 b2.4 b3.4 r0.0-9 g0.0-9 b0.0-9 r1.0-4 g3.4 g2.0-3 g1.0-4 b3.0 g3.0-3 b1.0-4 b3.1 b2.0-3 r2.0-4 b3.2 "
         "r3.0-4 b3.3"},
        {7, 6, 6, 6,
         "g2.5 g3.4 g3.5 r0.0-6 b3.0 b3.1 b2.4 g0.0-6 b2.5 b3.2 g2.4 b0.0-6 b3.3 b3.5 b3.4 r1.0-5 g2.0-3 g1.0-5 g3.0-3 "
         "b1.0-5 b2.0-3 r2.0-5 r3.0-5"},
        {11, 5, 4, 4,
         "r0.0-9 g0.0-9 b0.0-9 r1.0-4 r0.a g2.0-3 g1.0-3 g0.a b3.0 g3.0-3 b1.0-3 b0.a b3.1 b2.0-3 r2.0-4 b3.2 r3.0-4 "
         "b3.3"},
        {11, 4, 5, 4,
         "r0.0-9 g0.0-9 b0.0-9 r1.0-3 r0.a g3.4 g2.0-3 g1.0-4 g0.a g3.0-3 b1.0-3 b0.a b3.1 b2.0-3 r2.0-3 b3.0 b3.2 "
         "r3.0-3 g2.4 b3.3"},
        {11, 4, 4, 5,
         "r0.0-9 g0.0-9 b0.0-9 r1.0-3 r0.a b2.4 g2.0-3 g1.0-3 g0.a b3.0 g3.0-3 b1.0-4 b0.a b2.0-3 r2.0-3 b3.1 b3.2 "
         "r3.0-3 b3.4 b3.3"},
        {9, 5, 5, 5,
         "r0.0-8 b2.4 g0.0-8 g2.4 b0.0-8 b3.4 r1.0-4 g3.4 g2.0-3 g1.0-4 b3.0 g3.0-3 b1.0-4 b3.1 b2.0-3 r2.0-4 b3.2 "
         "r3.0-4 b3.3"},
        {8, 6, 5, 5,
         "r0.0-7 g3.4 b2.4 g0.0-7 b3.2 g2.4 b0.0-7 b3.3 b3.4 r1.0-5 g2.0-3 g1.0-4 b3.0 g3.0-3 b1.0-4 b3.1 b2.0-3 "
         "r2.0-5 r3.0-5"},
        {8, 5, 6, 5,
         "r0.0-7 b3.0 b2.4 g0.0-7 g2.5 g2.4 b0.0-7 g3.5 b3.4 r1.0-4 g3.4 g2.0-3 g1.0-5 g3.0-3 b1.0-4 b3.1 b2.0-3 "
         "r2.0-4 b3.2 r3.0-4 b3.3"},
        {8, 5, 5, 6,
         "r0.0-7 b3.1 b2.4 g0.0-7 b2.5 g2.4 b0.0-7 b3.5 b3.4 r1.0-4 g3.4 g2.0-3 g1.0-4 b3.0 g3.0-3 b1.0-5 b2.0-3 "
         "r2.0-4 b3.2 r3.0-4 b3.3"},
        {6, 6, 6, 6,
         "r0.0-5 g3.4 b3.0 b3.1 b2.4 g0.0-5 g2.5 b2.5 b3.2 g2.4 b0.0-5 g3.5 b3.3 b3.5 b3.4 r1.0-5 g2.0-3 g1.0-5 g3.0-3 "
         "b1.0-5 b2.0-3 r2.0-5 r3.0-5"},
        {10, 10, 10, 10, "r0.0-9 g0.0-9 b0.0-9 r1.0-9 g1.0-9 b1.0-9"},
        {11, 9, 9, 9, "r0.0-9 g0.0-9 b0.0-9 r1.0-8 r0.a g1.0-8 g0.a b1.0-8 b0.a"},
        {12, 8, 8, 8, "r0.0-9 g0.0-9 b0.0-9 r1.0-7 r0.b r0.a g1.0-7 g0.b g0.a b1.0-7 b0.b b0.a"},
        {16, 4, 4, 4,
         "r0.0-9 g0.0-9 b0.0-9 r1.0-3 r0.f r0.e r0.d r0.c r0.b r0.a g1.0-3 g0.f g0.e g0.d g0.c g0.b g0.a b1.0-3 b0.f "
         "b0.e b0.d b0.c b0.b b0.a"},
    };
    return kModes[number];
}

namespace detail {

/// From an endpoint of `precision` bits to the 16 that are interpolated.
TB_HD int unquantizeBc6h(int code, int precision, bool isSigned)
{
    const int magnitudeBits = isSigned ? precision - 1 : precision;
    const int fullBits = isSigned ? 15 : 16;
    if (magnitudeBits >= 15 || code == 0)
        return code;
    const int magnitude = code < 0 ? -code : code;
    const int widened = magnitude >= (1 << magnitudeBits) - 1
                            ? (1 << fullBits) - 1
                            : ((magnitude << fullBits) + (1 << (fullBits - 1))) >> magnitudeBits;
    return code < 0 ? -widened : widened;
}

} // namespace detail

/// The half-float bits of one texel, with alpha 1. A block of a reserved mode is black.
TB_HD_OUTLINE Bits decodeBc6h(const Bits& block, int texel, bool isSigned)
{
    const auto modeBits = static_cast<int>(block[0] & 31U);
    const int number = (modeBits & 2) == 0 ? modeBits & 1 : ((modeBits & 1) == 0 ? 2 : 10) + (modeBits >> 2);
    Bits halves{{0, 0, 0, 0x3c00}};
    if (number >= 14)
        return halves;
    const Bc6hMode& mode = bc6hMode(number);

    int endpoints[3][4] = {};
    for (int index = 0, bit = number < 2 ? 2 : 5; index < mode.runCount; ++index) {
        const Bc6hMode::Run run = mode.runs[index];
        endpoints[run.channel][run.endpoint] |= blockField(block, bit, run.bits) << run.lowestBit;
        bit += run.bits;
    }
    const int subsets = number < 10 ? 2 : 1;
    const int partition = blockField(block, 77, 5);
    const int subset = subsetOf(subsets, partition, texel);
    const int weight =
        indexWeight(block, subsets == 2 ? 82 : 65, subsets == 2 ? 3 : 4, anchorMask(subsets, partition), texel);

    TB_UNROLL
    for (int c = 0; c < 3; ++c) {
        const auto endpoint = [&](int which) {
            int code = endpoints[c][which];
            if (which > 0 && mode.deltaBits[c] < mode.precision)
                code = (endpoints[c][0] + signExtend(code, mode.deltaBits[c])) & ((1 << mode.precision) - 1);
            return detail::unquantizeBc6h(isSigned ? signExtend(code, mode.precision) : code, mode.precision, isSigned);
        };
        // Scaling by 31/64, or 31/32 of the magnitude, leaves the bits of a finite half.
        const int value = interpolateEndpoints(endpoint(2 * subset), endpoint(2 * subset + 1), weight);
        const int magnitude = ((value < 0 ? -value : value) * 31) >> (isSigned ? 5 : 6);
        halves[c] = static_cast<std::uint32_t>(magnitude | (value < 0 && magnitude > 0 ? 0x8000 : 0));
    }
    return halves;
}

} // namespace tb::texel
