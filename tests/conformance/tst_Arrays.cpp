// Creation and copies, for every shape and format.

#include "base/Checked.h"
#include "model/DescriptorText.h"
#include "support/TestArrays.h"
#include "support/TestDevices.h"
#include "texel/kernels/Kernel.h"

namespace tb::test {
namespace {

using testing::HasSubstr;

/// What an array should hold, kept element by element in a map: it shares no offset arithmetic with the devices.
class ExpectedArray {
public:
    explicit ExpectedArray(const Descriptor& descriptor) : m_format(descriptor.format) {}

    void write(const Region& region, const ByteVector& packed)
    {
        auto next = packed.begin();
        forEachElement(region, [&](ByteVector& element) {
            std::copy_n(next, element.size(), element.begin());
            next += static_cast<int>(element.size());
        });
    }

    ByteVector read(const Region& region)
    {
        ByteVector packed;
        forEachElement(region,
                       [&](const ByteVector& element) { packed.insert(packed.end(), element.begin(), element.end()); });
        return packed;
    }

    void fill(const Region& region, const texel::Fill& value)
    {
        forEachElement(
            region, [&](ByteVector& element) { std::memcpy(element.data(), &value.element[m_plane], element.size()); });
    }

private:
    void forEachElement(const Region& r, const std::function<void(ByteVector&)>& visit)
    {
        for (size_t z = r.z; z < r.z + r.size.depth; ++z) {
            for (m_plane = 0; m_plane < m_format.planeCount(); ++m_plane) {
                const PlaneShape shape = m_format.plane(m_plane);
                for (size_t y = r.y; y < r.y + r.size.height; y += shape.height) {
                    for (size_t x = r.x; x < r.x + r.size.width; x += shape.width)
                        visit(m_elements.try_emplace(r.level << 40 | m_plane << 32 | z << 20 | y << 10 | x, shape.bytes)
                                  .first->second);
                }
            }
        }
    }

    Format m_format;
    size_t m_plane = 0;
    std::unordered_map<size_t, ByteVector> m_elements;
};

class Arrays : public DeviceTest {
protected:
    /// Runs `change` on each legal array, filled with random bits, and compares every level afterwards.
    void forEveryArray(const std::function<void(Array&, ExpectedArray&)>& change)
    {
        for (const Descriptor& descriptor : everyLegalDescriptor(device().limits())) {
            SCOPED_TRACE(summary(descriptor));
            const ArrayPtr array = must(device().create(descriptor));
            ExpectedArray expected(descriptor);
            for (size_t level = 0; level < descriptor.levelCount(); ++level)
                uploadRandom(*array, expected, wholeLevel(descriptor, level));
            change(*array, expected);
            for (size_t level = 0; level < descriptor.levelCount(); ++level)
                ASSERT_TRUE(readBytes(device(), wholeLevel(*array, level)) ==
                            expected.read(wholeLevel(descriptor, level)))
                    << "level " << level;
        }
    }

    void uploadRandom(Array& array, ExpectedArray& expected, const Region& region, CopyPath path = CopyPath::Automatic)
    {
        const ByteVector bytes = randomBytes(packedBytes(array.format(), region.size), m_random);
        must(device().upload({&array, region}, bytes, {path}));
        expected.write(region, bytes);
    }

