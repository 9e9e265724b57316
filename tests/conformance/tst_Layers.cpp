// Frames of two arrays: the wipe and the error views.

#include "document/Texture.h"
#include "measure/Compare.h"
#include "measure/Readout.h"
#include "model/DescriptorText.h"
#include "model/Validation.h"
#include "support/TestArrays.h"
#include "support/TestDevices.h"
#include "view/Drawing.h"
#include "view/PaneContents.h"
#include "view/ShownTexels.h"

#include <cmath>

namespace tb::test {
namespace {

using testing::ElementsAre;

// The ends and the middle of Inferno, and its marks.
constexpr texel::Pixel kCold = 0xff000004;
constexpr texel::Pixel kWarm = 0xffbc3754;
constexpr texel::Pixel kHot = 0xfffcffa4;
constexpr texel::Pixel kNanMark = 0xffff00ff;
constexpr texel::Pixel kInfiniteMark = 0xff00ffff;

class Layers : public DeviceTest {
protected:
    template <class T>
    Texture rowOf(Format format, const std::vector<T>& values, const Tags& tags = {})
    {
        const Extent size{values.size() * sizeof(T) / format.plane(0).bytes, 1, 1};
        return {arrayOf(device(), Descriptor::of(Shape::TwoD, size, 1, format), values), tags};
    }

    DrawnView drawPair(const Texture& first, const Texture& second, const std::variant<Wipe, Errors>& shownAs,
                       const Viewport& viewport, const ViewSettings& view = {})
    {
        const SecondArray other{second.descriptor(), second.tags, shownAs};
        return must(drawView(std::array{first, second},
                             compose({first.descriptor(), first.tags, view, other}, viewport), device()));
    }

    DrawnView drawAlone(const Texture& texture, const Viewport& viewport, const ViewSettings& view)
    {
        return must(drawView(texture, compose(texture.descriptor(), texture.tags, view, viewport), device()));
    }

    static ViewSettings upTo(double largest, bool hasNonFinite = false, ErrorView error = ErrorView::Absolute)
    {
        ViewSettings view = withErrorTone({}, error, hasNonFinite);
        view.range = {0, largest};
        return view;
    }

    /// Of two rows, with a pixel for each texel.
    std::vector<texel::Pixel> pixelsOfRows(const Texture& first, const Texture& second,
                                           const std::variant<Wipe, Errors>& shownAs, const ViewSettings& view = {})
    {
        return pixelsOf(drawPair(first, second, shownAs, {static_cast<int>(first.descriptor().width), 1}, view));
    }

    static std::vector<texel::Pixel> pixelsOf(const DrawnView& drawn)
    {
        return {drawn.frame.pixels(), drawn.frame.pixels() + drawn.frame.width * drawn.frame.height};
    }

    static std::vector<std::string> textsOf(const DrawnView& drawn)
    {
        std::vector<std::string> texts(drawn.annotations.labels.size());
        std::ranges::transform(drawn.annotations.labels, texts.begin(), &Annotations::Label::text);
        return texts;
    }

    /// Against the array of differences that the comparison's own kernels make, in every view.
    void expectErrorsOfComparison(const Texture& first, const Texture& second)
    {
        SCOPED_TRACE(summary(first.descriptor()) + " against " + summary(second.descriptor()));
        Progress progress;
        const Errors errors{static_cast<texel::ErrorMeasure>(m_random() % 4)};
        ViewSettings view =
            withErrorTone(defaultView(first.descriptor()), static_cast<ErrorView>(errors.measure), true);
        view.channels = m_random() % 2 == 0 ? 15 : 1 + m_random() % 15;
        const Texture expected = must(differenceArray(first, second, device(), progress, ComparisonBasis::Meaning,
                                                      errors.measure, view.channels));
        view.level = m_random() % std::min<size_t>(first.descriptor().levelCount(), 2);
        // The CPU blends one cube by a faster way, which spreads NaN a little otherwise.
        view.smooth = !device().info().computesOnHost();
        const Region level = wholeLevel(first.descriptor(), view.level);
        const Composition composition = compose(
            {first.descriptor(), first.tags, view, SecondArray{second.descriptor(), second.tags, errors}}, {8, 8});
        const TexelPatch shown = must(readShownTexels(std::array{first, second}, composition.layer(), level, device()));
        std::vector<float> distances = valuesOf<float>(device(), {expected.array.get(), level});
        ASSERT_EQ(shown.texels.size(), distances.size());
        for (size_t i = 0; i < distances.size(); ++i) {
            ASSERT_THAT(texel::bitCast<float>(shown.texels[i][0]), testing::NanSensitiveFloatEq(distances[i]));
            distances[i] = std::abs(distances[i]);
        }

        // The median spreads the values over the colors, whatever their scale.
        std::erase_if(distances, [](float distance) { return !std::isfinite(distance); });
        std::ranges::sort(distances);
        view.range = {0, distances.empty() ? 1 : std::clamp(2.0 * distances[distances.size() / 2], 1e-30, 1e30)};
        for (const ViewMode mode : viewModesFor(first.descriptor())) {
            view.mode = mode;
            const Viewport viewport = m_random() % 2 == 0 ? Viewport{53, 41} : Viewport{17, 11};
            const auto actual = pixelsOf(drawPair(first, second, errors, viewport, view));
            // A difference is not lit.
            ViewSettings alone = fittedTo(expected.descriptor(), view);
            alone.mode = unlitMode(mode);
            Composition ofArray = compose(expected.descriptor(), {}, alone, viewport);
            for (texel::Panel& panel : ofArray.layer().panels)
                panel.byMagnitude = errors.measure == texel::ErrorMeasure::Signed;
            const auto wanted = pixelsOf(must(drawView(expected, ofArray, device())));
            // The CPU draws one array through a table of colors, which may be a code off.
            const auto isNear = [](texel::Pixel a, texel::Pixel b) {
                const texel::Float3 apart = texel::fromPixel(a) - texel::fromPixel(b);
                return std::max({std::abs(apart.x), std::abs(apart.y), std::abs(apart.z)}) < 1.5F / 255;
            };
            EXPECT_TRUE(std::ranges::equal(actual, wanted, isNear)) << viewModeName(mode);
        }
    }

