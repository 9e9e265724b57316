#include "app/Backends.h"
#include "document/Document.h"
#include "edits/Clipboard.h"
#include "edits/Fill.h"
#include "edits/Paint.h"
#include "edits/Steps.h"
#include "model/DescriptorText.h"
#include "support/RandomEdits.h"
#include "support/TemporaryFolder.h"
#include "support/TestDevices.h"

namespace tb::test {
namespace {

class History : public DeviceTest {
protected:
    Document open(const Descriptor& descriptor) { return {{randomArray(device(), descriptor, m_random), {}}, m_store}; }
    Contents now(const Document& document) { return contentsOf(document.texture(), device()); }

    TemporaryFolder m_folder;
    /// So small that most steps go to the disk.
    std::shared_ptr<SpillStore> m_store = std::make_shared<SpillStore>(8192, m_folder / "history");
    std::mt19937 m_random{4};
    Progress m_progress;
};

TEST_P(History, UndoesAndRedoesRandomEditsOfEveryArrayBitForBit)
{
    size_t steps = 0;
    const std::vector<Descriptor> descriptors = everyLegalDescriptor(device().limits());
    for (const Descriptor& descriptor : descriptors) {
        Document document = open(descriptor);
        std::vector<Contents> states{now(document)};
        std::string story = summary(descriptor);
        for (int attempt = 0; attempt < 6; ++attempt) {
            const Edit edit = randomEdit(document.texture().descriptor(), m_random);
            story += ", " + edit.name();
            const Result<Notes> result = document.apply(edit, device(), m_progress);
            ASSERT_TRUE(result || result.error().kind == ErrorKind::BadArgument ||
                        result.error().kind == ErrorKind::IllegalDescriptor)
                << story << ": " << errorOf(result);
            if (document.state().position == states.size())
                states.push_back(now(document));
            ASSERT_TRUE(now(document) == states.back()) << story << " changed the array without a step";
        }
        steps += states.size() - 1;
        ASSERT_LE(m_store->bytesInMemory(), 8192U);
        for (size_t position = states.size() - 1; position-- > 0;) {
            must(document.undo(device(), m_progress));
            ASSERT_TRUE(now(document) == states[position]) << story << ", back at " << position;
        }
        for (size_t position = 1; position < states.size(); ++position) {
            must(document.redo(device(), m_progress));
            ASSERT_TRUE(now(document) == states[position]) << story << ", again at " << position;
        }
    }
    EXPECT_GT(steps, 4 * descriptors.size());
}

TEST_P(History, OtherTagsNeedNoSecondArray)
{
    Document document = open(Descriptor::of(Shape::TwoD, {64, 64, 1}, 1, {Encoding::U16, 4}));
    const Texture before = document.texture();
    must(document.apply(must(parseStep("content labels")), device(), m_progress));
    EXPECT_EQ(document.texture().array, before.array);
    EXPECT_EQ(document.state().steps.at(0).bytes, 0U);
    must(document.undo(device(), m_progress));
    EXPECT_EQ(document.texture().tags, before.tags);
    must(document.redo(device(), m_progress));
    EXPECT_EQ(document.texture().tags.content, Content::Labels);
}

TEST_P(History, AnEditThatRetagsAndWritesIsUndoneWhole)
{
    Document document = open(Descriptor::of(Shape::Cubemap, {16, 16, 1}, 1, {Encoding::Unorm8, 4}, 0, 3));
    for (const char* step : {"prefilter", "mips", "flip-normal-y"}) {
        const Contents before = now(document);
        const Tags tags = document.texture().tags;
        must(document.apply(must(parseStep(step)), device(), m_progress));
        ASSERT_NE(document.texture().tags, tags) << step;
        must(document.undo(device(), m_progress));
        EXPECT_TRUE(now(document) == before && document.texture().tags == tags) << step;
        must(document.redo(device(), m_progress));
    }
}

TEST_P(History, AStrokeIsOneStepThatKeepsOnlyItsWay)
{
    const Descriptor descriptor = Descriptor::of(Shape::TwoD, {2048, 2048, 1}, 1, {});
    Document document = open(descriptor);
    const Contents before = now(document);
    for (const float at : {0.F, 500.F, 1000.F, 1500.F})
        must(
            document.apply(BrushEdit{{{wholeLevel(descriptor), {at, at, 0.5F}, {at + 500, at + 500, 0.5F}, 8}}, "1", 7},
                           device(), m_progress));
    ASSERT_EQ(document.state().steps.size(), 1U);
    EXPECT_EQ(document.state().steps[0].edits->size(), 4U);
    EXPECT_LT(document.state().steps[0].bytes, arrayBytes(descriptor) / 4);
    EXPECT_FALSE(now(document) == before);
    must(document.undo(device(), m_progress));
    EXPECT_TRUE(now(document) == before);
}

TEST_P(History, AnEditThatFailsHalfwayChangesNothing)
{
    const Descriptor descriptor = oddDescriptor(Shape::TwoDLayered, {}, 0, 3);
    Document document = open(descriptor);
    const Contents before = now(document);
    struct FailingEdit {
        std::string name() const { return "Fail"; }
        Result<void> apply(Change& change) const
        {
            must(FillEdit{"1"}.apply(change));
            return fail(ErrorKind::Cancelled, "Cancelled.");
        }
    };
    EXPECT_FALSE(document.apply(FailingEdit{}, device(), m_progress));
    EXPECT_TRUE(now(document) == before);
    EXPECT_TRUE(document.state().steps.empty());
}

TEST_P(History, RefusesAnEditThatItHasNoRoomFor)
{
    m_store = std::make_shared<SpillStore>(16, "/dev/null/none");
    const Descriptor descriptor = oddDescriptor(Shape::TwoD, {Encoding::U8, 1});
    Document document = open(descriptor);
    const Contents before = now(document);
    const Edit fill = FillEdit{"9"};
    const Result<Notes> refused = document.apply(fill, device(), m_progress);
    ASSERT_FALSE(refused);
    EXPECT_EQ(refused.error().kind, ErrorKind::HistoryFull);
    EXPECT_TRUE(now(document) == before);
    must(document.apply(fill, device(), m_progress, UndoPolicy::Discard));
    EXPECT_THAT(now(document).levels[0], testing::Each(std::byte{9}));
}

TEST_P(History, TakesBackTheMipsThatFollowedAnEdit)
{
    const Descriptor descriptor = Descriptor::of(Shape::TwoD, {8, 8, 1}, 1, {Encoding::U8, 1}, 0, 4);
    Document document = open(descriptor);
    const Contents before = now(document);
    must(document.apply(FillEdit{"7", {.level = 1}}, device(), m_progress));
    EXPECT_TRUE(now(document).levels[2] == before.levels[2]);
    must(document.apply(FillEdit{"9", {.rect = TexelRect{0, 0, 4, 8}}}, device(), m_progress));
    EXPECT_EQ(now(document).levels[1][1], std::byte{9});
    EXPECT_EQ(now(document).levels[1][2], std::byte{7});
    EXPECT_EQ(now(document).levels[2][2], std::byte{9});
    must(document.undo(device(), m_progress));
    must(document.undo(device(), m_progress));
    EXPECT_TRUE(now(document) == before);
}

TEST_P(History, KeepsPastedTexelsOnlyWhileTheirStepLasts)
{
    const Descriptor descriptor = oddDescriptor(Shape::TwoD, {});
    Document document = open(descriptor);
    must(document.apply(FillEdit{"1"}, device(), m_progress));
    std::weak_ptr<const SpillBuffer> texels;
    {
        const Snapshot clip = must(takeSnapshot(document.texture(), *m_store, device(), m_progress));
        texels = clip.patches.front().bytes;
        must(document.apply(PasteEdit{clip, {}}, device(), m_progress));
    }
    EXPECT_FALSE(texels.expired());
    EXPECT_LE(m_store->bytesInMemory(), 8192U);
    const DocumentState state = document.state();
    EXPECT_EQ(must(stepText(state.steps.at(0).edits->at(0))), "fill 1");
    EXPECT_THAT(errorOf(stepText(state.steps.at(1).edits->at(0))), testing::HasSubstr("Paste has no step"));
    EXPECT_FALSE(document.apply(state.steps[1].edits->front(), device(), m_progress));
    must(document.apply(FillEdit{"0"}, device(), m_progress, UndoPolicy::Discard));
    EXPECT_TRUE(texels.expired());
}

TEST_P(History, FollowsAnArrayToAnotherDevice)
{
    Notes notes;
    const auto other = must(openDevice(allBackends(), "cpu", notes));
    const Descriptor descriptor = oddDescriptor(Shape::CubemapLayered, {Encoding::Bc7, 4}, 0, 3);
    Document document = open(descriptor);
    const Contents original = now(document);
    must(document.apply(FillEdit{"1"}, device(), m_progress));
    const Contents filled = now(document);
    must(document.arrive(must(document.depart(device(), m_progress)), device().info().id, Document::Move::New, *other));
    EXPECT_TRUE(contentsOf(document.texture(), *other) == filled);
    must(document.arrive(must(document.depart(*other, m_progress)), "cpu", Document::Move::Undone, device()));
    must(document.undo(device(), m_progress));
    EXPECT_TRUE(now(document) == original);
}

TB_ON_EVERY_BACKEND(History);

} // namespace
} // namespace tb::test
