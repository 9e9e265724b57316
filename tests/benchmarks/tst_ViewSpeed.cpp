// The speed targets of the canvas. docs/performance.md has the figures.

#include "Timing.h"
#include "model/DescriptorText.h"
#include "view/Drawing.h"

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
            const std::string title =
                fmt::format("{}, {}", summary(texture.descriptor()), kViewModeNames[static_cast<size_t>(mode)]);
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
            must(document.apply(paintEdit({{wholeLevel(descriptor), {at, at, 0.5F}, {at, at, 0.5F}, 64}}, "1"),
                                device(), m_progress));
            must(drawView(document.texture(), compose(descriptor, {}, {}, {3840, 2160}), device()));
        };
        EXPECT_LT(medianMilliseconds("dab and frame, " + summary(descriptor), 31, dab), 8);
    }
}

TB_ON_BACKENDS(BrushSpeed, "cuda");

} // namespace
} // namespace tb::test
