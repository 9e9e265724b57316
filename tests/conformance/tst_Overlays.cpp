// One array over another. The expected pixels follow from the picture's own frame and from the overlay's values.

#include "document/Texture.h"
#include "model/DescriptorText.h"
#include "support/TestArrays.h"
#include "support/TestDevices.h"
#include "view/Drawing.h"
#include "view/PaneContents.h"

#include <algorithm>
#include <cmath>

namespace tb::test {
namespace {

class Overlays : public DeviceTest {
protected:
    using Pixels = std::vector<texel::Pixel>;
    static constexpr texel::Pixel kBlack = 0xff000000;
    static constexpr OverlayLook kFill{OverlayStyle::Fill, 1};
    static constexpr OverlayLook kOutline{OverlayStyle::Outline, 1};

    template <class T>
    Texture imageOf(Format format, size_t width, const std::vector<T>& values, const Tags& tags = {})
    {
        const Extent size{width, values.size() * sizeof(T) / format.plane(0).bytes / width, 1};
        return {arrayOf(device(), Descriptor::of(Shape::TwoD, size, 1, format), values), tags};
    }

    Texture black(Shape shape, Extent size, size_t layers = 1)
    {
        return {must(device().create(Descriptor::of(shape, size, layers, {Encoding::Unorm8, 1}))), {}};
    }

    static PaneContents contentsOver(const Texture& below, const Texture& above, OverlayLook look,
                                     const ViewSettings& view = {})
    {
        return {.descriptor = below.descriptor(),
                .tags = below.tags,
                .view = view,
                .overlay = OverlaidArray{above.descriptor(), above.tags, look, {}}};
    }

    Pixels draw(const std::vector<Texture>& sources, const PaneContents& contents, const Viewport& viewport,
                Device* on = nullptr)
    {
        const Frame frame = must(drawView(sources, compose(contents, viewport), on != nullptr ? *on : device())).frame;
        return {frame.pixels(), frame.pixels() + frame.width * frame.height};
    }

    /// With a pixel for each texel of the overlay.
    Pixels overBlack(const Texture& above, OverlayLook look = kFill)
    {
        const Extent size = above.descriptor().size();
        const Texture below = black(Shape::TwoD, size);
        return draw({below, above}, contentsOver(below, above, look),
                    {static_cast<int>(size.width), static_cast<int>(size.height)});
    }

    /// "#" for each pixel that is not black.
    static std::vector<std::string> inkOf(const Pixels& pixels, size_t width)
    {
        std::vector<std::string> rows(pixels.size() / width);
        for (size_t i = 0; i < pixels.size(); ++i)
            rows[i / width] += pixels[i] == kBlack ? '.' : '#';
        return rows;
    }

    Texture randomLabels(const Descriptor& descriptor)
    {
        std::vector<std::uint8_t> labels(packedBytes(descriptor.format, descriptor.levelExtent(0)));
        std::ranges::generate(labels, [&] { return m_random() % 5; });
        return {arrayOf(device(), descriptor, labels), {.content = Content::Labels}};
    }

