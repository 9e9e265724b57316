// The speed targets of pixel work, each beside its peer. Run from the top of the source tree.

#include "Timing.h"
#include "import/Import.h"
#include "measure/Compare.h"
#include "measure/Statistics.h"
#include "pixels/PixelWork.h"

#include <cstdio>

namespace tb::test {
namespace {

class KernelSpeed : public SpeedTest {
protected:
    /// A job that is bound by memory may instead reach 85% of the speed of a plain copy. `traffic` is what the job must
    /// read and write, and the copy reads and writes as much.
    void expectFasterThanPyTorch(const std::string& job, double factor, size_t traffic,
                                 const std::function<void()>& ours)
    {
        const double time = medianMilliseconds(job, 21, ours);
        const double shareOfCopy = traffic > 0 ? askPeer(fmt::format("copy {}", traffic / 2)) / time : 0;
        const double peerTime = askPeer(job);
        if (peerTime == 0)
            GTEST_SKIP() << "PyTorch did not run";
        fmt::print("{:<64} {:9.3f} ms, {:.2f} times ours\n", "PyTorch", peerTime, peerTime / time);
        if (traffic > 0)
            fmt::print("{:<64} {:9.3f} ms, {:.0f}% of ours\n", "A copy on the device", shareOfCopy * time,
                       100 * shareOfCopy);
        EXPECT_TRUE(peerTime / time >= factor || shareOfCopy >= 0.85);
    }

    /// The milliseconds of a job of peers.py, or 0.
    static double askPeer(const std::string& job)
    {
        FILE* peer = popen(("python3 tests/benchmarks/peers.py " + job).c_str(), "r");
        if (peer == nullptr)
            return 0;
        std::array<char, 64> line{};
        const bool hasAnswer = std::fgets(line.data(), line.size(), peer) != nullptr;
        return pclose(peer) == 0 && hasAnswer ? std::stod(line.data()) : 0;
    }

    /// Expects the PSNR of a photo, and the rate on a layered array of its copies.
    void expectCompression(const char* name, Format format, double leastPsnr, double leastTexelsPerSecond)
    {
        const char* folder = std::getenv("TEXELBENCH_TEST_FILES");
        if (folder == nullptr)
            GTEST_SKIP() << "TEXELBENCH_TEST_FILES is not set";
        PixelWork work(device(), m_progress);
        const ImportRequest request{.inputs = std::vector<Path>(32, Path(folder) / name), .shape = Shape::TwoDLayered};
        const Texture photos = must(loadArray(request, device(), m_progress)).texture;
        const Extent size = photos.descriptor().levelExtent(0);
        const Texture blocks{must(work.temporary(format, size)), photos.tags};
        const double time = medianMilliseconds(format.name() + " of " + name, 5, [&] {
            must(work.transform(wholeLevel(*photos.array), wholeLevel(*blocks.array), {photos.tags}));
        });
        const double rate = static_cast<double>(size.width * size.height * size.depth) / time * 1000;
        const double psnr = must(compareArrays(photos, blocks, device(), m_progress)).colorPsnr();
        fmt::print("{:.2f} dB at {:.0f} Mtexel/s\n", psnr, rate / 1e6);
        EXPECT_GE(psnr, leastPsnr);
        EXPECT_GE(rate, leastTexelsPerSecond);
    }
};

TEST_P(KernelSpeed, PrefilterACubeOf512)
{
    const char* folder = std::getenv("TEXELBENCH_TEST_FILES");
    if (folder == nullptr)
        GTEST_SKIP() << "TEXELBENCH_TEST_FILES is not set";
    const ImportRequest request{
        .inputs = {Path(folder) / "panorama/dresden_square_1k.hdr"}, .shape = Shape::Cubemap, .size = {512}};
    const Texture sky = must(loadArray(request, device(), m_progress)).texture;
    const double time = medianMilliseconds("Prefiltering 6x512x512 f32x4, 10 levels", 11, [&] {
        must(Document(sky, nullptr).apply(must(parseStep("prefilter")), device(), m_progress));
    });
    EXPECT_TRUE(device().info().computesOnHost() || time < 50);
}

TEST_P(KernelSpeed, Conversion)
{
    PixelWork work(device(), m_progress);
    const Texture source = noise(Shape::Cubemap, {4096, 4096, 1}, {});
    const Texture target = noise(Shape::Cubemap, {4096, 4096, 1}, {Encoding::F16, 4});
    expectFasterThanPyTorch("conversion", 3, arrayBytes(source.descriptor()) + arrayBytes(target.descriptor()),
                            [&] { must(work.transform(wholeLevel(*source.array), wholeLevel(*target.array), {})); });
}

TEST_P(KernelSpeed, BoxMipChain)
{
    PixelWork work(device(), m_progress);
    const Texture cube = noise(Shape::Cubemap, {4096, 4096, 1}, {Encoding::F16, 4}, 13);
    // Only the least that any method needs: each level once.
    expectFasterThanPyTorch("mips", 3, arrayBytes(cube.descriptor()),
                            [&] { must(work.generateMips(*cube.array, {})); });
}

TEST_P(KernelSpeed, PanoramaToCubemap)
{
    PixelWork work(device(), m_progress);
    const Texture source = noise(Shape::TwoD, {8192, 4096, 1}, {Encoding::F32, 4});
    const Texture target = noise(Shape::Cubemap, {2048, 2048, 1}, {Encoding::F16, 4});
    expectFasterThanPyTorch("panorama", 2, 0, [&] {
        must(work.panoramaToCube(wholeLevel(*source.array), wholeLevel(*target.array), {}, {}));
    });
}

TEST_P(KernelSpeed, StatisticsWithHistogram)
{
    const Texture image = noise(Shape::TwoD, {8192, 8192, 1}, {Encoding::F32, 4});
    // Two passes, since the bins follow from the range.
    expectFasterThanPyTorch("statistics", 3, 2 * arrayBytes(image.descriptor()), [&] {
        must(computeStatistics(image, wholeLevel(image.descriptor()), true, device(), m_progress));
    });
}

// The PSNRs are those of bc7enc at its best and of rgbcx at level 18, less half a decibel.
TEST_P(KernelSpeed, Compression)
{
    expectCompression("photo/kodim03.png", {Encoding::Bc7, 4}, 47.71 - 0.5, 200e6);
    expectCompression("photo/kodim23.png", {Encoding::Bc7, 4}, 46.65 - 0.5, 200e6);
    expectCompression("photo/kodim03.png", {Encoding::Bc1, 4}, 39.34 - 0.5, 1e9);
    expectCompression("photo/kodim23.png", {Encoding::Bc1, 4}, 39.14 - 0.5, 1e9);
}

TB_ON_BACKENDS(KernelSpeed, "cuda");

} // namespace
} // namespace tb::test
