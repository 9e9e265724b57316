#include "base/Checked.h"
#include "document/Document.h"
#include "edits/Fill.h"
#include "export/Export.h"
#include "import/ArraySource.h"
#include "import/Import.h"
#include "io/OutputSet.h"
#include "model/MemoryFlags.h"
#include "recovery/Journal.h"
#include "recovery/JournalWriter.h"
#include "recovery/RecoveryFolder.h"
#include "support/RandomEdits.h"
#include "support/TemporaryFolder.h"
#include "support/TestDevices.h"

#include <gmock/gmock.h>

namespace tb::test {
namespace {

class Journals : public DeviceTest {
protected:
    void begin(const std::optional<ArraySource>& source = std::nullopt)
    {
        const Texture& texture = document->texture();
        JournalHeader header{"array", {texture.descriptor(), texture.tags}, "key", ++generation, source};
        if (source)
            header.fingerprint = fingerprintOf(*source);
        plan.emplace(texture.descriptor(), source.has_value());
        writer.emplace(folder / fmt::format("{}.journal", generation), header);
    }

    void edit(const Edit& edit, bool undoesInstead = false)
    {
        const Texture before = document->texture();
        static_cast<void>(undoesInstead ? document->undo(device(), progress).has_value()
                                        : document->apply(edit, device(), progress).has_value());
        const Regions written = document->takeWritten();
        const Texture& after = document->texture();
        if (before.array == after.array && before.tags == after.tags)
            plan->noteWritten(written);
        else
            begin();
    }

    void step()
    {
        const JournalStep next = plan->takeStep();
        must(writer->write(next, must(readJournalStep(next, document->texture(), device())).bytes()));
    }

    /// What the next start would get, from a copy of the folder as it is now.
    Result<LoadedArray> recover()
    {
        const TemporaryFolder crashed;
        copy(folder / "", crashed / "", std::filesystem::copy_options::recursive);
        Notes notes;
        const std::vector<FoundJournal> found = findJournals({crashed / ""}, notes);
        if (found.size() != 1)
            return fail(ErrorKind::UnreadableFile, "{} journals. {}", found.size(), notesText(notes));
        return replayJournal(found.front(), device(), progress);
    }

    Contents now() { return contentsOf(document->texture(), device()); }