    std::mt19937 m_random{1};
};

TEST_P(Arrays, CoverEveryShapeAndFormat)
{
    // 37 plain formats in 7 shapes; 16 YUV formats in 2, without mips; 14 block formats in 5, without surfaces;
    // 25 in linear and pitched memory.
    EXPECT_EQ(everyLegalDescriptor(device().limits()).size(), 37U * 7 * 4 + 16 * 2 * 2 + 14 * 5 * 2 + 25 * 2);
}

TEST_P(Arrays, StartZeroedAndReportTheirDescriptor)
{
    for (const Descriptor& descriptor : everyLegalDescriptor(device().limits())) {
        SCOPED_TRACE(summary(descriptor));
        // Leaves memory behind that is not zero, for the next array to get.
        randomArray(device(), descriptor, m_random);
        const ArrayPtr array = must(device().create(descriptor));
        EXPECT_EQ(summary(must(device().queryDescriptor(*array))), summary(descriptor));
        for (size_t level = 0; level < descriptor.levelCount(); ++level) {
            const ByteVector bytes = readBytes(device(), wholeLevel(*array, level));
            ASSERT_TRUE(bytes == ByteVector(bytes.size()));
        }
    }
}

TEST_P(Arrays, RoundTripRegionsOnEveryPath)
{
    forEveryArray([&](Array& array, ExpectedArray& expected) {
        for (const CopyPath path : device().copyPaths()) {
            uploadRandom(array, expected, randomRegion(array.descriptor(), m_random), path);
            const Region region = randomRegion(array.descriptor(), m_random);
            ByteVector bytes(packedBytes(array.format(), region.size));
            must(device().readBack({&array, region}, bytes, {path}));
            ASSERT_TRUE(bytes == expected.read(region)) << copyPathName(path);
        }
    });
}

TEST_P(Arrays, FillRegionsWithAnyBits)
{
    forEveryArray([&](Array& array, ExpectedArray& expected) {
        texel::Fill value{};
        std::memcpy(&value, randomBytes(sizeof value, m_random).data(), sizeof value);
        const Region region = randomRegion(array.descriptor(), m_random);
        must(device().fill({&array, region}, value));
        expected.fill(region, value);
    });
}

TEST_P(Arrays, CopyRegionsBetweenArrays)
{
    forEveryArray([&](Array& array, ExpectedArray& expected) {
        const Region to = randomRegion(array.descriptor(), m_random);
        // The source is another shape, with the region at its far corner.
        const Extent size{to.size.width + 8, to.size.height + 4, to.size.depth + 1};
        const ArrayPtr other =
            randomArray(device(), Descriptor::of(Shape::TwoDLayered, size, size.depth, array.format()), m_random);
        const ArrayRegion from{other.get(), {0, 8, 4, 1, to.size}};
        must(device().copy(from, {&array, to}));
        expected.write(to, readBytes(device(), from));
    });
}

TEST_P(Arrays, MoveLargeRegionsInPieces)
{
    const size_t widest = device().limits().attribute("MAXIMUM_TEXTURE2D_WIDTH");
    // OpenCL takes its other path only where the memory flags demand it.
    const CopyOptions ours{GetParam() == "opencl" ? CopyPath::DeviceCopy : CopyPath::Automatic};
    const std::vector<Descriptor> large{
        Descriptor::of(Shape::Cubemap, {1001, 1001, 1}, 1, {Encoding::U8, 4}),
        Descriptor::of(Shape::ThreeD, {203, 151, 307}, 1, {Encoding::U16, 1}),
        Descriptor::of(Shape::TwoD, {widest, 5 * 131072 / widest, 1}, 1, {Encoding::F32, 4}),
        Descriptor::of(Shape::OneDLayered, {9001, 1, 1}, 701, {Encoding::F16, 1}),
        Descriptor::of(Shape::TwoDLayered, {2051, 1027, 1}, 3, {Encoding::Bc7, 4}),
        Descriptor::of(Shape::TwoDLayered, {1922, 1082, 1}, 3, {formatTable()[35], 3})};
    for (const Descriptor& descriptor : large) {
        SCOPED_TRACE(summary(descriptor));
        const ArrayPtr array = must(device().create(descriptor));
        const ArrayRegion whole = wholeLevel(*array);
        const ByteVector sent = randomBytes(arrayBytes(descriptor), m_random);
        ByteVector received(sent.size());
        // Each direction is checked against the plain call, so a mistake in one cannot undo the other's.
        EXPECT_NE(must(device().upload(whole, sent, ours)).path, CopyPath::Pageable);
        must(device().readBack(whole, received, {CopyPath::Pageable}));
        EXPECT_TRUE(received == sent);
        received.assign(sent.size(), {});
        EXPECT_NE(must(device().readBack(whole, received, ours)).path, CopyPath::Pageable);
        EXPECT_TRUE(received == sent);
    }
}

TEST_P(Arrays, KeepFramesOfEveryYuvFormatApart)
{
    // Large enough that padding cannot hide an array that overruns into its neighbour.
    for (const Format format : std::span(legalFormats()).last(16)) {
        for (const Shape shape : {Shape::TwoD, Shape::TwoDLayered}) {
            const Descriptor descriptor = Descriptor::of(shape, {642, 362, 1}, 3, format);
            std::vector<std::pair<ArrayPtr, ByteVector>> arrays(3);
            for (auto& [array, sent] : arrays) {
                sent = randomBytes(arrayBytes(descriptor), m_random);
                array = arrayOf(device(), descriptor, sent);
            }
            for (const auto& [array, sent] : arrays)
                ASSERT_TRUE(readBytes(device(), wholeLevel(*array)) == sent) << summary(descriptor);
        }
    }
}

TEST_P(Arrays, RefuseBadRegionsAndStayIntact)
{
    const ArrayPtr array = randomArray(device(), oddDescriptor(Shape::TwoD, {Encoding::Bc1, 4}), m_random);
    const ByteVector before = readBytes(device(), wholeLevel(*array));
    const ByteVector block(8);
    EXPECT_THAT(errorOf(device().upload({array.get(), {0, 36, 0, 0, {4, 4, 1}}}, block)),
                HasSubstr("does not lie within"));
    EXPECT_THAT(errorOf(device().upload({array.get(), {0, 1, 0, 0, {4, 4, 1}}}, block)), HasSubstr("cuts through"));
    EXPECT_THAT(errorOf(device().upload({array.get(), {1, 0, 0, 0, {4, 4, 1}}}, block)), HasSubstr("no mip level 1"));
    EXPECT_THAT(errorOf(device().upload(wholeLevel(*array), block)), HasSubstr("holds 320 bytes"));
    EXPECT_THAT(errorOf(device().copy(wholeLevel(*array), wholeLevel(*array))), HasSubstr("overlap"));
    EXPECT_TRUE(readBytes(device(), wholeLevel(*array)) == before);
}

TEST_P(Arrays, NameTheCauseWhenTheyCannotBeCreated)
{
    const size_t side = device().limits().attribute("MAXIMUM_TEXTURE3D_WIDTH");
    const auto tooLarge = device().create(Descriptor::of(Shape::ThreeD, {side, side, side}, 1, {Encoding::F32, 4}));
    ASSERT_FALSE(tooLarge);
    EXPECT_EQ(tooLarge.error().kind, ErrorKind::OutOfMemory);
    EXPECT_THAT(tooLarge.error().cause, HasSubstr(formatBytes(side * side * side * 16)));
    EXPECT_THAT(errorOf(device().create(Descriptor::of(Shape::Cubemap, {8, 9, 1}, 1, {}))), HasSubstr("square: 8x9"));
    EXPECT_THAT(errorOf(device().create(oddDescriptor(Shape::TwoD, {}, flag::kSparse))), HasSubstr("sparse"));
    EXPECT_TRUE(device().create(oddDescriptor(Shape::TwoD, {})));
}

TEST_P(Arrays, GiveTheirMemoryBack)
{
    const size_t before = must(device().memory()).free;
    for (int round = 0; round < 40; ++round)
        must(device().create(Descriptor::of(Shape::TwoD, {4096, 4096, 1}, 1, {}, flag::kSurface, 3)));
    EXPECT_GT(must(device().memory()).free + kGiB, before);
}

TEST_P(Arrays, LogEachCopy)
{
    std::vector<TransferRecord> log;
    device().setTransferListener([&](const TransferRecord& transfer) { log.push_back(transfer); });
    const Descriptor descriptor = oddDescriptor(Shape::TwoD, {Encoding::U8, 4});
    const ArrayPtr first = randomArray(device(), descriptor, m_random);
    const ArrayPtr second = must(device().create(descriptor));
    must(device().copy(wholeLevel(*first), wholeLevel(*second)));
    readBytes(device(), wholeLevel(*second));
    device().setTransferListener({});

    ASSERT_EQ(log.size(), 3U);
    EXPECT_EQ(log[0].direction, Direction::Upload);
    EXPECT_EQ(log[1].direction, Direction::ArrayToArray);
    EXPECT_EQ(log[2].direction, Direction::ReadBack);
    for (const TransferRecord& transfer : log) {
        EXPECT_EQ(transfer.bytes, 37U * 13 * 4);
        EXPECT_GT(transfer.seconds, 0);
    }
}

TB_ON_EVERY_BACKEND(Arrays);

} // namespace
} // namespace tb::test
