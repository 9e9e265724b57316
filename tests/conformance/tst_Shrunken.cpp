// Marks and differences on shrunken pictures, against shadePixel() over the texels as they are read back. The CPU's
// pixel code keeps keys between frames, which must follow every change.

#include "device/CopyEngine.h"
#include "document/Document.h"
#include "edits/Steps.h"
#include "measure/Readout.h"
#include "model/DescriptorText.h"
#include "model/Validation.h"
#include "support/TestArrays.h"
#include "support/TestDevices.h"
#include "texel/view/Shade.h"
#include "view/Drawing.h"
#include "view/PaneContents.h"
#include "view/ShownTexels.h"

#include <algorithm>
#include <cmath>

namespace tb::test {
namespace {

namespace mark = texel::mark;

class Shrunken : public DeviceTest {
protected:
    /// Wider than two segments of keys.
    static constexpr Extent kSize{1100, 20, 1};
    static constexpr Viewport kViewport{190, 9};

    static Descriptor flat(Format format) { return Descriptor::of(Shape::TwoD, kSize, 1, format); }

    /// Floats near 0.5, a few of them anything else.
    Texture speckled(const Descriptor& descriptor)
    {
        constexpr std::array kOdd{NAN, INFINITY, -INFINITY, -0.25F, -1e-9F, -0.F, 1.F, 1.0001F, 0.6F, 0.6001F, 7.F};
        std::vector<float> values(packedBytes(descriptor.format, descriptor.levelExtent(0)) / sizeof(float));
        for (float& value : values)
            value = m_random() % 150 == 0 ? kOdd[m_random() % kOdd.size()]
                                          : std::uniform_real_distribution(0.3F, 0.6F)(m_random);
        return {arrayOf(device(), descriptor, values), {}};
    }

    Composition composed(const std::vector<Texture>& sources, const ViewSettings& view, Viewport viewport) const
    {
        PaneContents contents{sources[0].descriptor(), sources[0].tags, view};
        if (sources.size() > 1)
            contents.second = {sources[1].descriptor(), sources[1].tags, Errors{m_measure}};
        return compose(contents, viewport);
    }

    static ViewSettings errorsUpTo(double largest)
    {
        ViewSettings view = withErrorTone({}, ErrorView::Absolute, true);
        view.range = {0, largest};
        return view;
    }

    /// Of one array, or of the difference of two. The host's pixels are exact.
    testing::AssertionResult drawsEveryTexel(const std::vector<Texture>& sources, const ViewSettings& view,
                                             Viewport viewport = kViewport)
    {
        const Composition composition = composed(sources, view, viewport);
        const Layer& layer = composition.layer();
        const Frame frame = must(drawView(sources, composition, device())).frame;
        const auto levelAt = [&](float position) {
            constexpr float kTableSteps = 255 * 32;
            return layer.tone.curve(std::trunc(position * kTableSteps + 0.5F) / kTableSteps);
        };
        const float tolerance = device().info().computesOnHost() ? 0 : 2.5F / 255;
        for (const texel::Panel& panel : layer.panels) {
            const TexelPatch patch =
                must(readShownTexels(sources, layer, wholeLevel(sources[0].descriptor(), panel.level), device()));
            const texel::Float4 perCode = texel::codesToValues<float>(patch.format.encoding(), {{1, 1, 1, 1}});
            const auto fetch = [&](texel::Int3 at) {
                const auto codes = texel::unpack<float>(
                    patch.format.encoding(), patch.texels[(at.z * panel.size.y + at.y) * panel.size.x + at.x]);
                return texel::Float4{
                    {codes[0] * perCode[0], codes[1] * perCode[1], codes[2] * perCode[2], codes[3] * perCode[3]}};
            };
            for (int y = panel.area.top; y < panel.area.bottom; ++y) {
                for (int x = panel.area.left; x < panel.area.right; ++x) {
                    const texel::Pixel wanted = texel::shadePixel(panel, layer.tone, fetch, levelAt, x, y);
                    const texel::Pixel drawn = frame.pixels()[y * frame.width + x];
                    const texel::Float3 apart = texel::fromPixel(wanted) - texel::fromPixel(drawn);
                    if (std::max({std::abs(apart.x), std::abs(apart.y), std::abs(apart.z)}) > tolerance)
                        return testing::AssertionFailure()
                               << fmt::format("{}, pixel {}, {} is {:x} and not {:x}", summary(sources[0].descriptor()),
                                              x, y, drawn, wanted);
                }
            }
        }
        return testing::AssertionSuccess();
    }

