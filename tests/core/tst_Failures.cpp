// Every workflow on a device that fails its first, second, third... allocation, copy or launch.
#include "base/Checked.h"
#include "bench/CopyBenchmark.h"
#include "document/Document.h"
#include "edits/Clipboard.h"
#include "edits/FileEdits.h"
#include "export/Export.h"
#include "import/Import.h"
#include "import/ImportPreview.h"
#include "measure/Compare.h"
#include "measure/FetchExplanation.h"
#include "measure/Readout.h"
#include "measure/Seams.h"
#include "measure/Statistics.h"
#include "measure/Verify.h"
#include "model/DescriptorText.h"
#include "recovery/Journal.h"
#include "recovery/JournalWriter.h"
#include "recovery/RecoveryFolder.h"
#include "support/FailingDevice.h"
#include "support/RandomEdits.h"
#include "support/TemporaryFolder.h"
#include "view/AutoRange.h"
#include "view/Drawing.h"

#include <gmock/gmock.h>

namespace tb::test {
namespace {

class Failures : public testing::Test {
protected:
    void open(Shape shape, Format format, size_t mips = 0)
    {
        document.emplace(Texture{randomArray(*device, oddDescriptor(shape, format, 0, mips), random), {}}, store);
    }

    const Texture& texture() const { return document->texture(); }

    /// Runs the workflow with each of its calls failing in turn, and at last with none. Returns how many it makes.
    template <class Workflow>
    long survive(const Workflow& workflow)
    {
        const Contents before = contentsOf(texture(), *device);
        const size_t position = document->state().position;
        const size_t version = document->state().version;
        const long arrays = faults->liveArrays;
        const size_t kept = store->bytesInMemory();
        const std::vector<Path> files = listFolder(folder / "");
        for (long call = 1;; ++call) {
            faults->callsLeft = call;
            const std::string error = errorOf(workflow());
            if (faults->callsLeft.exchange(0) > 0)
                return call - 1;
            SCOPED_TRACE(fmt::format("call {} on {}", call, summary(before.descriptor)));
            EXPECT_THAT(error, testing::AllOf(testing::StartsWith("Cannot "), testing::HasSubstr(Faults::kCause)));
            EXPECT_TRUE(contentsOf(texture(), *device) == before);
            EXPECT_EQ(document->state().position, position);
            EXPECT_EQ(document->state().version, version);
            EXPECT_EQ(faults->liveArrays, arrays);
            EXPECT_EQ(store->bytesInMemory(), kept);
            EXPECT_EQ(listFolder(folder / ""), files);
            if (HasFailure())
                return call;
        }
    }

    Result<Notes> save(ExportRequest request)
    {
        request.replace = true;
        return runExport(must(planExport(texture().descriptor(), {}, request)), texture(), *device, progress);
    }

