#include "base/Checked.h"
#include "base/HostBuffer.h"
#include "base/Parallel.h"
#include "base/Text.h"
#include "support/Must.h"

#include <gmock/gmock.h>

#include <algorithm>

namespace tb::test {
namespace {

TEST(Text, SortsNumbersByValue)
{
    std::vector<std::string> names{"s10.png", "S2.png", "s1.png", "s010b.png", "s99999999999999999999.png", "a"};
    std::ranges::sort(names, naturalLess);
    EXPECT_THAT(names,
                testing::ElementsAre("a", "s1.png", "S2.png", "s10.png", "s010b.png", "s99999999999999999999.png"));
}

TEST(Text, ParsesOnlyWholeNumbers)
{
    EXPECT_EQ(parseUnsigned(" 0x10 "), 16U);
    for (const char* bad : {"", "-1", "1.5", "12px", "18446744073709551616"})
        EXPECT_FALSE(parseUnsigned(bad)) << bad;
}

TEST(Text, FormatsQuantities)
{
    EXPECT_EQ(formatBytes(384 * kMiB), "384 MiB");
    EXPECT_EQ(formatBytes(1536), "1.50 KiB");
    EXPECT_EQ(formatSeconds(0.00734), "7.34 ms");
    EXPECT_EQ(joinAsSentence({"a", "b", "c", "d"}, 3), "a, b and 2 more");
}

TEST(HostBuffer, RefusesMoreThanTheMachineHas)
{
    EXPECT_THAT(errorOf(HostBuffer::allocate(kGiB * kGiB)), testing::HasSubstr("needs 1 EiB"));
}

TEST(Parallel, VisitsEachItemOnce)
{
    std::vector<int> visits(1001);
    parallelFor(visits.size(), 7, [&](size_t begin, size_t end) {
        for (size_t index = begin; index < end; ++index)
            ++visits[index];
    });
    EXPECT_THAT(visits, testing::Each(1));
}

} // namespace
} // namespace tb::test
