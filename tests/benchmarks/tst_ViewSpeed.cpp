// The speed targets of the canvas. docs/performance.md has the figures.

#include "Timing.h"
#include "edits/Paint.h"
#include "model/DescriptorText.h"
#include "view/Drawing.h"
#include "view/Pairing.h"

namespace tb::test {
namespace {

class FrameSpeed : public SpeedTest {
protected:
    void expectFramesOf(const Texture& texture, const Viewport& viewport, double limit)
    {
        for (const ViewMode mode : viewModesFor(texture.descriptor())) {
            ViewSettings view = defaultView(texture.descriptor());
            view.mode = mode;
            view.yawDegrees = 40;
            const std::string title = fmt::format("{}, {}", summary(texture.descriptor()), viewModeName(mode));
            const double time = medianMilliseconds(title, isVolumeRendering(mode) ? 1 : 31, [&] {
                must(drawView(texture, compose(texture.descriptor(), texture.tags, view, viewport), device()));
            });
            EXPECT_TRUE(time < limit || isVolumeRendering(mode)) << title;
        }
    }
};

TEST_P(FrameSpeed, AnyViewOfAnyArrayKeepsUpWithTheScreen)
{
    const bool isCpu = device().info().computesOnHost();
    const Viewport viewport = isCpu ? Viewport{1920, 1080} : Viewport{3840, 2160};
    const double limit = isCpu ? 33 : 4;
    const size_t side = isCpu ? 2048 : 8192;
    for (const Format format :
         {Format(), Format(Encoding::F16, 4), Format(Encoding::F32, 4), Format(Encoding::Bc1, 4)}) {
        expectFramesOf(noise(Shape::TwoD, {4 * side, 2 * side, 1}, format), viewport, limit);
        expectFramesOf(noise(Shape::Cubemap, {side, side, 1}, format, 3), viewport, limit);
    }
    expectFramesOf(noise(Shape::TwoD, {64, 36, 1}, {}), viewport, limit);
    expectFramesOf(noise(Shape::ThreeD, {side / 8, side / 8, side / 8}, {Encoding::U16, 1}), viewport, limit);
}

/// A wipe draws each pixel once. A heat map reads every texel in sight of both arrays, so that no difference is missed.
TEST_P(FrameSpeed, TwoArraysAreDrawnInOneFrame)
{
    const bool isCpu = device().info().computesOnHost();
    const Viewport viewport = isCpu ? Viewport{1920, 1080} : Viewport{3840, 2160};
    const Extent size = isCpu ? Extent{2048, 1024, 1} : Extent{8192, 4096, 1};
    for (const Format format : {Format(), Format(Encoding::F32, 4), Format(Encoding::Bc1, 4)}) {
        const std::array sources{noise(Shape::TwoD, size, {}), noise(Shape::TwoD, size, format)};
        const auto timeOf = [&](std::string_view name, const std::variant<Wipe, HeatMap>& shownAs) {
            const SecondArray second{sources[1].descriptor(), {}, shownAs};
            return medianMilliseconds(fmt::format("{}, {}", summary(second.descriptor), name), 15, [&] {
                must(drawView(sources, compose(sources[0].descriptor(), {}, {}, viewport, second), device()));
            });
        };
        EXPECT_LT(timeOf("wipe", Wipe{}), isCpu ? 33 : 4);
        EXPECT_LT(timeOf("heat map", HeatMap{}), isCpu ? 250 : 16);
    }
}

TB_ON_EVERY_BACKEND(FrameSpeed);

class BrushSpeed : public SpeedTest {};

TEST_P(BrushSpeed, ADabOnAHugeArrayIsOnTheScreenAtOnce)
{
    for (const Format format : {Format(), Format(Encoding::F32, 4), Format(Encoding::Bc7, 4)}) {
        Document document(noise(Shape::TwoD, {16384, 16384, 1}, format), SpillStore::forThisMachine());
        const Descriptor descriptor = document.texture().descriptor();
        float at = 0;
        const auto dab = [&] {
            at += 300;
            must(document.apply(BrushEdit{{{wholeLevel(descriptor), {at, at, 0.5F}, {at, at, 0.5F}, 64}}}, device(),
                                m_progress));
            must(drawView(document.texture(), compose(descriptor, {}, {}, {3840, 2160}), device()));
        };
        EXPECT_LT(medianMilliseconds("dab and frame, " + summary(descriptor), 31, dab), 8);
    }
}

TB_ON_BACKENDS(BrushSpeed, "cuda");

} // namespace
} // namespace tb::test
