// Turning, scaling, mips and panoramas.

#include "model/DescriptorText.h"
#include "pixels/PixelWork.h"
#include "support/TestArrays.h"
#include "support/TestDevices.h"

namespace tb::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::Pointwise;

class Kernels : public DeviceTest {
protected:
    PixelWork work() { return {device(), m_progress}; }

    Progress m_progress;
    std::mt19937 m_random{2};
};

TEST_P(Kernels, TurnAndFlip)
{
    const Format format(Encoding::U8, 1);
    const ArrayPtr source =
        arrayOf<std::uint8_t>(device(), Descriptor::of(Shape::TwoD, {3, 2, 1}, 1, format), {1, 2, 3, 4, 5, 6});
    const auto oriented = [&](texel::Orientation orientation) {
        const ArrayPtr target = must(work().temporary(format, orientedSize({3, 2, 1}, orientation)));
        must(work().transform(wholeLevel(*source), wholeLevel(*target), {}, orientation));
        return valuesOf<std::uint8_t>(device(), wholeLevel(*target));
    };
    const texel::Orientation upright;
    EXPECT_THAT(oriented(upright.turned()), ElementsAre(4, 1, 5, 2, 6, 3));
    EXPECT_THAT(oriented(upright.turned().turned()), ElementsAre(6, 5, 4, 3, 2, 1));
    EXPECT_THAT(oriented(upright.mirrored()), ElementsAre(3, 2, 1, 6, 5, 4));
    EXPECT_THAT(oriented(upright.mirrored().then(upright.turned())), ElementsAre(6, 3, 5, 2, 4, 1));
    EXPECT_THAT(oriented(upright.turned().then(upright.upsideDown())), ElementsAre(6, 3, 5, 2, 4, 1));
}

TEST_P(Kernels, ReachEveryRegionOfEveryPlainArray)
{
    for (const Descriptor& descriptor : everyLegalDescriptor(device().limits())) {
        if (!descriptor.format.isPlain())
            continue;
        SCOPED_TRACE(summary(descriptor));
        const ArrayPtr source = randomArray(device(), descriptor, m_random);
        const ArrayPtr target = must(device().create(descriptor));
        const Region region = randomRegion(descriptor, m_random);
        must(work().transform({source.get(), region}, {target.get(), region}, {}));
        ASSERT_TRUE(readBytes(device(), {target.get(), region}) == readBytes(device(), {source.get(), region}));
    }
}

TEST_P(Kernels, AverageSrgbInLinearLightAndWeighItByAlpha)
{
    const Descriptor descriptor = Descriptor::of(Shape::TwoD, {2, 1, 1}, 1, {}, 0, 2);
    const ArrayPtr array = arrayOf<std::uint8_t>(device(), descriptor, {0, 0, 0, 0, 255, 255, 255, 254});
    must(work().generateMips(*array, pictureTags()));
    EXPECT_THAT(valuesOf<std::uint8_t>(device(), wholeLevel(*array, 1)), ElementsAre(255, 255, 255, 127));
    must(work().generateMips(*array, withSeparateAlpha(pictureTags())));
    EXPECT_THAT(valuesOf<std::uint8_t>(device(), wholeLevel(*array, 1)), ElementsAre(188, 188, 188, 127));
    must(work().generateMips(*array, {}));
    EXPECT_THAT(valuesOf<std::uint8_t>(device(), wholeLevel(*array, 1)), ElementsAre(128, 128, 128, 127));
}

TEST_P(Kernels, WeighOddSizesByAreaAndKeepLayersApart)
{
    const Format format(Encoding::F32, 1);
    const ArrayPtr layers = arrayOf<float>(device(), Descriptor::of(Shape::OneDLayered, {5, 1, 1}, 2, format, 0, 2),
                                           {5, 10, 20, 0, 5, 1, 1, 1, 1, 1});
    must(work().generateMips(*layers, {}));
    EXPECT_THAT(valuesOf<float>(device(), wholeLevel(*layers, 1)), Pointwise(FloatNear(1e-5F), {10.F, 6.F, 1.F, 1.F}));
    const ArrayPtr volume =
        arrayOf<float>(device(), Descriptor::of(Shape::ThreeD, {1, 1, 3}, 1, format, 0, 2), {3, 6, 12});
    must(work().generateMips(*volume, {}));
    EXPECT_THAT(valuesOf<float>(device(), wholeLevel(*volume, 1)), ElementsAre(FloatNear(7, 1e-5F)));
}

