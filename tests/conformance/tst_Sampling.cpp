#include "document/Texture.h"
#include "measure/FetchExplanation.h"
#include "model/DescriptorText.h"
#include "sampler/SamplerRules.h"
#include "support/TestArrays.h"
#include "support/TestDevices.h"
#include "texel/Packing.h"
#include "view/Drawing.h"

#include <numeric>

namespace tb::test {
namespace {

using testing::ElementsAre;

class Sampled : public DeviceTest {
protected:
    /// f32x1 texels that count up from 1, and from 1001 in the next level.
    ArrayPtr counting(Shape shape, Extent size, size_t layers = 1, Flags flags = 0, size_t levels = 0)
    {
        ArrayPtr array = must(device().create(Descriptor::of(shape, size, layers, {Encoding::F32, 1}, flags, levels)));
        for (size_t level = 0; level < array->descriptor().levelCount(); ++level) {
            std::vector<float> values(packedBytes(array->format(), array->descriptor().levelExtent(level)) / 4);
            std::iota(values.begin(), values.end(), 1 + 1000 * static_cast<float>(level));
            must(device().upload(wholeLevel(*array, level), std::as_bytes(std::span(values))));
        }
        return array;
    }

    texel::Double4 fetched(Array& array, const Sampling& sampling, const FetchPoint& point)
    {
        return texel::unpack<double>(wordEncoding(array.descriptor(), sampling),
                                     must(device().sample(array, sampling, {&point, 1}))[0]);
    }

