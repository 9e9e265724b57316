#include "cpu/CpuBackend.h"
#include "document/Texture.h"
#include "export/Export.h"
#include "import/Import.h"
#include "model/DriverVersions.h"
#include "model/FormatNames.h"
#include "model/Profile.h"
#include "model/Validation.h"
#include "pixels/PixelWork.h"
#include "recovery/Journal.h"
#include "recovery/JournalWriter.h"
#include "support/TemporaryFolder.h"
#include "support/TestArrays.h"

#include <gmock/gmock.h>

#include <cmath>

namespace tb::test {
namespace {

using testing::HasSubstr;

class OlderDrivers : public testing::Test {
protected:
    static Limits withDriver(int version)
    {
        Limits limits = h100Profile();
        limits.driverVersion = version;
        return limits;
    }

    /// Two layers of noise, saved under the newer driver.
    ImportRequest saveNoise(Format format, const std::string& ending)
    {
        original = {randomArray(*newer, Descriptor::of(Shape::TwoDLayered, {6, 4, 1}, 2, format), random),
                    guessedTags(format)};
        const Path path = folder / (format.name() + ending);
        must(runExport(must(planExport(original, {path}, *newer, progress)), original, *newer, progress));
        return {{path}};
    }

    /// Journals random bytes in the second layer of what `request` gives on one device, and replays that on another.
    LoadedArray recoverElsewhere(const ImportRequest& request, Device& before, Device& after)
    {
        original = must(loadArray(request, before, progress)).texture;
        const Region layer = wholeImages(original.descriptor(), 0, 1);
        must(before.upload({original.array.get(), layer},
                           randomBytes(packedBytes(original.array->format(), layer.size), random)));
        const JournalHeader header{
            "array", {original.descriptor(), original.tags}, "key", 1, request, fingerprintOf(request)};
        JournalPlan plan(original.descriptor(), true);
        plan.noteWritten({layer});
        const JournalStep step = plan.takeStep();
        const TemporaryFolder run;
        must(JournalWriter(run / "1.journal", header)
                 .write(step, must(readJournalStep(step, original, before)).bytes()));
        Notes notes;
        return must(replayJournal(findJournals({run / ""}, notes).at(0), after, progress));
    }

    /// By the inverse of the color equations.
    void expectEverySampleKept(const Texture& loaded)
    {
        const int bits = original.array->format().row().yuv.bits;
        const auto samples = valuesOf<std::uint16_t>(
            *newer, must(PixelWork(*newer, progress).yuvSamples(wholeLevel(*original.array))).part);
        const auto colors = valuesOf<texel::Float4>(*older, wholeLevel(*loaded.array));
        ASSERT_EQ(samples.size(), 4 * colors.size());
        for (size_t at = 0; at < samples.size(); ++at) {
            if (at % 4 < 3) {
                ASSERT_EQ(std::lround(loaded.tags.yuvColor().fromRgb(colors[at / 4], bits)[at % 4]),
                          samples[at] >> (16 - bits));
            }
        }
    }

    std::unique_ptr<Device> newer = makeCpuDevice(withDriver(13000), kGiB);
    std::unique_ptr<Device> older = makeCpuDevice(withDriver(12020), kGiB);
    Texture original;
    std::mt19937 random{14};
    Progress progress;
    TemporaryFolder folder;
};

TEST_F(OlderDrivers, HaveAsManyFormatsAsTheirHeaders)
{
    // The CU_AD_FORMAT_ enumerators in cuda.h of each toolkit.
    for (const auto& [version, count] : {std::pair(12000, 35), {12040, 35}, {12060, 48}, {12080, 51}, {0, 51}}) {
        const Limits limits = withDriver(version);
        int valid = 0;
        for (const FormatRow& row : formatTable()) {
            const Validation validation =
                validate(Descriptor::of(Shape::TwoD, {8, 8, 1}, 1, {row, std::max(row.channels, 1)}), limits);
            valid += validation.isValid() ? 1 : 0;
            EXPECT_TRUE(validate(validation.nearest, limits).isValid()) << row.name;
        }
        EXPECT_EQ(valid, count) << version;
    }
    EXPECT_EQ(validate({8, 8, 0, {}, flag::kVideo}, withDriver(12040)).problems.at(0).rule, "driver-flag");
}

TEST_F(OlderDrivers, LoadEveryYuvFormatWithoutLoss)
{
    for (const Format format : legalFormats()) {
        if (!format.isYuv())
            continue;
        SCOPED_TRACE(format.name());
        const LoadedArray loaded = must(loadArray(saveNoise(format, ".raw"), *older, progress));
        ASSERT_EQ(loaded.texture.array->format().name(), "f32x4");
        EXPECT_THAT(notesText(loaded.notes), HasSubstr("needs driver 5"));
        expectEverySampleKept(loaded.texture);
    }
    expectEverySampleKept(must(loadArray(saveNoise(must(parseFormat("p010")), ".dds"), *older, progress)).texture);
}

TEST_F(OlderDrivers, WidenTenBitsToSixteen)
{
    for (const char* ending : {".raw", ".dds", ".ktx2"}) {
        const LoadedArray loaded = must(loadArray(saveNoise({Encoding::Unorm1010102, 4}, ending), *older, progress));
        ASSERT_EQ(loaded.texture.array->format().name(), "unorm16x4");
        EXPECT_THAT(notesText(loaded.notes), HasSubstr("needs driver 570"));
        const auto packed = valuesOf<std::uint32_t>(*newer, wholeLevel(*original.array));
        const auto wide = valuesOf<std::uint16_t>(*older, wholeLevel(*loaded.texture.array));
        for (size_t at = 0; at < wide.size(); ++at) {
            const std::uint32_t code = packed[at / 4] >> (10 * (at % 4)) & 1023;
            ASSERT_EQ(wide[at], std::lround(code * 65535.0 / (at % 4 == 3 ? 3 : 1023))) << ending;
        }
    }
}

TEST_F(OlderDrivers, GiveANamedFormatTheSameBitsOrRefuseIt)
{
    for (const char* stored : {"nv12", "p010", "unorm1010102"}) {
        ImportRequest request = saveNoise(must(parseFormat(stored)), ".dds");
        for (const char* named : {"u8x4", "u16x4", "unorm8x4", "unorm16x4", "f32x4", "f16x4"}) {
            request.format = must(parseFormat(named));
            const Texture expected = must(loadArray(request, *newer, progress)).texture;
            const Texture actual = must(loadArray(request, *older, progress)).texture;
            EXPECT_TRUE(readBytes(*older, wholeLevel(*actual.array)) == readBytes(*newer, wholeLevel(*expected.array)))
                << stored << " as " << named;
        }
        request.format = must(parseFormat("p010"));
        EXPECT_THAT(errorOf(loadArray(request, *older, progress)), HasSubstr("p010 needs driver 555"));
    }
}

TEST_F(OlderDrivers, JournalsOutliveAChangeOfDriver)
{
    const ImportRequest request = saveNoise(must(parseFormat("p010")), ".dds");
    const LoadedArray downgraded = recoverElsewhere(request, *newer, *older);
    EXPECT_THAT(notesText(downgraded.notes), HasSubstr("needs driver 555"));
    expectEverySampleKept(downgraded.texture);

    const LoadedArray upgraded = recoverElsewhere(request, *older, *newer);
    EXPECT_EQ(readBytes(*newer, wholeLevel(*upgraded.texture.array)), readBytes(*older, wholeLevel(*original.array)));
}

} // namespace
} // namespace tb::test
