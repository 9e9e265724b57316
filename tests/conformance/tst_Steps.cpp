#include "document/Document.h"
#include "edits/Faces.h"
#include "edits/FileEdits.h"
#include "edits/Fill.h"
#include "edits/Redefine.h"
#include "edits/Steps.h"
#include "edits/TagEdits.h"
#include "model/DescriptorText.h"
#include "support/RandomEdits.h"
#include "support/TestDevices.h"

namespace tb::test {
namespace {

class Steps : public DeviceTest {
protected:
    /// Applies the edit to one of two equal documents, and its step to the other. True if it succeeded.
    bool applyBothWays(const Edit& edit, Document& direct, Document& viaText)
    {
        const std::string text = must(stepText(edit));
        SCOPED_TRACE(text + " on " + summary(direct.texture().descriptor()));
        const Edit parsed = must(parseStep(text));
        EXPECT_EQ(must(stepText(parsed)), text);
        const Descriptor before = direct.texture().descriptor();
        const Result<EditPreview> preview = previewEdit(edit, {before, direct.texture().tags, device().limits()});
        const Result<Notes> done = direct.apply(edit, device(), m_progress);
        EXPECT_EQ(errorOf(viaText.apply(parsed, device(), m_progress)), errorOf(done));
        EXPECT_TRUE(contentsOf(viaText.texture(), device()) == contentsOf(direct.texture(), device()));
        if (done) {
            EXPECT_EQ(summary(must(preview).descriptor.value_or(before)), summary(direct.texture().descriptor()));
        }
        return done.has_value();
    }

    std::array<Document, 2> twins(const Descriptor& descriptor)
    {
        Document first({randomArray(device(), descriptor, m_random), guessedTags(descriptor.format)}, m_store);
        const Texture copy = must(restoreSnapshot(must(first.depart(device(), m_progress)), device()));
        return {std::move(first), Document(copy, m_store)};
    }

    std::shared_ptr<SpillStore> m_store = SpillStore::forThisMachine();
    std::mt19937 m_random{13};
    Progress m_progress;
};

TEST_P(Steps, OfRandomEditsGiveTheSameBitsAndWhatThePreviewSaid)
{
    std::set<std::string> succeeded{"paste", "load", "insert", "append"}; // These need files.
    for (const Descriptor& descriptor : everyLegalDescriptor(device().limits())) {
        auto [direct, viaText] = twins(descriptor);
        for (int attempt = 0; attempt < 4 && !HasFailure(); ++attempt) {
            const Edit edit = randomEdit(direct.texture().descriptor(), m_random);
            if (edit.hasStep() && applyBothWays(edit, direct, viaText))
                succeeded.insert(findEditKind(edit)->info.step);
        }
    }
    for (const EditKind& kind : editKinds())
        EXPECT_TRUE(succeeded.contains(kind.info.step)) << kind.info.step;
}

TEST_P(Steps, SayWhatTheDialogsMake)
{
    auto [direct, viaText] = twins(Descriptor::of(Shape::TwoD, {1200, 300, 1}, 1, {Encoding::Unorm8, 4}));
    FaceChoices faces = kFacesAsFound;
    faces[2] = {3, texel::Orientation().turned()};
    for (const Edit& edit : std::vector<Edit>{
             SetTexelEdit::at({0, 1, 234, 0, {}}, "0, 1, 0.5, 1"),
             FillEdit{"1", partOfRegion(direct.texture().descriptor(), {0, 1, 100, 0, {200, 100, 1}})},
             TagsEdit{.spacing = std::array{1.0, 100.0, 250.0},
                      .unit = "a \"b\" \\ c=d",
                      .windows = Windows{1, 100, {0, 0, 640, 480}}},
             TagsEdit{.dropsSpacing = true, .dropsWindows = true}, must(parseStep("resize 16x12")),
             redefineEdit({.shape = Shape::Cubemap, .format = Format(Encoding::F16, 4), .flags = 0, .mipLevels = 2}),
             MendSeamsEdit{0, faces}, redefineEdit({.flags = flag::kSurface, .mipLevels = 0})})
        EXPECT_TRUE(applyBothWays(edit, direct, viaText)) << edit.name();
}

TB_ON_EVERY_BACKEND(Steps);

TEST(StepText, KeepsFileNamesAsTheyAre)
{
    for (const std::string path :
         {"a b.png", "\"a\".png", "a\\\"b c\\", "a=b.png", "/level=1", "a\nb", "$(a) 'b'", "\xff"})
        EXPECT_EQ(must(parseStep(must(stepText(LoadEdit{{{path}}})))).as<LoadEdit>()->input.paths.at(0).string(), path);
    EXPECT_EQ(must(stepText(LoadEdit{{{"level=1"}, {.scales = true}}, {.face = 2}})),
              "load ./level=1 scale=yes face=+y");
}

} // namespace
} // namespace tb::test