    std::mt19937 m_random{5};
};

TEST_P(Overlays, EveryKindOfMaskIsOneLabel)
{
    const Pixels mask = overBlack(imageOf<std::uint8_t>({Encoding::U8, 1}, 2, {0, 1}));
    EXPECT_THAT(mask, testing::ElementsAre(kBlack, testing::Ne(kBlack)));
    EXPECT_EQ(overBlack(imageOf<std::uint8_t>({Encoding::U8, 1}, 2, {0, 255})), mask);
    EXPECT_EQ(overBlack(imageOf<std::uint8_t>({Encoding::Unorm8, 1}, 2, {0, 255}, pictureTags())), mask);
    EXPECT_EQ(overBlack(imageOf<std::uint8_t>({Encoding::Unorm8, 1}, 2, {0, 1}, pictureTags())), mask);
    EXPECT_EQ(overBlack(imageOf<std::uint16_t>({Encoding::Unorm16, 1}, 2, {0, 65535})), mask);
    EXPECT_EQ(overBlack(imageOf<std::uint32_t>({}, 2, {0xff000000, 0xffffffff}, pictureTags())), mask);
    EXPECT_EQ(overBlack(imageOf<std::uint32_t>({}, 2, {0x00ffffff, 0xffffffff}, pictureTags())), mask);
    EXPECT_EQ(overBlack(imageOf<float>({Encoding::F32, 1}, 2, {0.4F, 0.6F})), mask);
    EXPECT_EQ(overBlack(imageOf<float>({Encoding::F32, 1}, 2, {NAN, 1})), mask);
}

TEST_P(Overlays, ColoredLabelsKeepTheirColorsAtAnOpacity)
{
    const Texture above = imageOf<std::uint32_t>({}, 3, {0xff000080, 0xff000000, 0xffc04000}, pictureTags());
    EXPECT_THAT(overBlack(above), testing::ElementsAre(0xff800000, kBlack, 0xff0040c0));
    const Texture gray = imageOf<std::uint8_t>({Encoding::Unorm8, 1}, 3, {0x40, 0x40, 0x40});
    EXPECT_THAT(draw({gray, above}, contentsOver(gray, above, {OverlayStyle::Fill, 0.25}), {3, 1}),
                testing::ElementsAre(0xff503030, 0xff404040, 0xff304060));
    EXPECT_THAT(draw({gray, above}, contentsOver(gray, above, {OverlayStyle::Fill, 0}), {3, 1}),
                testing::Each(0xff404040));
}

TEST_P(Overlays, AHeatMapIsStretchedAndHasALegend)
{
    const Texture below = black(Shape::TwoD, {8, 2, 1});
    const Texture above = imageOf<float>({Encoding::F32, 1}, 4, {10, 15, 20, NAN});
    PaneContents contents = contentsOver(below, above, {OverlayStyle::HeatMap, 1});
    contents.overlay.value().view.range = {10, 20};
    // The ends and the middle of Inferno.
    Pixels expected;
    for (const texel::Pixel color :
         {0xff000004, 0xffbc3754, 0xfffcffa4, kBlack, 0xff000004, 0xffbc3754, 0xfffcffa4, kBlack})
        expected.insert(expected.end(), 2, color);
    EXPECT_EQ(draw({below, above}, contents, {8, 2}), expected);

    contents.view.colorMap = ColorMap::Viridis;
    const std::vector<Annotations::Label> labels =
        must(drawView(std::array{below, above}, compose(contents, {900, 600}), device())).annotations.labels;
    const auto heightOf = [&](std::string_view text) {
        const auto found = std::ranges::find(labels, text, &Annotations::Label::text);
        return found != labels.end() ? found->at.y : NAN;
    };
    EXPECT_LT(heightOf("15"), heightOf("0.5") - 40);
}

TEST_P(Overlays, AnOutlineHasTheSameWidthAtAnyZoom)
{
    for (const size_t side : {3, 12, 1536}) {
        std::vector<std::uint8_t> mask(side * side);
        for (size_t i = 0; i < mask.size(); ++i)
            mask[i] = i % side >= side / 3 && i / side >= side / 3 ? 1 : 0;
        const Texture above = imageOf({Encoding::U8, 1}, side, mask);
        const Texture below = black(Shape::TwoD, {6, 6, 1});
        EXPECT_THAT(inkOf(draw({below, above}, contentsOver(below, above, kOutline), {12, 12}), 12),
                    testing::ElementsAre("............", "............", "............", "............", "....########",
                                         "....########", "....##......", "....##......", "....##......", "....##......",
                                         "....##......", "....##......"))
            << side;
    }
}

TEST_P(Overlays, ALoneTexelKeepsItsOutlineAndFollowsWrites)
{
    const Texture below = black(Shape::TwoD, {1100, 50, 1});
    const Texture above = black(Shape::TwoD, {1100, 50, 1});
    const auto inked = [&] {
        const Pixels pixels = draw({below, above}, contentsOver(below, above, kOutline), {110, 5});
        std::vector<size_t> places;
        for (size_t i = 0; i < pixels.size(); ++i) {
            if (pixels[i] != kBlack)
                places.push_back(i);
        }
        return places;
    };
    EXPECT_THAT(inked(), testing::IsEmpty());
    must(device().upload({above.array.get(), {0, 1042, 33, 0, {1, 1, 1}}}, std::array{std::byte{255}}));
    EXPECT_THAT(inked(), testing::ElementsAre(3 * 110 + 104));
}

TEST_P(Overlays, OpaqueLabelsLookAsTheyDoAloneInEveryView)
{
    for (const Shape shape : {Shape::OneD, Shape::TwoD, Shape::TwoDLayered, Shape::ThreeD, Shape::CubemapLayered}) {
        const Texture above = randomLabels(oddDescriptor(shape, {Encoding::U8, 1}));
        const Texture below{must(device().create(above.descriptor())), {}};
        ViewSettings view = defaultView(above.descriptor());
        view.layer = layerCount(above.descriptor()) - 1;
        for (const ViewMode mode : viewModesFor(above.descriptor())) {
            view.mode = mode;
            if (viewModeRow(mode).unlit != nullptr)
                continue;
            const Texture& expected = isVolumeRendering(mode) ? below : above;
            EXPECT_EQ(draw({below, above}, contentsOver(below, above, kFill, view), {331, 207}),
                      draw({expected}, {expected.descriptor(), expected.tags, view}, {331, 207}))
                << summary(above.descriptor()) << ", " << viewModeName(mode);
        }
    }
}

TEST_P(Overlays, ACoarseVolumeIsStretchedAlongEveryAxis)
{
    std::vector<std::uint8_t> coarse(size_t{3} * 4 * 5);
    std::ranges::generate(coarse, [&] { return m_random() % 5; });
    std::vector<std::uint8_t> fine(size_t{6} * 16 * 10);
    for (size_t i = 0; i < fine.size(); ++i)
        fine[i] = coarse[i / 96 / 2 * 12 + i / 6 % 16 / 4 * 3 + i % 6 / 2];
    const Texture below = black(Shape::ThreeD, {6, 16, 10});
    const auto slicesOf = [&](Extent size, const std::vector<std::uint8_t>& labels) {
        const Texture above{arrayOf(device(), Descriptor::of(Shape::ThreeD, size, 1, {Encoding::U8, 1}), labels), {}};
        const ViewSettings view{.mode = must(parseViewMode("slices")), .layer = 7, .column = 3, .row = 13};
        return draw({below, above}, contentsOver(below, above, kFill, view), {97, 131});
    };
    EXPECT_EQ(slicesOf({3, 4, 5}, coarse), slicesOf({6, 16, 10}, fine));
}

TEST_P(Overlays, OneImageLiesOverEveryLayerLevelAndOrientation)
{
    const Texture above = imageOf<std::uint8_t>({Encoding::U8, 1}, 2, {1, 0, 0, 0});
    Texture below{must(device().create(Descriptor::of(Shape::TwoDLayered, {4, 4, 1}, 3, {Encoding::U8, 1}, 0, 3))), {}};
    for (const size_t index : {0, 1, 2}) {
        const PaneContents contents = contentsOver(below, above, kFill, {.level = index, .layer = index});
        EXPECT_THAT(inkOf(draw({below, above}, contents, {2, 2}), 2), testing::ElementsAre("#.", ".."));
    }
    below.tags.orientation = "ru";
    EXPECT_THAT(inkOf(draw({below, above}, contentsOver(below, above, kFill), {2, 2}), 2),
                testing::ElementsAre("..", "#."));
    EXPECT_THAT(errorOf(checkOverlay(below.descriptor(), black(Shape::TwoDLayered, {4, 4, 1}, 2).descriptor())),
                testing::HasSubstr("2 images"));
}

TEST_P(Overlays, ItLiesOverAWipeAnErrorViewAndTheSampler)
{
    const Texture first = imageOf<std::uint8_t>({Encoding::Unorm8, 1}, 4, {1, 2, 3, 4});
    const Texture second = imageOf<std::uint8_t>({Encoding::Unorm8, 1}, 4, {5, 6, 7, 9});
    const Texture above = imageOf<std::uint32_t>({}, 4, {0xff0000ff, 0, 0xff00ff00, 0}, pictureTags());
    PaneContents contents = contentsOver(first, above, kFill);
    contents.second = {second.descriptor(), {}, Wipe{0.5}};
    EXPECT_THAT(draw({first, second, above}, contents, {4, 1}),
                testing::ElementsAre(0xffff0000, 0xff020202, 0xff00ff00, 0xff090909));
    contents.second->shownAs = Errors{};
    EXPECT_THAT(draw({first, second, above}, contents, {4, 1}),
                testing::ElementsAre(0xffff0000, 0xff040404, 0xff00ff00, 0xff050505));
    const ViewSettings sampled{.fit = false, .centerX = 2, .centerY = 0.5, .throughSampler = true};
    EXPECT_THAT(
        draw({first, above}, contentsOver(first, above, kFill, sampled), {6, 1}),
        testing::ElementsAre(testing::Ne(0xffff0000), 0xffff0000, 0xff020202, 0xff00ff00, 0xff040404, testing::_));
}

TEST_P(Overlays, EveryFormatAndStyleLooksAsOnTheCpu)
{
    Device& cpu = *must(sharedDevice("cpu"));
    for (const Descriptor& descriptor : everyLegalDescriptor(device().limits())) {
        // Labels would magnify the texture unit's rounding of blocks and its clamping of snorm.
        const Encoding encoding = descriptor.format.encoding();
        if (descriptor.has(flag::kSurface) || descriptor.format.isBlockCompressed() || m_random() % 3 != 0 ||
            (texel::isNormalized(encoding) && texel::hasNegativeCodes(encoding)))
            continue;
        const auto seed = m_random();
        const OverlayLook look{static_cast<OverlayStyle>(m_random() % 3), 0.7};
        const std::vector<ViewMode> modes = viewModesFor(descriptor);
        ViewSettings view = defaultView(descriptor);
        view.mode = unlitMode(modes[m_random() % modes.size()]);
        view.channels = 0;
        const Viewport viewport = m_random() % 2 == 0 ? Viewport{161, 123, 2} : Viewport{19, 17};
        const auto drawOn = [&](Device& on) {
            std::mt19937 random(seed);
            const Texture texture{randomArray(on, descriptor, random), {}};
            return draw({texture, texture}, contentsOver(texture, texture, look, view), viewport, &on);
        };
        const Pixels expected = drawOn(cpu);
        const Pixels actual = drawOn(device());
        size_t differing = 0;
        for (size_t i = 0; i < actual.size(); ++i) {
            const texel::Float3 apart = texel::fromPixel(actual[i]) - texel::fromPixel(expected[i]);
            differing += dot(apart, apart) > 1e-4F ? 1 : 0;
        }
        EXPECT_LE(differing, actual.size() / 100) << summary(descriptor) << ", " << viewModeName(view.mode) << ", "
                                                  << kOverlayStyleNames.at(static_cast<size_t>(look.style));
    }
}

TB_ON_EVERY_BACKEND(Overlays);

} // namespace
} // namespace tb::test
