// The members of Document for an array that shows a slice of a tensor. A tensor never changes, so a step of the history
// keeps only the one from before it.

#include "document/Document.h"
#include "document/WriteBack.h"

namespace tb {
namespace {

/// Makes the array anew from a slice, which the host gathers.
struct ShowSliceEdit {
    TensorSlicePtr slice;
    Tags tags;
    static constexpr Replay kReplay = Replay::FromNothing;

    std::string name() const { return "Gather"; }
    Result<void> apply(Change& change) const
    {
        change.replace(TB_TRY(showSlice(*slice, tags, change.device(), change.progress())));
        return {};
    }
};

bool isUnchanged(const Texture& before, const Texture& after)
{
    return after.tensor && after.tags == before.tags &&
           after.tensor->tensor.pagesChangedSince(before.tensor->tensor) == std::vector<size_t>();
}

} // namespace

Result<void> Document::reslice(const Slicing& slicing, Device& device, Progress& progress)
{
    if (!m_texture.tensor)
        return fail(ErrorKind::BadArgument, "The array is no slice of a tensor.");
    m_openStroke = 0;
    progress.beginStage("Reading the tensor");
    m_texture = TB_TRY(attempting("take the slice", resliced(m_texture, slicing, device, progress, &m_resident)));
    return {};
}

Result<void> Document::editTensor(const Edit& edit, Change& change)
{
    Progress& progress = change.progress();
    progress.beginStage({});
    TB_TRY(progress.check());
    // Edits must outlast a change of the file.
    if (edit.replay() != Replay::FromNothing) {
        TensorSlice held = *m_texture.tensor;
        held.tensor = TB_TRY(held.tensor.inMemory(progress));
        change.m_texture.tensor = m_texture.tensor = std::make_shared<const TensorSlice>(held);
    }
    TB_TRY(edit.apply(change));
    const TensorSlicePtr& own = change.m_texture.tensor;
    if (edit.replay() == Replay::FromNothing || (own && own != m_texture.tensor))
        return {};
    TB_TRY(writeBack(m_texture, change.m_written, change));
    const bool hasRounded = hidesBits(m_texture) && isFloating(m_texture.tensor->tensor.info().type) && own &&
                            own->tensor.pagesChangedSince(m_texture.tensor->tensor) != std::vector<size_t>();
    if (!hasRounded || edit.stroke() != 0)
        return {};
    TB_TRY(checkFloatsSuffice(*m_texture.tensor, progress));
    change.notes().emplace_back("The values that changed were computed in 32 bits.");
    return {};
}

void Document::noteInLastStep(const Edit& edit)
{
    Step& step = m_steps.back();
    auto edits = std::make_shared<std::vector<Edit>>(edit.stroke() != 0 ? *step.edits : std::vector<Edit>());
    edits->push_back(edit.forHistory());
    step.edits = std::move(edits);
    const auto pages =
        m_texture.tensor ? m_texture.tensor->tensor.pagesChangedSince(step.whole->tensor->tensor) : std::nullopt;
    step.pageBytes = pages ? kTensorPageBytes * pages->size() : 0;
}

bool Document::endsWithTensorStep(const std::string& name) const
{
    return m_position > 0 && m_position == m_steps.size() && m_steps.back().name == name && m_steps.back().whole &&
           m_steps.back().whole->tensor;
}

Result<Notes> Document::applyToTensor(const Edit& edit, Device& device, Progress& progress, bool keepsUndo)
{
    // A run of reloads is one step, or a file that keeps changing would fill the memory with its versions.
    const bool reloads = keepsUndo && edit.replay() == Replay::FromNothing;
    const bool goesOn = reloads ? endsWithTensorStep(edit.name())
                                : keepsUndo && edit.stroke() != 0 && edit.stroke() == std::exchange(m_openStroke, 0);
    Derivation derivation{
        .name = edit.name(), .whyNotRepeatable = "it began with a slice of a tensor", .startsAfresh = true};
    // The history may be what has filled the memory.
    if (!keepsUndo && !m_steps.empty())
        endHistory(derivation);
    Change change(m_texture, nullptr, device, progress);
    if (const Result<void> done = catchingBadAlloc([&] { return editTensor(edit, change); }); !done) {
        Progress unseen;
        for (const Region& region : change.m_written) {
            if (checkRegion(m_texture.descriptor(), region))
                TB_TRY(attempting("take back the failed edit",
                                  uploadSlice(*m_texture.tensor, {m_texture.array.get(), region}, device, unseen)));
        }
        TB_TRY(attempting(toLower(edit.name()), done));
    }

    const Texture before = std::exchange(m_texture, change.m_texture);
    m_resident.keepOnlyFor(m_texture.tensor);
    m_openStroke = goesOn ? edit.stroke() : 0;
    if (isUnchanged(before, m_texture))
        return std::move(change.m_notes);
    derivation.descriptor = m_texture.descriptor();
    if (!keepsUndo) {
        endHistory(derivation);
    } else {
        if (!goesOn)
            push({.name = edit.name(),
                  .version = m_version,
                  .whole = Snapshot{before.descriptor(), before.tags, {}, before.tensor},
                  .derivation = derivation,
                  .layerMoves = change.m_layerMoves,
                  .slice = std::make_shared<const SliceInfo>(before.tensor->info())});
        noteInLastStep(edit);
        m_openStroke = edit.stroke();
    }
    m_version = ++m_lastVersion;
    return std::move(change.m_notes);
}

Lineage Document::lineageOfSlice() const
{
    const auto edits =
        std::make_shared<const std::vector<Edit>>(1, Edit(ShowSliceEdit{m_texture.tensor, m_texture.tags}));
    return {{{.name = "gathering the slice from the tensor",
              .edits = edits,
              .startsAfresh = true,
              .descriptor = m_texture.descriptor()}}};
}

} // namespace tb
