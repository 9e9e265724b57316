// Fetches and frames. On a GPU these go through texture objects: tex1D to texCubemapLayered.

#include "model/DescriptorText.h"
#include "support/TestArrays.h"
#include "support/TestDevices.h"
#include "texel/Coordinates.h"

#include <numeric>

namespace tb::test {
namespace {

class Textures : public DeviceTest {};

TEST_P(Textures, FetchCubeFacesAsTheProgrammingGuideOrientsThem)
{
    // Two cubes of 2x2 faces; each texel holds cube * 24 + face * 4 + row * 2 + column.
    std::vector<float> numbers(48);
    std::iota(numbers.begin(), numbers.end(), 0.F);
    const Format format(Encoding::F32, 1);
    const ArrayPtr cubes = arrayOf(device(), Descriptor::of(Shape::CubemapLayered, {2, 2, 1}, 2, format), numbers);
    numbers.resize(24);
    const ArrayPtr cube = arrayOf(device(), Descriptor::of(Shape::Cubemap, {2, 2, 1}, 1, format), numbers);

    // The top left, top right and bottom left texel of each face, by the guide's table "Cubemap Fetch".
    constexpr float h = 0.5F;
    const std::vector<texel::Float3> corners{{1, h, h},    {1, h, -h},   {1, -h, h}, {-1, h, -h}, {-1, h, h},
                                             {-1, -h, -h}, {-h, 1, -h},  {h, 1, -h}, {-h, 1, h},  {-h, -1, h},
                                             {h, -1, h},   {-h, -1, -h}, {-h, h, 1}, {h, h, 1},   {-h, -h, 1},
                                             {h, h, -1},   {-h, h, -1},  {h, -h, -1}};
    for (size_t i = 0; i < corners.size(); ++i) {
        const auto [x, y, z] = corners[i];
        const size_t expected = i / 3 * 4 + i % 3;
        EXPECT_EQ(must(device().fetch(*cube, 0, std::vector<texel::Float4>{{{x, y, z, 0}}}))[0][0], expected) << i;
        EXPECT_EQ(must(device().fetch(*cubes, 0, std::vector<texel::Float4>{{{x, y, z, 1}}}))[0][0], expected + 24)
            << i;
    }
}

TEST_P(Textures, FetchWhatEveryLevelOfEveryPlainArrayHolds)
{
    std::mt19937 random(4);
    for (const Descriptor& descriptor : everyLegalDescriptor(device().limits())) {
        if (!descriptor.format.isPlain())
            continue;
        SCOPED_TRACE(summary(descriptor));
        const ArrayPtr array = randomArray(device(), descriptor, random);
        for (int round = 0; round < 6; ++round) {
            Region one = randomRegion(descriptor, random);
            one.size = {};
            const texel::Float4 at = texel::centerOf(forKernels({one.x, one.y, one.z}), descriptor.shape(),
                                                     forKernels(descriptor.levelExtent(one.level)));
            const ByteVector stored = readBytes(device(), {array.get(), one});
            texel::Bits bits{};
            std::memcpy(&bits, stored.data(), stored.size());
            const Encoding encoding = descriptor.format.encoding();
            const texel::Float4 expected = texel::codesToValues(encoding, texel::unpack<float>(encoding, bits));
            const texel::Float4 fetched = must(device().fetch(*array, one.level, {&at, 1}))[0];
            for (int c = 0; c < descriptor.format.channels(); ++c)
                ASSERT_THAT(fetched[c], testing::NanSensitiveFloatNear(expected[c],
                                                                       texel::isNormalized(encoding) ? 1e-7F : 1e-37F));
        }
    }
}

TEST_P(Textures, DrawTexelsAsPixels)
{
    const ArrayPtr array = arrayOf<std::uint32_t>(device(), Descriptor::of(Shape::TwoDLayered, {2, 1, 1}, 2, {}),
                                                  {0, 0, 0xff102030, 0xffff8000});
    Scene scene{6, 1, 0xff123456};
    Layer& layer = scene.layers.emplace_back();
    layer.panels.push_back({.area = {1, 0, 5, 1}, .size = {2, 1, 2}, .image = 1, .texelsPerPixelX = 0.5F});
    const auto pixels = [&] {
        const Frame frame = must(device().draw(*array, scene));
        return std::vector(frame.pixels(), frame.pixels() + frame.width);
    };
    EXPECT_THAT(pixels(), testing::ElementsAre(0xff123456, 0xff302010, 0xff302010, 0xff0080ff, 0xff0080ff, 0xff123456));
    layer.tone.colorChannels = 0b0010;
    layer.tone.scale = 2;
    EXPECT_THAT(pixels(), testing::ElementsAre(0xff123456, 0xff404040, 0xff404040, 0xffffffff, 0xffffffff, 0xff123456));
}

TB_ON_EVERY_BACKEND(Textures);

} // namespace
} // namespace tb::test
