// Block compression and YUV.

#include "model/DescriptorText.h"
#include "model/FormatNames.h"
#include "pixels/PixelWork.h"
#include "support/Recordings.h"
#include "support/TestArrays.h"
#include "support/TestDevices.h"
#include "texel/Coordinates.h"
#include "view/Composition.h"

namespace tb::test {
namespace {

using testing::ElementsAre;

/// In 255ths. docs/formats.md states them.
float allowedDifference(Format format)
{
    switch (format.encoding()) {
    case Encoding::Bc1:
    case Encoding::Bc2: return 6;
    case Encoding::Bc3:
    case Encoding::Bc4:
    case Encoding::Bc5: return 8;
    case Encoding::Bc4Snorm:
    case Encoding::Bc5Snorm: return 16;
    default: return 0;
    }
}

class Compressed : public DeviceTest {
protected:
    PixelWork work() { return {device(), m_progress}; }

    std::vector<texel::Float4> fetchAll(Array& array, size_t level = 0)
    {
        const texel::Int3 size = forKernels(array.descriptor().levelExtent(level));
        std::vector<texel::Float4> centers(static_cast<size_t>(size.x) * size.y * size.z);
        for (int i = 0; i < static_cast<int>(centers.size()); ++i)
            centers[i] = texel::centerOf({i % size.x, i / size.x % size.y, i / size.x / size.y},
                                         array.descriptor().shape(), size);
        return must(device().fetch(array, level, centers));
    }

    /// How far our decoder is from `fetched`, in 255ths. A fetch of an sRGB format is encoded again to compare it.
    float largestDifference(Array& array, size_t level, const std::vector<texel::Float4>& fetched)
    {
        const ArrayPtr decoded = must(work().temporary({Encoding::F32, 4}, array.descriptor().levelExtent(level)));
        must(work().transform(wholeLevel(array, level), wholeLevel(*decoded), {}));
        const auto ours = valuesOf<texel::Float4>(device(), wholeLevel(*decoded));
        float largest = 0;
        for (size_t i = 0; i < ours.size(); ++i) {
            for (int c = 0; c < array.format().channels(); ++c) {
                const bool isSrgb = array.format().row().srgb && c < 3;
                const float theirs =
                    isSrgb ? std::round(texel::linearToSrgb(fetched[i][c]) * 255) / 255 : fetched[i][c];
                largest = std::max(largest, std::abs(ours[i][c] - theirs) * 255);
            }
        }
        return largest;
    }

