// No launch of a heavy job may come near a display's watchdog. CUPTI reports how long each took on the GPU.

#include "Timing.h"
#include "base/Checked.h"
#include "capture/Recording.h"
#include "measure/Statistics.h"
#include "model/DescriptorText.h"
#include "pixels/PixelWork.h"
#include "view/Drawing.h"
#include "view/PaneContents.h"

#include <cupti.h>
#include <dlfcn.h>

namespace tb::test {
namespace {

#define TB_CUPTI(function) reinterpret_cast<decltype(&(function))>(dlsym(cupti(), #function))

void* cupti()
{
    static void* const library = dlopen(must(findCupti()).c_str(), RTLD_NOW);
    return library;
}

std::vector<double>& launchMilliseconds()
{
    static std::vector<double> all;
    return all;
}

void giveBuffer(std::uint8_t** buffer, size_t* size, size_t* mostRecords)
{
    *size = 8 * kMiB;
    *buffer = new std::uint8_t[*size];
    *mostRecords = 0;
}

void takeBuffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer, size_t /*size*/, size_t used)
{
    // Later versions of the record only add fields at its end.
    for (CUpti_Activity* record = nullptr;
         TB_CUPTI(cuptiActivityGetNextRecord)(buffer, used, &record) == CUPTI_SUCCESS;) {
        const auto* launch = reinterpret_cast<const CUpti_ActivityKernel9*>(record);
        launchMilliseconds().push_back(static_cast<double>(launch->end - launch->start) / 1e6);
    }
    delete[] buffer;
}

class LongestLaunch : public SpeedTest {
protected:
    static void expectShortLaunches(const std::string& title, const std::function<void()>& job)
    {
        ASSERT_EQ(TB_CUPTI(cuptiActivityRegisterCallbacks)(giveBuffer, takeBuffer), CUPTI_SUCCESS);
        ASSERT_EQ(TB_CUPTI(cuptiActivityEnable)(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL), CUPTI_SUCCESS);
        const Stopwatch stopwatch;
        job();
        const double all = stopwatch.seconds() * 1000;
        TB_CUPTI(cuptiActivityDisable)(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
        TB_CUPTI(cuptiActivityFlushAll)(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
        const std::vector<double> launches = std::exchange(launchMilliseconds(), {});
        ASSERT_FALSE(launches.empty()) << title;
        fmt::print("{:<76} longest {:6.1f} ms of {:4} launches, {:6.0f} ms in all\n", title, std::ranges::max(launches),
                   launches.size(), all);
        EXPECT_LE(std::ranges::max(launches), 50) << title;
    }

    void expectOfSteps(const Texture& texture, std::initializer_list<const char*> steps)
    {
        for (const char* step : steps) {
            Document document(texture, nullptr);
            expectShortLaunches(fmt::format("{}: {}", summary(texture.descriptor()), step),
                                [&] { must(document.apply(must(parseStep(step)), device(), m_progress)); });
        }
    }

    Texture srgbNoise(Shape shape, Extent size, Format format)
    {
        return {noise(shape, size, format).array, withTransfer({}, {ColorSpace::Srgb})};
    }
};

TEST_P(LongestLaunch, Lighting)
{
    expectOfSteps(noise(Shape::Cubemap, {4096, 4096, 1}, {Encoding::F16, 4}),
                  {"prefilter", "irradiance", "turn 1,2,3 40"});
    expectOfSteps(noise(Shape::Cubemap, {256, 256, 1}, {Encoding::F16, 4}), {"prefilter samples=16000"});
    expectOfSteps(noise(Shape::TwoD, {8192, 8192, 1}, {Encoding::F16, 2}), {"pattern brdf", "normals-from-height"});
}

TEST_P(LongestLaunch, Edits)
{
    expectOfSteps(srgbNoise(Shape::TwoD, {16384, 16384, 1}, {}),
                  {"format bc7", "format bc1", "format nv12", "mips kaiser"});
    expectOfSteps(noise(Shape::TwoD, {8192, 8192, 1}, {Encoding::F16, 4}), {"format bc6h", "format bc6h-signed"});
    expectOfSteps(srgbNoise(Shape::TwoD, {32768, 32768, 1}, {Encoding::F16, 4}),
                  {"pattern noise", "scale 2", "color-space pq convert=yes", "mips", "resize 20000x20000",
                   "resize 520x520", "resize 1x1"});
    expectOfSteps(noise(Shape::TwoD, {16384, 16384, 1}, {Encoding::U32, 1}), {"resize 100x100", "resize 72x72"});
    expectOfSteps(srgbNoise(Shape::ThreeD, {1024, 1024, 1024}, {Encoding::F16, 4}),
                  {"mips kaiser", "resize 1100x1100x1100"});
}

TEST_P(LongestLaunch, ProjectionsAndStatistics)
{
    PixelWork work(device(), m_progress);
    Texture panorama = srgbNoise(Shape::TwoD, {32768, 16384, 1}, {Encoding::F16, 4});
    Texture cube = srgbNoise(Shape::Cubemap, {8192, 8192, 1}, {Encoding::F16, 4});
    for (const size_t side : {16384, 8192, 1024, 128}) {
        // With the curve, one thread would take too long for so small a panorama, and the CPU would do the work.
        if (side < 1024)
            panorama.tags = cube.tags = {};
        const Texture faces = noise(Shape::Cubemap, {side, side, 1}, {});
        expectShortLaunches(fmt::format("A panorama of 32768 to a cube of {}", side), [&] {
            must(work.panoramaToCube(wholeLevel(*panorama.array), wholeLevel(*faces.array), {panorama.tags}, {}));
        });
        const Texture image = noise(Shape::TwoD, {4 * side, 2 * side, 1}, {});
        expectShortLaunches(fmt::format("A cube of 8192 to a panorama of {}", 4 * side), [&] {
            must(work.cubeToPanorama(wholeLevel(*cube.array), wholeLevel(*image.array), {cube.tags}, {}));
        });
    }
    const Texture volume = noise(Shape::ThreeD, {2048, 2048, 2048}, {Encoding::U8, 1});
    expectShortLaunches("Statistics of " + summary(volume.descriptor()), [&] {
        must(computeStatistics(volume, wholeLevel(volume.descriptor()), true, device(), m_progress));
    });
}

TEST_P(LongestLaunch, Frames)
{
    const auto expectOfFrames = [&](const Texture& texture, const ViewSettings& view, const Viewport& viewport) {
        const Descriptor& descriptor = texture.descriptor();
        const std::string title = fmt::format("{}: {} at {}x{}", summary(descriptor), viewModeName(view.mode),
                                              viewport.width, viewport.height);
        expectShortLaunches(title, [&] { must(drawView(texture, compose(descriptor, {}, view, viewport), device())); });
        expectShortLaunches(title + ", difference", [&] {
            must(drawView(std::array{texture, texture},
                          compose({descriptor, {}, view, SecondArray{descriptor, {}, Errors{}}}, viewport), device()));
        });
        expectShortLaunches(title + ", outlines", [&] {
            const OverlaidArray outlines{descriptor, {}, {OverlayStyle::Outline}, {}};
            must(drawView(std::array{texture, texture}, compose({descriptor, {}, view, {}, outlines}, viewport),
                          device()));
        });
    };
    // A thin fog, which stops no ray, and a camera so close that every ray meets it.
    ViewSettings view{
        .yawDegrees = 45, .pitchDegrees = 35, .fieldOfViewDegrees = 20, .density = 3, .marks = texel::mark::kNan};
    const Texture volume = noise(Shape::ThreeD, {1024, 1024, 1024}, {Encoding::F32, 4});
    for (const ViewMode mode : viewModesFor(volume.descriptor())) {
        view.mode = mode;
        expectOfFrames(volume, view, {3840, 2160});
    }
    view.mode = ViewMode::Image;
    for (const Format format : {Format(Encoding::F16, 1), Format(Encoding::Bc7, 4)}) {
        const Texture image = noise(Shape::TwoD, {32768, 32768, 1}, format);
        expectOfFrames(image, view, {3840, 2160});
        expectOfFrames(image, view, {64, 64});
    }
}

TB_ON_BACKENDS(LongestLaunch, "cuda");

} // namespace
} // namespace tb::test
