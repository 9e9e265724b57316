#include "texel/Half.h"
#include "texel/Srgb.h"

#include <gtest/gtest.h>

namespace tb::texel {
namespace {

TEST(ExactMath, FollowsTheStandardLibrary)
{
    for (int step = -2000; step <= 2000; ++step) {
        const double turns = step / 1777.0;
        const auto x = static_cast<float>(3 * std::cos(turns * 2 * M_PI));
        const auto y = static_cast<float>(3 * std::sin(turns * 2 * M_PI));
        ASSERT_NEAR(exactAtan2(y, x), std::atan2(y, x), 5e-7);
        ASSERT_NEAR(exactSinTurns(static_cast<float>(turns)), y / 3, 1e-6);
        ASSERT_NEAR(exactCosTurns(static_cast<float>(turns)), x / 3, 1e-6);
        const auto base = static_cast<float>(std::exp(turns * 4));
        ASSERT_NEAR(exactPow(base, 2.4F) / std::pow(base, 2.4F), 1, 2e-6);
    }
}

TEST(Srgb, MatchesTheStandardAndReturnsEveryCode)
{
    EXPECT_NEAR(srgbToLinear(0.5F), 0.21404114F, 1e-7);
    EXPECT_EQ(linearToSrgb(1), 1);
    EXPECT_EQ(srgbByteToLinear(255), 1);
    for (int code = 0; code <= 65535; ++code)
        ASSERT_EQ(std::lround(linearToSrgb(srgbToLinear(static_cast<float>(code) / 65535)) * 65535), code);
}

TEST(Half, FollowsIeee754ForEveryFiniteValue)
{
    for (std::uint32_t bits = 0; bits < 0x7c00; ++bits) {
        const auto exponent = static_cast<int>(bits >> 10);
        const float value =
            std::ldexp(static_cast<float>((bits & 1023) + (exponent > 0 ? 1024 : 0)), std::max(exponent, 1) - 25);
        ASSERT_EQ(halfToFloat(bits), value);
        ASSERT_EQ(floatToHalf(-value), bits | 0x8000);
        const float halfway = value + std::ldexp(1.F, std::max(exponent, 1) - 26);
        ASSERT_EQ(floatToHalf(halfway), bits + bits % 2);
        ASSERT_EQ(floatToHalf(std::nextafter(halfway, 0.F)), bits);
    }
}

} // namespace
} // namespace tb::texel