    Progress m_progress;
    std::mt19937 m_random{5};
};

TEST_P(Compressed, BlocksDecodeAsAnH100Fetched)
{
    const std::string recording = readRecording("bc-fetches.bin.gz");
    Bytes rest = std::as_bytes(std::span(recording));
    for (const char* name : {"bc1", "bc1-srgb", "bc2", "bc3", "bc4", "bc4-snorm", "bc5", "bc5-snorm", "bc6h",
                             "bc6h-signed", "bc7", "bc7-srgb"}) {
        const Descriptor descriptor = Descriptor::of(Shape::TwoD, {256, 32, 1}, 1, must(parseFormat(name)));
        const ArrayPtr array = must(device().create(descriptor));
        must(device().upload(wholeLevel(*array), rest.first(arrayBytes(descriptor))));
        std::vector<texel::Float4> fetched(size_t{256} * 32);
        std::memcpy(fetched.data(), &rest[arrayBytes(descriptor)], std::span(fetched).size_bytes());
        rest = rest.subspan(arrayBytes(descriptor) + std::span(fetched).size_bytes());
        EXPECT_LE(largestDifference(*array, 0, fetched), allowedDifference(descriptor.format)) << name;
    }
    EXPECT_TRUE(rest.empty());
}

TEST_P(Compressed, BlocksOfEveryModeDecodeAsTheTextureUnitFetches)
{
    const size_t side = device().info().computesOnHost() ? 64 : 1024;
    for (const Format format : std::span(legalFormats()).subspan(37, 14)) {
        const Descriptor descriptor = Descriptor::of(Shape::TwoD, {side, side, 1}, 1, format);
        ByteVector blocks = randomBytes(arrayBytes(descriptor), m_random);
        // BC7's mode is its lowest set bit, so random bits would seldom give the later ones.
        for (size_t block = 0; format.encoding() == Encoding::Bc7 && block < blocks.size() / 16; ++block)
            blocks[block * 16] = (blocks[block * 16] | std::byte{1}) << (block % 9);
        const ArrayPtr array = arrayOf(device(), descriptor, blocks);
        const float difference = largestDifference(*array, 0, fetchAll(*array));
        fmt::print("{:<12} differs by at most {:.2f}/255\n", format.name(), difference);
        EXPECT_LE(difference, allowedDifference(format)) << format.name();
    }
}

TEST_P(Compressed, BlocksAreFetchedFromEveryShapeAndOddLevel)
{
    for (const Descriptor& descriptor : everyLegalDescriptor(device().limits())) {
        if (!descriptor.format.isBlockCompressed())
            continue;
        const ArrayPtr array = randomArray(device(), descriptor, m_random);
        for (size_t level = 0; level < descriptor.levelCount(); ++level)
            ASSERT_LE(largestDifference(*array, level, fetchAll(*array, level)), allowedDifference(descriptor.format))
                << summary(descriptor) << ", level " << level;
    }
}

TEST_P(Compressed, YuvHasTheStandardsCodesForRed)
{
    const Descriptor red = Descriptor::of(Shape::TwoD, {2, 2, 1}, 1, {});
    const ArrayPtr source = arrayOf(device(), red, std::vector<std::uint32_t>(4, 0xff0000ff));
    const auto encoded = [&]<class T>(T, const char* name, YuvMatrix matrix, YuvRange range = YuvRange::Limited) {
        const ArrayPtr target = must(work().temporary(must(parseFormat(name)), red.size()));
        must(work().transform(wholeLevel(*source), wholeLevel(*target), {{.yuvMatrix = matrix, .yuvRange = range}}));
        return valuesOf<T>(device(), wholeLevel(*target));
    };
    // The color-bar codes of BT.601, BT.709 and BT.2020, and JPEG's for the full range.
    EXPECT_THAT(encoded(std::uint8_t(), "nv12", YuvMatrix::Bt601), ElementsAre(81, 81, 81, 81, 90, 240));
    EXPECT_THAT(encoded(std::uint8_t(), "nv12", YuvMatrix::Bt601, YuvRange::Full),
                ElementsAre(76, 76, 76, 76, 85, 255));
    EXPECT_THAT(encoded(std::uint8_t(), "yuy2", YuvMatrix::Bt709), ElementsAre(63, 102, 63, 240, 63, 102, 63, 240));
    EXPECT_THAT(encoded(std::uint32_t(), "ayuv", YuvMatrix::Bt709),
                testing::Each(240U | 102U << 8 | 63U << 16 | 255U << 24));
    EXPECT_THAT(encoded(std::uint32_t(), "y410", YuvMatrix::Bt709),
                testing::Each(409U | 250U << 10 | 960U << 20 | 3U << 30));
    EXPECT_THAT(encoded(std::uint16_t(), "p010", YuvMatrix::Bt2020),
                ElementsAre(294 << 6, 294 << 6, 294 << 6, 294 << 6, 387 << 6, 960 << 6));
}

TEST_P(Compressed, EveryYuvFormatKeepsAndShowsColors)
{
    // Each 2x2 block has one color, so that no format loses chroma.
    const Extent size{6, 4, 2};
    const ByteVector colors = randomBytes(64, m_random);
    ByteVector texels;
    for (size_t i = 0; i < size.width * size.height * size.depth; ++i) {
        const auto color = colors.begin() + static_cast<int>(3 * (i % 6 / 2 + i / 12 * 3));
        texels.insert(texels.end(), {color[0], color[1], color[2], std::byte{255}});
    }
    const ArrayPtr source = arrayOf(device(), Descriptor::of(Shape::TwoDLayered, size, 2, {}), texels);
    const Tags tags{.content = Content::Color, .transfer = {ColorSpace::Srgb}, .yuvMatrix = YuvMatrix::Bt2020};
    for (const Format format : std::span(legalFormats()).last(16)) {
        SCOPED_TRACE(format.name());
        const ArrayPtr yuv = must(work().temporary(format, size));
        const Scene scene = compose(yuv->descriptor(), tags, {.layer = 1}, {6, 4}).scene;
        // Drawn before the change too, so that a stale picture would show.
        must(device().draw(*yuv, scene));
        must(work().transform(wholeLevel(*source), wholeLevel(*yuv), {tags}));
        const ArrayPtr back = must(work().temporary({}, size));
        must(work().transform(wholeLevel(*yuv), wholeLevel(*back), {tags}));
        const ByteVector returned = readBytes(device(), wholeLevel(*back));
        const Frame frame = must(device().draw(*yuv, scene));
        const int allowed = format.row().yuv.bits == 8 ? 2 : 0;
        for (size_t i = 0; i < texels.size(); ++i)
            ASSERT_NEAR(static_cast<int>(returned[i]), static_cast<int>(texels[i]), allowed);
        for (size_t pixel = 0; pixel < 24; ++pixel)
            ASSERT_NEAR(frame.pixels()[pixel] >> 16 & 255, static_cast<int>(texels[4 * (24 + pixel)]), allowed);
    }
}

TB_ON_EVERY_BACKEND(Compressed);

} // namespace
} // namespace tb::test