    std::shared_ptr<SpillStore> store = std::make_shared<SpillStore>(kGiB, "");
    std::optional<Document> document;
    std::optional<JournalPlan> plan;
    std::optional<JournalWriter> writer;
    size_t generation = 0;
    std::mt19937 random{5};
    Progress progress;
    TemporaryFolder folder;
};

TEST_P(Journals, ACrashAtAnyMomentGivesTheLastProtectedStateAndNeverAMixture)
{
    int compared = 0;
    for (const auto& [shape, format] : {std::pair(Shape::Cubemap, Format(Encoding::F16, 4)),
                                        {Shape::ThreeD, {Encoding::U8, 1}},
                                        {Shape::TwoDLayered, {Encoding::Bc1, 4}}}) {
        document.emplace(Texture{randomArray(device(), oddDescriptor(shape, format, 0, 3), random), {}}, store);
        begin();
        std::optional<Contents> lastProtected;
        for (int round = 0; round < 80; ++round) {
            if (random() % 3 == 0)
                edit(randomEdit(document->texture().descriptor(), random), random() % 5 == 0);
            else if (plan->hasWork())
                step();
            if (plan->coversArray())
                lastProtected = now();
            if (lastProtected) {
                ASSERT_TRUE(contentsOf(must(recover()).texture, device()) == *lastProtected) << round;
                ++compared;
            }
        }
    }
    EXPECT_GT(compared, 150);
}

TEST_P(Journals, TheSourceStandsInUntilTheBaseIsTaken)
{
    const TemporaryFolder files;
    const Texture original{randomArray(device(), oddDescriptor(Shape::TwoD, {Encoding::F32, 2}, 0, 3), random), {}};
    const ExportPlan saving =
        must(planExport(original.descriptor(), {}, {.path = files / "not \xff text.ktx2", .replace = true}));
    must(runExport(saving, original, device(), progress));
    const ArraySource source = ImportRequest{{saving.files.front().path}};
    document.emplace(must(loadArray(source, device(), progress)).texture, store);
    begin(source);
    edit(FillEdit{"7", {.rect = TexelRect{1, 1, 2, 2}}});
    step();
    ASSERT_TRUE(plan->coversArray() && plan->hasWork());
    EXPECT_TRUE(contentsOf(must(recover()).texture, device()) == now());

    std::filesystem::remove(saving.files.front().path);
    EXPECT_THAT(errorOf(recover()), testing::HasSubstr("since been changed or moved"));
    while (plan->hasWork())
        step();
    EXPECT_TRUE(contentsOf(must(recover()).texture, device()) == now());
}

TEST_P(Journals, ANewBaseReplacesChangesThatHaveOutgrownTheArray)
{
    document.emplace(Texture{randomArray(device(), oddDescriptor(Shape::TwoD, {Encoding::U16, 1}), random), {}}, store);
    begin();
    for (size_t round = 0; round < 600; ++round) {
        edit(SetTexelEdit{{round % 5, round % 3, 0}, std::to_string(round)});
        step();
    }
    EXPECT_LT(listFolder(folder / "1.journal").size(), 300);
    EXPECT_TRUE(contentsOf(must(recover()).texture, device()) == now());
}

TEST_P(Journals, ChangesThatAreCutShortCostOnlyThemselves)
{
    Descriptor descriptor = oddDescriptor(Shape::TwoD, {Encoding::U16, 1});
    descriptor.memoryFlags = memflag::kHostReadOnly;
    document.emplace(Texture{must(device().create(descriptor)), {}}, store);
    begin();
    step();
    const auto fill = [&](size_t x) {
        edit(SetTexelEdit{{x, 0, 0}, "7"});
        edit(SetTexelEdit{{x, 2, 0}, "7"});
        step();
        return now();
    };
    fill(0);
    const Contents second = fill(1);
    fill(2);
    const Path last = folder / "1.journal/2.changes";
    for (const size_t length : {size_t{file_size(last)} - 1, size_t{20}, size_t{0}}) {
        resize_file(last, length);
        const LoadedArray recovered = must(recover());
        EXPECT_TRUE(contentsOf(recovered.texture, device()) == second) << length;
        EXPECT_THAT(notesText(recovered.notes), testing::HasSubstr("2.changes"));
    }

    Notes notes;
    const FoundJournal found = findJournals({folder / ""}, notes).at(0);
    document.emplace(must(replayJournal(found, device(), progress)).texture, store);
    EXPECT_EQ(document->texture().descriptor().memoryFlags, memflag::kHostReadOnly);
    writer.emplace(found);
    const Contents resumed = fill(3);
    EXPECT_TRUE(contentsOf(must(recover()).texture, device()) == resumed);
}

TEST_P(Journals, OfVersion1ReplayOverTheirSourceAsItWasLoadedThen)
{
    ImportRequest request{{std::filesystem::absolute("tests/data/faults/rgb-u8.npy")}};
    const Path journal = folder / "old-1.journal";
    create_directory(journal);
    must(writeTextFile(
        journal / "journal.json",
        fmt::format(R"({{"texelbench_journal": 1, "name": "old", "key": "old", "generation": 1, "fingerprint": {},
                           "array": {{"texelbench_array": 1, "width": 8, "height": 8, "format": "f32x4", "flags": "surface"}},
                           "source": {{"files": {{"inputs": ["{}"], "format": "f32x4"}}}}}})",
                    fingerprintOf(request), request.inputs[0].string()),
        IfExists::Refuse));
    must(writeTextFile(journal / "0.changes", "", IfExists::Refuse));
    const Texture recovered = must(recover()).texture;
    std::array<float, 4> texel{};
    must(device().readBack({recovered.array.get(), {}}, std::as_writable_bytes(std::span(texel))));
    EXPECT_THAT(texel, testing::ElementsAre(128, 128, 128, 255));
    EXPECT_TRUE(recovered.tags.isLinear());
}

TEST_P(Journals, RememberWhatTheSourceHasBesides)
{
    document.emplace(must(loadArray(ImportRequest{{"tests/data/faults/layers.exr"}}, device(), progress)).texture,
                     nullptr);
    begin();
    step();
    EXPECT_THAT(must(recover()).texture.tags.source.omitted,
                testing::Contains(testing::Field(&Omission::what, testing::HasSubstr("layer"))));
}

TB_ON_EVERY_BACKEND(Journals);

} // namespace
} // namespace tb::test
