#include "batch/Conversion.h"

#include "document/Document.h"
#include "edits/WholeTensor.h"
#include "export/Export.h"
#include "export/TensorExport.h"
#include "import/Import.h"

#include <optional>
#include <utility>

namespace tb {
namespace {

class Converter {
public:
    Converter(const Conversion& conversion, const FileContext& context) : m_job(conversion), m_context(context) {}

    Result<Converted> run()
    {
        if (!TB_TRY(convertTensor()))
            TB_TRY(convertArray());
        return std::move(m_done);
    }

private:
    Result<void> edit(Document& document, Device& device)
    {
        for (const Edit& step : m_job.steps)
            addUp(m_done.notes, TB_TRY(attempting(fmt::format("do the step {}", step.name()),
                                                  document.apply(step, device, m_context.progress))));
        return {};
    }

    Result<void> settle(const ExportPlan& plan)
    {
        TB_TRY(checkLosses(plan));
        TB_TRY(m_context.claim(plan));
        addUp(m_done.notes, notesWithLosses(plan));
        m_done.files = writtenPaths(plan);
        return {};
    }

    Result<void> convertEntries(const TensorInput& tensors)
    {
        const EditSlice steps = std::bind_front(&Converter::edit, this);
        const TensorFile entries =
            m_job.steps.empty() ? tensors.file : withEntriesEdited(tensors, m_job.input, steps, m_context.device);
        const ExportPlan plan = TB_TRY(planEntriesExport(entries, tensors.path, m_job.output));
        TB_TRY(settle(plan));
        addUp(m_done.notes, TB_TRY(runTensorExport(plan, entries, m_context.progress)));
        return {};
    }

    /// Returns false, with nothing saved, where the input or the result is to be an array.
    Result<bool> convertTensor()
    {
        const std::optional<TensorInput> tensors = TB_TRY(listInputTensors(m_job.input));
        if (!tensors || !TB_TRY(savesTensors(*tensors, m_job.input, m_job.output)))
            return false;
        if (tensors->hasSeveral())
            return convertEntries(*tensors).map([] { return true; });
        Progress& progress = m_context.progress;
        const SliceChoice& choice = m_job.input.reading.slice;
        const TaggedSlice whole =
            TB_TRY(openEntry(*tensors, tensors->chosen.front(), m_job.input, m_done.notes, progress));
        std::optional<TaggedSlice> saved;
        if (m_job.steps.empty())
            saved = TB_TRY(pickedPart(whole, choice));
        else
            saved =
                TB_TRY(editTensor(whole, choice, std::bind_front(&Converter::edit, this), m_context.device, progress));
        if (!saved)
            return false;
        ExportRequest output = m_job.output;
        output.carriesEntries = !m_job.steps.empty();
        const ExportPlan plan =
            TB_TRY(planTensorExport({{saved->slice.entry, saved->slice.tensor.info()}}, saved->tags, output));
        TB_TRY(settle(plan));
        addUp(m_done.notes, TB_TRY(runTensorExport(plan, fileOfSlice(saved->slice), progress)));
        return true;
    }

    Result<void> convertArray()
    {
        Device& device = m_context.device;
        Progress& progress = m_context.progress;
        ImportPlan loading = TB_TRY(planImport(m_job.input, device.limits()));
        TB_TRY(settleFormat(loading, progress));
        LoadedArray loaded = TB_TRY(runImport(loading, device, progress));
        m_done.notes = std::move(loaded.notes);
        Document document(std::move(loaded.texture), nullptr);
        TB_TRY(edit(document, device));
        const ExportPlan plan = TB_TRY(planExport(document.texture(), m_job.output, device, progress));
        TB_TRY(settle(plan));
        addUp(m_done.notes, TB_TRY(runExport(plan, document.texture(), device, progress)));
        return {};
    }

    const Conversion& m_job;
    const FileContext& m_context;
    Converted m_done;
};

} // namespace

Result<Converted> runConversion(const Conversion& conversion, const FileContext& context)
{
    return Converter(conversion, context).run();
}

} // namespace tb
