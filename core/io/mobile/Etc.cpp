#include "io/mobile/Etc.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace tb::mobile {
namespace {

/// 64 bits, numbered as the specification does: bit 63 is the top of the first byte.
class EtcWord {
public:
    explicit EtcWord(const std::byte* block)
    {
        std::memcpy(&m_bits, block, sizeof m_bits);
        m_bits = __builtin_bswap64(m_bits);
    }

    int field(int high, int low) const { return static_cast<int>(m_bits >> low & ((2U << (high - low)) - 1)); }
    int bit(int index) const { return field(index, index); }
    /// The two bits that choose a texel's color. Texels are numbered down the columns.
    int selector(int x, int y) const { return bit(16 + 4 * x + y) << 1 | bit(4 * x + y); }

private:
    std::uint64_t m_bits = 0;
};

using EtcColor = std::array<int, 3>;
using EtcTexel = std::array<std::uint8_t, 4>;
using EtcPalette = std::array<EtcTexel, 4>;

constexpr std::array kEtcDistances{3, 6, 11, 16, 23, 32, 41, 64};

/// The first four of each table's eight modifiers. The others are -1 minus these.
constexpr std::array<std::array<int, 4>, 16> kEacModifiers{{{-3, -6, -9, -15},
                                                            {-3, -7, -10, -13},
                                                            {-2, -5, -8, -13},
                                                            {-2, -4, -6, -13},
                                                            {-3, -6, -8, -12},
                                                            {-3, -7, -9, -11},
                                                            {-4, -7, -8, -11},
                                                            {-3, -5, -8, -11},
                                                            {-2, -6, -8, -10},
                                                            {-2, -5, -8, -10},
                                                            {-2, -4, -8, -10},
                                                            {-2, -5, -7, -10},
                                                            {-3, -4, -7, -10},
                                                            {-1, -2, -3, -10},
                                                            {-4, -6, -8, -9},
                                                            {-3, -5, -7, -9}}};

EtcColor widenedColor(EtcColor codes, int bits)
{
    return {widenedTo8(codes[0], bits), widenedTo8(codes[1], bits), widenedTo8(codes[2], bits)};
}

EtcTexel opaqueTexel(EtcColor color, int added = 0)
{
    const auto channel = [&](size_t c) { return static_cast<std::uint8_t>(std::clamp(color[c] + added, 0, 255)); };
    return {channel(0), channel(1), channel(2), 255};
}

/// The T mode: one color alone, and three along the gray axis around another.
EtcPalette paletteOfT(EtcWord word)
{
    const EtcColor alone =
        widenedColor({word.field(60, 59) << 2 | word.field(57, 56), word.field(55, 52), word.field(51, 48)}, 4);
    const EtcColor middle = widenedColor({word.field(47, 44), word.field(43, 40), word.field(39, 36)}, 4);
    const int distance = kEtcDistances[word.field(35, 34) << 1 | word.bit(32)];
    return {opaqueTexel(alone), opaqueTexel(middle, distance), opaqueTexel(middle), opaqueTexel(middle, -distance)};
}

/// The H mode: two colors around each of two. The order of those two holds the last bit of the distance.
EtcPalette paletteOfH(EtcWord word)
{
    const EtcColor first = widenedColor(
        {word.field(62, 59), word.field(58, 56) << 1 | word.bit(52), word.bit(51) << 3 | word.field(49, 47)}, 4);
    const EtcColor second = widenedColor({word.field(46, 43), word.field(42, 39), word.field(38, 35)}, 4);
    const int distance = kEtcDistances[word.bit(34) << 2 | word.bit(32) << 1 | (first >= second ? 1 : 0)];
    return {opaqueTexel(first, distance), opaqueTexel(first, -distance), opaqueTexel(second, distance),
            opaqueTexel(second, -distance)};
}

/// For half a block in ETC1's two modes. A block with holes has the base color itself in place of the small steps.
EtcPalette paletteOfHalf(EtcColor base, int table, bool hasHoles)
{
    const auto [small, large] = kEtcIntensities[table];
    return {opaqueTexel(base, hasHoles ? 0 : small), opaqueTexel(base, large), opaqueTexel(base, -small),
            opaqueTexel(base, -large)};
}

void paintHalves(EtcWord word, std::array<EtcPalette, 2> halves, bool hasHoles, Tile& tile)
{
    if (hasHoles)
        halves[0][2] = halves[1][2] = {};
    const bool isStacked = word.bit(32) != 0;
    for (int y = 0; y < 4; ++y) {
        for (int x = 0; x < 4; ++x)
            std::memcpy(&tile[16 * y + 4 * x], halves[(isStacked ? y : x) / 2][word.selector(x, y)].data(), 4);
    }
}

/// The planar mode: a gradient through the colors at (0, 0), (4, 0) and (0, 4). It is always opaque.
void paintPlane(EtcWord word, Tile& tile)
{
    const auto color = [](int red, int green, int blue) {
        return EtcColor{widenedTo8(red, 6), widenedTo8(green, 7), widenedTo8(blue, 6)};
    };
    const EtcColor origin = color(word.field(62, 57), word.bit(56) << 6 | word.field(54, 49),
                                  word.bit(48) << 5 | word.field(44, 43) << 3 | word.field(41, 39));
    const EtcColor right = color(word.field(38, 34) << 1 | word.bit(32), word.field(31, 25), word.field(24, 19));
    const EtcColor below = color(word.field(18, 13), word.field(12, 6), word.field(5, 0));
    for (int y = 0; y < 4; ++y) {
        for (int x = 0; x < 4; ++x) {
            EtcColor mixed{};
            for (size_t c = 0; c < 3; ++c)
                mixed[c] = (x * (right[c] - origin[c]) + y * (below[c] - origin[c]) + 4 * origin[c] + 2) >> 2;
            std::memcpy(&tile[16 * y + 4 * x], opaqueTexel(mixed).data(), 4);
        }
    }
}

/// With punch-through alpha, bit 33 says whether the block is opaque, and the individual mode does not exist.
void decodeEtcColor(EtcWord word, bool punchThrough, Tile& tile)
{
    const bool hasHoles = punchThrough && word.bit(33) == 0;
    const bool isDifferential = punchThrough || word.bit(33) != 0;
    EtcColor first{};
    EtcColor second{};
    for (int c = 0; c < 3; ++c) {
        const int top = 63 - 8 * c;
        first[c] = word.field(top, isDifferential ? top - 4 : top - 3);
        second[c] = isDifferential ? first[c] + (word.field(top - 5, top - 7) ^ 4) - 4 : word.field(top - 4, top - 7);
    }

    // ETC2 hides its three new modes in the differences that overflow, which ETC1 never writes.
    const auto overflows = [&](size_t c) { return second[c] < 0 || second[c] > 31; };
    if (overflows(0) || overflows(1)) {
        const EtcPalette palette = overflows(0) ? paletteOfT(word) : paletteOfH(word);
        paintHalves(word, {palette, palette}, hasHoles, tile);
    } else if (overflows(2)) {
        paintPlane(word, tile);
    } else {
        const int bits = isDifferential ? 5 : 4;
        paintHalves(word,
                    {paletteOfHalf(widenedColor(first, bits), word.field(39, 37), hasHoles),
                     paletteOfHalf(widenedColor(second, bits), word.field(36, 34), hasHoles)},
                    hasHoles, tile);
    }
}

/// For the texel with this index in a tile.
int eacModifier(EtcWord word, int texel)
{
    const int top = 47 - 3 * (texel % 4 * 4 + texel / 4);
    const int modifier = kEacModifiers[word.field(51, 48)][word.field(top - 1, top - 2)];
    return word.bit(top) != 0 ? -1 - modifier : modifier;
}

void decodeEacAlpha(EtcWord word, Tile& tile)
{
    for (int texel = 0; texel < 16; ++texel) {
        const int alpha = word.field(63, 56) + eacModifier(word, texel) * word.field(55, 52);
        tile[4 * texel + 3] = static_cast<std::uint8_t>(std::clamp(alpha, 0, 255));
    }
}

void decodeEac11(EtcWord word, bool isSigned, int channel, int channels, Tile& tile)
{
    const int code = word.field(63, 56);
    const int base = isSigned ? 8 * std::max((code ^ 128) - 128, -127) : 8 * code + 4;
    const int step = std::max(8 * word.field(55, 52), 1);
    for (int texel = 0; texel < 16; ++texel) {
        const int value =
            std::clamp(base + eacModifier(word, texel) * step, isSigned ? -1023 : 0, isSigned ? 1023 : 2047);
        const int magnitude = std::abs(value) << 5 | std::abs(value) >> (isSigned ? 5 : 6);
        const auto wide = static_cast<std::uint16_t>(value < 0 ? -magnitude : magnitude);
        std::memcpy(&tile[sizeof wide * (texel * channels + channel)], &wide, sizeof wide);
    }
}

BlockCodec eacCodec(int channels, bool isSigned)
{
    const std::string name = fmt::format("{}EAC {}11", isSigned ? "signed " : "", channels == 1 ? "R" : "RG");
    const Format format(isSigned ? Encoding::Snorm16 : Encoding::Unorm16, channels);
    return tileCodec(name, format, false, 8 * channels, [=](const std::byte* block, Tile& tile) {
        for (int channel = 0; channel < channels; ++channel)
            decodeEac11(EtcWord(block + 8 * channel), isSigned, channel, channels, tile);
        return true;
    });
}

} // namespace

BlockCodec etcCodec(EtcKind kind, bool srgb)
{
    using enum EtcKind;
    if (kind == R11 || kind == SignedR11)
        return eacCodec(1, kind == SignedR11);
    if (kind == Rg11 || kind == SignedRg11)
        return eacCodec(2, kind == SignedRg11);
    const size_t alphaBytes = kind == Rgba ? 8 : 0;
    const auto decodeTile = [=](const std::byte* block, Tile& tile) {
        decodeEtcColor(EtcWord(block + alphaBytes), kind == PunchThrough, tile);
        if (kind == Rgba)
            decodeEacAlpha(EtcWord(block), tile);
        return true;
    };
    return tileCodec(kind == Etc1 ? "ETC1" : "ETC2", {Encoding::Unorm8, 4}, srgb, alphaBytes + 8, decodeTile);
}

} // namespace tb::mobile
