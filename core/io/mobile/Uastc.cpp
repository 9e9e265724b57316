#include "io/mobile/Uastc.h"

#include "io/mobile/BitReader.h"

#include <algorithm>
#include <array>
#include <bit>
#include <span>

namespace tb::mobile {
namespace {

// The subset of each texel, row by row.
constexpr std::array kOneSubset{"0000000000000000"};
constexpr std::array kTwoSubsets{
    "0011001100110011", "0001000100010001", "1000100010001000", "0001001100110111", "1111111011101100",
    "0011011101111111", "1110110010000000", "1111111011001000", "0000000000010011", "1100100000000000",
    "0000000101111111", "1111111111101000", "1110100000000000", "1111111100000000", "0000111111111111",
    "1111111111110000", "1000111011111111", "1111111101110001", "0111001100010000", "0011000100000000",
    "0000100011001110", "1111111101110011", "1000110011001110", "0011000100010000", "1111011101110011",
    "0110011001100110", "1111000000001111", "1010101010101010", "1111000011110000", "1001001101101100"};
constexpr std::array kThreeSubsets{"0000000011221122", "1111111100002222", "1111000000002222", "1111222200000000",
                                   "1120112011201120", "0112011201120112", "0211021102110211", "2000200021112111",
                                   "2012201220122012", "1111000022221111", "0022001100110022"};
constexpr std::array kMode7Subsets{"0000111100000000", "0010001000100010", "1100110010000000", "0000000100110011",
                                   "1111111100001111", "0100010001000100", "0001001111111111", "0111001100110011",
                                   "1100000000111100", "0111011100000000", "0000000011101110", "1100000000001100",
                                   "0111001100000000", "0000000111111111", "1111111111110110", "1100110011001000",
                                   "1111111110001000", "0011011011001000", "1111011100000000"};

struct UastcMode {
    unsigned code, codeBits;
    unsigned hintBits;   ///< Only for those who transcode to other block formats.
    unsigned components; ///< 2 for gray and alpha. 0 for the mode of one color.
    unsigned endpointBits;
    unsigned radix; ///< Of the digit that an endpoint has beside its bits: 3, 5, or 1 for none.
    unsigned weightBits, planes;
    unsigned subsets = 1;
    std::span<const char* const> patterns = kOneSubset;
};

constexpr std::array<UastcMode, 19> kUastcModes{{{0x01, 4, 15, 3, 6, 3, 4, 1},
                                                 {0x35, 6, 15, 3, 8, 1, 2, 1},
                                                 {0x1d, 5, 15, 3, 4, 1, 3, 1, 2, kTwoSubsets},
                                                 {0x03, 5, 15, 3, 2, 3, 2, 1, 3, kThreeSubsets},
                                                 {0x13, 5, 15, 3, 3, 5, 2, 1, 2, kTwoSubsets},
                                                 {0x0b, 5, 15, 3, 8, 1, 3, 1},
                                                 {0x1b, 5, 15, 3, 5, 5, 2, 2},
                                                 {0x07, 5, 15, 3, 3, 5, 2, 1, 2, kMode7Subsets},
                                                 {0x17, 5, 0, 0, 8, 1, 0, 1},
                                                 {0x0f, 5, 23, 4, 4, 1, 2, 1, 2, kTwoSubsets},
                                                 {0x02, 3, 17, 4, 4, 3, 4, 1},
                                                 {0x00, 2, 17, 4, 4, 3, 2, 2},
                                                 {0x06, 3, 17, 4, 6, 3, 3, 1},
                                                 {0x1f, 5, 23, 4, 8, 1, 1, 2},
                                                 {0x0d, 5, 23, 4, 8, 1, 2, 1},
                                                 {0x05, 7, 23, 2, 8, 1, 4, 1},
                                                 {0x15, 6, 23, 2, 8, 1, 2, 1, 2, kTwoSubsets},
                                                 {0x25, 6, 23, 2, 8, 1, 2, 2},
                                                 {0x09, 4, 15, 3, 5, 1, 5, 1}}};

/// Widens a code of `bits` to `wanted` bits, by repeating it.
unsigned repeatedBits(unsigned code, unsigned bits, unsigned wanted)
{
    for (; bits < wanted; bits *= 2)
        code |= code << bits;
    return code >> (bits - wanted);
}

/// As in ASTC: the lowest bit mirrors the value, the other bits choose a coarse step, and the digit a fine one.
unsigned unquantizedEndpoint(const UastcMode& mode, unsigned digit, unsigned code)
{
    if (mode.radix == 1)
        return repeatedBits(code, mode.endpointBits, 8);
    const unsigned high = code >> 1;
    unsigned nineBits = 0;
    switch (mode.radix << mode.endpointBits) {
    case 12: nineBits = 93 * digit + 0x116 * high; break;
    case 40: nineBits = 26 * digit + (high << 7 | high << 1 | high >> 1); break;
    case 48: nineBits = 22 * digit + (high << 6 | high); break;
    case 160: nineBits = 6 * digit + (high << 5 | high >> 3); break;
    default: // 192 values.
        nineBits = 5 * digit + (high << 4 | high >> 4);
    }
    return (code & 1) != 0 ? 255 - nineBits / 4 : nineBits / 4;
}

/// The low and the high end of each channel of each subset.
using UastcEndpoints = std::array<std::array<std::array<unsigned, 2>, 4>, 3>;

UastcEndpoints readUastcEndpoints(const UastcMode& mode, BitReader& bits)
{
    // The digits come first, as numbers of up to five trits or three quints.
    const unsigned count = 2 * mode.components * mode.subsets;
    const unsigned perNumber = mode.radix == 3 ? 5 : 3;
    std::array<unsigned, 18> digits{};
    for (unsigned first = 0; first < count && mode.radix > 1; first += perNumber) {
        const unsigned end = std::min(first + perNumber, count);
        unsigned range = 1;
        for (unsigned index = first; index < end; ++index)
            range *= mode.radix;
        unsigned number = bits.read(std::bit_width(range - 1));
        for (unsigned index = first; index < end; ++index, number /= mode.radix)
            digits[index] = number % mode.radix;
    }

    UastcEndpoints endpoints{};
    unsigned next = 0;
    for (auto& ends : std::span(endpoints).first(mode.subsets)) {
        ends[3] = {255, 255};
        for (unsigned c = 0; c < mode.components; ++c) {
            for (unsigned& end : ends[c])
                end = unquantizedEndpoint(mode, digits[next++], bits.read(mode.endpointBits));
        }
        if (mode.components == 2)
            ends = {ends[0], ends[0], ends[0], ends[1]};
    }
    return endpoints;
}

bool decodeUastcBlock(const std::byte* block, Tile& tile)
{
    BitReader bits({block, 16});
    const auto mode =
        std::ranges::find_if(kUastcModes, [&](const UastcMode& each) { return bits.peek(each.codeBits) == each.code; });
    if (mode == kUastcModes.end())
        return false;
    bits.skip(mode->codeBits + mode->hintBits);
    if (mode->components == 0) {
        for (size_t index = 0; index < tile.size(); ++index)
            tile[index] = index < 4 ? static_cast<std::uint8_t>(bits.read(8)) : tile[index - 4];
        return true;
    }

    const unsigned pattern = bits.read(std::bit_width(mode->patterns.size() - 1));
    if (pattern >= mode->patterns.size())
        return false;
    const unsigned secondPlaneChannel = mode->planes == 2 && mode->components > 2 ? bits.read(2) : 3;
    const UastcEndpoints endpoints = readUastcEndpoints(*mode, bits);

    std::array<bool, 3> begun{};
    for (size_t texel = 0; texel < 16; ++texel) {
        // The weights of a subset's first texel lack their top bit, which is 0.
        const size_t subset = mode->patterns[pattern][texel] - '0';
        const unsigned storedBits = begun[subset] ? mode->weightBits : mode->weightBits - 1;
        begun[subset] = true;
        const auto readWeight = [&] {
            const unsigned weight = repeatedBits(bits.read(storedBits), mode->weightBits, 6);
            return weight > 32 ? weight + 1 : weight;
        };
        std::array<unsigned, 4> weights{};
        weights.fill(readWeight());
        if (mode->planes == 2)
            weights[secondPlaneChannel] = readWeight();
        for (size_t c = 0; c < 4; ++c) {
            const auto [low, high] = endpoints[subset][c];
            tile[4 * texel + c] =
                static_cast<std::uint8_t>((257 * (low * (64 - weights[c]) + high * weights[c]) + 32) >> 14);
        }
    }
    return true;
}

} // namespace

BlockCodec uastcCodec(BasisChannels channels, bool srgb)
{
    return tileCodec("Basis Universal (UASTC)", formatOf(channels), srgb, 16, [=](const std::byte* block, Tile& tile) {
        const bool isLegal = decodeUastcBlock(block, tile);
        keepChannels(channels, tile);
        return isLegal;
    });
}

} // namespace tb::mobile
