// Texels that are read straight to the device, and files that are decoded before it is there.

#include "document/Texture.h"
#include "export/Export.h"
#include "import/Import.h"
#include "import/ReadAhead.h"
#include "model/DescriptorText.h"
#include "model/FormatNames.h"
#include "model/Validation.h"
#include "support/TemporaryFolder.h"
#include "support/TestArrays.h"
#include "support/TestDevices.h"

#include <atomic>
#include <chrono>
#include <cstring>
#include <thread>

namespace tb::test {
namespace {

using testing::HasSubstr;

/// As randomBytes(), for sizes at which that takes too long.
ByteVector manyRandomBytes(size_t count, std::mt19937& random)
{
    const ByteVector period = randomBytes(std::min<size_t>(count, 100'003), random);
    ByteVector bytes(count);
    for (size_t offset = 0; offset < count; offset += period.size())
        std::memcpy(&bytes[offset], period.data(), std::min(period.size(), count - offset));
    return bytes;
}

bool isSame(const ByteVector& a, const ByteVector& b)
{
    return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size()) == 0;
}

class Streaming : public DeviceTest {
protected:
    void expectReadsEachByteOnce(const ArrayRegion& target)
    {
        const ByteVector bytes = manyRandomBytes(packedBytes(target.array->format(), target.region.size), m_random);
        std::atomic<size_t> asked = 0;
        const TransferRecord record = must(device().uploadFrom(target, [&](size_t offset, MutableBytes to) {
            asked += to.size();
            std::memcpy(to.data(), &bytes.at(offset), to.size());
            return Result<void>();
        }));
        EXPECT_EQ(asked, bytes.size());
        EXPECT_EQ(record.bytes, bytes.size());
        EXPECT_TRUE(isSame(readBytes(device(), target), bytes));
    }

    /// Saves an array of random bits, and returns it.
    ArrayPtr saveRandom(const Descriptor& descriptor, const Path& path)
    {
        const Texture texture{must(device().create(descriptor)), {}};
        for (size_t level = 0; level < descriptor.levelCount(); ++level) {
            const size_t bytes = packedBytes(descriptor.format, descriptor.levelExtent(level));
            must(device().upload(wholeLevel(*texture.array, level), manyRandomBytes(bytes, m_random)));
        }
        const ExportPlan plan = must(planExport(texture, {.path = path, .replace = true}, device(), m_progress));
        must(runExport(plan, texture, device(), m_progress));
        return texture.array;
    }

    void expectSame(Array& loaded, Array& saved)
    {
        for (size_t level = 0; level < saved.descriptor().levelCount(); ++level) {
            EXPECT_TRUE(
                isSame(readBytes(device(), wholeLevel(loaded, level)), readBytes(device(), wholeLevel(saved, level))));
        }
    }

    /// Once it has had the time to decode small files.
    static std::shared_ptr<ReadAhead> readAhead(const ImportRequest& request)
    {
        auto begun = std::make_shared<ReadAhead>(request);
        std::this_thread::sleep_for(std::chrono::milliseconds(500));
        return begun;
    }

    /// Of more than one slab, and more than the staging ring.
    static Descriptor large() { return Descriptor::of(Shape::TwoDLayered, {1501, 1203, 1}, 11, {Encoding::U8, 4}); }

    TemporaryFolder m_folder;
    std::mt19937 m_random{14};
    Progress m_progress;
};

TEST_P(Streaming, FillsAnyRegionOfEveryArray)
{
    for (const Descriptor& descriptor : everyLegalDescriptor(device().limits())) {
        SCOPED_TRACE(summary(descriptor));
        const ArrayPtr array = must(device().create(descriptor));
        expectReadsEachByteOnce(wholeLevel(*array));
        expectReadsEachByteOnce({array.get(), randomRegion(descriptor, m_random)});
    }
}

TEST_P(Streaming, LargeFilesComeBackAsTheyWereSaved)
{
    const Format nv12 = must(parseFormat("nv12"));
    const std::vector<std::pair<const char*, Descriptor>> cases{
        {"a.npy", large()},
        {"a.ktx2", Descriptor::of(Shape::TwoD, {4099, 4501, 1}, 1, {Encoding::U16, 2}, 0, 13)},
        {"b.ktx2", Descriptor::of(Shape::ThreeD, {131, 257, 301}, 1, {Encoding::U8, 2}, 0, 3)},
        {"a.dds", Descriptor::of(Shape::Cubemap, {2052, 2052, 1}, 1, {Encoding::Bc7, 4}, 0, 4)},
        {"a.raw", Descriptor::of(Shape::TwoDLayered, {642, 482, 1}, 150, nv12, flag::kVideo)},
        {"b.raw", Descriptor::of(Shape::TwoD, {3842, 2162, 1}, 1, nv12, flag::kVideo)},
        {"c.raw", Descriptor::of(Shape::Linear, {5'000'011, 1, 1}, 1, {Encoding::U32, 1})},
        {"d.raw", Descriptor::of(Shape::Pitch2D, {1501, 1203, 1}, 1, {Encoding::U32, 1})}};
    for (const auto& [name, descriptor] : cases) {
        SCOPED_TRACE(name);
        if (GetParam() == "opencl" && !checkCreatable(descriptor, device().limits()))
            continue;
        const ArrayPtr saved = saveRandom(descriptor, m_folder / name);
        const Texture loaded = must(loadArray(ImportRequest{{m_folder / name}}, device(), m_progress)).texture;
        expectSame(*loaded.array, *saved);
        std::filesystem::remove(m_folder / name);
    }
}

TEST_P(Streaming, AFailedReadEndsTheUploadAndLeavesTheDeviceUsable)
{
    const ArrayPtr array = must(device().create(large()));
    for (const size_t bad : {size_t{0}, 40 * kMiB, arrayBytes(large()) - 1}) {
        const auto failed = device().uploadFrom(wholeLevel(*array), [&](size_t offset, MutableBytes to) {
            const bool isBad = bad >= offset && bad < offset + to.size();
            return isBad ? fail(ErrorKind::UnreadableFile, "A bad sector.") : Result<void>();
        });
        ASSERT_FALSE(failed);
        EXPECT_EQ(failed.error().cause, "A bad sector.");
    }
    expectReadsEachByteOnce(wholeLevel(*array));
}

TEST_P(Streaming, ALoadCanBeCancelledOrLoseItsFileHalfWay)
{
    const Path path = m_folder / "a.npy";
    saveRandom(large(), path);
    const auto loadAndThen = [&](Progress& progress, const std::function<void()>& interfere) {
        size_t regions = 0;
        const auto loaded =
            loadArray(ImportRequest{{path}}, device(), progress, nullptr, [&](const Texture&, const Region&) {
                ++regions;
                interfere();
            });
        EXPECT_EQ(regions, 1U);
        return loaded ? Error() : loaded.error();
    };
    Progress cancelled;
    EXPECT_EQ(loadAndThen(cancelled, [&] { cancelled.cancel(); }).kind, ErrorKind::Cancelled);
    const Error error = loadAndThen(m_progress, [&] { resize_file(path, file_size(path) / 2); });
    EXPECT_EQ(error.kind, ErrorKind::DamagedFile);
    EXPECT_THAT(error.message(), testing::AllOf(HasSubstr("a.npy"), HasSubstr("truncated")));
}

TEST_P(Streaming, FilesThatWereDecodedAheadAreNotReadAgain)
{
    const Descriptor stack = Descriptor::of(Shape::TwoDLayered, {37, 21, 1}, 40, {Encoding::Unorm8, 4});
    const Texture saved{randomArray(device(), stack, m_random), pictureTags()};
    const ExportPlan saving = must(planExport(saved, {m_folder / "a.png"}, device(), m_progress));
    must(runExport(saving, saved, device(), m_progress));
    const ImportRequest request{.inputs = writtenPaths(saving), .shape = Shape::TwoDLayered};
    ImportPlan plan = must(planImport(request, device().limits()));
    plan.readAhead = readAhead(request);
    for (const Path& path : request.inputs)
        std::filesystem::remove(path);
    expectSame(*must(runImport(plan, device(), m_progress)).texture.array, *saved.array);
}

TEST_P(Streaming, AFileThatChangedAfterItWasReadAheadIsReadAsItIsNow)
{
    for (const Descriptor& descriptor : {oddDescriptor(Shape::TwoD, {Encoding::U8, 4}), large()}) {
        const ImportRequest request{{m_folder / "a.ktx2"}};
        const ArrayPtr first = saveRandom(descriptor, request.inputs[0]);
        expectSame(*must(loadArray(request, device(), m_progress, readAhead(request))).texture.array, *first);
        const auto stale = readAhead(request);
        const ArrayPtr second = saveRandom(descriptor, request.inputs[0]);
        expectSame(*must(loadArray(request, device(), m_progress, stale)).texture.array, *second);
    }
}

TB_ON_EVERY_BACKEND(Streaming);

} // namespace
} // namespace tb::test
