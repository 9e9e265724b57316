// With little memory free, work is cut into many pieces. It must give the bits that it gives in one.

#include "base/Checked.h"
#include "document/Document.h"
#include "edits/Steps.h"
#include "measure/Statistics.h"
#include "model/DescriptorText.h"
#include "model/FormatNames.h"
#include "support/RandomEdits.h"
#include "support/TestDevices.h"
#include "view/Drawing.h"
#include "view/PaneContents.h"

namespace tb::test {
namespace {

class NearlyFull : public DeviceTest {
protected:
    static constexpr size_t kFree = 44 * kMiB;

    Texture noise(Shape shape, Extent size, size_t layers, std::string_view format, size_t mipLevels = 0, int seed = 1)
    {
        const Descriptor descriptor = Descriptor::of(shape, size, layers, must(parseFormat(format)), 0, mipLevels);
        Document document({must(device().create(descriptor)), {}}, nullptr);
        must(document.apply(must(parseStep(fmt::format("pattern noise seed={}", seed))), device(), m_progress));
        return document.texture();
    }

    /// The reset makes the device give back the scratch memory and the stacks that it has kept.
    std::vector<ArrayPtr> fillDevice(size_t free)
    {
        must(device().reset(m_progress));
        return takeAllBut(device(), free);
    }

    void expectSameBits(const Texture& start, std::initializer_list<const char*> steps)
    {
        Document roomy(start, m_store);
        Document cramped(must(restoreSnapshot(must(roomy.depart(device(), m_progress)), device())), m_store);
        std::vector<std::pair<Contents, Notes>> expected;
        for (const char* step : steps) {
            const Notes notes = must(roomy.apply(must(parseStep(step)), device(), m_progress));
            expected.emplace_back(contentsOf(roomy.texture(), device()), notes);
        }
        const std::vector<ArrayPtr> most = fillDevice(512 * kMiB);
        for (auto next = expected.begin(); const char* step : steps) {
            const auto& [contents, notes] = *next++;
            const bool isNew = contents.descriptor != cramped.texture().descriptor();
            const auto rest = takeAllBut(device(), kFree + (isNew ? arrayBytes(contents.descriptor) * 5 / 4 : 0));
            SCOPED_TRACE(fmt::format("{}: {}", summary(cramped.texture().descriptor()), step));
            EXPECT_EQ(must(cramped.apply(must(parseStep(step)), device(), m_progress)), notes);
            ASSERT_TRUE(contentsOf(cramped.texture(), device()) == contents);
        }
    }

    std::shared_ptr<SpillStore> m_store = SpillStore::forThisMachine();
    Progress m_progress;
};

TEST_P(NearlyFull, PlainTexels)
{
    expectSameBits(noise(Shape::TwoD, {2051, 2051, 1}, 1, "f32x4"),
                   {"scale 3 -1", "flip x", "rotate 90", "swizzle bgra channels=rb",
                    "copy at=7,9 rect=100,200,1500,1400", "mips kaiser", "fill 2 rect=3,5,2000,1801",
                    "resize 1501x2500", "rotate 270", "format u8x4", "resize 3x2"});
    expectSameBits(noise(Shape::ThreeD, {301, 299, 203}, 1, "u16x2"),
                   {"mips", "mips kaiser", "flip y", "resize 200x310x150"});
    expectSameBits(noise(Shape::TwoDLayered, {1024, 1024, 1}, 5, "u32x2"), {"mips"});
    expectSameBits(noise(Shape::TwoDLayered, {1024, 1024, 1}, 5, "u16x4"),
                   {"content labels", "resize 700x1100", "mips"});
}

TEST_P(NearlyFull, Cubes)
{
    expectSameBits(noise(Shape::TwoD, {3000, 1500, 1}, 1, "f32x4"),
                   {"shape cubemap", "mips kaiser", "swap-faces +x -y", "shape 2d layout=equirect"});
}

TEST_P(NearlyFull, BlocksAndYuv)
{
    expectSameBits(noise(Shape::TwoD, {4098, 4101, 1}, 1, "bc3"),
                   {"scale 0.7 rect=1,2,4000,4001", "flip y", "mips", "fill 1 rect=9,9,3000,3000", "format bc1"});
    expectSameBits(noise(Shape::TwoDLayered, {4096, 2160, 1}, 3, "nv12"),
                   {"copy at=0,1 rect=0,0,4096,2000", "scale 0.5", "flip x", "format p016", "format u8x4"});
}

TEST_P(NearlyFull, EncodersWithoutRoomForTheirStacks)
{
    expectSameBits(noise(Shape::TwoD, {250, 130, 1}, 1, "unorm8x4"),
                   {"format bc7", "paint 1 3,3 90,80 size=5", "format bc6h"});
}

TEST_P(NearlyFull, StatisticsAndFrames)
{
    for (const char* format : {"bc1", "snorm8x4", "nv12"}) {
        const std::array pair{noise(Shape::TwoDLayered, {4096, 4096, 1}, 2, format),
                              noise(Shape::TwoDLayered, {4096, 4096, 1}, 2, format, 0, 2)};
        const Descriptor& descriptor = pair[0].descriptor();
        const auto frames = [&] {
            std::vector<texel::Pixel> all;
            for (const ViewMode mode : viewModesFor(descriptor)) {
                ViewSettings view = defaultView(descriptor);
                view.mode = mode;
                view.layer = 1;
                for (const auto& shownAs :
                     {SecondArray{descriptor, {}, Wipe{}}, SecondArray{descriptor, {.orientation = "ru"}, Errors{}}}) {
                    const Frame frame =
                        must(drawView(pair, compose({descriptor, {}, view, shownAs}, {2500, 2000}), device())).frame;
                    all.insert(all.end(), frame.pixels(), frame.pixels() + size_t{2500} * 2000);
                }
            }
            return all;
        };
        const auto measure = [&] {
            return must(computeStatistics(pair[0], wholeLevel(descriptor), true, device(), m_progress)).channels[1];
        };
        const auto expectedFrames = frames();
        const auto expected = measure();
        const std::vector<ArrayPtr> taken = fillDevice(kFree);
        EXPECT_TRUE(frames() == expectedFrames) << format;
        const auto measured = measure();
        EXPECT_EQ(measured.histogram, expected.histogram) << format;
        EXPECT_NEAR(measured.mean, expected.mean, 1e-9) << format;
    }
}

TB_ON_BACKENDS(NearlyFull, "cuda");

} // namespace
} // namespace tb::test
