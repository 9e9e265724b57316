#include "base/Csv.h"
#include "base/Ticks.h"

#include <gmock/gmock.h>

#include <cfloat>
#include <cmath>

namespace tb::test {
namespace {

std::string ticksAsText(double low, double high, int most)
{
    std::string text;
    for (const double tick : roundTicks(low, high, most))
        text += tickText(tick, tickStep(low, high, most)) + ' ';
    return text;
}

TEST(Ticks, AreRoundAndToldApart)
{
    EXPECT_EQ(ticksAsText(0, 1, 6), "0 0.2 0.4 0.6 0.8 1.0 ");
    EXPECT_EQ(ticksAsText(0.3, -0.1, 5), "-0.1 0 0.1 0.2 0.3 ");
    EXPECT_EQ(ticksAsText(0, 255, 5), "0 100 200 ");
    EXPECT_EQ(ticksAsText(1e9, 1e9 + 2, 3), "1000000000 1000000001 1000000002 ");
    EXPECT_EQ(ticksAsText(1e-9, 2e-9, 3), "1.0e-9 1.5e-9 2.0e-9 ");
    EXPECT_EQ(ticksAsText(7, 7, 5), "7 ");
    EXPECT_EQ(ticksAsText(0, NAN, 5), "");
}

TEST(Ticks, KeepTheirCountAtTheEndsOfTheDoubles)
{
    for (const auto& [low, high] : {std::pair(-DBL_MAX, DBL_MAX), {0, DBL_TRUE_MIN}, {1, 1 + DBL_EPSILON}})
        EXPECT_THAT(roundTicks(low, high, 5), testing::SizeIs(testing::AllOf(testing::Ge(1U), testing::Le(5U))));
}

TEST(Csv, NamesStayTextAndNumbersKeepTheirDigits)
{
    EXPECT_EQ(csvText("plain.exr"), "plain.exr");
    EXPECT_EQ(csvText(" =1+1"), "' =1+1");
    EXPECT_EQ(csvText("a,\"b\""), R"("a,""b""")");
    EXPECT_EQ(csvNumber(-0x1p63L + 1), "-9223372036854775807");
    EXPECT_EQ(csvNumber(0.1), "0.1");
}

} // namespace
} // namespace tb::test
