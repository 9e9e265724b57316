#include "cpu/CpuBackend.h"
#include "limits/Creation.h"
#include "model/DescriptorText.h"
#include "model/Profile.h"
#include "model/PublishedProfiles.h"
#include "model/Validation.h"
#include "support/TestDevices.h"

#include <random>

namespace tb::test {
namespace {

/// Any shape, format and flags, with sizes from 0 to far beyond every limit.
std::pair<Descriptor, Shape> carelessDescriptor(std::mt19937& random)
{
    const auto length = [&] { return static_cast<size_t>(random() % (1U << (random() % 22))); };
    const Shape shape = kShapes[random() % kShapes.size()];
    const Format format(formatTable()[random() % formatTable().size()], static_cast<int>(1 + random() % 4));
    Descriptor made = Descriptor::of(shape, {length(), length(), length()}, length(), format);
    const auto sometimes = static_cast<Flags>(random());
    made.flags ^= sometimes & static_cast<Flags>(random()) & (0x1ff | flag::kUndocumented) & ~flag::kShape;
    made.mipLevels = random() % 2 == 0 ? 0 : random() % 20;
    made.pitch = shape == Shape::Pitch2D && random() % 2 == 0 ? length() : 0;
    return {made, shape};
}

TEST(Creation, TheDeviceMakesWhateverIsOffered)
{
    std::mt19937 random(15);
    size_t shrunk = 0;
    for (const int driver : {13000, 12020}) {
        Limits limits = h100Profile();
        limits.driverVersion = driver;
        const std::unique_ptr<Device> device = makeCpuDevice(limits, 2 * kMiB);
        for (int round = 0; round < 1500; ++round) {
            const auto [asked, shape] = carelessDescriptor(random);
            const CreationVerdict verdict = judgeCreation(asked, shape, must(Room::of(device->limits(), device.get())));
            ASSERT_NE(verdict.isPossible, verdict.offer.has_value()) << driverText(asked);
            const Descriptor made = verdict.offer.value_or(asked);
            ASSERT_TRUE(device->create(made)) << driverText(asked) << " became " << summary(made);
            if (verdict.isOfferShrunk && asked.pitch == 0) {
                EXPECT_GT(allocatedBytes(made), 2 * kMiB / 4) << driverText(asked) << " became " << summary(made);
                ++shrunk;
            }
        }
    }
    EXPECT_GT(shrunk, 300U);
}

TEST(Creation, EveryHugeArrayGetsAnOffer)
{
    const Room room = Room::withFreeMemory(h100Profile(), 512 * kMiB);
    for (const auto& row : formatTable()) {
        for (const Shape shape : kShapes) {
            // The width is beyond the limits of 1D arrays and linear memory too.
            const Descriptor huge = Descriptor::of(shape, {999999999, 99999, 99999}, 9999, Format(row, 4));
            EXPECT_TRUE(judgeCreation(huge, shape, room).offer) << summary(huge);
        }
    }
}

TEST(Creation, AnOfferSuitsItsProfile)
{
    std::mt19937 random(16);
    for (const char* name : {"h100", "gtx970", "8.6"}) {
        const Limits limits = *findBuiltInProfile(name);
        for (int round = 0; round < 1000; ++round) {
            const auto [asked, shape] = carelessDescriptor(random);
            const CreationVerdict verdict = judgeCreation(asked, shape, must(Room::of(limits, nullptr)));
            const Descriptor made = verdict.offer.value_or(asked);
            ASSERT_TRUE(checkCreatable(made, limits)) << driverText(asked);
            ASSERT_TRUE(limits.totalMemory == 0 || allocatedBytes(made) <= limits.totalMemory) << driverText(asked);
        }
    }
}

TEST(Creation, LayersGoFirstAndSidesKeepTheirProportions)
{
    const Room room = Room::withFreeMemory(h100Profile(), 64 * kMiB);
    const auto offer = [&](Shape shape, Extent size, size_t layers) {
        return judgeCreation(Descriptor::of(shape, size, layers, {Encoding::U8, 4}), shape, room).offer.value();
    };
    // 60 MiB are left: 10 cubes of 6 MiB, or 5 layers of 2508 x 1254 x 4 bytes.
    EXPECT_EQ(summary(offer(Shape::CubemapLayered, {512, 512, 1}, 400)), "cubemap-layered 512x512, 10 cubes, u8x4");
    EXPECT_EQ(summary(offer(Shape::TwoDLayered, {8192, 4096, 1}, 5)), "2d-layered 2508x1254, 5 layers, u8x4");
    EXPECT_FALSE(
        judgeCreation(Descriptor::of(Shape::TwoD, {}, 1, {}), {}, Room::withFreeMemory(h100Profile(), 0)).offer);
}

} // namespace
} // namespace tb::test