    /// Changes one thing, so that most frames find keys from an earlier one.
    void changeSomething(ViewSettings& view)
    {
        const auto between = [&](double low, double high) {
            return std::uniform_real_distribution(low, high)(m_random);
        };
        switch (m_random() % 7) {
        case 0: view.marks = 1 + m_random() % mark::kAll; break;
        case 1: view.channels = m_random() % 2 == 0 ? 15 : 1 + m_random() % 15; break;
        case 2: view.exposure = between(0, 1); break;
        case 3: view.range = ValueRange{between(0.299, 0.303), between(0.597, 0.602)}, view.exposure = 0; break;
        case 4: view.range.reset(); break;
        default:
            view.fit = false;
            view.zoom = 1 / between(1.02, 9);
            view.centerX = between(0, kSize.width);
            view.centerY = between(5, 15);
        }
    }

    std::mt19937 m_random{3};
    Progress m_progress;
    ViewSettings m_marked{.marks = mark::kAll};
    ViewSettings m_errors = errorsUpTo(0.4);
    texel::ErrorMeasure m_measure = texel::ErrorMeasure::Absolute;
};

TEST_P(Shrunken, MarksFollowTheView)
{
    for (const int channels : {1, 4}) {
        Texture texture = speckled(flat({Encoding::F32, channels}));
        texture.tags = channels == 4 ? lightTags() : Tags();
        ViewSettings view = m_marked;
        for (int step = 0; step < 60; ++step, changeSomething(view))
            ASSERT_TRUE(drawsEveryTexel({texture}, view)) << step;
    }
}

TEST_P(Shrunken, DifferencesFollowTheView)
{
    const std::vector sources{speckled(flat({Encoding::F32, 2})), speckled(flat({Encoding::F32, 2}))};
    ViewSettings view = m_errors;
    for (int step = 0; step < 120; ++step, changeSomething(view)) {
        m_measure = static_cast<texel::ErrorMeasure>(m_random() % 4);
        view.scale = static_cast<Scale>(m_random() % kScaleNames.size());
        ASSERT_TRUE(drawsEveryTexel(sources, view)) << step;
    }
}

TEST_P(Shrunken, EveryPlainFormatIsSearched)
{
    for (const Format format : legalFormats()) {
        const Descriptor descriptor = Descriptor::of(Shape::TwoD, {203, 17, 1}, 1, format);
        // A texture unit clamps the lowest code of snorm.
        const bool isOtherOnGpu = GetParam() == "cuda" && texel::isNormalized(format.encoding()) &&
                                  texel::hasNegativeCodes(format.encoding());
        if (!format.isPlain() || isOtherOnGpu || !validate(descriptor, device().limits()).isValid())
            continue;
        const Texture first{randomArray(device(), descriptor, m_random), {}};
        const Texture second{randomArray(device(), descriptor, m_random), {}};
        const double white = typeRange(format).white;
        EXPECT_TRUE(
            drawsEveryTexel({first}, {.range = ValueRange{-white, 0.99 * white}, .marks = mark::kAll}, {60, 5}));
        m_measure = static_cast<texel::ErrorMeasure>(m_random() % 4);
        EXPECT_TRUE(drawsEveryTexel({first, second}, errorsUpTo(white), {60, 5}));
    }
}

TEST_P(Shrunken, AWideAreaAtTheLimitIsToldFromOneBeyondIt)
{
    const Texture texture{arrayOf(device(), flat({Encoding::F32, 1}), std::vector(kSize.width * kSize.height, 0.7F)),
                          {}};
    for (const double white : {1.0, 0.7, 0.7, 0.7, 0.69999, 0.7}) {
        m_marked.range = {0, white};
        EXPECT_TRUE(drawsEveryTexel({texture}, m_marked)) << white;
    }
}

TEST_P(Shrunken, EveryKindOfWriteShowsAtOnce)
{
    const Descriptor descriptor = flat({Encoding::F32, 1});
    std::array documents{Document({must(device().create(descriptor)), {}}, SpillStore::forThisMachine()),
                         Document({must(device().create(descriptor)), {}}, SpillStore::forThisMachine())};
    const auto expectFresh = [&](std::string_view after) {
        EXPECT_TRUE(drawsEveryTexel({documents[0].texture()}, m_marked)) << after;
        EXPECT_TRUE(drawsEveryTexel({documents[0].texture(), documents[1].texture()}, m_errors)) << after;
    };
    expectFresh("nothing");
    for (Document& document : documents) {
        Array* array = document.texture().array.get();
        const Texture other = speckled(descriptor);
        const Region edge{0, 511, 7, 0, {2, 1, 1}};
        const std::array<float, 2> values{&document == documents.data() ? NAN : -1, 2};
        must(device().upload({array, edge}, std::as_bytes(std::span(values))));
        expectFresh("an upload");
        const Region part{0, 900, 2, 0, {200, 9, 1}};
        must(device().copy({other.array.get(), part}, {array, part}));
        expectFresh("a copy");
        const Allocation from{.kind = MemoryKind::Array, .descriptor = descriptor, .array = other.array};
        const Allocation to{.kind = MemoryKind::Array, .descriptor = descriptor, .array = document.texture().array};
        const Region start{0, 0, 0, 0, {300, 20, 1}};
        must(device().copyEngine().copy(must(device().copyEngine().plan({&from, start}, {&to, start}))));
        expectFresh("the copy engine");
        must(document.apply(must(parseStep("fill 3")), device(), m_progress));
        expectFresh("a kernel");
        must(document.undo(device(), m_progress));
        expectFresh("undo");
        must(device().reset(m_progress));
        expectFresh("a reset");
    }
}

TEST_P(Shrunken, ADifferenceFollowsItsSecondArrayAndTheTags)
{
    const Descriptor descriptor = flat({});
    const Texture first{randomArray(device(), descriptor, m_random), pictureTags()};
    // Each is freed before the next is made, which may get its address.
    for (int turn = 0; turn < 3; ++turn)
        EXPECT_TRUE(drawsEveryTexel({first, {randomArray(device(), descriptor, m_random), first.tags}}, errorsUpTo(1)));
    Texture second{must(device().create(descriptor)), first.tags};
    must(device().copy(wholeLevel(*first.array), wholeLevel(*second.array)));
    EXPECT_TRUE(drawsEveryTexel({first, second}, m_errors));
    second.tags = lightTags();
    EXPECT_TRUE(drawsEveryTexel({first, second}, m_errors));
    second.tags = first.tags;
    second.tags.orientation = "ru";
    EXPECT_TRUE(drawsEveryTexel({first, second}, errorsUpTo(1)));
    const Region top{0, 0, 0, 0, {kSize.width, 3, 1}};
    must(device().upload({second.array.get(), top}, ByteVector(packedBytes(descriptor.format, top.size))));
    EXPECT_TRUE(drawsEveryTexel({first, second}, errorsUpTo(1)));
}

TEST_P(Shrunken, EachSliceAndLevelFollowsItsOwnWrites)
{
    const Descriptor descriptor = Descriptor::of(Shape::ThreeD, {30, 22, 26}, 1, {Encoding::F32, 1}, 0, 2);
    const std::vector sources{speckled(descriptor), speckled(descriptor)};
    for (ViewSettings view : {m_marked, m_errors}) {
        view.column = 9, view.row = 12, view.layer = 15;
        for (int step = 0; step < 24; ++step) {
            view.mode = must(parseViewMode(step < 16 ? "slices" : "mips"));
            ASSERT_TRUE(drawsEveryTexel({sources.begin(), sources.end() - (view.showsLargest ? 0 : 1)}, view, {25, 19}))
                << step;
            const Region region = randomRegion(descriptor, m_random);
            const std::vector values(packedBytes(descriptor.format, region.size) / sizeof(float),
                                     std::array{0.1F, INFINITY, 0.9F}[step % 3]);
            must(device().upload({sources[step % 2].array.get(), region}, std::as_bytes(std::span(values))));
        }
    }
}

TB_ON_EVERY_BACKEND(Shrunken);

} // namespace
} // namespace tb::test
