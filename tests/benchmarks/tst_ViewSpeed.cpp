// The speed targets of the canvas. docs/performance.md has the figures.

#include "Timing.h"
#include "edits/Paint.h"
#include "model/DescriptorText.h"
#include "support/TestArrays.h"
#include "view/Drawing.h"
#include "view/PaneContents.h"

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

/// A wipe draws each pixel once. An error view reads every texel in sight of both arrays, so that no difference is
/// missed.
TEST_P(FrameSpeed, TwoArraysAreDrawnInOneFrame)
{
    const bool isCpu = device().info().computesOnHost();
    const Viewport viewport = isCpu ? Viewport{1920, 1080} : Viewport{3840, 2160};
    const Extent size = isCpu ? Extent{2048, 1024, 1} : Extent{8192, 4096, 1};
    for (const Format format : {Format(), Format(Encoding::F32, 4), Format(Encoding::Bc1, 4)}) {
        const std::array sources{noise(Shape::TwoD, size, {}), noise(Shape::TwoD, size, format)};
        const auto timeOf = [&](std::string_view name, const std::variant<Wipe, Errors>& shownAs,
                                const ViewSettings& view) {
            const SecondArray second{sources[1].descriptor(), {}, shownAs};
            return medianMilliseconds(fmt::format("{}, {}", summary(second.descriptor), name), 15, [&] {
                must(drawView(sources, compose({sources[0].descriptor(), {}, view, second}, viewport), device()));
            });
        };
        EXPECT_LT(timeOf("wipe", Wipe{}, {}), isCpu ? 33 : 4);
        EXPECT_LT(timeOf("errors", Errors{}, withErrorTone({}, ErrorView::Absolute, false)), isCpu ? 250 : 16);
    }
}

/// The CPU's pixels take longer than the target, so there it is for what the numbers add.
TEST_P(FrameSpeed, AFrameFullOfTexelNumbers)
{
    for (const Format format : {Format(), Format(Encoding::U8, 1), Format(Encoding::Unorm16, 4),
                                Format(Encoding::F16, 4), Format(Encoding::F32, 4)}) {
        const Texture texture = noise(Shape::TwoD, {256, 256, 1}, format);
        const ViewSettings view{
            .fit = false, .zoom = zoomForNumbers(format, 0, 1) / 1.05, .centerX = 128, .centerY = 128};
        std::vector<double> added;
        size_t numbers = 0;
        const double time = medianMilliseconds("numbers, " + format.name(), 31, [&] {
            const Stopwatch watch;
            const DrawnView drawn =
                must(drawView(texture, compose(texture.descriptor(), {}, view, {3840, 2160}), device()));
            added.push_back((watch.seconds() - drawn.frame.seconds) * 1000);
            numbers = drawn.annotations.labels.size();
        });
        std::ranges::sort(added);
        fmt::print("{:<64} {:9.3f} ms\n", fmt::format("  of which for its {} numbers", numbers),
                   added[added.size() / 2]);
        EXPECT_GT(numbers, 3000U);
        EXPECT_LT(device().info().computesOnHost() ? added[added.size() / 2] : time, 2) << format.name();
    }
}

TB_ON_EVERY_BACKEND(FrameSpeed);

/// Each pane is a frame of its own, which the window holds until it has the next.
class PaneSpeed : public SpeedTest {
protected:
    struct TimedPane {
        std::string name;
        std::vector<Texture> sources;
        PaneContents contents;
        Frame held{};
    };

    Texture noiseWithSeed(size_t side, Format format, int seed)
    {
        Document document(noise(Shape::TwoD, {side, side, 1}, format), nullptr);
        must(document.apply(must(parseStep(fmt::format("pattern noise seed={}", seed))), device(), m_progress));
        return {document.texture().array, format == Format() ? pictureTags() : lightTags()};
    }

    /// Squares of 64 texels in 16 labels.
    Texture labelSquares(size_t side)
    {
        std::vector<std::uint8_t> labels(side * side);
        for (size_t i = 0; i < labels.size(); ++i)
            labels[i] = (i % side / 64 * 7 + i / side / 64 * 3) % 16;
        return {arrayOf(device(), Descriptor::of(Shape::TwoD, {side, side, 1}, 1, {Encoding::U8, 1}), labels), {}};
    }

    static TimedPane plain(const Texture& texture, ToneMap map = ToneMap::Clip)
    {
        return {kToneMapNames.at(static_cast<size_t>(map)),
                {texture},
                {texture.descriptor(), texture.tags, {.toneMap = map}}};
    }

    static TimedPane errors(const Texture& texture, const Texture& reference, ErrorView error)
    {
        const SecondArray second{reference.descriptor(), reference.tags,
                                 Errors{static_cast<texel::ErrorMeasure>(error)}};
        return {kErrorViewNames.at(static_cast<size_t>(error)),
                {texture, reference},
                {texture.descriptor(), texture.tags, withErrorTone({}, error, false), second}};
    }

