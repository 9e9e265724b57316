// What is said to fit can be made, with the driver's padding and on a device that is nearly full.

#include "limits/Creation.h"
#include "limits/MoreLayers.h"
#include "model/DescriptorText.h"
#include "model/FormatNames.h"
#include "support/TestArrays.h"
#include "support/TestDevices.h"

namespace tb::test {
namespace {

class LargestArrays : public DeviceTest {
protected:
    Room room() const { return must(Room::of(device().limits(), &device())); }
    void expectMade(const Descriptor& descriptor) const
    {
        const Result<ArrayPtr> made = device().create(descriptor);
        EXPECT_TRUE(made) << summary(descriptor) << ": " << made.error().cause;
    }
};

TEST_P(LargestArrays, EveryAnswerIsMade)
{
    const std::vector<ArrayPtr> taken = takeAllBut(device(), 512 * kMiB);
    for (const Shape shape : kShapes) {
        for (const size_t mipLevels : {size_t{0}, isInLinearMemory(shape) ? 0 : kEveryMipLevel}) {
            const SizeQuestion question{.shape = shape, .format = {Encoding::F16, 4}, .mipLevels = mipLevels};
            for (const LargestArray& answer : must(solveSizes(question, room())))
                expectMade(answer.descriptor);
        }
    }
}

TEST_P(LargestArrays, AnArrayGrowsAsFarAsIsSaid)
{
    const std::vector<ArrayPtr> taken = takeAllBut(device(), 512 * kMiB);
    const Descriptor skies = Descriptor::of(Shape::CubemapLayered, {1000, 1000, 1}, 3, {Encoding::F16, 4});
    ArrayPtr open = must(device().create(skies));
    // A refusal makes the device give up its scratch memory and stacks, so that only the free memory is left to count.
    ASSERT_FALSE(device().create(Descriptor::of(Shape::TwoDLayered, {8192, 8192, 1}, 64, {})));
    const MoreLayers found = findMoreLayers(skies, true, room());
    ASSERT_GT(found.more(), 0U);
    expectMade(found.beside->descriptor);
    EXPECT_FALSE(device().create(Descriptor::of(skies.shape(), skies.size(), 3 + found.more() + 2, skies.format)))
        << found.more() << " more were said to fit in " << room().memoryText();
    open.reset();
    expectMade(found.instead->descriptor);
}

TEST_P(LargestArrays, AnOfferIsMade)
{
    const std::vector<ArrayPtr> taken = takeAllBut(device(), 512 * kMiB);
    for (const char* format : {"u8x1", "f32x4", "bc7", "nv12", "yuy2"}) {
        for (const Shape shape : kShapes) {
            const Descriptor huge = Descriptor::of(shape, {999999999, 99999, 99999}, 9999, must(parseFormat(format)));
            const std::optional<Descriptor> offer = judgeCreation(huge, shape, room()).offer;
            ASSERT_TRUE(offer) << summary(huge) << " with " << room().memoryText();
            expectMade(*offer);
        }
    }
}

TB_ON_BACKENDS(LargestArrays, "cuda");

} // namespace
} // namespace tb::test