    std::shared_ptr<Faults> faults = std::make_shared<Faults>();
    std::unique_ptr<Device> device = makeFailingDevice(faults);
    std::shared_ptr<SpillStore> store = std::make_shared<SpillStore>(kGiB, "");
    std::optional<Document> document;
    std::mt19937 random{8};
    Progress progress;
    TemporaryFolder folder;
};

TEST_F(Failures, EditsUndoAndRedoChangeNothing)
{
    long calls = 0;
    for (int round = 0; round < 150 && !HasFailure(); ++round) {
        const std::array formats{Format(Encoding::F16, 4), Format(Encoding::Unorm8, 4), Format(Encoding::Bc1, 4)};
        open(std::array{Shape::TwoD, Shape::Cubemap, Shape::ThreeD, Shape::TwoDLayered}[round % 4], formats[round % 3],
             round % 5 == 0 ? 3 : 0);
        const Edit edit = randomEdit(texture().descriptor(), random);
        SCOPED_TRACE(edit.name());
        calls += survive([&] { return document->apply(edit, *device, progress); });
        calls += survive([&] { return document->undo(*device, progress); });
        calls += survive([&] { return document->redo(*device, progress); });
    }
    EXPECT_GT(calls, 1000);
}

TEST_F(Failures, SavingLeavesNoFileAndLoadingNoArray)
{
    open(Shape::Cubemap, {Encoding::F16, 4}, 2);
    for (const ExportRequest& request : {ExportRequest{folder / "cube.ktx2"},
                                         {folder / "cube.npy"},
                                         {folder / "face.png", {}, CubeLayout::Faces},
                                         {folder / "cross.exr", {}, CubeLayout::HCross},
                                         {folder / "around.hdr", {}, CubeLayout::Equirect}})
        EXPECT_GT(survive([&] { return save(request); }), 0);
    for (const ImportRequest& request :
         {ImportRequest{{folder / "cube.ktx2"}},
          {.inputs = {folder / "cross.exr"}, .shape = Shape::Cubemap, .mipLevels = 3},
          {.inputs = {folder / "around.hdr"}, .shape = Shape::Cubemap, .format = Format(Encoding::Bc7, 4)}}) {
        EXPECT_GT(survive([&] { return loadArray(request, *device, progress); }), 1);
        EXPECT_GT(survive([&] {
                      return loadPreview(request, must(planImport(request, device->limits())), 4, *device, progress);
                  }),
                  1);
    }
    EXPECT_GT(survive([&] {
                  return document->apply(LoadEdit{{{folder / "face_px.png"}, {.scales = true}}, {.face = 1}}, *device,
                                         progress);
              }),
              1);
    EXPECT_GT(
        survive([&] { return document->apply(LoadEdit{{{folder / "around.hdr"}}, {.layer = 0}}, *device, progress); }),
        1);
    EXPECT_GT(survive([&] { return document->apply(AppendEdit{{{folder / "around.hdr"}}}, *device, progress); }), 1);
    const auto reference = makeFailingDevice(faults);
    EXPECT_GT(survive([&] {
                  return loadArray(ImportRequest{{folder / "cube.ktx2"}}, *reference, progress)
                      .and_then([&](const LoadedArray& source) {
                          return compareWithReplay(texture(), *device, source.texture, *reference, progress);
                      });
              }),
              1);
}

TEST_F(Failures, LookingAndMeasuringEndInAnError)
{
    for (const Format format : {Format(Encoding::F32, 1), Format(Encoding::Bc7, 4)}) {
        open(Shape::Cubemap, format);
        const Descriptor descriptor = texture().descriptor();
        const Texture other{randomArray(*device, descriptor, random), {}};
        const ViewSettings view = defaultView(descriptor);
        EXPECT_GT(survive([&] { return drawView(texture(), compose(descriptor, {}, view, {64, 48}), *device); }), 0);
        EXPECT_GT(survive([&] { return findAutoRange(texture(), {}, *device, progress); }), 0);
        EXPECT_GT(survive([&] { return readTexel(texture(), 0, {1, 1, 1}, *device); }), 0);
        EXPECT_GT(
            survive([&] { return computeStatistics(texture(), wholeLevel(descriptor), true, *device, progress); }), 0);
        EXPECT_GT(survive([&] { return compareArrays(texture(), other, *device, progress); }), 0);
        EXPECT_GT(survive([&] { return differenceArray(texture(), other, *device, progress); }), 0);
        EXPECT_GT(survive([&] { return ssimMap(texture(), other, *device, progress); }), 0);
        EXPECT_GT(survive([&] { return measureComparison(texture(), other, {}, *device, progress); }), 0);
        EXPECT_GT(survive([&] { return checkSeams(texture(), 0, 0, *device, progress); }), 0);
        EXPECT_GT(survive([&] { return explainFetch(*texture().array, view.sampling, view.point, *device); }), 0);
        EXPECT_GT(survive([&] { return copyRegion(texture(), {0, 1, 1, 0, {2, 2, 1}}, *store, *device, progress); }),
                  0);
    }
}

TEST_F(Failures, MovesRecoveryAndTheBenchmarkEndInAnError)
{
    open(Shape::TwoDLayered, {Encoding::U16, 2}, 2);
    EXPECT_GT(survive([&] {
                  return document->depart(*device, progress).and_then([&](const Snapshot& snapshot) {
                      return document->arrive(snapshot, "cpu", Document::Move::New, *device);
                  });
              }),
              2);

    const FoundJournal journal{folder / "a.journal", {"a", {texture().descriptor(), {}}}};
    JournalWriter writer(journal.folder, journal.header);
    for (JournalPlan plan(texture().descriptor(), false); plan.hasWork();) {
        const JournalStep step = plan.takeStep();
        EXPECT_GT(survive([&] { return readJournalStep(step, texture(), *device); }), 0);
        must(writer.write(step, must(readJournalStep(step, texture(), *device)).bytes()));
    }
    EXPECT_GT(survive([&] { return replayJournal(journal, *device, progress); }), 2);

    const CopyPlan plan{.array = texture().descriptor(), .quick = true, .repeats = 1};
    EXPECT_GT(survive([&] { return runCopyBenchmark(*device, nullptr, plan, [](const CopyRun&) {}, progress); }), 10);
}

TEST_F(Failures, AResetThatFailsCanBeTriedAgain)
{
    open(Shape::Cubemap, {Encoding::U8, 4}, 2);
    EXPECT_GT(survive([&] {
                  Result<void> first = device->reset(progress);
                  return first ? first : device->reset(progress).and_then([&] { return first; });
              }),
              2);
}

} // namespace
} // namespace tb::test
