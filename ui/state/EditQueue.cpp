#include "ui/state/EditQueue.h"

#include "ui/widgets/QtText.h"

namespace tb::ui {

EditQueue::EditQueue(Texture texture, std::shared_ptr<SpillStore> store, DeviceWorker& worker, Devices& devices,
                     Jobs& jobs)
    : m_document(std::make_shared<Document>(std::move(texture), std::move(store))), m_state(m_document->state()),
      m_worker(&worker), m_devices(devices), m_jobs(jobs)
{
}

EditQueue::~EditQueue()
{
    if (m_progress)
        m_progress->cancel();
    m_state = {};
    release(*m_worker, std::move(m_document));
}

void EditQueue::release(DeviceWorker& worker, std::shared_ptr<void> held)
{
    m_jobs.attempt(
        worker, {}, nullptr,
        [box = std::make_shared<std::shared_ptr<void>>(std::move(held))](Device&, Progress&) {
            box->reset();
            return Result<void>();
        },
        [](const Result<void>&) {});
}

void EditQueue::enqueue(std::function<void()> command)
{
    m_waiting.push_back(std::move(command));
    if (!std::exchange(m_running, true)) {
        Q_EMIT queued();
        runNext();
    }
}

void EditQueue::runNext()
{
    const std::function<void()> command = std::move(m_waiting.front());
    m_waiting.pop_front();
    command();
}

/// Every command ends in exactly one call of this.
void EditQueue::run(DeviceWorker& worker, const QString& title, const Work& work, const Ending& ending)
{
    struct Outcome {
        Result<Notes> notes;
        DocumentState state;
        Regions written;
    };
    const auto job = [document = m_document, work](Device& device, Progress& progress) {
        Result<Notes> notes = work(*document, device, progress);
        return Result<Outcome>({std::move(notes), document->state(), document->takeWritten()});
    };
    m_progress = m_jobs.attempt(worker, title, this, job, [this, &worker, ending](auto outcome) {
        const Result<Notes> notes = outcome ? outcome->notes : Failure(outcome.error());
        DeviceWorker& previous = *m_worker;
        auto before =
            std::make_shared<DocumentState>(outcome ? std::exchange(m_state, std::move(outcome->state)) : m_state);
        const bool isReplaced = before->texture.array != m_state.texture.array;
        m_worker = isReplaced ? &worker : m_worker;
        if (ending)
            ending(notes);
        if (notes)
            Q_EMIT noted(*notes);
        else if (notes.error().kind != ErrorKind::HistoryFull || !ending)
            Q_EMIT m_jobs.failed(notes.error());
        m_running = !m_waiting.empty();
        const bool goesOn = m_running;
        Q_EMIT ended(*before, outcome ? outcome->written : Regions());
        if (isReplaced)
            release(previous, std::move(before));
        if (goesOn)
            runNext();
    });
}

void EditQueue::apply(const Edit& edit, Manner manner, const std::function<void()>& done)
{
    enqueue([=, this] {
        run(
            *m_worker, manner == Manner::Quiet ? QString() : toQt(edit.name),
            [=](Document& document, Device& device, Progress& progress) {
                return manner == Manner::ForGood ? document.applyForGood(edit, device, progress)
                                                 : document.apply(edit, device, progress);
            },
            [=, this](const Result<Notes>& result) {
                if (result && done)
                    done();
                else if (!result && result.error().kind == ErrorKind::HistoryFull)
                    Q_EMIT refusedForRoom(edit, result.error());
            });
    });
}

void EditQueue::stepToward(size_t position)
{
    position = std::min(position, m_state.steps.size());
    if (position == m_state.position)
        return run(*m_worker, {}, [](Document&, Device&, Progress&) { return Notes{}; });
    const bool isUndo = position < m_state.position;
    const DocumentState::Step& step = m_state.steps[m_state.position - (isUndo ? 1 : 0)];
    const Ending goOn = [this, position](const Result<Notes>& result) {
        if (result && m_state.position != position)
            m_waiting.emplace_front([this, position] { stepToward(position); });
        else if (!result && result.error().kind == ErrorKind::HistoryFull)
            Q_EMIT m_jobs.failed(result.error());
    };
    if (!step.otherDevice.empty())
        return move(step.otherDevice, isUndo ? Document::Move::Undone : Document::Move::Redone, goOn);
    run(
        *m_worker, (isUndo ? tr("Undoing %1") : tr("Redoing %1")).arg(toQt(step.name)),
        [isUndo](Document& document, Device& device, Progress& progress) {
            return (isUndo ? document.undo(device, progress) : document.redo(device, progress)).map([] {
                return Notes{};
            });
        },
        goOn);
}

void EditQueue::goTo(size_t position)
{
    enqueue([this, position] { stepToward(position); });
}

void EditQueue::undo()
{
    enqueue([this] { stepToward(std::max<size_t>(m_state.position, 1) - 1); });
}

void EditQueue::redo()
{
    enqueue([this] { stepToward(m_state.position + 1); });
}

void EditQueue::moveTo(const std::string& deviceId)
{
    enqueue([this, deviceId] { move(deviceId, Document::Move::New, {}); });
}

void EditQueue::move(const std::string& deviceId, Document::Move move, const Ending& ending)
{
    const QString title = tr("Moving to %1").arg(toQt(deviceId));
    const auto giveUp = [=, this](const Error& error) {
        run(*m_worker, {}, [error](Document&, Device&, Progress&) { return Failure(error); }, ending);
    };
    m_devices.open(deviceId, this, [=, this](const Result<DeviceWorker*>& target) {
        if (!target)
            return giveUp(target.error());
        if (const std::string from = m_worker->info().id; (*target)->hasPeerAccess(from))
            return run(
                **target, title,
                [from, move](Document& document, Device& device, Progress&) {
                    return document.arriveFromPeer(from, move, device).map([] { return Notes{}; });
                },
                ending);
        m_progress = m_jobs.attempt(
            *m_worker, title, this,
            [document = m_document](Device& device, Progress& progress) { return document->depart(device, progress); },
            [=, this](const Result<Snapshot>& snapshot) {
                if (!snapshot)
                    return giveUp(snapshot.error());
                run(
                    **target, title,
                    [snapshot, move, from = m_worker->info().id](Document& document, Device& device, Progress&) {
                        return document.arrive(*snapshot, from, move, device).map([] { return Notes{}; });
                    },
                    ending);
            });
    });
}

} // namespace tb::ui
