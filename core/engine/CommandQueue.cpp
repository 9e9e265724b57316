#include "engine/CommandQueue.h"

#include "engine/EngineParts.h"
#include "engine/Origins.h"

namespace tb {
namespace {

Result<Notes> withoutNotes(const Result<void>& outcome)
{
    return outcome.map([] { return Notes(); });
}

} // namespace

CommandQueue::CommandQueue(OpenDocument& owner, Texture texture, Derivation origin, DeviceWorker& worker)
    : m_owner(owner),
      m_document(std::make_shared<Document>(std::move(texture), owner.parts().store, std::move(origin))),
      m_state(m_document->state()), m_worker(&worker)
{
}

CommandQueue::~CommandQueue()
{
    m_owner.parts().jobs.cancel(m_job);
    m_owner.parts().jobs.cancel(m_checksumJob);
    m_state = {};
    m_owner.parts().jobs.release(*m_worker, std::move(m_document));
}

bool CommandQueue::isEditing() const
{
    return std::ranges::any_of(m_commands, [](const Queued& queued) {
        return !std::holds_alternative<Reslice>(queued.command) && !std::holds_alternative<ShowVersion>(queued.command);
    });
}

void CommandQueue::add(Command command, ReplyTo<Notes> reply)
{
    const bool wasEditing = isEditing();
    m_commands.push_back({std::move(command), std::move(reply)});
    const bool isFirst = m_commands.size() == 1;
    if (!wasEditing)
        m_owner.noteBusy();
    if (isFirst)
        startNext();
}

JobId CommandQueue::post(const std::string& title, DocumentJob job, std::function<void(const Result<void>&)> done)
{
    const auto work = [document = m_document, job = std::move(job)](Device& device, Progress& progress) {
        return job(*document, device, progress);
    };
    return m_owner.parts().jobs.post(*m_worker, title, work, std::move(done));
}

void CommandQueue::takeChecksums()
{
    if (!m_state.lacksChecksums && !m_hasForeignWrite)
        return;
    // If this fails, a verification that needs the checksums says so.
    m_checksumJob = post({}, [isForeign = std::exchange(m_hasForeignWrite, false)](Document& document, Device& device,
                                                                                   Progress& progress) {
        if (isForeign)
            document.noteForeignWrite();
        return document.takeChecksums(device, progress);
    });
}

void CommandQueue::noteForeignWrite()
{
    m_hasForeignWrite = true;
    if (isIdle())
        takeChecksums();
}

void CommandQueue::startNext()
{
    std::visit([this](const auto& command) { start(command); }, m_commands.front().command);
}

void CommandQueue::run(DeviceWorker& worker, const std::string& title, Work work, std::function<void()> succeeded)
{
    struct Outcome {
        Notes notes;
        std::optional<DocumentState> state;
        Regions written;
    };
    const auto outcome = std::make_shared<Outcome>();
    const auto job = [document = m_document, work = std::move(work), outcome](Device& device, Progress& progress) {
        const Result<Notes> notes = work(*document, device, progress);
        *outcome = {notes.value_or(Notes()), document->state(), document->takeWritten()};
        return notes.map([](const Notes&) {});
    };
    const auto done = [this, guard = QPointer(this), &worker, outcome,
                       succeeded = std::move(succeeded)](const Result<void>& result) {
        if (!guard)
            return;
        auto before = std::make_shared<DocumentState>(m_state);
        m_state = std::exchange(outcome->state, std::nullopt).value_or(m_state);
        const bool isReplaced = before->texture.array != m_state.texture.array;
        DeviceWorker& previous = *std::exchange(m_worker, isReplaced ? &worker : m_worker);
        JobRunner& jobs = m_owner.parts().jobs;
        if (result && succeeded)
            succeeded();
        takeChecksums();
        finish(*before, outcome->written, result.map([&] { return outcome->notes; }));
        if (isReplaced)
            jobs.release(previous, std::move(before));
    };
    m_job = m_owner.parts().jobs.post(worker, title, job, done);
    m_owner.parts().jobs.credit(m_job, m_owner.id());
}

void CommandQueue::finish(const DocumentState& before, const Regions& written, const Result<Notes>& outcome)
{
    const Queued ended = m_commands.front();
    const auto* goTo = std::get_if<GoToStep>(&ended.command);
    const bool hasMoreSteps =
        outcome && goTo != nullptr && m_state.position != std::min(goTo->position, m_state.steps.size());
    if (!hasMoreSteps)
        m_commands.pop_front();
    if (!outcome && std::holds_alternative<Reload>(ended.command) && !m_owner.fingerprint())
        m_owner.noteReloadFailed();
    const auto* edit = std::get_if<ApplyEdit>(&ended.command);

    // Whoever hears of the end may add a command, which starts by itself on an empty queue, or close the array.
    const bool goesOn = !m_commands.empty();
    const QPointer guard(this);
    m_owner.noteCommandEnded(before, written, edit != nullptr && edit->isQuiet);
    if (!hasMoreSteps)
        ended.reply(outcome);
    if (guard && goesOn)
        startNext();
}

void CommandQueue::giveUp(const Error& error)
{
    run(*m_worker, {}, [error](Document&, Device&, Progress&) { return Failure(error); });
}

void CommandQueue::start(const ApplyEdit& apply)
{
    run(*m_worker, apply.isQuiet ? "" : apply.edit.name(),
        [apply](Document& document, Device& device, Progress& progress) {
            return document.apply(apply.edit, device, progress, apply.undo);
        });
}

void CommandQueue::start(const RunKernel& kernel)
{
    const Result<KernelEdit> edit = kernelEdit(kernel, m_owner.parts());
    if (!edit)
        return giveUp(edit.error());
    run(*m_worker, edit->name(),
        [edit, undo = kernel.undo, report = m_owner.parts().reporter()](Document& document, Device& device,
                                                                        Progress& progress) {
            Result<Notes> notes = document.apply(*edit, device, progress, undo);
            report(*edit->report);
            return notes;
        });
}

void CommandQueue::start(const Reload& reload)
{
    const bool hasHistory = !m_state.steps.empty() || m_owner.isModified();
    const UndoPolicy undo = hasHistory ? reload.undo : UndoPolicy::Discard;
    const std::shared_ptr<const KeptSource> source = m_owner.source();
    const auto fingerprint = std::make_shared<std::optional<std::uint64_t>>();
    const auto work = [=](Document& document, Device& device, Progress& progress) {
        *fingerprint = fingerprintOfKept(*source);
        return document.apply(ReloadEdit{*source}, device, progress, undo);
    };
    run(*m_worker, "Reload", work, [=, this] {
        // A save that has ended meanwhile has given the array another source.
        if (source == m_owner.source())
            m_owner.noteReloaded(*fingerprint, m_state.version);
    });
}

void CommandQueue::start(const ShowVersion& show)
{
    if ((!m_state.steps.empty() || m_owner.isModified()) && !show.dropsHistory)
        return giveUp({ErrorKind::BadArgument, m_owner.name() + " has edits, and stays as it is."});
    const KeptSource source = std::visit([](const auto& each) { return KeptSource(each); }, show.source);
    const auto* before = std::get_if<ShownPtr>(m_owner.source().get());
    const auto* after = std::get_if<ShownPtr>(&source);
    const bool hasOtherAxes =
        before != nullptr && after != nullptr && (*before)->settings.axes != (*after)->settings.axes;
    const auto work = [edit = ReloadEdit{source, !hasOtherAxes}](Document& document, Device& device,
                                                                 Progress& progress) {
        return document.apply(edit, device, progress, UndoPolicy::Discard);
    };
    run(*m_worker, after != nullptr ? "" : "Loading " + m_owner.name(), work, [this, source] {
        m_owner.parts().watcher.forget(m_owner.id());
        m_owner.adoptSource(source, std::nullopt, m_state.version);
    });
}

void CommandQueue::start(const Reslice& reslice)
{
    // Only the first has to read the tensor.
    const TensorSlicePtr& slice = m_state.texture.tensor;
    const bool isQuick = slice && (slice->tensor.isHeld() || slice->tensor.info().bytes() < 64 * kMiB);
    run(*m_worker, isQuick ? "" : "Slicing", [reslice](Document& document, Device& device, Progress& progress) {
        return withoutNotes(document.reslice(reslice.slicing, device, progress));
    });
}

void CommandQueue::start(const GoToStep& goTo)
{
    const size_t position = std::min(goTo.position, m_state.steps.size());
    if (position == m_state.position)
        return run(*m_worker, {}, [](Document&, Device&, Progress&) { return Notes(); });
    const bool isUndo = position < m_state.position;
    const HistoryStep& step = m_state.steps[m_state.position - (isUndo ? 1 : 0)];
    if (!step.otherDevice.empty())
        return move(step.otherDevice, isUndo ? Document::Move::Undone : Document::Move::Redone);
    run(*m_worker, (isUndo ? "Undoing " : "Redoing ") + step.name,
        [isUndo](Document& document, Device& device, Progress& progress) {
            return withoutNotes(isUndo ? document.undo(device, progress) : document.redo(device, progress));
        });
}

void CommandQueue::start(Undo /*undo*/)
{
    start(GoToStep{std::max<size_t>(m_state.position, 1) - 1});
}

void CommandQueue::start(Redo /*redo*/)
{
    start(GoToStep{m_state.position + 1});
}

void CommandQueue::start(const MoveToDevice& moveTo)
{
    move(moveTo.device, Document::Move::New);
}

void CommandQueue::move(const std::string& device, Document::Move move)
{
    const std::string title = "Moving to " + device;
    const std::string from = m_worker->info().id;
    m_owner.parts().devices.open(device, [=, this, guard = QPointer(this)](const Result<DeviceWorker*>& target) {
        if (!guard)
            return;
        if (!target)
            return giveUp(target.error());
        const bool isPeer = (*target)->hasPeerAccess(from);
        const auto snapshot = std::make_shared<Snapshot>();
        // A peer needs no snapshot, but it too must wait for the jobs on this device that use the document.
        const auto depart = [=](Document& document, Device& source, Progress& progress) -> Result<void> {
            if (!isPeer)
                *snapshot = TB_TRY(document.depart(source, progress));
            return {};
        };
        m_job = post(title, depart, [=, this](const Result<void>& departed) {
            if (!guard)
                return;
            if (!departed)
                return giveUp(departed.error());
            run(**target, title, [=](Document& document, Device& to, Progress&) {
                return withoutNotes(isPeer ? document.arriveFromPeer(from, move, to)
                                           : document.arrive(*snapshot, from, move, to));
            });
        });
    });
}

} // namespace tb
