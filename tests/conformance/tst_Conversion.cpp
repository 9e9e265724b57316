// The value rules of format conversion, with expected values worked out by hand.

#include "model/FormatNames.h"
#include "pixels/PixelWork.h"
#include "support/TestArrays.h"
#include "support/TestDevices.h"

namespace tb::test {
namespace {

using testing::ElementsAre;

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();

class Conversion : public DeviceTest {
protected:
    template <class To, class From>
    std::vector<To> convert(const char* from, const char* to, const std::vector<From>& values,
                            ValueHandling handling = {})
    {
        const Format source = must(parseFormat(from));
        const Extent size{values.size() * sizeof(From) / source.plane(0).bytes, 1, 1};
        const ArrayPtr input = arrayOf(device(), Descriptor::of(Shape::OneD, size, 1, source), values);
        Progress progress;
        PixelWork work(device(), progress);
        const ArrayPtr output = must(work.temporary(must(parseFormat(to)), size));
        must(work.transform(wholeLevel(*input), wholeLevel(*output), handling));
        m_notes.clear();
        work.noteLosses(output->format(), m_notes);
        return valuesOf<To>(device(), wholeLevel(*output));
    }

    Notes m_notes;
};

using U8 = std::uint8_t;
using U16 = std::uint16_t;
using U32 = std::uint32_t;
using I8 = std::int8_t;
using I32 = std::int32_t;

TEST_P(Conversion, NormalizedFormatsKeepTheirValue)
{
    EXPECT_THAT((convert<float, U8>("unorm8x1", "f32x1", {0, 51, 255})), ElementsAre(0.F, 0.2F, 1.F));
    EXPECT_THAT((convert<float, I8>("snorm8x1", "f32x1", {-128, -127, 0, 127})), ElementsAre(-1.F, -1.F, 0.F, 1.F));
    EXPECT_THAT((convert<U16, U8>("unorm8x1", "unorm16x1", {0, 1, 128, 255})), ElementsAre(0, 257, 32896, 65535));
    EXPECT_THAT((convert<U8, U16>("unorm16x1", "unorm8x1", {128, 129, 65535})), ElementsAre(0, 1, 255));
    EXPECT_THAT((convert<U32, U8>("unorm8x4", "unorm1010102", {255, 0, 255, 85})),
                ElementsAre(1023U | 1023U << 20 | 1U << 30));
    EXPECT_TRUE(m_notes.empty());
}

TEST_P(Conversion, IntegersKeepTheirCodesUnlessNormalized)
{
    EXPECT_THAT((convert<U8, U8>("unorm8x1", "u8x1", {0, 7, 255})), ElementsAre(0, 7, 255));
    EXPECT_THAT((convert<I8, I8>("i8x1", "snorm8x1", {-128, 5})), ElementsAre(-128, 5));
    EXPECT_THAT((convert<float, U16>("u16x1", "f32x1", {0, 1000, 65535})), ElementsAre(0.F, 1000.F, 65535.F));
    EXPECT_THAT((convert<I32, U32>("u32x1", "i32x1", {2147483647, 16777217})), ElementsAre(2147483647, 16777217));
    const ValueHandling normalize{{}, {.normalize = true}};
    EXPECT_THAT((convert<float, U16>("u16x1", "f32x1", {0, 13107, 65535}, normalize)), ElementsAre(0.F, 0.2F, 1.F));
    EXPECT_THAT((convert<U8, float>("f32x1", "u8x1", {0.2F, 1}, normalize)), ElementsAre(51, 255));
}

TEST_P(Conversion, NarrowingRoundsClampsAndCounts)
{
    EXPECT_THAT((convert<U8, float>("f32x1", "u8x1", {-1, 0.4F, 2.5F, 3.5F, 300, kNaN, kInfinity})),
                ElementsAre(0, 0, 2, 4, 255, 0, 255));
    EXPECT_THAT(m_notes, ElementsAre("4 values did not fit u8x1 and were clamped."));
    EXPECT_THAT((convert<I8, float>("f32x1", "snorm8x1", {-2, -1, 1})), ElementsAre(-127, -127, 127));
    EXPECT_THAT(m_notes, ElementsAre("1 value did not fit snorm8x1 and was clamped."));
    EXPECT_THAT((convert<U32, I32>("i32x1", "u32x1", {-5, 2147483647})), ElementsAre(0, 2147483647));
}

TEST_P(Conversion, ABrightSunStaysFiniteAsHalf)
{
    EXPECT_THAT((convert<U16, float>("f32x1", "f16x1", {1, 1e9F, -70000, kInfinity, kNaN, 0x1p-24F})),
                ElementsAre(0x3c00, 0x7bff, 0xfbff, 0x7c00, 0x7e00, 0x0001));
    EXPECT_THAT(m_notes, ElementsAre("2 values did not fit f16x1 and were clamped."));
}

TEST_P(Conversion, ChannelsWidenAsPicturesDo)
{
    EXPECT_THAT((convert<U8, U8>("unorm8x1", "unorm8x4", {9})), ElementsAre(9, 9, 9, 255));
    EXPECT_THAT((convert<U16, U16>("u16x2", "u16x4", {9, 7})), ElementsAre(9, 7, 0, 65535));
    EXPECT_THAT((convert<U8, U8>("unorm8x2", "unorm8x4", {9, 7}, {{.grayAlpha = true}})), ElementsAre(9, 9, 9, 7));
    EXPECT_THAT((convert<float, float>("f32x4", "f32x2", {1, 2, 3, 4})), ElementsAre(1, 2));
}

TEST_P(Conversion, ZeroAndOneSurviveBetweenAllPlainFormats)
{
    const ValueHandling normalize{{}, {.normalize = true}};
    Progress progress;
    PixelWork work(device(), progress);
    const Descriptor floats = Descriptor::of(Shape::TwoD, {2, 1, 1}, 1, {Encoding::F32, 4});
    const ArrayPtr start = arrayOf<float>(device(), floats, {0, 1, 0, 1, 1, 0, 1, 0});
    const ArrayPtr end = must(work.temporary({Encoding::F32, 1}, {2, 1, 1}));
    const std::span<const Format> plain = std::span(legalFormats()).first(37);
    for (const Format from : plain) {
        for (const Format to : plain) {
            const ArrayPtr first = must(work.temporary(from, {2, 1, 1}));
            const ArrayPtr second = must(work.temporary(to, {2, 1, 1}));
            must(work.transform(wholeLevel(*start), wholeLevel(*first), normalize));
            must(work.transform(wholeLevel(*first), wholeLevel(*second), normalize));
            must(work.transform(wholeLevel(*second), wholeLevel(*end), normalize));
            ASSERT_THAT(valuesOf<float>(device(), wholeLevel(*end)), ElementsAre(0, 1))
                << from.name() << " to " << to.name();
        }
    }
}

TB_ON_EVERY_BACKEND(Conversion);

} // namespace
} // namespace tb::test
