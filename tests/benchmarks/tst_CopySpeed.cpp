// copies.py has the speed targets of large copies.
#include "base/Checked.h"
#include "bench/CopyBenchmark.h"
#include "support/TestArrays.h"
#include "support/TestDevices.h"

#include <algorithm>

namespace tb::test {
namespace {

class CopySpeed : public DeviceTest {
protected:
    /// GB/s up and down.
    std::array<double, 2> measure(const Descriptor& descriptor, CopyEnd host, size_t repeats)
    {
        const CopyPlan plan{.routes = {{host, CopyEnd::Array}, {CopyEnd::Array, host}},
                            .array = descriptor,
                            .repeats = repeats,
                            .matrix = false,
                            .streams = false};
        CopyRun run;
        Progress progress;
        must(runCopyBenchmark(device(), nullptr, plan, [&](const CopyRun& now) { run = now; }, progress));
        EXPECT_TRUE(run.isVerified());
        const std::array rates{run.results[0].rate(), run.results[1].rate()};
        fmt::print("{:>8} {:<20} up {:6.2f} GB/s, down {:6.2f} GB/s\n", formatBytes(run.results[0].bytes),
                   run.results[0].route.name(), rates[0], rates[1]);
        return rates;
    }
};

TEST_P(CopySpeed, StagingIsNoSlowerThanThePlainCallWhereItIsChosen)
{
    for (const size_t side : {1024, 1448, 2048}) {
        const Descriptor image = Descriptor::of(Shape::TwoD, {side, side, 1}, 1, {Encoding::U8, 4});
        const auto plain = measure(image, CopyEnd::Pageable, 201);
        const auto ours = measure(image, CopyEnd::Staged, 201);
        // The margin is the noise between two runs of the same call.
        EXPECT_GE(ours[0] / plain[0], 0.85) << side;
        EXPECT_GE(ours[1] / plain[1], 0.85) << side;
    }
}

TEST_P(CopySpeed, OrdinaryMemoryComesNearPinnedMemory)
{
    for (const auto& [side, target] : {std::pair<size_t, double>{2048, 0.70}, {4096, 0.85}}) {
        const Descriptor image = Descriptor::of(Shape::TwoD, {side, side, 1}, 1, {Encoding::U8, 4});
        // The two take turns, and the middle round counts.
        std::array<std::array<double, 3>, 2> shares{};
        for (size_t round = 0; round < shares[0].size(); ++round) {
            const auto pinned = measure(image, CopyEnd::Pinned, 41);
            const auto ours = measure(image, CopyEnd::Staged, 41);
            for (size_t way = 0; way < shares.size(); ++way)
                shares[way][round] = ours[way] / pinned[way];
        }
        for (auto& ofWay : shares) {
            std::ranges::sort(ofWay);
            EXPECT_GE(ofWay[1], target) << side;
        }
        fmt::print("{:>8} up {:.0f}%, down {:.0f}% of pinned memory\n", formatBytes(arrayBytes(image)),
                   100 * shares[0][1], 100 * shares[1][1]);
    }
}

TB_ON_BACKENDS(CopySpeed, "cuda");

} // namespace
} // namespace tb::test
