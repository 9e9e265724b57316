#include "base/Checked.h"
#include "bench/Conclusion.h"
#include "bench/CopyBenchmark.h"
#include "cpu/CpuBackend.h"
#include "limits/LargestArray.h"
#include "model/Profile.h"
#include "support/TestArrays.h"

#include <gmock/gmock.h>

namespace tb::test {
namespace {

using testing::HasSubstr;

CopyResult uploadTaking(CopyEnd source, double seconds, double pinning = 0)
{
    return {.route = {source, CopyEnd::Array},
            .bytes = 1'000'000'000,
            .wall = {seconds},
            .verified = true,
            .pinningSeconds = pinning,
            .isFocus = true};
}

TEST(CopyRuns, TheConclusionCountsThePayback)
{
    CopyRun run{.link = PcieLink{5, 16},
                .results = {uploadTaking(CopyEnd::Pageable, 0.166), uploadTaking(CopyEnd::Pinned, 0.02, 0.5),
                            uploadTaking(CopyEnd::WriteCombined, 0.0195, 0.5)}};
    EXPECT_EQ(conclude(run).winner, MemoryKind::Pinned);
    EXPECT_THAT(join(conclude(run).sentences, " "),
                testing::AllOf(HasSubstr("8.3x"), HasSubstr("after 4 uploads"), HasSubstr("79% of what PCIe 5 x16")));
    run.results[0].verified = false;
    EXPECT_EQ(conclude(run).winner, std::nullopt);
}

TEST(CopyRuns, TimingsHaveMedianAndQuartiles)
{
    const Timing timing = timingOf({9, 2, 4, 1, 5});
    EXPECT_EQ(std::tuple(timing.median, timing.fastest, timing.slowest, timing.spread), std::tuple(4, 1, 9, 0.75));
}

TEST(CopyRuns, ARunStaysWithinTheDevicesMemoryAndCanBeCancelled)
{
    const auto device = makeCpuDevice(h100Profile(), 4 * kMiB);
    const CopyPlan plan{.routes = {{}}, .repeats = 1, .matrix = false, .streams = false};
    Progress progress;
    EXPECT_THAT(must(runCopyBenchmark(
                    *device, nullptr, plan, [](const CopyRun&) {}, progress)),
                testing::Contains(testing::Field(&Note::text, HasSubstr("from 4 MiB up were left out"))));
    EXPECT_EQ(runCopyBenchmark(
                  *device, nullptr, plan, [&](const CopyRun&) { progress.cancel(); }, progress)
                  .error()
                  .kind,
              ErrorKind::Cancelled);
}

TEST(CopyRuns, PeersAreTimedDirectlyOnlyWhereTheyCanBe)
{
    const auto near = makeCpuDevice(h100Profile(), kGiB, "cpu:0", {"cpu:1"});
    const auto far = makeCpuDevice(h100Profile(), kGiB, "cpu:1");
    for (const bool isPeer : {true, false}) {
        CopyRun run;
        Progress progress;
        must(runCopyBenchmark(
            isPeer ? *near : *far, isPeer ? far.get() : near.get(), {.largest = 4096, .repeats = 1},
            [&](const CopyRun& now) { run = now; }, progress));
        EXPECT_EQ(run.atFocus({CopyEnd::Peer, CopyEnd::Array}) != nullptr, isPeer);
        EXPECT_NE(run.atFocus({CopyEnd::PeerViaHost, CopyEnd::Array}), nullptr);
        EXPECT_TRUE(run.isVerified());
    }
    EXPECT_FALSE(near->hasPeerAccess("cpu:1"));
    EXPECT_THAT(errorOf(far->setPeerAccess("cpu:0", true)), HasSubstr("through the host"));
}

TEST(LargestArray, IsBoundByALimitOrByMemory)
{
    const auto largest = [](Shape shape, Format format) {
        return must(findLargestArray(Descriptor::of(shape, {}, 1, format), must(Room::of(h100Profile(), nullptr))));
    };
    EXPECT_EQ(largest(Shape::TwoD, {Encoding::U8, 1}).descriptor.width, 65536U);
    const LargestArray volume = largest(Shape::ThreeD, {Encoding::F32, 4});
    EXPECT_EQ(volume.descriptor.width,
              static_cast<size_t>(std::cbrt(static_cast<double>(h100Profile().totalMemory) / 16)));
    EXPECT_THAT(volume.bound, HasSubstr("would need more"));
}

} // namespace
} // namespace tb::test
