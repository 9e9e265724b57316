#include "base/Checked.h"
#include "cpu/ArrayCache.h"
#include "cpu/CpuBackend.h"
#include "device/DeviceWorker.h"
#include "model/Profile.h"
#include "support/Must.h"

#include <gmock/gmock.h>

#include <future>

namespace tb::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Backends withBrokenCuda(bool driverInstalled)
{
    return {{"cuda", [=] { return Enumeration{{}, "The driver is too old.", driverInstalled}; }, nullptr},
            cpuBackend()};
}

TEST(DeviceChoice, AutoSaysWhyItFallsBackOnlyWhereADriverIsInstalled)
{
    Notes notes;
    EXPECT_EQ(must(openDevice(withBrokenCuda(false), "auto", notes))->info().id, "cpu");
    EXPECT_TRUE(notes.empty());
    EXPECT_EQ(must(openDevice(withBrokenCuda(true), "auto", notes))->info().id, "cpu");
    EXPECT_THAT(notes, ElementsAre(testing::Field(&Note::text, HasSubstr("too old"))));
}

TEST(DeviceChoice, ANamedDeviceNeverFallsBack)
{
    Notes notes;
    EXPECT_THAT(errorOf(openDevice(withBrokenCuda(true), "cuda:0", notes)), HasSubstr("too old"));
    EXPECT_THAT(errorOf(openDevice(withBrokenCuda(true), "gpu", notes)), HasSubstr("not a device"));
}

TEST(CpuDevice, KeepsToItsMemoryBudget)
{
    const auto device = makeCpuDevice(h100Profile(), 6 * kMiB);
    const Descriptor fourMiB = Descriptor::of(Shape::TwoD, {1024, 1024, 1}, 1, {});
    ArrayPtr first = must(device->create(fourMiB));
    EXPECT_THAT(errorOf(device->create(fourMiB)), HasSubstr("needs 4 MiB, and the CPU device has 2 MiB free"));
    first.reset();
    EXPECT_TRUE(device->create(fourMiB));
}

TEST(DeviceWorker, KeepsJobsInOrderAndServesTheNewestRequestWithinOne)
{
    std::vector<std::string> order;
    {
        DeviceWorker worker(makeCpuDevice(h100Profile(), kMiB));
        std::promise<void> started;
        std::promise<void> posted;
        std::promise<void> finished;
        worker.post([&](Device&, Progress& progress) {
            started.set_value();
            posted.get_future().wait();
            must(progress.advance(1, 2));
            order.emplace_back("first job");
        });
        started.get_future().wait();
        const auto cancelled = worker.post([&](Device&, Progress& progress) {
            order.push_back(errorOf(progress.check()));
            finished.set_value();
        });
        cancelled->cancel();
        worker.request(&order, [&](Device&) { order.emplace_back("old frame"); });
        worker.request(&order, [&](Device&) { order.emplace_back("new frame"); });
        posted.set_value();
        finished.get_future().wait();
    }
    EXPECT_THAT(order, ElementsAre("new frame", "first job", "Cancelled."));
}

TEST(ArrayCache, FreesTheKeysOfAnArrayThatIsNoLongerDrawn)
{
    cpu::ArrayCache::Drawn drawn;
    texel::Panel panel{};
    panel.size = {8, 8, 1};
    const auto draw = [&](cpu::ArrayCache& cache) {
        drawn.beginFrame();
        drawn.add(cache);
        return std::weak_ptr(cache.keysFor(panel, 0));
    };
    cpu::ArrayCache left;
    cpu::ArrayCache shown;
    const auto leftKeys = draw(left);
    const auto shownKeys = draw(shown);
    EXPECT_FALSE(leftKeys.expired());
    for (int frame = 0; frame < 1000; ++frame)
        draw(shown);
    EXPECT_TRUE(leftKeys.expired());
    EXPECT_FALSE(shownKeys.expired());
}

TEST(CpuDevice, SixPanesDrawIntoTheSameMemoryAgain)
{
    const auto device = makeCpuDevice(h100Profile(), 6 * kMiB);
    const ArrayPtr array = must(device->create(Descriptor::of(Shape::TwoD, {1, 1, 1}, 1, {})));
    // A buffer is as large as the largest frame that it was made for, so small frames show which ones are new.
    const auto sixFrames = [&](int side) {
        std::vector<Frame> frames(6);
        for (Frame& frame : frames)
            frame = must(device->draw(*array, {side, side, 0, {Layer()}}));
        return frames;
    };
    const size_t large = sixFrames(1024).front().memory->size();
    for (const Frame& frame : sixFrames(1))
        EXPECT_EQ(frame.memory->size(), large);
}

} // namespace
} // namespace tb::test
