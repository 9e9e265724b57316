#include "io/CubeLayout.h"
#include "io/FaceNames.h"
#include "model/Flags.h"
#include "model/FormatNames.h"
#include "model/TexelText.h"
#include "support/Must.h"

#include <gmock/gmock.h>

namespace tb::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(FormatNames, EveryLegalFormatReadsBackByBothItsNames)
{
    EXPECT_EQ(legalFormats().size(), 37U + 14 + 16);
    for (const Format format : legalFormats()) {
        EXPECT_TRUE(must(parseFormat(format.name())) == format) << format.name();
        EXPECT_TRUE(must(parseFormat(format.row().driverName, format.channels())) == format) << format.name();
    }
}

TEST(FormatNames, TakeOtherSpellings)
{
    const std::map<std::string, std::string> spellings{
        {"uchar4", "u8x4"},   {"float", "f32x1"},   {"Half2", "f16x2"},           {"RGBA8", "unorm8x4"},
        {"rgba16f", "f16x4"}, {"r32ui", "u32x1"},   {"float3", "f32x3"},          {"int4", "i32x4"},
        {"int16", "i16x1"},   {"float16", "f16x1"}, {"BC6H_SF16", "bc6h-signed"}, {"cu_ad_format_half", "f16x1"}};
    for (const auto& [given, name] : spellings)
        EXPECT_EQ(must(parseFormat(given)).name(), name);
    EXPECT_EQ(must(parseFormat("rgba8", 2)).name(), "unorm8x2");
    EXPECT_THAT(errorOf(parseFormat("double2")), HasSubstr("no 64-bit format"));
    EXPECT_THAT(errorOf(parseFormat("")), HasSubstr("not a format"));
}

TEST(FormatNames, TakeTheRuntimesChannelDescriptor)
{
    EXPECT_EQ(must(parseChannelDesc("16,0,0,0,unsigned")).name(), "u16x1");
    EXPECT_EQ(must(parseChannelDesc("16, 16, 0, 0, cudaChannelFormatKindFloat")).name(), "f16x2");
    EXPECT_EQ(must(parseChannelDesc("8,8,0,0,cudaChannelFormatKindSignedNormalized8X2")).name(), "snorm8x2");
    EXPECT_EQ(must(parseChannelDesc("8,8,8,8,cudaChannelFormatKindUnsignedBlockCompressed7SRGB")).name(), "bc7-srgb");
    EXPECT_THAT(errorOf(parseChannelDesc("5,6,5,0,unsigned")), HasSubstr("same bit width"));
    EXPECT_THAT(errorOf(parseChannelDesc("64,0,0,0,float")), HasSubstr("16 or 32"));
    EXPECT_THAT(errorOf(parseChannelDesc("8,0,8,0,signed")), HasSubstr("from the left"));
}

TEST(FlagNames, TakeNumbersAndEveryApisNames)
{
    EXPECT_EQ(must(parseFlags("0x5")), 5U);
    EXPECT_EQ(must(parseFlags("surface,gather")), 0xaU);
    EXPECT_EQ(must(parseFlags("cudaArrayLayered | CUDA_ARRAY3D_CUBEMAP|cudaArrayDefault")), 5U);
    EXPECT_THAT(errorOf(parseFlags("surfaces")), HasSubstr("not an array flag"));
    EXPECT_FALSE(parseFlags("0x100000000"));
}

TEST(FaceNames, CoverTheUsualConventions)
{
    const std::vector<std::array<const char*, 6>> conventions{
        {"px", "nx", "py", "ny", "pz", "nz"},
        {"posx", "negx", "posy", "negy", "posz", "negz"},
        {"pos-x", "neg-x", "pos-y", "neg-y", "pos-z", "neg-z"},
        {"sky+x", "sky-x", "sky+y", "sky-y", "sky+z", "sky-z"},
        {"Right", "Left", "Top", "Bottom", "Front", "Back"},
        {"back_yard_rt", "back_yard_lf", "back_yard_up", "back_yard_dn", "back_yard_ft", "back_yard_bk"},
        {"desertrt", "desertlf", "desertup", "desertdn", "desertft", "desertbk"},
        {"skyPositiveX2k", "skyNegativeX2k", "skyPositiveY2k", "skyNegativeY2k", "skyPositiveZ2k", "skyNegativeZ2k"},
        {"up_512px_xpos", "up_512px_xneg", "up_512px_ypos", "up_512px_yneg", "up_512px_zpos", "up_512px_zneg"},
        {"sky_right_512px", "sky_left_512px", "sky_up_512px", "sky_down_512px", "sky_front_512px", "sky_back_512px"}};
    for (const auto& names : conventions) {
        const auto named = [&](size_t face) {
            return faceFromFileName(Path("a") / (names[face] + std::string(".png"))).value_or(NamedFace{9, ""});
        };
        for (size_t face = 0; face < 6; ++face) {
            EXPECT_EQ(named(face).face, face) << names[face];
            EXPECT_EQ(named(face).cube, named(0).cube) << names[face];
        }
    }
    EXPECT_FALSE(faceFromFileName("slice_012.png"));
}

TEST(CubeLayouts, FollowFromProportions)
{
    EXPECT_EQ(layoutFromProportions(800, 600), CubeLayout::HCross);
    EXPECT_EQ(layoutFromProportions(3, 4), CubeLayout::VCross);
    EXPECT_EQ(layoutFromProportions(1536, 256), CubeLayout::HStrip);
    EXPECT_EQ(layoutFromProportions(16, 96), CubeLayout::VStrip);
    EXPECT_EQ(layoutFromProportions(768, 512), CubeLayout::Grid3x2);
    EXPECT_EQ(layoutFromProportions(1023, 512), CubeLayout::Equirect);
    EXPECT_EQ(layoutFromProportions(1920, 1080), std::nullopt);
}

TEST(TexelText, ReadsAndWritesValuesInTheFormatsOwnTerms)
{
    const Format half(Encoding::F16, 2);
    EXPECT_EQ(bitsText(half, must(parseTexel(half, "1, -inf"))), "0x3c00 0xfc00");
    const Format word(Encoding::U32, 1);
    EXPECT_THAT(channelTexts(word, must(parseTexel(word, "4294967295"))), ElementsAre("4294967295"));
    EXPECT_THAT(channelTexts({Encoding::Unorm8, 1}, {{128}}), ElementsAre("0.502 (128)"));
    EXPECT_THAT(errorOf(parseTexel({}, "255")), HasSubstr("from 0 to 1"));
    EXPECT_THAT(errorOf(parseTexel(word, "1.5")), HasSubstr("whole numbers"));
    EXPECT_THAT(errorOf(parseTexel({}, "1 1")), HasSubstr("4 channels"));
}

} // namespace
} // namespace tb::test
