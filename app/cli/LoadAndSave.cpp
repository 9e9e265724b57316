#include "app/cli/LoadAndSave.h"

#include "app/cli/ArrayReport.h"
#include "export/Export.h"
#include "export/TensorExport.h"
#include "import/Import.h"
#include "import/ReadAhead.h"
#include "model/DescriptorText.h"

namespace tb::cli {
namespace {

Result<void> settleSave(Invocation& invocation, const ExportPlan& plan)
{
    TB_TRY(checkLosses(plan));
    TB_TRY(invocation.claim(plan));
    invocation.report().notes(notesWithLosses(plan));
    return {};
}

void reportWritten(Invocation& invocation, const ExportPlan& plan)
{
    invocation.reportTransfers();
    for (const Path& path : writtenPaths(plan)) {
        invocation.report().addFile(path.string());
        invocation.report().line("{:<12} {}", "wrote", path.string());
    }
}

} // namespace

Result<ImportPlan> describeInput(Invocation& invocation, const ImportRequest& request)
{
    const Limits& limits = TB_TRY(invocation.device())->limits();
    ImportPlan plan = TB_TRY(planImport(request, limits));
    TB_TRY(settleFormat(plan, invocation.progress()));
    invocation.report().notes(std::exchange(plan.notes, {}));
    TB_TRY(attempting(fmt::format("create the array ({})", summary(plan.descriptor)),
                      checkCreatable(plan.descriptor, limits)));
    return plan;
}

Result<std::vector<ImportPlan>> planInputs(Invocation& invocation, const std::vector<ImportRequest>& requests)
{
    std::vector<std::shared_ptr<ReadAhead>> begun;
    begun.reserve(requests.size());
    for (const ImportRequest& request : requests)
        begun.push_back(std::make_shared<ReadAhead>(request));
    TB_TRY(invocation.device());
    for (const auto& readAhead : begun)
        readAhead->noteDeviceReady();
    std::vector<ImportPlan> plans;
    plans.reserve(begun.size());
    for (const auto& readAhead : begun) {
        plans.push_back(TB_TRY(describeInput(invocation, readAhead->request())));
        plans.back().readAhead = readAhead;
    }
    return plans;
}

Result<ImportPlan> planInput(Invocation& invocation, const ImportRequest& request)
{
    return std::move(TB_TRY(planInputs(invocation, {request})).front());
}

Result<Texture> loadInput(Invocation& invocation, const ImportPlan& plan)
{
    Device& device = *TB_TRY(invocation.device());
    const LoadedArray loaded = TB_TRY(runImport(plan, device, invocation.progress()));
    invocation.report().notes(loaded.notes);
    return loaded.texture;
}

Result<void> saveOutput(Invocation& invocation, const ExportRequest& request, const Texture& texture)
{
    Report& report = invocation.report();
    Device& device = *TB_TRY(invocation.device());
    const ExportPlan plan = TB_TRY(planExport(texture, request, device, invocation.progress()));
    TB_TRY(settleSave(invocation, plan));
    report.notes(TB_TRY(runExport(plan, texture, device, invocation.progress())));
    reportArray(report, texture.descriptor(), texture.tags);
    reportWritten(invocation, plan);
    return {};
}

Result<TaggedSlice> openChosen(Invocation& invocation, const TensorInput& input, const ImportRequest& request)
{
    Notes notes;
    TaggedSlice opened = TB_TRY(openEntry(input, input.chosen.front(), request, notes, invocation.progress()));
    invocation.report().notes(notes);
    return opened;
}

Result<void> saveTensor(Invocation& invocation, const ExportRequest& output, const TaggedSlice& tensor)
{
    Report& report = invocation.report();
    const SliceInfo slice = tensor.slice.info();
    const Limits& limits = TB_TRY(invocation.hostDevice())->limits();
    const ExportPlan plan = TB_TRY(planTensorExport({{slice.entry, slice.tensor}}, tensor.tags, output));
    TB_TRY(settleSave(invocation, plan));
    report.notes(TB_TRY(runTensorExport(plan, fileOfSlice(tensor.slice), invocation.progress())));
    reportTensor(report, slice);
    const SliceInfo shown{slice.tensor, fittedSlicing(slice, limits, kOverflowedSize)};
    reportArray(report, withSurfaceWhereLegal(shown.descriptor(), limits), tensor.tags);
    reportWritten(invocation, plan);
    return {};
}

Result<void> saveEntries(Invocation& invocation, const ExportRequest& output, const TensorInput& input,
                         const TensorFile& entries)
{
    Report& report = invocation.report();
    TB_TRY(invocation.hostDevice());
    const ExportPlan plan = TB_TRY(planEntriesExport(entries, input.path, output));
    TB_TRY(settleSave(invocation, plan));
    report.notes(TB_TRY(runTensorExport(plan, entries, invocation.progress())));
    for (const TensorEntry* entry : entries.tensors())
        report.json()["entries"].push_back(entryJson(entry->info));
    report.line("{:<12} {}", "entries", entries.tensors().size());
    reportWritten(invocation, plan);
    return {};
}

} // namespace tb::cli