    static TimedPane overlaid(const Texture& texture, const Texture& above, OverlayStyle style)
    {
        return {kOverlayStyleNames.at(static_cast<size_t>(style)),
                {texture, above},
                {texture.descriptor(), texture.tags, {}, {}, OverlaidArray{above.descriptor(), {}, {style}, {}}}};
    }

    /// Prints each pane's first frame and its later ones, and expects all of them together within the limit.
    void expectPanes(const std::string& title, std::vector<TimedPane> panes, const Viewport& viewport, double limit)
    {
        const auto draw = [&](TimedPane& pane) {
            pane.contents.view.centerX += 3;
            pane.held = must(drawView(pane.sources, compose(pane.contents, viewport), device())).frame;
        };
        for (const bool fit : {true, false}) {
            for (TimedPane& pane : panes) {
                ViewSettings& view = pane.contents.view;
                view.fit = fit;
                view.centerX = view.centerY = 2000;
                const Stopwatch first;
                draw(pane);
                medianMilliseconds(fmt::format("  {}, first in {:.1f} ms", pane.name, first.seconds() * 1000), 5,
                                   [&] { draw(pane); });
            }
            const std::string name = title + (fit ? ", fitted" : ", at 100%");
            EXPECT_LT(medianMilliseconds(name, 21, [&] { std::ranges::for_each(panes, draw); }), limit) << name;
        }
    }
};

TEST_P(PaneSpeed, AllPanesKeepUpWithTheScreen)
{
    using enum ErrorView;
    using enum OverlayStyle;
    const bool isCpu = device().info().computesOnHost();
    const size_t side = isCpu ? 4096 : 8192;
    const Texture labels = labelSquares(side);
    const Texture attention = noise(Shape::TwoD, {14, 14, 1}, {Encoding::F32, 1});
    for (const Format format : {Format(Encoding::F32, 4), Format()}) {
        std::vector<Texture> a(isCpu ? 3 : 6);
        for (size_t i = 0; i < a.size(); ++i)
            a[i] = noiseWithSeed(side, format, static_cast<int>(i));
        const std::string name = format.name();
        if (isCpu) {
            expectPanes(
                name + ", four panes",
                {plain(a[0]), plain(a[1], ToneMap::Agx), errors(a[1], a[0], Signed), overlaid(a[2], labels, Outline)},
                {960, 540}, 33);
            expectPanes(name + ", four other panes",
                        {plain(a[0], ToneMap::Aces), errors(a[1], a[0], Relative), overlaid(a[1], labels, Fill),
                         overlaid(a[2], attention, HeatMap)},
                        {960, 540}, 33);
            expectPanes(name + ", four error views",
                        {errors(a[1], a[0], Absolute), errors(a[1], a[0], Squared), errors(a[2], a[0], Absolute),
                         errors(a[1], a[2], Signed)},
                        {960, 540}, 33);
            continue;
        }
        expectPanes(name + ", six panes",
                    {plain(a[0]), plain(a[1]), plain(a[2]), plain(a[3]), plain(a[4]), errors(a[5], a[0], Absolute)},
                    {1280, 1080}, 4);
        expectPanes(name + ", six other panes",
                    {plain(a[0], ToneMap::Agx), plain(a[1], ToneMap::Aces), overlaid(a[2], labels, Outline),
                     overlaid(a[3], labels, Fill), overlaid(a[4], attention, HeatMap), errors(a[5], a[0], Relative)},
                    {1280, 1080}, 4);
    }
}

TB_ON_BACKENDS(PaneSpeed, "cpu", "cuda");

/// The targets for two cores.
class HostFrameSpeed : public SpeedTest {
protected:
    static constexpr double kLimit = 33;
    static constexpr Extent kLarge{8192, 8192, 1};