TEST_P(Kernels, PanoramasPutEachDirectionWhereACubeFetchFindsIt)
{
    // Each texel of the panorama holds its own direction: the center column is +Z, with +X to its right and +Y up.
    constexpr size_t kWidth = 256;
    constexpr size_t kHeight = 128;
    std::vector<float> directions;
    for (size_t y = 0; y < kHeight; ++y) {
        for (size_t x = 0; x < kWidth; ++x) {
            const float longitude = ((static_cast<float>(x) + 0.5F) / kWidth - 0.5F) * 2 * texel::kPi;
            const float latitude = (0.5F - (static_cast<float>(y) + 0.5F) / kHeight) * texel::kPi;
            directions.insert(directions.end(), {std::cos(latitude) * std::sin(longitude), std::sin(latitude),
                                                 std::cos(latitude) * std::cos(longitude), 1});
        }
    }
    const Format format(Encoding::F32, 4);
    const ArrayPtr panorama =
        arrayOf(device(), Descriptor::of(Shape::TwoD, {kWidth, kHeight, 1}, 1, format), directions);
    const ArrayPtr cube = must(device().create(Descriptor::of(Shape::Cubemap, {64, 64, 1}, 1, format, flag::kSurface)));
    must(work().panoramaToCube(wholeLevel(*panorama), wholeLevel(*cube), {}, {}));

    std::normal_distribution<float> normal;
    std::vector<texel::Float4> asked(500);
    for (texel::Float4& d : asked) {
        d = {{normal(m_random), normal(m_random), normal(m_random), 0}};
        d = d * (1 / std::hypot(d[0], d[1], d[2]));
    }
    const std::vector<texel::Float4> found = must(device().fetch(*cube, 0, asked));
    for (size_t i = 0; i < asked.size(); ++i)
        ASSERT_LT(std::hypot(found[i][0] - asked[i][0], found[i][1] - asked[i][1], found[i][2] - asked[i][2]), 0.025F);

    must(device().zero(*panorama));
    must(work().cubeToPanorama(wholeLevel(*cube), wholeLevel(*panorama), {}, {}));
    EXPECT_THAT(valuesOf<float>(device(), wholeLevel(*panorama)), Pointwise(FloatNear(0.01F), directions));
}

TB_ON_EVERY_BACKEND(Kernels);

/// Verify relies on this: a GPU computes the very bits that the CPU device does.
class AgreementWithCpu : public DeviceTest {
protected:
    using Step = std::function<Result<void>(PixelWork&, const ArrayRegion&, const ArrayRegion&)>;

    void expectSameBits(const Descriptor& from, const Descriptor& to, const Step& step)
    {
        const auto resultOn = [&](Device& where) {
            std::mt19937 random(3);
            Progress progress;
            PixelWork work(where, progress);
            const ArrayPtr source = randomArray(where, from, random);
            const ArrayPtr target = must(where.create(to));
            must(step(work, wholeLevel(*source), wholeLevel(*target)));
            Notes notes;
            work.noteLosses(to.format, notes);
            return std::pair(readBytes(where, wholeLevel(*target)), notes);
        };
        EXPECT_TRUE(resultOn(device()) == resultOn(*must(sharedDevice("cpu"))))
            << summary(from) << " to " << summary(to);
    }
};

TEST_P(AgreementWithCpu, InEveryConversion)
{
    const std::span<const Format> plain = std::span(legalFormats()).first(37);
    for (const Format from : plain) {
        for (const Format to : plain) {
            expectSameBits(oddDescriptor(Shape::TwoD, from, flag::kSurface), oddDescriptor(Shape::TwoD, to),
                           [](PixelWork& work, const auto& source, const auto& target) {
                               return work.transform(source, target, {});
                           });
        }
    }
}

TEST_P(AgreementWithCpu, InResampling)
{
    const ValueHandling srgb{pictureTags()};
    for (const Format format : std::span(legalFormats()).first(37)) {
        const Descriptor flat = Descriptor::of(Shape::TwoD, {101, 50, 1}, 1, format, flag::kSurface);
        const Descriptor cube = oddDescriptor(Shape::Cubemap, format, flag::kSurface);
        expectSameBits(flat, oddDescriptor(Shape::TwoD, format),
                       [&](PixelWork& work, const auto& source, const auto& target) {
                           return work.transform(source, target, srgb);
                       });
        expectSameBits(flat, cube, [&](PixelWork& work, const auto& source, const auto& target) {
            return work.panoramaToCube(source, target, srgb, {0.1F, true});
        });
        expectSameBits(cube, flat, [&](PixelWork& work, const auto& source, const auto& target) {
            return work.cubeToPanorama(source, target, {}, {0.3F, false});
        });
    }
}

TEST_P(AgreementWithCpu, PanoramasThroughEveryPath)
{
    // Outlines alone; quads beside them; boxes too; and an interpolated grid.
    const Format format(Encoding::F32, 4);
    for (const size_t side : {7, 65, 128, 200}) {
        for (const unsigned flags : {0U, unsigned{flag::kSurface}}) {
            expectSameBits(Descriptor::of(Shape::TwoD, {512, 256, 1}, 1, format, flags),
                           Descriptor::of(Shape::Cubemap, {side, side, 1}, 1, format, flags),
                           [&](PixelWork& work, const auto& source, const auto& target) {
                               return work.panoramaToCube(source, target, {}, {0.1F, true});
                           });
        }
    }
}

TB_ON_BACKENDS(AgreementWithCpu, "cuda");

} // namespace
} // namespace tb::test
