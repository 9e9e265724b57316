#include "document/Document.h"
#include <algorithm>

namespace tb {
namespace {

std::shared_ptr<const std::vector<Edit>> withOneMore(const std::vector<Edit>* edits, const Edit& edit)
{
    const auto all = std::make_shared<std::vector<Edit>>(edits != nullptr ? *edits : std::vector<Edit>());
    all->push_back(edit);
    return all;
}

/// Adds an edit that has been applied to the derivation of its step, which is empty unless a stroke goes on.
Derivation extended(Derivation derivation, const Edit& edit, const Tags& before, const Descriptor& after,
                    const InputLog& inputs)
{
    derivation.name = edit.name();
    derivation.startsAfresh = edit.replay() == Replay::FromNothing;
    if (edit.replay() == Replay::Impossible)
        derivation.whyNotRepeatable = "the CPU device cannot run it";
    else
        derivation.edits = withOneMore(derivation.edits.get(), edit);
    derivation.inputs.insert(derivation.inputs.end(), inputs.stamps().begin(), inputs.stamps().end());
    if (derivation.startsAfresh && !derivation.inputs.empty())
        derivation.name = "reloading " + derivation.inputs.front().names;
    derivation.tagsBefore = before;
    derivation.descriptor = after;
    derivation.checksums = nullptr;
    derivation.saved = nullptr;
    return derivation;
}

} // namespace

Document::Document(Texture texture, std::shared_ptr<SpillStore> store, Derivation origin)
    : m_texture(std::move(texture)), m_store(std::move(store))
{
    origin.startsAfresh = true;
    origin.descriptor = m_texture.descriptor();
    m_beforeHistory.push_back(std::move(origin));
}

DocumentState Document::state() const
{
    DocumentState state{{{}, m_position, m_version}, m_texture, lacksChecksums()};
    for (const Step& step : m_steps) {
        size_t bytes = step.pageBytes;
        for (const Patch& patch : step.whole ? step.whole->patches : step.patches)
            bytes += patch.bytes->size();
        state.steps.push_back({step.name, bytes, step.device, step.edits, step.layerMoves, step.slice});
    }
    return state;
}

void Document::push(Step step)
{
    m_steps.resize(m_position);
    m_steps.push_back(std::move(step));
    ++m_position;
}

Result<Notes> Document::apply(const Edit& edit, Device& device, Progress& progress, UndoPolicy undoPolicy)
{
    const bool keepsUndo = undoPolicy == UndoPolicy::Keep;
    if (m_texture.tensor)
        return applyToTensor(edit, device, progress, keepsUndo && m_store);
    Change change(m_texture, keepsUndo ? m_store.get() : nullptr, device, progress);
    Step step{edit.name(), m_version};
    if (keepsUndo && edit.stroke() != 0 && edit.stroke() == m_openStroke) {
        step = std::move(m_steps.back());
        m_steps.resize(--m_position);
        change.m_patches = std::move(step.patches);
        change.m_keptTiles = std::move(m_strokeTiles);
    }
    return run(edit, change, std::move(step));
}

Result<Notes> Document::run(const Edit& edit, Change& change, Step step)
{
    m_openStroke = 0;
    const bool keepsHistory = change.m_store != nullptr;
    if (m_foreign)
        m_foreign->checksums = nullptr;
    InputLog inputs;
    const auto attempt = [&]() -> Result<void> {
        change.progress().beginStage({});
        TB_TRY(change.progress().check());
        TB_TRY(edit.apply(change));
        if (keepsHistory && change.m_texture.array != m_texture.array)
            step.whole = TB_TRY(takeSnapshot(m_texture, *m_store, change.device(), change.progress()));
        return {};
    };
    Result<void> done = catchingBadAlloc(attempt);
    m_written.insert(m_written.end(), change.m_written.begin(), change.m_written.end());
    step.derivation = extended(std::move(step.derivation), edit, m_texture.tags,
                               (done ? change.m_texture : m_texture).descriptor(), inputs);
    if (!keepsHistory && (done || change.m_mayHaveWritten)) {
        // Even a failure may have written texels that the older steps know nothing of.
        if (!done) {
            step.derivation.edits = nullptr;
            step.derivation.whyNotRepeatable = "it stopped part of the way";
        }
        endHistory(step.derivation);
        m_version = ++m_lastVersion;
    } else if (!done) {
        m_version = step.version;
        std::ranges::transform(change.m_patches, std::back_inserter(m_written), &Patch::region);
        TB_TRY(
            attempting("take back the failed edit", writePatches(*m_texture.array, change.m_patches, change.device())));
    }
    TB_TRY(attempting(toLower(edit.name()), std::move(done)));
    if (!step.whole && !step.tags && change.m_texture.tags != m_texture.tags)
        step.tags = m_texture.tags;
    if (keepsHistory && (step.whole || step.tags || !change.m_patches.empty())) {
        step.patches = std::move(change.m_patches);
        step.edits = withOneMore(step.edits.get(), edit.forHistory());
        step.layerMoves = change.m_layerMoves;
        push(std::move(step));
        m_version = ++m_lastVersion;
        m_openStroke = edit.stroke();
        m_strokeTiles = std::move(change.m_keptTiles);
    }
    m_texture = change.m_texture;
    return std::move(change.m_notes);
}

Result<void> Document::exchange(Step& step, Device& device, Progress& progress)
{
    m_openStroke = 0;
    if (m_foreign)
        m_foreign->checksums = nullptr;
    if (!step.device.empty())
        return fail(ErrorKind::BadArgument, "This step moves the array to {}.", step.device);
    if (step.whole) {
        Snapshot present = TB_TRY(takeSnapshot(m_texture, *m_store, device, progress));
        m_texture = TB_TRY(restoreSnapshot(*step.whole, device));
        m_resident.keepOnlyFor(m_texture.tensor);
        step.whole = std::move(present);
    } else {
        Regions regions;
        std::ranges::transform(step.patches, std::back_inserter(regions), &Patch::region);
        Patches present = TB_TRY(readPatches(*m_texture.array, regions, *m_store, device, progress));
        m_written.insert(m_written.end(), regions.begin(), regions.end());
        if (auto written = writePatches(*m_texture.array, step.patches, device); !written) {
            TB_TRY(writePatches(*m_texture.array, present, device));
            return written;
        }
        step.patches = std::move(present);
        if (step.tags)
            std::swap(m_texture.tags, *step.tags);
    }
    std::swap(m_version, step.version);
    return {};
}

Result<void> Document::undo(Device& device, Progress& progress)
{
    if (m_position > 0) {
        TB_TRY(attempting("undo", exchange(m_steps[m_position - 1], device, progress)));
        --m_position;
    }
    return {};
}

Result<void> Document::redo(Device& device, Progress& progress)
{
    if (m_position < m_steps.size()) {
        TB_TRY(attempting("redo", exchange(m_steps[m_position], device, progress)));
        ++m_position;
    }
    return {};
}

Result<Snapshot> Document::depart(Device& from, Progress& progress) const
{
    return attempting("move the array", takeSnapshot(m_texture, *m_store, from, progress));
}

Result<void> Document::arrive(const Snapshot& snapshot, const std::string& fromId, Move move, Device& to)
{
    m_texture = TB_TRY(restoreSnapshot(snapshot, to));
    recordMove(fromId, move, to);
    return {};
}

Result<void> Document::arriveFromPeer(const std::string& fromId, Move move, Device& to)
{
    const ArrayPtr array = TB_TRY(to.create(m_texture.descriptor()));
    for (const Region& level : wholeArray(array->descriptor()))
        TB_TRY(to.copyFromPeer(fromId, {m_texture.array.get(), level}, {array.get(), level}));
    m_texture.array = array;
    recordMove(fromId, move, to);
    return {};
}

void Document::recordMove(const std::string& fromId, Move move, const Device& to)
{
    m_openStroke = 0;
    m_resident = {};
    if (move == Move::New)
        push({fmt::format("Move to {}", to.info().id), m_version, {}, {}, fromId});
    else
        m_steps[move == Move::Undone ? --m_position : m_position++].device = fromId;
}

} // namespace tb