    /// Times the first frame, which has no target, and then frames that each change something. They show the first
    /// source.
    void expectFluentFrames(const std::string& title, const std::vector<Texture>& sources, const ViewSettings& fitted,
                            const std::function<Composition(const ViewSettings&)>& composeView)
    {
        const auto draw = [&](const ViewSettings& view) { must(drawView(sources, composeView(view), device())); };
        const Stopwatch first;
        draw(fitted);
        fmt::print("{:<64} {:9.3f} ms\n", title + ", first frame", first.seconds() * 1000);
        const auto expect = [&](std::string_view name, const std::function<void(ViewSettings&, int)>& change) {
            ViewSettings view = composeView(fitted).view;
            view.fit = false;
            int step = 0;
            const auto frame = [&] {
                change(view, ++step);
                draw(view);
            };
            EXPECT_LT(medianMilliseconds(fmt::format("{}, {}", title, name), 11, frame), kLimit)
                << title << ", " << name;
        };
        expect("exposure", [](ViewSettings& view, int step) { view.exposure = 0.05 * step; });
        for (const double texelsPerPixel : {7.6, 4.3, 1.5}) {
            expect(fmt::format("pan and zoom near 1:{}", texelsPerPixel), [&](ViewSettings& view, int step) {
                view.zoom = (1 + 0.002 * step) / texelsPerPixel;
                view.centerX += 3.7;
            });
        }
        const Texture& edited = sources.front();
        const std::vector<std::byte> zeros(packedBytes(edited.array->format(), {64, 64, 1}));
        expect("edits", [&](ViewSettings& /*view*/, int step) {
            Region region = wholeLevel(edited.descriptor());
            region.x = region.y = 300 * static_cast<size_t>(step);
            region.size = {64, 64, 1};
            must(device().upload({edited.array.get(), region}, zeros));
        });
    }
};

TEST_P(HostFrameSpeed, MarksOnAShrunkenImage)
{
    for (const Format format :
         {Format(), Format(Encoding::F16, 4), Format(Encoding::F32, 1), Format(Encoding::F32, 4)}) {
        const Texture texture = noise(Shape::TwoD, kLarge, format);
        const auto composeView = [&](const ViewSettings& view) {
            return compose(texture.descriptor(), {}, view, {1920, 1080});
        };
        expectFluentFrames(format.name() + ", NaN and infinity", {texture},
                           {.marks = texel::mark::kNan | texel::mark::kInfinite}, composeView);
        // The most work: every row has texels beyond both ends, and many pixels have none under them.
        expectFluentFrames(format.name() + ", all marks", {texture},
                           {.range = ValueRange{0.002, 0.998}, .marks = texel::mark::kAll}, composeView);
    }
}

TEST_P(HostFrameSpeed, DifferencesOnAShrunkenImage)
{
    for (const Format format :
         {Format(), Format(Encoding::F16, 4), Format(Encoding::F32, 1), Format(Encoding::F32, 4)}) {
        Document second(noise(Shape::TwoD, kLarge, format), nullptr);
        must(second.apply(must(parseStep("pattern noise seed=2")), device(), m_progress));
        const std::vector sources{noise(Shape::TwoD, kLarge, format), second.texture()};
        expectFluentFrames(
            format.name() + ", difference", sources, withErrorTone({}, ErrorView::Absolute, false),
            [&](const ViewSettings& view) {
                return compose({sources[0].descriptor(), {}, view, SecondArray{sources[1].descriptor(), {}, Errors{}}},
                               {1920, 1080});
            });
    }
}

TEST_P(HostFrameSpeed, TheSamplerTabFiltersEveryPixel)
{
    const auto timeOf = [&](const std::string& name, const Texture& texture, const Sampling& sampling) {
        ViewSettings view = defaultView(texture.descriptor());
        view.throughSampler = true;
        view.sampling = sampling;
        view.point.lod = 0.4F;
        return medianMilliseconds(fmt::format("{}, {}", summary(texture.descriptor()), name), 15, [&] {
            view.yawDegrees += 3;
            must(drawView(texture, compose(texture.descriptor(), {}, view, {780, 470}), device()));
        });
    };
    const Sampling linear{{.filter = Filter::Linear}};
    Sampling trilinear{{.filter = Filter::Linear,
                        .normalizedCoordinates = true,
                        .seamless = true,
                        .mipFilter = Filter::Linear,
                        .maxLod = 16},
                       {FetchCall::Lod}};
    for (const Format format : {Format(), Format(Encoding::F16, 4), Format(Encoding::F32, 4)}) {
        const Texture image = noise(Shape::TwoD, {2048, 2048, 1}, format);
        EXPECT_LT(timeOf("point", image, {}), kLimit);
        EXPECT_LT(timeOf("linear", image, linear), kLimit);
        EXPECT_LT(timeOf("trilinear", noise(Shape::Cubemap, {1024, 1024, 1}, format, 11), trilinear), kLimit);
    }
    // These decode each texel that they read, and are only reported.
    for (const Format format : {Format(Encoding::Bc1, 4), Format(Encoding::Bc6h, 3), Format(Encoding::Bc7, 4)})
        timeOf("trilinear", noise(Shape::Cubemap, {256, 256, 1}, format, 3), trilinear);
    trilinear.sampler.srgb = true;
    EXPECT_LT(timeOf("trilinear, sRGB", noise(Shape::Cubemap, {1024, 1024, 1}, {}, 11), trilinear), kLimit);
}

TB_ON_BACKENDS(HostFrameSpeed, "cpu");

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