    std::mt19937 m_random{7};
};

TEST_P(Layers, AWipeShowsEachArrayOnItsSide)
{
    const Texture first = rowOf<std::uint8_t>({Encoding::Unorm8, 1}, {1, 2, 3, 4});
    const Texture second = rowOf<float>({Encoding::F32, 1}, {0, 0.2F, 0.4F, 1});
    EXPECT_THAT(pixelsOfRows(first, second, Wipe{0.5}), ElementsAre(0xff010101, 0xff020202, 0xff666666, 0xffffffff));
    EXPECT_THAT(pixelsOfRows(first, second, Wipe{0}), ElementsAre(0xff000000, 0xff333333, 0xff666666, 0xffffffff));
    EXPECT_THAT(pixelsOfRows(first, second, Wipe{1}), ElementsAre(0xff010101, 0xff020202, 0xff030303, 0xff040404));
    EXPECT_THAT(textsOf(drawPair(first, second, Wipe{0.5}, {400, 100})),
                ElementsAre("0.004", "0.008", "0.4", "1", "A", "B"));
}

TEST_P(Layers, AWipeIsTwoPartsOfWholeFramesInEveryView)
{
    constexpr int kWidth = 90;
    for (const Shape shape : {Shape::OneD, Shape::TwoDLayered, Shape::ThreeD, Shape::Cubemap}) {
        const Texture first{randomArray(device(), oddDescriptor(shape, {}, 0, 3), m_random), pictureTags()};
        const Texture second{randomArray(device(), oddDescriptor(shape, {Encoding::U16, 2}, 0, 2), m_random), {}};
        ViewSettings view = defaultView(first.descriptor());
        for (const ViewMode mode : viewModesFor(first.descriptor())) {
            for (const bool throughSampler : {false, true}) {
                view.mode = mode;
                view.throughSampler = throughSampler;
                auto expected = pixelsOf(drawAlone(first, {kWidth, 60}, view));
                const auto right = pixelsOf(
                    drawAlone(second, {kWidth, 60}, viewOfCompared(view, first.descriptor(), second.descriptor())));
                for (size_t i = 0; i < expected.size(); ++i)
                    expected[i] = i % kWidth < kWidth / 2 ? expected[i] : right[i];
                EXPECT_EQ(pixelsOf(drawPair(first, second, Wipe{0.5}, {kWidth, 60}, view)), expected)
                    << summary(first.descriptor()) << ", " << viewModeName(mode);
            }
        }
    }
}

TEST_P(Layers, AWipeCutsEachCurveAtItsEdge)
{
    const Descriptor row = Descriptor::of(Shape::OneD, {2, 1, 1}, 1, {Encoding::F32, 1});
    const Texture rising{arrayOf<float>(device(), row, {0, 1}), {}};
    const Texture falling{arrayOf<float>(device(), row, {1, 0}), {}};
    std::vector<Annotations::Line> curves =
        drawPair(rising, falling, Wipe{0.5}, {600, 300}, defaultView(row)).annotations.lines;
    std::erase_if(curves, [](const Annotations::Line& line) { return line.width != 1.5; });
    ASSERT_EQ(curves.size(), 2U);
    EXPECT_EQ(curves[0].points.back().x, 300);
    EXPECT_LT(curves[0].points.back().y, curves[0].points.front().y);
    EXPECT_EQ(curves[1].points.front().x, 300);
    EXPECT_GT(curves[1].points.back().y, curves[1].points.front().y);
}

TEST_P(Layers, AnErrorViewShowsTheLargestChannelDifference)
{
    EXPECT_THAT(pixelsOfRows(rowOf<float>({Encoding::F32, 2}, {5, 5, 1, 0, 0, 9}),
                             rowOf<float>({Encoding::F32, 2}, {5, 5, 3, 1, 1, 5}), Errors{}, upTo(4)),
                ElementsAre(kCold, kWarm, kHot));
}

TEST_P(Layers, EachMeasureWritesItsNumbersIntoLargeTexels)
{
    using enum texel::ErrorMeasure;
    const Texture values = rowOf<float>({Encoding::F32, 2}, {1, 0.5F, 4, 1});
    const Texture references = rowOf<float>({Encoding::F32, 2}, {4, 0, 2, 1});
    const auto numbers = [&](texel::ErrorMeasure measure, unsigned channels = 15) {
        return textsOf(drawPair(values, references, Errors{measure}, {200, 100}, {.channels = channels}));
    };
    EXPECT_THAT(numbers(Absolute), ElementsAre("3", "2"));
    EXPECT_THAT(numbers(Signed), ElementsAre("-3", "2"));
    EXPECT_THAT(numbers(Squared), ElementsAre("9", "4"));
    EXPECT_THAT(numbers(Relative), ElementsAre("50", testing::StartsWith("0.9950")));
    EXPECT_THAT(numbers(Signed, 2), ElementsAre("0.5", "0"));
}

TEST_P(Layers, AShrunkenSignedViewKeepsLoneErrorsOfEitherSignAndNan)
{
    // The ends and the middle of the diverging map.
    constexpr texel::Pixel kBelow = 0xff2166ac;
    constexpr texel::Pixel kEqual = 0xfff7f7f7;
    constexpr texel::Pixel kAbove = 0xffb2182b;
    for (const size_t side : {16, 2048}) {
        const Descriptor square = Descriptor::of(Shape::TwoD, {side, side, 1}, 1, {Encoding::F32, 1});
        std::vector<float> values(side * side);
        values[side + 1] = -2;
        values[side + 2] = 1;
        values[side - 2] = 2;
        values[side - 3] = -1;
        values.back() = NAN;
        const Errors errors{texel::ErrorMeasure::Signed};
        const Texture odd{arrayOf(device(), square, values), {}};
        EXPECT_THAT(pixelsOf(drawPair(odd, {must(device().create(square)), {}}, errors, {2, 2},
                                      upTo(2, false, ErrorView::Signed))),
                    ElementsAre(kBelow, kAbove, kEqual, kNanMark));
    }
}

TEST_P(Layers, TheLegendOfASignedViewIsSymmetric)
{
    const Descriptor square = Descriptor::of(Shape::TwoD, {64, 64, 1}, 1, {});
    const Texture zeros{must(device().create(square)), pictureTags()};
    ViewSettings view = upTo(0.5, false, ErrorView::Signed);
    view.exposure = 1;
    EXPECT_THAT(textsOf(drawPair(zeros, zeros, Errors{texel::ErrorMeasure::Signed}, {900, 600}, view)),
                ElementsAre("-0.25", "0", "0.25"));
}

TEST_P(Layers, AnErrorViewCountsIntegersByTheirCodes)
{
    EXPECT_THAT(pixelsOfRows(rowOf<std::uint8_t>({Encoding::Unorm8, 1}, {255, 7, 0}),
                             rowOf<std::uint8_t>({Encoding::U8, 1}, {255, 8, 2}), Errors{}, upTo(2)),
                ElementsAre(kCold, kWarm, kHot));
    EXPECT_THAT(pixelsOfRows(rowOf<std::int8_t>({Encoding::Snorm8, 1}, {-128, -128}),
                             rowOf<std::int8_t>({Encoding::I8, 1}, {-128, -127}), Errors{}, upTo(1)),
                ElementsAre(kCold, kHot));
    // Floats could not tell these apart.
    EXPECT_THAT(pixelsOfRows(rowOf<std::uint32_t>({Encoding::U32, 1}, {4000000001, 4000000001}),
                             rowOf<std::uint32_t>({Encoding::U32, 1}, {4000000001, 4000000002}), Errors{}, upTo(1)),
                ElementsAre(kCold, kHot));
}

TEST_P(Layers, AnErrorViewMarksWhatOnlyOneArrayHas)
{
    EXPECT_THAT(pixelsOfRows(rowOf<float>({Encoding::F32, 1}, {NAN, NAN, INFINITY, INFINITY, 1}),
                             rowOf<float>({Encoding::F32, 1}, {NAN, 1, INFINITY, 1, NAN}), Errors{}, upTo(1, true)),
                ElementsAre(kCold, kNanMark, kCold, kInfiniteMark, kNanMark));
}

TEST_P(Layers, AnErrorViewComparesColorsInOneMeaning)
{
    const auto light = static_cast<float>(std::pow((0.6 + 0.055) / 1.055, 2.4));
    const Texture encoded = rowOf<std::uint8_t>({Encoding::Unorm8, 1}, {153, 153}, pictureTags());
    const Texture linear = rowOf<float>({Encoding::F32, 1}, {light, 0.6F}, pictureTags(ColorSpace::Linear));
    EXPECT_THAT(pixelsOfRows(encoded, linear, Errors{}, upTo(0.25)), ElementsAre(kCold, kHot));
    EXPECT_THAT(pixelsOfRows(encoded, linear, Errors{.basis = ComparisonBasis::Stored}, upTo(0.25)),
                ElementsAre(kHot, kCold));
}

TEST_P(Layers, AShrunkenErrorViewKeepsALoneDifferenceAndAZoomedOneWritesIt)
{
    std::vector<float> values(64);
    const Texture zeros = rowOf({Encoding::F32, 1}, values);
    values[37] = 0.75F;
    const Texture lone = rowOf({Encoding::F32, 1}, values);
    const Descriptor square = Descriptor::of(Shape::TwoD, {64, 64, 1}, 1, {Encoding::F32, 1});
    values.resize(size_t{64} * 64);
    EXPECT_THAT(pixelsOf(drawPair({must(device().create(square)), {}}, {arrayOf(device(), square, values), {}},
                                  Errors{}, {2, 2}, upTo(0.75))),
                ElementsAre(kCold, kHot, kCold, kCold));
    EXPECT_THAT(textsOf(drawPair(zeros, lone, Errors{}, {200, 100},
                                 {.fit = false, .zoom = 100, .centerX = 37, .centerY = 0.5})),
                ElementsAre("0", "0.75"));
}

TEST_P(Layers, AnErrorViewLeavesOutTheLevelsThatTheSecondArrayLacks)
{
    const Texture first{must(device().create(oddDescriptor(Shape::TwoD, {}, 0, 2))), {}};
    const Texture second{must(device().create(oddDescriptor(Shape::TwoD, {}))), {}};
    const DrawnView drawn = drawPair(first, second, Errors{}, {18, 6}, {.level = 1});
    EXPECT_THAT(pixelsOf(drawn), testing::Each(Viewport().background));
    EXPECT_THAT(textsOf(drawn), ElementsAre("Not in B"));
}

TEST_P(Layers, AnErrorViewHasTheValuesOfTheComparisonForEveryFormat)
{
    const std::array partners{Format(), Format(Encoding::F32, 1), Format(Encoding::I16, 2), Format(Encoding::Bc3, 4)};
    Tags upsideDown = pictureTags();
    upsideDown.orientation = "ru";
    const std::array meanings{Tags(), pictureTags(), lightTags(), upsideDown, withContent({}, Content::Normal, {})};
    for (const Descriptor& descriptor : everyLegalDescriptor(device().limits())) {
        // Every format as a 2D array, and a share of them in the other shapes.
        if (descriptor.has(flag::kSurface) || (descriptor.shape() != Shape::TwoD && m_random() % 6 != 0))
            continue;
        Descriptor other = descriptor;
        other.format = partners[m_random() % partners.size()];
        if (m_random() % 3 == 0 || !validate(other, device().limits()).isValid() || !checkComparable(descriptor, other))
            other = descriptor;
        const Texture own{randomArray(device(), descriptor, m_random), meanings[m_random() % meanings.size()]};
        const Texture partner{randomArray(device(), other, m_random), meanings[m_random() % meanings.size()]};
        const bool isFirst = m_random() % 2 == 0;
        expectErrorsOfComparison(isFirst ? own : partner, isFirst ? partner : own);
    }
}

TEST_P(Layers, ASceneIsRefusedWithoutItsSecondArray)
{
    const Texture only = rowOf<float>({Encoding::F32, 1}, {1, 2});
    const Texture shorter = rowOf<float>({Encoding::F32, 1}, {1});
    const Composition errors =
        compose({only.descriptor(), {}, {}, SecondArray{only.descriptor(), {}, Errors{}}}, {2, 1});
    EXPECT_THAT(errorOf(drawView(only, errors, device())), testing::HasSubstr("not given"));
    EXPECT_THAT(errorOf(drawView(std::array{only, shorter}, errors, device())), testing::HasSubstr("does not fit"));
}

TB_ON_EVERY_BACKEND(Layers);

} // namespace
} // namespace tb::test
