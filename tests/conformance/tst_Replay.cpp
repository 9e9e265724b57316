#include "app/Backends.h"
#include "document/Document.h"
#include "edits/Fill.h"
#include "edits/Steps.h"
#include "measure/Replay.h"
#include "model/DescriptorText.h"
#include "support/RandomEdits.h"
#include "support/TemporaryFolder.h"
#include "support/TestDevices.h"

namespace tb::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct RestoringEdit {
    Snapshot texels;

    std::string name() const { return "Restore"; }
    Result<void> apply(Change& change) const
    {
        change.replace(TB_TRY(restoreSnapshot(texels, change.device())));
        return {};
    }
};

/// Like a user's kernel, it writes what nothing can compute again.
struct NoiseFromNowhere {
    size_t image = 0;
    std::mt19937* random = nullptr;

    static constexpr Replay kReplay = Replay::Impossible;
    std::string name() const { return "Noise"; }
    Result<void> apply(Change& change) const
    {
        const ArrayRegion part =
            wholeImages(change.array(), 0, std::min(image, change.descriptor().levelExtent(0).depth - 1));
        TB_TRY(change.willWrite({part.region}));
        TB_TRY(change.device().upload(part, randomBytes(packedBytes(part.array->format(), part.region.size), *random)));
        return {};
    }
};

class Replaying : public DeviceTest {
protected:
    Document open(const Descriptor& descriptor, bool hasSource = true)
    {
        const Texture texture{randomArray(device(), descriptor, m_random), {}};
        Derivation origin{.name = "opening", .whyNotRepeatable = "its source is gone"};
        if (hasSource) {
            const Edit restoring = RestoringEdit{must(takeSnapshot(texture, *m_store, device(), m_progress))};
            origin.edits = std::make_shared<const std::vector<Edit>>(1, restoring);
        }
        Document document(texture, m_store, origin);
        must(document.takeChecksums(device(), m_progress));
        return document;
    }

    bool apply(Document& document, const Edit& edit, UndoPolicy undo = UndoPolicy::Keep)
    {
        const bool isDone = document.apply(edit, device(), m_progress, undo).has_value();
        must(document.takeChecksums(device(), m_progress));
        return isDone;
    }

    Verification verify(const Document& document)
    {
        return must(verifyByReplay(document.texture(), device(), document.lineage(), *m_cpu, m_progress));
    }

    /// A second call mends it.
    void flipBit(const Document& document, const Region& region, size_t byte = 0)
    {
        const ArrayRegion part{document.texture().array.get(), region};
        ByteVector bytes = readBytes(device(), part);
        bytes[byte % bytes.size()] ^= std::byte{0x40};
        must(device().upload(part, bytes));
    }

    const Descriptor m_layers = Descriptor::of(Shape::TwoDLayered, {8, 8, 1}, 3, {Encoding::U8, 4});
    TemporaryFolder m_folder;
    std::shared_ptr<SpillStore> m_store = std::make_shared<SpillStore>(8192, m_folder / "history");
    Notes m_notes;
    std::unique_ptr<Device> m_cpu = must(openDevice(allBackends(), "cpu", m_notes));
    std::mt19937 m_random{11};
    Progress m_progress;
};

TEST_P(Replaying, MatchesAfterAnyHistoryAndFindsOneFlippedBit)
{
    const std::vector<Descriptor> descriptors = everyLegalDescriptor(device().limits());
    for (size_t index = 0; index < descriptors.size(); index += 7) {
        Document document = open(descriptors[index], m_random() % 3 > 0);
        std::string story = summary(descriptors[index]);
        for (int step = 0; step < 6; ++step) {
            const size_t choice = m_random() % 8;
            const Edit edit = choice < 2 ? Edit(NoiseFromNowhere{choice, &m_random})
                                         : randomEdit(document.texture().descriptor(), m_random);
            const UndoPolicy undo = m_random() % 6 == 0 ? UndoPolicy::Discard : UndoPolicy::Keep;
            story += ", " + edit.name() + (undo == UndoPolicy::Keep ? "" : " without undo");
            apply(document, edit, undo);
            if (m_random() % 4 == 0)
                must(document.undo(device(), m_progress));
            if (m_random() % 4 == 0)
                must(document.redo(device(), m_progress));
        }
        const Descriptor now = document.texture().descriptor();
        const Verification sound = verify(document);
        ASSERT_TRUE(sound.isMatch()) << story << ": " << sound.describe(now);
        ASSERT_EQ(sound.bytes, arrayBytes(now));
        flipBit(document, wholeLevel(now, m_random() % now.levelCount()), m_random());
        ASSERT_FALSE(verify(document).isMatch()) << story;
    }
}

TEST_P(Replaying, TakesOnlyWhatAStepWroteAsGiven)
{
    Document document = open(m_layers);
    ASSERT_TRUE(apply(document, NoiseFromNowhere{1, &m_random}));
    ASSERT_TRUE(apply(document, must(parseStep("mips"))));
    const Verification found = verify(document);
    EXPECT_TRUE(found.isMatch());
    EXPECT_THAT(found.replayed, ElementsAre("opening", "Generate Mips"));
    EXPECT_THAT(found.given, ElementsAre("the result of Noise, because the CPU device cannot run it"));

    must(document.undo(device(), m_progress));
    flipBit(document, {0, 5, 3, 2, {}});
    EXPECT_THAT(verify(document).describe(m_layers),
                HasSubstr("1 texel differs from the replay. The first is at (5, 3), layer 2"));
    flipBit(document, {0, 5, 3, 2, {}});
    flipBit(document, {0, 5, 3, 1, {}});
    EXPECT_THAT(verify(document).describe(m_layers),
                HasSubstr("since Noise. The first are within rows 0 to 7, layer 1."));
}

TEST_P(Replaying, FindsDamageThatALaterEditHasCarriedOn)
{
    for (const bool hasSource : {true, false}) {
        Document document = open(m_layers, hasSource);
        flipBit(document, {0, 1, 1, 0, {}});
        ASSERT_TRUE(apply(document, must(parseStep("mips"))));
        EXPECT_FALSE(verify(document).isMatch());
    }
}

TEST_P(Replaying, GoesOnAcrossAnEditWithoutUndo)
{
    Document document = open(m_layers);
    ASSERT_TRUE(apply(document, FillEdit{"7", {.layer = 0}}));
    ASSERT_TRUE(apply(document, must(parseStep("mips")), UndoPolicy::Discard));
    const Verification found = verify(document);
    EXPECT_TRUE(found.isMatch() && found.given.empty());
    EXPECT_THAT(found.replayed, ElementsAre("opening", "Fill", "Generate Mips"));
}

TEST_P(Replaying, ClaimsNoMatchWithoutChecksums)
{
    Document document = open(m_layers);
    must(document.apply(NoiseFromNowhere{1, &m_random}, device(), m_progress));
    EXPECT_THAT(errorOf(verifyByReplay(document.texture(), device(), document.lineage(), *m_cpu, m_progress)),
                HasSubstr("nothing to check the result of Noise against"));
}

TB_ON_EVERY_BACKEND(Replaying);

} // namespace
} // namespace tb::test
