// Saving and opening, for every shape and format.

#include "export/Export.h"
#include "import/Import.h"
#include "model/DescriptorText.h"
#include "support/TemporaryFolder.h"
#include "support/TestArrays.h"
#include "support/TestDevices.h"

namespace tb::test {
namespace {

class Files : public DeviceTest {
protected:
    /// Returns how many arrays the kind of file took.
    size_t roundTripEveryArray(const char* name, bool keepsEverything)
    {
        const TemporaryFolder folder;
        std::mt19937 random(6);
        size_t taken = 0;
        for (const Descriptor& descriptor : everyLegalDescriptor(device().limits())) {
            SCOPED_TRACE(summary(descriptor));
            const bool srgb = descriptor.format.row().srgb || random() % 2 == 0;
            Tags tags = srgb ? pictureTags() : Tags{Content::Flow};
            tags.orientation = keepsEverything && !isCube(descriptor.shape()) ? "ru" : "";
            const Texture saved{randomArray(device(), descriptor, random), tags};
            const auto plan = planExport(descriptor, saved.tags, {.path = folder / name, .replace = true});
            if (!plan) {
                EXPECT_THAT(plan.error().cause, testing::HasSubstr("Save it as .raw"));
                continue;
            }
            Progress progress;
            EXPECT_TRUE(plan->losses.empty() || (!keepsEverything && descriptor.has(flag::kGather)));
            EXPECT_TRUE(must(runExport(*plan, saved, device(), progress)).empty());
            const Texture opened = must(loadArray(ImportRequest{{folder / name}}, device(), progress)).texture;
            Descriptor expected = descriptor;
            expected.memory = keepsEverything ? descriptor.memory : Memory::Array;
            expected.flags = keepsEverything
                                 ? descriptor.flags
                                 : (descriptor.flags & flag::kShape) | (opened.descriptor().flags & ~flag::kShape);
            EXPECT_EQ(summary(opened.descriptor()), summary(expected));
            tags.source = opened.tags.source;
            EXPECT_TRUE(opened.tags == tags);
            for (size_t level = 0; level < descriptor.levelCount(); ++level)
                EXPECT_TRUE(readBytes(device(), wholeLevel(*opened.array, level)) ==
                            readBytes(device(), wholeLevel(*saved.array, level)));
            ++taken;
        }
        return taken;
    }

    static constexpr size_t kRgbArrays = 37 * 7 * 4 + 14 * 5 * 2 + 25 * 2;
    static constexpr size_t kArraysPerYuvFormat = 4;
};

TEST_P(Files, RawKeepsEveryArray)
{
    EXPECT_EQ(roundTripEveryArray("a.raw", true), kRgbArrays + 16 * kArraysPerYuvFormat);
}

TEST_P(Files, Ktx2KeepsEveryArrayButYuv)
{
    EXPECT_EQ(roundTripEveryArray("a.ktx2", true), kRgbArrays);
}

TEST_P(Files, DdsKeepsTheTexelsOfEveryFormatThatDirect3dHas)
{
    EXPECT_EQ(roundTripEveryArray("a.dds", false), kRgbArrays + 10 * kArraysPerYuvFormat);
}

TB_ON_EVERY_BACKEND(Files);

} // namespace
} // namespace tb::test