    std::mt19937 m_random{9};
};

TEST_P(Sampled, EveryResourceTypeGivesItsTexels)
{
    const Sampler plain;
    EXPECT_EQ(fetched(*counting(Shape::TwoD, {4, 4, 1}), {plain}, {{2.5F, 1.5F, 0}})[0], 7);
    EXPECT_EQ(fetched(*counting(Shape::Pitch2D, {5, 4, 1}), {{.filter = Filter::Linear}}, {{3, 1.5F, 0}})[0], 8.5);
    EXPECT_EQ(fetched(*counting(Shape::TwoD, {4, 4, 1}, 1, 0, 2),
                      {{.normalizedCoordinates = true, .maxLod = 1}, {FetchCall::Lod}}, {{0.75F, 0.75F, 0}, 0, 1})[0],
              1004);
    // Longer than one staged copy's piece, and than a float counts exactly.
    const Descriptor longRow = Descriptor::of(Shape::Linear, {(1 << 24) + 5, 1, 1}, 1, {Encoding::U8, 1});
    const ByteVector bytes = randomBytes(longRow.width, m_random);
    const ArrayPtr row = arrayOf(device(), longRow, bytes);
    EXPECT_TRUE(readBytes(device(), wholeLevel(*row)) == bytes);
    for (const int index : {0, (1 << 24) + 1, (1 << 24) + 4})
        EXPECT_EQ(fetched(*row, {{.readAsInteger = true}}, {.index = index})[0], static_cast<double>(bytes[index]));
    EXPECT_EQ(fetched(*row, {plain}, {.index = -1})[0], 0);
}

TEST_P(Sampled, APitchAndAnOffsetAreKept)
{
    Descriptor descriptor = Descriptor::of(Shape::Pitch2D, {3, 2, 1}, 1, {Encoding::F32, 1});
    descriptor.pitch = 96;
    descriptor.offset = 512;
    const ArrayPtr array = arrayOf(device(), descriptor, std::vector<float>{1, 2, 3, 4, 5, 6});
    EXPECT_EQ(must(device().queryDescriptor(*array)), descriptor);
    EXPECT_EQ(fetched(*array, {}, {{1.5F, 1.5F, 0}})[0], 5);
    descriptor.pitch = 12;
    EXPECT_THAT(
        errorOf(device().create(descriptor)),
        testing::HasSubstr(fmt::format("multiple of {}", device().limits().attribute("TEXTURE_PITCH_ALIGNMENT"))));
}

TEST_P(Sampled, AViewNarrowsLevelsAndCubes)
{
    const ArrayPtr cubes = counting(Shape::CubemapLayered, {4, 4, 1}, 3, 0, 3);
    const Sampling sampling{{.maxLod = 9, .view = ResourceView{cubes->format(), 1, 1, 1, 2}}, {FetchCall::Lod}};
    // The first texel of +X, in level 1 of cubes 1 and 2.
    EXPECT_EQ(fetched(*cubes, sampling, {{1, 0.9F, 0.9F}, 0, 0})[0], 1025);
    EXPECT_EQ(fetched(*cubes, sampling, {{1, 0.9F, 0.9F}, 7, 5})[0], 1049);
}

TEST_P(Sampled, GatherGivesTheFourTexelsCounterclockwiseFromTheBottomLeft)
{
    EXPECT_THAT(
        fetched(*counting(Shape::TwoD, {4, 4, 1}, 1, flag::kGather), {{}, {FetchCall::Gather}}, {{1.2F, 1.7F, 0}}).v,
        ElementsAre(9, 10, 6, 5));
}

TEST_P(Sampled, SurfacesGiveTheStoredBitsAndTheirBoundaryMode)
{
    for (const Descriptor& descriptor : everyLegalDescriptor(device().limits())) {
        if (!checkSampling(descriptor, {{}, {FetchCall::Surface}}))
            continue;
        SCOPED_TRACE(summary(descriptor));
        const ArrayPtr array = randomArray(device(), descriptor, m_random);
        Region one = randomRegion(descriptor, m_random);
        one.size = {};
        one.x = descriptor.levelExtent(one.level).width - 1;
        const ByteVector stored = readBytes(device(), {array.get(), one});
        texel::Bits expected{};
        std::memcpy(&expected, stored.data(), stored.size());
        const size_t images = imagesPerLayer(descriptor.shape());
        const size_t z = descriptor.shape() == Shape::ThreeD ? one.z : one.z % images;
        const FetchPoint inside{{static_cast<float>(one.x), static_cast<float>(one.y), static_cast<float>(z)},
                                static_cast<int>(one.z / images),
                                static_cast<float>(one.level)};
        FetchPoint beyond = inside;
        beyond.at.x += 3;
        EXPECT_THAT(must(device().sample(*array, {{}, {FetchCall::Surface}}, std::array{inside, beyond})),
                    ElementsAre(expected, texel::Bits{}));
        EXPECT_THAT(must(device().sample(*array, {{}, {FetchCall::Surface, 0, true}}, std::array{inside, beyond})),
                    ElementsAre(expected, expected));
    }
}

TEST_P(Sampled, EachPlaneOfPlanarYuvIsATexture)
{
    for (const Descriptor& descriptor : everyLegalDescriptor(device().limits())) {
        if (descriptor.format.planeCount() == 1 || descriptor.layers() > 1)
            continue;
        ByteVector bytes = randomBytes(arrayBytes(descriptor), m_random);
        const ArrayPtr array = arrayOf(device(), descriptor, bytes);

        for (size_t plane = 0; plane < descriptor.format.planeCount(); ++plane) {
            const Sampler sampler{.readAsInteger = true, .plane = plane};
            const texel::Bits stored = packedStorage(descriptor.format, descriptor.levelExtent(0), bytes.data())
                                           .load(static_cast<int>(plane), 5, 3, 0);
            EXPECT_EQ(fetched(*array, {sampler}, {{5.5F, 3.5F, 0}}),
                      texel::unpack<double>(sampledResource(descriptor, sampler).format.encoding(), stored))
                << summary(descriptor) << " plane " << plane;
        }
    }
}

TEST_P(Sampled, CoordinatesThatAreNoNumbersReadAsOnAnH100)
{
    const ArrayPtr row = counting(Shape::TwoD, {7, 1, 1});
    const Sampler wrapping{.address = {AddressMode::Wrap, AddressMode::Clamp, AddressMode::Clamp},
                           .filter = Filter::Linear,
                           .normalizedCoordinates = true};
    for (const auto& [x, clamped] : {std::pair(NAN, 1), {INFINITY, 7}, {-INFINITY, 1}, {1e30F, 7}, {-1e9F, 1}}) {
        EXPECT_EQ(fetched(*row, {{.filter = Filter::Linear}}, {{x, 0, 0}})[0], clamped) << x;
        EXPECT_EQ(fetched(*row, {wrapping}, {{x, 0, 0}})[0], 4) << x;
    }
    EXPECT_EQ(fetched(*counting(Shape::Cubemap, {4, 4, 1}), {}, {})[0], 75);
}

TEST_P(Sampled, AFetchIsExplainedByItsTexelsAndWeights)
{
    const ArrayPtr array = counting(Shape::TwoD, {4, 4, 1});
    const FetchExplanation fetch = must(explainFetch(*array, {{.filter = Filter::Linear}}, {{1.8F, 2, 0}}, device()));
    std::vector<std::string> rows;
    rows.reserve(fetch.texels.size());
    for (const TouchedTexel& each : fetch.texels)
        rows.push_back(fmt::format("{} {} {}", weightText(each.tap.weight), each.place, each.value[0]));
    // The fractions are 77 and 128, in 256ths.
    EXPECT_THAT(rows, ElementsAre("90/256 1, 1 6", "38/256 2, 1 7", "89/256 1, 2 10", "39/256 2, 2 11"));
    EXPECT_EQ(fetch.value[0], (90 * 6 + 38 * 7 + 89 * 10 + 39 * 11) / 256.0);
    EXPECT_NEAR(fetch.exact[0], 8.3, 1e-6);
    EXPECT_EQ(fetch.call, "tex2D<float>(tex, 1.8f, 2.0f)");
    EXPECT_EQ(fetch.caveat, "");
}

TEST_P(Sampled, EachPixelThroughTheSamplerIsItsFetch)
{
    for (const Shape shape : kShapes) {
        const Descriptor descriptor = oddDescriptor(shape, {Encoding::U8, 1}, 0, isInLinearMemory(shape) ? 0 : 3);
        const Texture texture{randomArray(device(), descriptor, m_random), {}};
        ViewSettings view = defaultView(descriptor);
        view.throughSampler = true;
        view.sampling = {{.address = {AddressMode::Mirror, AddressMode::Wrap, AddressMode::Clamp},
                          .filter = Filter::Linear,
                          .normalizedCoordinates = true,
                          .seamless = isCube(shape),
                          .mipFilter = Filter::Linear,
                          .maxLod = 2},
                         {shape == Shape::Linear ? FetchCall::Plain : FetchCall::Lod}};
        view.point.lod = 0.6F;
        for (const ViewMode mode : viewModesFor(descriptor)) {
            view.mode = mode;
            const Composition composition = compose(descriptor, {}, view, {97, 61});
            const DrawnView drawn = must(drawView(texture, composition, device()));
            size_t compared = 0;
            for (int i = 0; i < 97 * 61 && !viewModeRow(mode).isPlot; i += 53) {
                const std::optional<FetchPoint> point = composition.fetchAt(i % 97, i / 97);
                if (!point)
                    continue;
                EXPECT_NEAR(drawn.frame.pixels()[i] & 255, 255 * fetched(*texture.array, view.sampling, *point)[0], 1)
                    << summary(descriptor) << " " << viewModeName(mode);
                ++compared;
            }
            EXPECT_EQ(compared == 0, viewModeRow(mode).isPlot || isVolumeRendering(mode));
        }
    }
}

TB_ON_EVERY_BACKEND(Sampled);

} // namespace
} // namespace tb::test
