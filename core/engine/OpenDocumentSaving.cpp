// How an OpenDocument is saved, and what then counts as its source.

#include "engine/OpenDocument.h"

#include "base/FileNameText.h"
#include "engine/EngineParts.h"
#include "engine/Origins.h"
#include "export/Export.h"
#include "import/ImportPlan.h"

namespace tb {

namespace {

bool reopensAlike(const Descriptor& descriptor, const ExportPlan& plan)
{
    if (plan.tensor)
        return plan.tensor->keepsType;
    return plan.files.size() == 1 && !plan.layout && !plan.files.front().grid && !plan.changesBits &&
           (plan.encoder->holds == Encoder::Holds::WholeArray ||
            (descriptor.shape() == Shape::TwoD && plan.files.front().descriptor.format == descriptor.format));
}

/// What makes the array again from the files of a save that loses nothing.
ImportRequest requestForSaved(const Texture& texture, const ExportPlan& plan)
{
    const Descriptor& descriptor = texture.descriptor();
    ImportRequest request;
    std::ranges::transform(plan.files, std::back_inserter(request.inputs), &ExportedFile::path);
    if (plan.tensor && texture.tensor) {
        request.keepsTensor = true;
        request.reading.entry = plan.tensor->carriesEntries ? texture.tensor->entry : "";
        request.reading.slice = {.axes = texture.tensor->slicing.axes, .part = texture.tensor->slicing.part};
    }
    if (plan.tensor || reopensAlike(descriptor, plan))
        return request;
    request.shape = descriptor.shape();
    request.layout = plan.layout;
    if (request.shape == Shape::ThreeD || request.shape == Shape::TwoDLayered)
        request.grid = plan.files.front().grid.value_or(kWholePicture);
    if (!plan.changesBits) {
        request.format = descriptor.format;
        request.content = plan.tags.content;
        request.colorSpace = plan.tags.transfer;
        request.keepValues = true;
    }
    return request;
}

bool givesSameTags(const ImportRequest& request, const Texture& texture, const Limits& limits)
{
    const Result<ImportPlan> plan = planImport(request, limits);
    Tags tags = texture.tags;
    if (plan)
        tags.source = plan->tags.source;
    return plan && plan->tags == tags;
}

/// Whether one of the files is an input, or lies in one or in its subfolder.
bool writesInto(const std::vector<Path>& files, const std::vector<Path>& inputs)
{
    const auto isWithin = [](const Path& file, const Path& input) {
        std::error_code ignored;
        const Path folder = weakly_canonical(absolute(file, ignored), ignored).parent_path();
        return equivalent(file, input, ignored) || equivalent(folder, input, ignored) ||
               equivalent(folder.parent_path(), input, ignored);
    };
    return std::ranges::find_first_of(files, inputs, isWithin) != files.end();
}

} // namespace

void OpenDocument::noteOverwritten(const std::vector<Path>& files)
{
    const auto isSame = [](const Path& a, const Path& b) {
        std::error_code ignored;
        return absolute(a, ignored).lexically_normal() == absolute(b, ignored).lexically_normal();
    };

    if (std::ranges::find_first_of(files, m_savedFiles, isSame) == files.end())
        return;
    m_savedVersion = kNoVersion;
    m_savedFiles.clear();
    m_autosave.startAfresh();
}

void OpenDocument::noteEntrySaved(const Path& file, const std::string& entry)
{
    const std::optional<ArraySource> source = storableSource();
    if (!texture().tensor || texture().tensor->entry == entry || !m_watchesSource ||
        m_seenFingerprint != m_fingerprint || !writesInto({file}, inputsOf(source)))
        return;
    m_fingerprint = m_seenFingerprint = fingerprintOf(*source);
    watchSource(m_fingerprint);
    if (isModified())
        m_autosave.startAfresh();
    publish();
}

void OpenDocument::save(const ExportPlan& plan, const ReplyTo<Notes>& reply)
{
    const ImportRequest source = requestForSaved(texture(), plan);
    const bool isExact = reopensAlike(texture().descriptor(), plan);
    const bool keepsTexels =
        std::ranges::all_of(plan.losses, [](const Loss& loss) { return loss.kind == Loss::Kind::Metadata; });
    struct Saved {
        Notes notes;
        std::optional<std::uint64_t> fingerprint; ///< Empty until the files are written.
        bool hasSameTags = false;
        bool touchesSource = false;
        std::optional<std::uint64_t> fingerprintOfSource;
    };
    const auto saved = std::make_shared<Saved>();
    const auto write = [=, texture = texture(), before = storableSource()](Device& device, Progress& progress) {
        return runExport(plan, texture, device, progress).map([&](const Notes& notes) {
            *saved = {notes, fingerprintOf(source), isExact && givesSameTags(source, texture, device.limits()),
                      writesInto(writtenPaths(plan), inputsOf(before)),
                      before ? std::optional(fingerprintOf(*before)) : std::nullopt};
        });
    };
    const auto adopt = [=, this, version = version()] {
        if (plan.tensor && plan.tensor->carriesEntries && plan.replacesSource && texture().tensor) {
            for (const auto& [id, other] : m_parts.documents)
                other->noteEntrySaved(plan.files.front().path, texture().tensor->entry);
        }
        if (keepsTexels) {
            adoptSource(ArraySource(source), saved->fingerprint, isExact ? version : kNoVersion);
            m_sourceDiffers = !saved->hasSameTags;
            m_savedVersion = version;
            m_savedFiles = writtenPaths(plan);
            if (source.inputs.size() == 1 && source.reading.entry.empty())
                suggestName(fileNameToText(source.inputs.front().filename().string()));
            watchSource(m_fingerprint);
        } else {
            noteOverwritten(writtenPaths(plan));
            // Our own save over the source is nothing to reload.
            if (m_watchesSource && saved->touchesSource)
                watchSource(std::nullopt);
            if (saved->touchesSource)
                noteFilesSeen(saved->fingerprintOfSource);
        }
        publish();
    };
    const JobId job = m_parts.jobs.post(m_commands.worker(), "Saving " + m_name, write,
                                        [=, guard = QPointer(this)](const Result<void>& outcome) {
                                            if (outcome && guard)
                                                adopt();
                                            reply(outcome.map([&] { return saved->notes; }));
                                        });
    m_parts.jobs.credit(job, m_id);
    if (!keepsTexels || !m_commands.isIdle())
        return;
    m_commands.post({}, [source, saved](Document& document, Device& device, Progress& progress) -> Result<void> {
        if (!saved->fingerprint)
            return {};
        Derivation loading = derivationFrom(ArraySource(source), saved->fingerprint);
        loading.name += " as it was saved";
        return document.noteSaved(std::move(loading), device, progress);
    });
}

} // namespace tb
