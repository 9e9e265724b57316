#include "measure/Statistics.h"
#include "model/DescriptorText.h"
#include "pixels/PixelWork.h"
#include "support/TestArrays.h"
#include "support/TestDevices.h"

#include <numeric>

namespace tb::test {
namespace {

class Measuring : public DeviceTest {
protected:
    Progress m_progress;
};

TEST_P(Measuring, LeavesOutAndCountsWhatIsNotFinite)
{
    constexpr float kNotANumber = std::numeric_limits<float>::quiet_NaN();
    const Descriptor descriptor = Descriptor::of(Shape::TwoD, {5, 1, 1}, 1, {Encoding::F32, 2});
    const Texture texture{arrayOf<float>(device(), descriptor,
                                         {-2, kNotANumber, 6, kNotANumber, INFINITY, kNotANumber, kNotANumber,
                                          kNotANumber, 2, -INFINITY}),
                          {}};
    const Statistics statistics = must(computeStatistics(texture, wholeLevel(descriptor), true, device(), m_progress));
    const ChannelStatistics& first = statistics.channels.at(0);
    EXPECT_EQ(std::tuple(first.lowest, first.highest, first.mean, first.nans, first.infinities),
              std::tuple(-2, 6, 2, 1U, 1U));
    EXPECT_EQ(std::tuple(first.histogram[0], first.histogram[128], first.histogram[255]), std::tuple(1U, 1U, 1U));
    EXPECT_TRUE(std::isnan(statistics.channels.at(1).mean));
    EXPECT_EQ(statistics.channels.at(1).nans, 4U);
}

TEST_P(Measuring, AgreesWithAPlainLoopOnRegionsOfEveryArray)
{
    std::mt19937 random(9);
    PixelWork work(device(), m_progress);
    for (const Descriptor& descriptor : everyLegalDescriptor(device().limits())) {
        SCOPED_TRACE(summary(descriptor));
        const Texture texture{randomArray(device(), descriptor, random), {}};
        const Region region = randomRegion(descriptor, random);
        const ArrayPtr floats = must(work.temporary({Encoding::F32, 1}, region.size));
        must(work.transform(must(work.plain({texture.array.get(), region}, {})).part, wholeLevel(*floats), {}));
        std::vector<float> values = valuesOf<float>(device(), wholeLevel(*floats));
        const size_t notFinite = std::erase_if(values, [](float value) { return !std::isfinite(value); });

        const ChannelStatistics found =
            must(computeStatistics(texture, region, true, device(), m_progress)).channels.at(0);
        ASSERT_EQ(found.nans + found.infinities, notFinite);
        ASSERT_EQ(std::reduce(found.histogram.begin(), found.histogram.end()), values.size());
        if (values.empty())
            continue;
        ASSERT_FLOAT_EQ(static_cast<float>(found.lowest), std::ranges::min(values));
        ASSERT_FLOAT_EQ(static_cast<float>(found.highest), std::ranges::max(values));
        ASSERT_NEAR(found.mean, std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size()),
                    1e-6 * std::max(std::abs(found.lowest), std::abs(found.highest)));
    }
}

TB_ON_EVERY_BACKEND(Measuring);

} // namespace
} // namespace tb::test
