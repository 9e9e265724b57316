// The job queue under load from several threads. scripts/sanitize.sh runs it under ThreadSanitizer.
#include "base/Checked.h"
#include "cpu/CpuBackend.h"
#include "device/DeviceWorker.h"
#include "document/Document.h"
#include "model/Profile.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <latch>

namespace tb::test {
namespace {

constexpr size_t kPosters = 4;
constexpr size_t kJobsEach = 300;

/// What the jobs share. Only the worker's thread may touch it, which is what ThreadSanitizer checks.
struct Shared {
    std::optional<Document> document;
    std::array<std::vector<size_t>, kPosters> order;
    size_t tornReads = 0;
};

struct Overwrite {
    std::byte value;

    static std::string name() { return "Overwrite"; }
    Result<void> apply(Change& change) const
    {
        TB_TRY(change.willWrite(wholeArray(change.descriptor())));
        TB_TRY(change.device().upload(wholeLevel(change.array()), std::vector(arrayBytes(change.descriptor()), value),
                                      {CopyPath::Threaded}));
        return change.progress().advance(1, 1);
    }
};

void fillWith(std::byte value, Document& document, Device& device, Progress& progress)
{

    static_cast<void>(document.apply(Overwrite{value}, device, progress));
    static_cast<void>(document.undo(device, progress));
}

void postMany(size_t poster, DeviceWorker& worker, Shared& shared)
{
    for (size_t job = 0; job < kJobsEach; ++job) {
        const auto progress = worker.post([&shared, poster, job](Device& device, Progress& own) {
            shared.order[poster].push_back(job);
            fillWith(static_cast<std::byte>(job), *shared.document, device, own);
        });
        worker.request(&shared.order[poster], [&shared](Device& device) {
            std::vector<std::byte> bytes(arrayBytes(shared.document->texture().descriptor()));
            static_cast<void>(device.readBack(wholeLevel(*shared.document->texture().array), bytes));
            shared.tornReads += bytes.front() != bytes.back() ? 1 : 0;
        });
        if (job % 3 == 0 || progress->fraction() > 0 || !progress->stage().empty())
            progress->cancel();
        if (job % 8 == 0)
            std::this_thread::sleep_for(std::chrono::milliseconds(3));
    }
}

TEST(Queue, KeepsEachPostersOrderAndDropsNoJobEvenWhenItIsClosed)
{
    Shared shared;
    auto device = makeCpuDevice(h100Profile(), 64 * kMiB);
    const auto array = device->create(Descriptor::of(Shape::TwoD, {512, 256, 1}, 1, {}));
    shared.document.emplace(Texture{array.value(), {}}, std::make_shared<SpillStore>(kGiB, ""));
    {
        DeviceWorker worker(std::move(device));
        std::vector<std::jthread> posters;
        posters.reserve(kPosters);
        for (size_t poster = 0; poster < kPosters; ++poster)
            posters.emplace_back(postMany, poster, std::ref(worker), std::ref(shared));
    }
    for (const std::vector<size_t>& jobs : shared.order) {
        EXPECT_EQ(jobs.size(), kJobsEach);
        EXPECT_TRUE(std::ranges::is_sorted(jobs));
    }
    EXPECT_EQ(shared.tornReads, 0);
}

TEST(Queue, ArraysMayBeFreedOnOtherThreadsDuringAReset)
{
    DeviceWorker worker(makeCpuDevice(h100Profile(), kMiB));
    for (int round = 0; round < 200; ++round) {
        ArrayPtr array;
        std::latch made(1);
        std::latch done(1);
        worker.post([&](Device& device, Progress& progress) {
            array = device.create(Descriptor::of(Shape::TwoD, {400, 400, 1}, 1, {})).value_or(nullptr);
            made.count_down();
            EXPECT_TRUE(device.reset(progress));
            done.count_down();
        });
        made.wait();
        // The budget holds only one, so this also shows that the one before was freed.
        EXPECT_NE(std::exchange(array, nullptr), nullptr);
        done.wait();
    }
}

} // namespace
} // namespace tb::test
