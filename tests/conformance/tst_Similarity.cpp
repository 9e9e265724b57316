// The figures and maps of a comparison, against the textbook formulas in plain loops.

#include "base/Checked.h"
#include "document/Texture.h"
#include "measure/Compare.h"
#include "model/DescriptorText.h"
#include "support/TestArrays.h"
#include "support/TestDevices.h"
#include "view/AutoRange.h"
#include "view/Pairing.h"

#include <cmath>

namespace tb::test {
namespace {

/// Images of floats, with their channels side by side.
struct FloatImages {
    Extent size;
    size_t channels = 1;
    std::vector<float> values;

    /// Mirrored at the edges.
    long double at(long x, long y, size_t z, size_t c) const
    {
        const auto mirrored = [](long place, size_t length) {
            const size_t within = (place + 20 * length) % (2 * length);
            return within < length ? within : 2 * length - 1 - within;
        };
        return values[((z * size.height + mirrored(y, size.height)) * size.width + mirrored(x, size.width)) * channels +
                      c];
    }
};

/// Equation 13 of Wang and others, as a mean over the channels.
double textbookSsim(const FloatImages& a, const FloatImages& b, texel::Int3 center, double peak)
{
    long double total = 0;
    for (size_t c = 0; c < a.channels; ++c) {
        const auto mean = [&](const auto& of) {
            long double sum = 0;
            long double weights = 0;
            for (int tap = 0; tap < 121; ++tap) {
                const int dx = tap % 11 - 5;
                const int dy = tap / 11 - 5;
                const double weight = std::exp(-(dx * dx + dy * dy) / (2 * 1.5 * 1.5));
                sum += weight * of(a.at(center.x + dx, center.y + dy, center.z, c),
                                   b.at(center.x + dx, center.y + dy, center.z, c));
                weights += weight;
            }
            return sum / weights;
        };
        const long double meanA = mean([](auto x, auto /*y*/) { return x; });
        const long double meanB = mean([](auto /*x*/, auto y) { return y; });
        const long double variances =
            mean([&](auto x, auto y) { return (x - meanA) * (x - meanA) + (y - meanB) * (y - meanB); });
        const long double covariance = mean([&](auto x, auto y) { return (x - meanA) * (y - meanB); });
        const double c1 = std::pow(0.01 * peak, 2);
        const double c2 = std::pow(0.03 * peak, 2);
        total += (2 * meanA * meanB + c1) * (2 * covariance + c2) /
                 ((meanA * meanA + meanB * meanB + c1) * (variances + c2));
    }
    return static_cast<double>(total / static_cast<long double>(a.channels));
}

class Similarities : public DeviceTest {
protected:
    /// The second is the first with a little noise.
    std::array<FloatImages, 2> noisyPair(Extent size, size_t channels, float offset = 0)
    {
        std::array<FloatImages, 2> pair{{{size, channels}, {size, channels}}};
        std::uniform_real_distribution<float> noise(0, 0.5F);
        for (size_t index = 0; index < size.width * size.height * size.depth * channels; ++index) {
            pair[0].values.push_back(offset + noise(m_random));
            pair[1].values.push_back(pair[0].values.back() + noise(m_random) - 0.2F);
        }
        return pair;
    }

    Texture textureOf(const FloatImages& images, Shape shape = Shape::TwoD, Flags flags = 0)
    {
        const Format format(Encoding::F32, static_cast<int>(images.channels));
        return {arrayOf(device(), Descriptor::of(shape, images.size, images.size.depth, format, flags), images.values),
                {}};
    }

    Comparison measured(const Texture& first, const Texture& second, const ComparisonRequest& request = {})
    {
        return must(measureComparison(first, second, request, device(), m_progress));
    }

    /// At the texels for which `isChecked` holds.
    void expectMap(const std::array<FloatImages, 2>& pair, const Texture& map,
                   const std::function<bool(texel::Int3)>& isChecked)
    {
        const std::vector<float> values = valuesOf<float>(device(), wholeLevel(*map.array));
        const texel::Int3 size = forKernels(pair[0].size);
        for (int index = 0; index < size.x * size.y * size.z; ++index) {
            const texel::Int3 at{index % size.x, index / size.x % size.y, index / size.x / size.y};
            if (isChecked(at)) {
                ASSERT_THAT(values[index], testing::NanSensitiveFloatNear(
                                               static_cast<float>(textbookSsim(pair[0], pair[1], at, 1)), 1e-6F))
                    << at.x << ", " << at.y << ", " << at.z;
            }
        }
    }

