#include "texel/Decode.h"
#include "texel/bc/EncodeBc1To5.h"
#include "texel/bc/EncodeBc6h.h"
#include "texel/bc/EncodeBc7.h"

#include <gtest/gtest.h>

namespace tb::texel {
namespace {

/// Well-mixed bits that are the same on every platform.
std::uint32_t encoderNoise(std::uint32_t seed)
{
    for (int round = 0; round < 3; ++round)
        seed = (seed ^ seed >> 15) * 0x9e3779b1U + 1;
    return seed ^ seed >> 16;
}

/// `field(texel, channel)` gives each stored field.
template <class Field>
BlockTexels blockOfFields(Field field)
{
    BlockTexels block{};
    for (int i = 0; i < 16; ++i)
        for (int c = 0; c < 4; ++c)
            block.texel[i][c] = static_cast<std::uint32_t>(field(i, c));
    return block;
}

BlockTexels blockOfOneColor(const Bits& color)
{
    return blockOfFields([&](int, int c) { return color[c]; });
}

BlockTexels blockOfNoise(int seed, std::uint32_t mask)
{
    return blockOfFields([&](int i, int c) { return encoderNoise(seed * 64 + i * 4 + c) & mask; });
}

BlockTexels encodedAndDecoded(Encoding encoding, const BlockTexels& block)
{
    const bool isHalf = encoding == Encoding::Bc6h || encoding == Encoding::Bc6hSigned;
    Bits bits{};
    if (isHalf)
        bits = encodeBc6h(block, encoding == Encoding::Bc6hSigned);
    else
        bits = encoding == Encoding::Bc7 ? encodeBc7(block) : encodeBc1To5(encoding, block);
    BlockTexels decoded{};
    for (int i = 0; i < 16; ++i)
        decoded.texel[i] = vectorCast<std::uint32_t>(
            unpack<float>(isHalf ? Encoding::U16 : Encoding::U8, decodeBlockTexel(encoding, bits, i)));
    return decoded;
}

/// The largest change that compression makes to a field of the channels from `first` to `last`.
int worstEncodingError(Encoding encoding, const BlockTexels& block, int first, int last)
{
    const BlockTexels decoded = encodedAndDecoded(encoding, block);
    int worst = 0;
    for (int i = 0; i < 16; ++i)
        for (int c = first; c <= last; ++c)
            worst = greater(worst, std::abs(static_cast<int>(decoded.texel[i][c] - block.texel[i][c])));
    return worst;
}

/// By trying every pair of codes, how near the step at a third comes to a byte.
int leastErrorAtAThird(int byte, int bits)
{
    int least = 255;
    for (int a = 0; a < 1 << bits; ++a)
        for (int b = 0; b < 1 << bits; ++b)
            least = lesser(least, std::abs((2 * widenToByte(a, bits) + widenToByte(b, bits) + 1) / 3 - byte));
    return least;
}

TEST(BlockWriter, JoinsFieldsAcrossWords)
{
    for (int width = 1; width <= 24; ++width) {
        BlockWriter writer;
        for (int field = 0; field < 128 / width; ++field)
            writer.put(static_cast<int>(encoderNoise(field)), width);
        for (int field = 0; field < 128 / width; ++field)
            ASSERT_EQ(blockField(writer.bits(), field * width, width),
                      static_cast<int>(encoderNoise(field) & ((1U << width) - 1)));
    }
}

TEST(BlockEncoders, SolidColorsComeAsNearAsBc1To3Allow)
{
    for (int byte = 0; byte < 256; ++byte) {
        const BlockTexels block = blockOfFields([&](int, int c) { return c < 3 ? byte : 255; });
        const int red = leastErrorAtAThird(byte, 5);
        const int green = leastErrorAtAThird(byte, 6);
        ASSERT_EQ(worstEncodingError(Encoding::Bc3, block, 0, 0), red) << byte;
        ASSERT_EQ(worstEncodingError(Encoding::Bc2, block, 1, 1), green) << byte;
        ASSERT_LE(worstEncodingError(Encoding::Bc1, block, 0, 3), greater(red, green)) << byte;
    }
}

TEST(BlockEncoders, SolidColorsAreExactInBc7)
{
    for (std::uint32_t byte = 0; byte < 256; ++byte)
        ASSERT_EQ(worstEncodingError(Encoding::Bc7,
                                     blockOfOneColor({{byte, 255 - byte, byte * 7 % 256, byte * 13 % 256}}), 0, 3),
                  0)
            << byte;
}

TEST(BlockEncoders, Bc1IsTransparentExactlyWhereAlphaIsBelowHalf)
{
    for (int seed = 0; seed < 100; ++seed) {
        // Dark colors tempt an encoder to use the transparent index for black.
        BlockTexels block = blockOfNoise(seed, seed % 2 == 0 ? 255 : 3);
        const std::uint32_t opaque = seed < 40 ? 0xffffU : encoderNoise(seed) >> (seed % 32);
        for (int i = 0; i < 16; ++i)
            block.texel[i][3] = 127 + (opaque >> i & 1U);
        const BlockTexels decoded = encodedAndDecoded(Encoding::Bc1, block);
        for (int i = 0; i < 16; ++i)
            ASSERT_EQ(decoded.texel[i][3], (opaque >> i & 1U) * 255) << seed;
    }
    EXPECT_EQ(worstEncodingError(Encoding::Bc1, blockOfOneColor({}), 0, 3), 0);
}

TEST(BlockEncoders, Bc1IgnoresTheColorOfTransparentTexels)
{
    const Bits colors[3] = {{{255, 0, 0, 255}}, {{0, 0, 255, 255}}, {{9, 250, 77, 0}}};
    const BlockTexels decoded =
        encodedAndDecoded(Encoding::Bc1, blockOfFields([&](int i, int c) { return colors[i % 3][c]; }));
    for (int i = 0; i < 16; ++i)
        EXPECT_EQ(decoded.texel[i], i % 3 == 2 ? Bits{} : colors[i % 3]);
}

TEST(BlockEncoders, Bc2RoundsAlphaToTheNearestOfSixteen)
{
    for (int row = 0; row < 16; ++row)
        ASSERT_LE(worstEncodingError(Encoding::Bc2, blockOfFields([&](int i, int) { return row * 16 + i; }), 3, 3), 8);
}

TEST(BlockEncoders, ChannelsOfOneOrTwoValuesAreExact)
{
    for (int seed = 0; seed < 256; ++seed) {
        const int other = (seed + (seed % 2 == 0 ? seed % 5 : static_cast<int>(encoderNoise(seed) % 256))) % 256;
        const BlockTexels block =
            blockOfFields([&](int i, int c) { return (encoderNoise(seed + c) >> i & 1U) != 0 ? seed : other; });
        ASSERT_EQ(worstEncodingError(Encoding::Bc4, block, 0, 0), 0) << seed;
        ASSERT_EQ(worstEncodingError(Encoding::Bc5, block, 0, 1), 0) << seed;
        ASSERT_EQ(worstEncodingError(Encoding::Bc3, block, 3, 3), 0) << seed;
        ASSERT_EQ(worstEncodingError(Encoding::Bc5Snorm, block, 0, 1), seed == 128 || other == 128 ? 1 : 0) << seed;
    }
}

TEST(BlockEncoders, ChannelsKeepBothEndsOfTheRangeBesideTwoOtherValues)
{
    const int unorm[4] = {0, 255, 100, 103};
    EXPECT_EQ(worstEncodingError(Encoding::Bc4, blockOfFields([&](int i, int) { return unorm[i % 4]; }), 0, 0), 0);

    const int snorm[5] = {-128, -127, 127, -2, 1};
    const BlockTexels decoded =
        encodedAndDecoded(Encoding::Bc4Snorm, blockOfFields([&](int i, int) { return snorm[i % 5] & 255; }));
    for (int i = 0; i < 16; ++i)
        EXPECT_EQ(signExtend(static_cast<int>(decoded.texel[i][0]), 8), greater(snorm[i % 5], -127));
}

TEST(BlockEncoders, RampsStayWithinHalfAStepPlusRounding)
{
    for (int slope = 1; slope <= 16; ++slope) {
        const BlockTexels ramp = blockOfFields([&](int i, int c) { return c == 1 ? 250 - i * slope : 5 + i * slope; });
        BlockTexels opaque = ramp;
        for (Bits& texel : opaque.texel)
            texel[3] = 255;
        const int range = 15 * slope;
        EXPECT_LE(worstEncodingError(Encoding::Bc1, opaque, 0, 3), range / 6 + 5) << slope;
        EXPECT_LE(worstEncodingError(Encoding::Bc3, ramp, 0, 2), range / 6 + 5) << slope;
        EXPECT_LE(worstEncodingError(Encoding::Bc5, ramp, 0, 1), range / 14 + 1) << slope;
        // Sixteen steps, each within half of a 64th of its place.
        EXPECT_LE(worstEncodingError(Encoding::Bc7, ramp, 0, 3), range / 128 + 2) << slope;
        EXPECT_LE(worstEncodingError(Encoding::Bc7, opaque, 0, 3), range / 128 + 2) << slope;
    }
}

TEST(BlockEncoders, Bc7KeepsOpaqueBlocksOpaque)
{
    for (int seed = 0; seed < 64; ++seed) {
        BlockTexels block = blockOfNoise(seed, 255U >> (seed % 8));
        for (Bits& texel : block.texel)
            texel[3] = 255;
        ASSERT_EQ(worstEncodingError(Encoding::Bc7, block, 3, 3), 0) << seed;
    }
}

TEST(BlockEncoders, Bc7FindsEveryPartition)
{
    // Two colors to a subset, on lines that no other split can follow. Five bits hold them all, with or without parity.
    const Bits colors[6] = {{{0, 0, 0, 255}},    {{66, 0, 0, 255}},    {{0, 198, 0, 255}},
                            {{0, 198, 66, 255}}, {{198, 0, 198, 255}}, {{198, 66, 198, 255}}};
    for (int subsets = 2; subsets <= 3; ++subsets) {
        for (int partition = 0; partition < 64; ++partition) {
            const BlockTexels block = blockOfFields(
                [&](int i, int c) { return colors[2 * subsetOf(subsets, partition, i) + (i + i / 4) % 2][c]; });
            ASSERT_EQ(worstEncodingError(Encoding::Bc7, block, 0, 3), 0) << subsets << " " << partition;
        }
    }
}

TEST(BlockEncoders, Bc7GivesAnIndependentChannelItsOwnIndices)
{
    for (int separate = 0; separate < 4; ++separate) {
        const BlockTexels block = blockOfFields([&](int i, int c) { return 85 * (c == separate ? i / 4 : i % 4); });
        // The steps lie at 21/64 and 43/64, not at thirds.
        EXPECT_LE(worstEncodingError(Encoding::Bc7, block, 0, 3), 1) << separate;
    }
}

TEST(BlockEncoders, SolidColorsAreExactInBc6h)
{
    for (std::uint32_t half = 1; half < 0x7c00; half += 131) {
        ASSERT_EQ(worstEncodingError(Encoding::Bc6h, blockOfOneColor({{half, 0x7c00 - half, 0, 0}}), 0, 2), 0) << half;
        ASSERT_EQ(worstEncodingError(Encoding::Bc6hSigned, blockOfOneColor({{half, 0xfc00 - half, 0, 0}}), 0, 2), 0)
            << half;
    }
}

TEST(BlockEncoders, Bc6hReplacesWhatItCannotHold)
{
    const struct {
        std::uint32_t half, asUnsigned, asSigned;
    } cases[] = {{0x7e00, 0, 0},      {0xfc01, 0, 0},      {0x7c00, 0x7bff, 0x7bff},
                 {0xfc00, 0, 0xfbff}, {0xbc00, 0, 0xbc00}, {0x8000, 0, 0}};
    for (const auto& [half, asUnsigned, asSigned] : cases) {
        const BlockTexels block = blockOfOneColor({{half, 0x3c00, half, 0}});
        EXPECT_EQ(encodedAndDecoded(Encoding::Bc6h, block).texel[5], (Bits{{asUnsigned, 0x3c00, asUnsigned, 0x3c00}}));
        EXPECT_EQ(encodedAndDecoded(Encoding::Bc6hSigned, block).texel[5],
                  (Bits{{asSigned, 0x3c00, asSigned, 0x3c00}}));
    }
}

TEST(BlockEncoders, Bc6hRampsStayWithinTheirEndpointsPrecision)
{
    for (int slope = 1; slope <= 1024; slope *= 2) {
        const BlockTexels ramp = blockOfFields([&](int i, int c) { return 0x2000 + c * 999 + i * slope; });
        const BlockTexels negative = blockOfFields([&](int i, int c) { return ramp.texel[i][c] | 0x8000U; });
        // Codes of 10 bits lie 31 halves apart, or 62 with a sign. Short ramps fit the differences of 12-bit codes.
        const int spacing = slope <= 32 ? 8 : 31;
        EXPECT_LE(worstEncodingError(Encoding::Bc6h, ramp, 0, 2), 15 * slope / 128 + spacing) << slope;
        EXPECT_LE(worstEncodingError(Encoding::Bc6hSigned, negative, 0, 2), 15 * slope / 128 + 2 * spacing) << slope;
    }
}

TEST(BlockEncoders, Bc6hFindsEveryPartition)
{
    for (int partition = 0; partition < 32; ++partition) {
        // One subset varies in red and the other in green, by differences that fit 9-bit codes, 62 halves apart.
        const BlockTexels block = blockOfFields([&](int i, int c) {
            const int subset = subsetOf(2, partition, i);
            return 0x3c00 + (c == 2 ? subset * 800 : 0) + (c == subset ? (i + i / 4) % 2 * 800 : 0);
        });
        ASSERT_LE(worstEncodingError(Encoding::Bc6h, block, 0, 2), 62) << partition;
    }
}

TEST(BlockEncoders, AnyBitsGiveAValidBlockAndHighBitsAreIgnored)
{
    for (int seed = 0; seed < 30; ++seed) {
        const BlockTexels noise = blockOfNoise(seed, ~0U);
        for (const Encoding encoding : {Encoding::Bc1, Encoding::Bc2, Encoding::Bc3, Encoding::Bc4, Encoding::Bc4Snorm,
                                        Encoding::Bc5, Encoding::Bc5Snorm})
            ASSERT_EQ(encodeBc1To5(encoding, noise), encodeBc1To5(encoding, blockOfNoise(seed, 255)));

        const Bits bc7 = encodeBc7(noise);
        ASSERT_EQ(bc7, encodeBc7(blockOfNoise(seed, 255)));
        ASSERT_NE(bc7[0] & 255U, 0U) << "the reserved mode";

        const Bits bc6h = encodeBc6h(noise, seed % 2 == 0);
        ASSERT_EQ(bc6h, encodeBc6h(blockOfNoise(seed, 0xffff), seed % 2 == 0));
        ASSERT_NE(bc6h[0] & 19U, 19U) << "a reserved mode";
    }
}

} // namespace
} // namespace tb::texel
