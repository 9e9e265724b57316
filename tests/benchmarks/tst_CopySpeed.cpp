// The speed targets of the copy path. docs/performance.md has the figures.

#include "support/TestDevices.h"
#include "workflows/CopyBenchmark.h"

namespace tb::test {
namespace {

class CopySpeed : public DeviceTest {
protected:
    /// GB/s up and down.
    std::array<double, 2> measure(const Descriptor& descriptor, CopyPath path, size_t repeats)
    {
        Progress progress;
        const auto [up, down] = must(measureCopies(device(), descriptor, path, repeats, progress));
        EXPECT_TRUE(up.verified && down.verified);
        const std::array rates{gigabytesPerSecond(up.bytes, up.seconds), gigabytesPerSecond(down.bytes, down.seconds)};
        fmt::print("{:>8} {:<9} up {:6.2f} GB/s, down {:6.2f} GB/s\n", formatBytes(up.bytes), copyPathName(path),
                   rates[0], rates[1]);
        return rates;
    }
};

TEST_P(CopySpeed, OrdinaryMemoryReachesThreeQuartersOfPinned)
{
    const Descriptor cubemap = Descriptor::of(Shape::Cubemap, {4096, 4096, 1}, 1, {Encoding::U8, 4});
    measure(cubemap, CopyPath::Pageable, 5);
    const auto ceiling = measure(cubemap, CopyPath::Pinned, 9);
    const auto ours = measure(cubemap, CopyPath::Automatic, 9);
    EXPECT_GE(ours[0] / ceiling[0], 0.75);
    EXPECT_GE(ours[1] / ceiling[1], 0.75);
}

TEST_P(CopySpeed, NoSizeIsSlowerThanThePlainCall)
{
    for (const size_t side : {16, 64, 256, 512, 724, 1024, 1448, 2048}) {
        const Descriptor image = Descriptor::of(Shape::TwoD, {side, side, 1}, 1, {Encoding::U8, 4});
        const auto plain = measure(image, CopyPath::Pageable, 201);
        const auto ours = measure(image, CopyPath::Automatic, 201);
        // The margin is the noise between two runs of the same call.
        EXPECT_GE(ours[0] / plain[0], 0.85) << side;
        EXPECT_GE(ours[1] / plain[1], 0.85) << side;
    }
}

TB_ON_BACKENDS(CopySpeed, "cuda");

} // namespace
} // namespace tb::test