    std::mt19937 m_random{19};
    Progress m_progress;
};

TEST_P(Similarities, TheMapHasEachTexelsWindow)
{
    for (const auto& [size, channels] : {std::pair<Extent, size_t>{{70, 19, 2}, 4}, {{13, 35, 2}, 2}, {{3, 2, 2}, 1}}) {
        std::array<FloatImages, 2> pair = noisyPair(size, channels);
        pair[0].values[1] = NAN;
        for (const Shape shape : {Shape::TwoDLayered, Shape::ThreeD}) {
            const Flags flags = shape == Shape::ThreeD && GetParam() != "opencl" ? flag::kSurface : 0;
            Texture first = textureOf(pair[0], shape, flags);
            first.tags.spacing = Spacing{{1, 2, 3}, "mm"};
            const Texture map = must(ssimMap(first, textureOf(pair[1], shape, flags), device(), m_progress));
            EXPECT_EQ(map.descriptor().shape(), shape);
            EXPECT_EQ(map.tags.spacing, first.tags.spacing);
            expectMap(pair, map, [](texel::Int3) { return true; });
        }
    }
}

TEST_P(Similarities, TheMapHasNoSeamsBetweenItsPieces)
{
    const std::array<FloatImages, 2> wide = noisyPair({4110, 270, 1}, 1);
    expectMap(wide, must(ssimMap(textureOf(wide[0]), textureOf(wide[1]), device(), m_progress)),
              [](texel::Int3 at) { return at.x > 4088 && at.y > 248; });
    const std::array<FloatImages, 2> tall = noisyPair({12, 2010, 1}, 1);
    expectMap(tall, must(ssimMap(textureOf(tall[0]), textureOf(tall[1]), device(), m_progress)),
              [](texel::Int3 at) { return at.y > 1990; });
}

TEST_P(Similarities, TheFiguresOfARegionFarFromZero)
{
    const auto [a, b] = noisyPair({50, 40, 3}, 2, 1e6F);
    const Region region{0, 7, 3, 1, {36, 21, 2}};
    double ssim = 0;
    long double relative = 0;
    for (int index = 0; index < 36 * 21 * 2; ++index) {
        const texel::Int3 at{7 + index % 36, 3 + index / 36 % 21, 1 + index / 36 / 21};
        if (at.x >= 12 && at.x < 38 && at.y >= 8 && at.y < 19)
            ssim += textbookSsim(a, b, at, 0.5) / (26 * 11 * 2);
        for (const size_t c : {0, 1}) {
            const long double reference = b.at(at.x, at.y, at.z, c);
            relative += std::pow(a.at(at.x, at.y, at.z, c) - reference, 2) / (reference * reference + 0.01L);
        }
    }
    const Texture first = textureOf(a, Shape::TwoDLayered);
    const Texture second = textureOf(b, Shape::TwoDLayered);
    const Similarity found = measured(first, second, {.region = region, .peak = 0.5}).similarity.value();
    EXPECT_NEAR(found.ssim.value(), ssim, 1e-9);
    EXPECT_EQ(found.pairs, 36U * 21 * 2 * 2);
    EXPECT_NEAR(found.relativeMse / static_cast<double>(relative / (36 * 21 * 2 * 2)), 1, 1e-9);
    const Similarity turned =
        measured(second, first, {.reference = 0, .region = region, .peak = 0.5}).similarity.value();
    EXPECT_EQ(turned.ssim, found.ssim);
    EXPECT_EQ(turned.relativeMse, found.relativeMse);
}

TEST_P(Similarities, AbsentImagesCountForNothing)
{
    auto [a, b] = noisyPair({16, 16, 3}, 1);
    const Texture first = textureOf(a, Shape::TwoDLayered);
    const Texture second = textureOf(b, Shape::TwoDLayered);
    const ImageListing listing{{0, 2}};
    const Similarity middle = measured(first, second, {.region = Region{0, 0, 0, 1, {16, 16, 1}}}).similarity.value();
    const Similarity without = measured(first, second, {.listing = listing}).similarity.value();
    EXPECT_EQ(without.ssim, middle.ssim);
    EXPECT_EQ(without.pairs, 256U);
    EXPECT_FALSE(measureComparison(first, second, {.region = Region{0, 0, 0, 2, {16, 16, 1}}, .listing = listing},
                                   device(), m_progress));
}

TEST_P(Similarities, EveryFormatAgreesWithTheCpuAndWithTheArrayOfErrors)
{
    Device& cpu = *must(sharedDevice("cpu"));
    for (const Descriptor& descriptor : everyLegalDescriptor(device().limits())) {
        if (m_random() % 8 != 0)
            continue;
        SCOPED_TRACE(summary(descriptor));
        const auto pairOn = [&, seed = m_random()](Device& on) {
            std::mt19937 random(seed);
            return std::array{Texture{randomArray(on, descriptor, random)},
                              Texture{randomArray(on, descriptor, random)}};
        };
        const auto [first, second] = pairOn(device());
        const Comparison found = measured(first, second);
        const Texture errors = must(differenceArray(first, second, device(), m_progress));
        double largest = 0;
        for (size_t level = 0; level < descriptor.levelCount(); ++level) {
            for (const float error : valuesOf<float>(device(), wholeLevel(*errors.array, level)))
                largest = std::isnan(error) ? INFINITY : std::max<double>(largest, error);
        }
        EXPECT_EQ(found.largestFinite == largest, std::isfinite(largest));
        if (&cpu == &device() || descriptor.memory != Memory::Array)
            continue;
        const auto [cpuFirst, cpuSecond] = pairOn(cpu);
        const Similarity expected =
            must(measureComparison(cpuFirst, cpuSecond, {}, cpu, m_progress)).similarity.value();
        const Similarity actual = found.similarity.value();
        EXPECT_EQ(actual.nonFinite, expected.nonFinite);
        EXPECT_NEAR(actual.relativeMse, expected.relativeMse, 1e-12 * expected.relativeMse);
        EXPECT_NEAR(actual.ssim.value_or(9), expected.ssim.value_or(9), 1e-12);
        EXPECT_EQ(readBytes(device(), wholeLevel(*must(ssimMap(first, second, device(), m_progress)).array)),
                  readBytes(cpu, wholeLevel(*must(ssimMap(cpuFirst, cpuSecond, cpu, m_progress)).array)));
    }
}

TEST_P(Similarities, ErrorsAndTheirRanges)
{
    using enum texel::ErrorMeasure;
    const Texture first = textureOf({{5, 1, 1}, 2, {1, 1, 2, 0.5F, NAN, 0, INFINITY, 0, NAN, 0.25F}});
    const Texture second = textureOf({{5, 1, 1}, 2, {1, 1, 5, 0, 0, 0, 0, 0, NAN, 0}});
    const auto errors = [&](texel::ErrorMeasure measure, unsigned channels = 15) {
        const Texture map =
            must(differenceArray(first, second, device(), m_progress, ComparisonBasis::Meaning, measure, channels));
        return valuesOf<float>(device(), wholeLevel(*map.array));
    };
    const auto are = [](const std::vector<float>& values) {
        return testing::Pointwise(testing::NanSensitiveFloatEq(), values);
    };
    EXPECT_THAT(errors(Signed), are({0, -3, NAN, INFINITY, 0.25F}));
    EXPECT_THAT(errors(Squared), are({0, 9, NAN, INFINITY, 0.0625F}));
    EXPECT_THAT(errors(Relative), are({0, 50, NAN, INFINITY, 25}));
    EXPECT_THAT(errors(Absolute, 2), are({0, 0.5F, 0, 0, 0.25F}));

    const auto rangeFor = [&](texel::ErrorMeasure measure, const ViewSettings& view = {}) {
        return must(findErrorRange(first, second, {measure}, view, device(), m_progress)).value();
    };
    EXPECT_EQ(rangeFor(Absolute), (ValueRange{0, 3}));
    EXPECT_EQ(rangeFor(Signed), (ValueRange{-3, 3}));
    EXPECT_EQ(rangeFor(Squared), (ValueRange{0, 9}));
    EXPECT_EQ(rangeFor(Relative), (ValueRange{0, 50}));
    EXPECT_EQ(rangeFor(Absolute, {.channels = 2}), (ValueRange{0, 0.5}));
    EXPECT_EQ(rangeFor(Absolute, {.scale = Scale::Log}), (ValueRange{0.25, 3}));
    const ValueRange half = rangeFor(Absolute, {.percentiles = ValueRange{0, 50}});
    EXPECT_EQ(half.black, 0);
    EXPECT_NEAR(half.white, 0.25, 1e-4);
    EXPECT_EQ(must(findErrorRange(first, first, {}, {}, device(), m_progress)), (ValueRange{0, 1}));
}

TEST_P(Similarities, CanBeCancelledDuringTheSsim)
{
    const auto [a, b] = noisyPair({20, 20, 1}, 1);
    m_progress.setPause([&] {
        if (m_progress.stage().ends_with("SSIM"))
            m_progress.cancel();
    });
    EXPECT_FALSE(must(compareArrays(textureOf(a), textureOf(b), device(), m_progress)).similarity);
    const Result<Comparison> result = measureComparison(textureOf(a), textureOf(b), {}, device(), m_progress);
    ASSERT_FALSE(result);
    EXPECT_EQ(result.error().kind, ErrorKind::Cancelled);
}

TB_ON_EVERY_BACKEND(Similarities);

using CrampedSimilarities = Similarities;

TEST_P(CrampedSimilarities, GiveTheFiguresOfARoomyDevice)
{
    const Extent size{4096, 2048, 1};
    const Texture blocks{randomArray(device(), Descriptor::of(Shape::TwoD, size, 1, {Encoding::Bc1, 4}), m_random)};
    const Texture plain{randomArray(device(), Descriptor::of(Shape::TwoD, size, 1, {Encoding::F16, 4}), m_random)};
    const Similarity roomy = measured(plain, blocks).similarity.value();
    must(device().reset(m_progress));
    const std::vector<ArrayPtr> taken = takeAllBut(device(), 44 * kMiB);
    const Similarity cramped = measured(plain, blocks).similarity.value();
    EXPECT_EQ(cramped.nonFinite, roomy.nonFinite);
    EXPECT_NEAR(cramped.relativeMse / roomy.relativeMse, 1, 1e-12);
    EXPECT_NEAR(cramped.ssim.value(), roomy.ssim.value(), 1e-12);
}

TB_ON_BACKENDS(CrampedSimilarities, "cuda");

} // namespace
} // namespace tb::test
