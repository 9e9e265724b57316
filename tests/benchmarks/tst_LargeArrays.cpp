// Arrays past 4 GiB and at an H100's limits. It needs 40 GiB on the device and as much on the host.
#include "base/Checked.h"
#include "base/Stopwatch.h"
#include "document/Document.h"
#include "edits/Fill.h"
#include "edits/Steps.h"
#include "export/Export.h"
#include "import/Import.h"
#include "measure/Compare.h"
#include "measure/Statistics.h"
#include "model/DescriptorText.h"
#include "support/TestArrays.h"
#include "support/TestDevices.h"
#include "view/Drawing.h"

namespace tb::test {
namespace {

class LargeArrays : public DeviceTest {
protected:
    /// Zeroes with a 1 in the very last texel, where every offset that overflows 32 bits would miss it.
    void exercise(const Descriptor& descriptor)
    {
        const Stopwatch stopwatch;
        Document document({must(device().create(descriptor)), {}}, SpillStore::forThisMachine());
        const Extent size = descriptor.levelExtent(0);
        const Region last{0, size.width - 1, size.height - 1, size.depth - 1, {}};
        must(document.apply(FillEdit{"1", partOfRegion(document.texture().descriptor(), last)}, device(), m_progress));
        const Texture& texture = document.texture();
        EXPECT_NE(readBytes(device(), {texture.array.get(), last}), ByteVector(packedBytes(descriptor.format, {})));
        const double texels = static_cast<double>(size.width * size.height * size.depth);
        EXPECT_DOUBLE_EQ(meanOf(texture), 1 / texels);

        ViewSettings view = defaultView(descriptor);
        view.mode = ViewMode::Image;
        view.range = {0, 1};
        view.fit = false;
        view.zoom = 16;
        const PickedTexel corner{0, forKernels({last.x, last.y, last.z})};
        chooseImageOf(descriptor, corner, view);
        const Composition shown = compose(descriptor, {}, centeredOn(descriptor, corner, view), {64, 64});
        EXPECT_EQ(must(drawView(texture, shown, device())).frame.pixels()[32 * 64 + 32], 0xffffffffU);

        expectRoundTrip(texture, corner.place);
        must(document.undo(device(), m_progress));
        EXPECT_EQ(meanOf(document.texture()), 0);
        fmt::print("{} ({}): {}\n", summary(descriptor), formatBytes(arrayBytes(descriptor)),
                   formatSeconds(stopwatch.seconds()));
    }

    /// With 256 MiB free: edits, measures, draws and saves, and expects what the same steps give on the empty card.
    void exerciseWhenFull(const Descriptor& descriptor)
    {
        const auto edited = [&](Document& document) {
            for (const char* step : {"pattern gradient", "scale 0.5", "flip y", "paint 1 5,5 900,700 size=9"})
                must(document.apply(must(parseStep(step)), device(), m_progress));
            return document.texture();
        };
        const auto pixelsOf = [&](const Texture& texture, ViewMode mode) {
            ViewSettings view = defaultView(descriptor);
            view.mode = mode;
            const Frame frame = must(drawView(texture, compose(descriptor, {}, view, {3840, 2160}), device())).frame;
            return std::vector(frame.pixels(), frame.pixels() + size_t{3840} * 2160);
        };
        Document roomy({must(device().create(descriptor)), {}}, nullptr);
        const Texture expected = edited(roomy);
        Document document({must(device().create(descriptor)), {}}, SpillStore::forThisMachine());
        const Path file = std::filesystem::temp_directory_path() / "texelbench-full.ktx2";
        {
            // A reset gives back what the device has kept from the roomy run.
            must(device().reset(m_progress));
            const std::vector<ArrayPtr> taken = takeAllBut(device(), 256 * kMiB);
            const Stopwatch stopwatch;
            const Texture texture = edited(document);
            EXPECT_NEAR(meanOf(texture), meanOf(expected), 1e-9);
            for (const ViewMode mode : viewModesFor(descriptor))
                EXPECT_TRUE(pixelsOf(texture, mode) == pixelsOf(expected, mode)) << viewModeName(mode);
            EXPECT_FALSE(must(compareArrays(texture, expected, device(), m_progress)).worst);
            must(runExport(must(planExport(descriptor, {}, {.path = file, .replace = true})), texture, device(),
                           m_progress));
            fmt::print("{} with 256 MiB free: {}\n", summary(descriptor), formatSeconds(stopwatch.seconds()));
        }
        const Result<LoadedArray> loaded = loadArray(ImportRequest{{file}}, device(), m_progress);
        std::filesystem::remove(file);
        EXPECT_FALSE(must(compareArrays(must(loaded).texture, expected, device(), m_progress)).worst);
    }

private:
    double meanOf(const Texture& texture)
    {
        return must(computeStatistics(texture, wholeLevel(texture.descriptor()), false, device(), m_progress))
            .channels[0]
            .mean;
    }

    void expectRoundTrip(const Texture& texture, texel::Int3 corner)
    {
        const Path file = std::filesystem::temp_directory_path() / "texelbench-large.ktx2";
        must(runExport(must(planExport(texture.descriptor(), {}, {.path = file, .replace = true})), texture, device(),
                       m_progress));
        const Result<LoadedArray> loaded = loadArray(ImportRequest{{file}}, device(), m_progress);
        std::filesystem::remove(file);
        const Texture copy = must(loaded).texture;
        EXPECT_FALSE(must(compareArrays(texture, copy, device(), m_progress)).worst);
        must(device().zero(*copy.array));
        EXPECT_EQ(must(compareArrays(texture, copy, device(), m_progress)).worst.value().place, corner);
    }

    Progress m_progress;
};

TEST_P(LargeArrays, ACubemapOf16384)
{
    exercise(Descriptor::of(Shape::Cubemap, {16384, 16384, 1}, 1, {Encoding::F16, 4}, flag::kSurface));
}

TEST_P(LargeArrays, AnArrayOf2048Layers)
{
    exercise(Descriptor::of(Shape::TwoDLayered, {1024, 640, 1}, 2048, {Encoding::F32, 1}, flag::kSurface));
}

TEST_P(LargeArrays, AVolumeOf2048CubedWithoutTheSurfaceFlag)
{
    exercise(Descriptor::of(Shape::ThreeD, {2048, 2048, 2048}, 1, {Encoding::U8, 1}));
}

TEST_P(LargeArrays, AnImageOf4GiBOnANearlyFullCard)
{
    exerciseWhenFull(Descriptor::of(Shape::TwoD, {16384, 16384, 1}, 1, {Encoding::F32, 4}));
}

TEST_P(LargeArrays, AVolumeOf4GiBOnANearlyFullCard)
{
    exerciseWhenFull(Descriptor::of(Shape::ThreeD, {2048, 2048, 1024}, 1, {Encoding::U8, 1}));
}

TEST_P(LargeArrays, BlocksOf4GiBOnANearlyFullCard)
{
    exerciseWhenFull(Descriptor::of(Shape::TwoD, {65536, 65536, 1}, 1, {Encoding::Bc5, 2}));
}

TB_ON_BACKENDS(LargeArrays, "cuda");

} // namespace
} // namespace tb::test
