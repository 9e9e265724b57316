#include "engine/Engine.h"

#include "engine/EngineParts.h"
#include "engine/FirstPicture.h"
#include "engine/Origins.h"
#include "import/ReadAhead.h"
#include "recovery/StoredJson.h"
#include "view/AutoRange.h"

#include <QTimer>

namespace tb {

EngineParts::EngineParts(Engine& owner, Backends backends, std::shared_ptr<SpillStore> spillStore, Path recoveryRoot)
    : engine(owner), store(std::move(spillStore)), jobs(owner, std::bind_front(&DevicePool::noteJobEnded, &devices)),
      devices(owner, jobs, std::move(backends)), recovery(owner, jobs, std::move(recoveryRoot)),
      watcher([this](ArrayId array, std::uint64_t now) { documents.at(array)->noteSourceChanged(now); })
{
}

Result<std::vector<Texture>> EngineParts::textures(const std::vector<ArrayId>& arrays) const
{
    std::vector<Texture> found;
    for (const ArrayId array : arrays) {
        if (!documents.contains(array))
            return fail(ErrorKind::BadArgument, "An array that this needs has been closed.");
        OpenDocument& document = *documents.at(array);
        if (&document.commands().worker() != &documents.at(arrays.front())->commands().worker())
            return fail(ErrorKind::BadArgument, "{} is on another device.", document.name());
        found.push_back(document.texture());
    }
    return found;
}

DeviceWorker& EngineParts::workerOf(const JobTarget& target)
{
    const auto first = documents.find(target.arrays.empty() ? ArrayId::None : target.arrays.front());
    return first != documents.end() ? first->second->commands().worker() : devices.worker(target.device);
}

JobRunner::Work EngineParts::withContext(const JobTarget& target, std::function<Result<void>(JobContext&)> work)
{
    const Result<std::vector<Texture>> arrays = textures(target.arrays);
    return [this, arrays, work = std::move(work)](Device& device, Progress& progress) {
        return arrays.and_then([&](const std::vector<Texture>& held) {
            JobContext context{device, progress, held, *store, devices.backends(), reporter()};
            return work(context);
        });
    };
}

std::shared_ptr<ReadAhead> EngineParts::takeReadAhead(const ArrayOrigin& origin)
{
    const auto* source = std::get_if<ArraySource>(&origin);
    const auto asText = [](const ArraySource& each) { return fieldsToJson(each).dump(0); };
    const bool isSame = readAhead && source != nullptr && asText(*source) == asText(readAhead->request());
    return isSame ? std::exchange(readAhead, nullptr) : nullptr;
}

void EngineParts::dropReadAhead()
{
    if (readAhead)
        jobs.release(devices.worker({}), std::exchange(readAhead, nullptr));
}

std::function<void(const std::any&)> EngineParts::reporter()
{
    return [this](const std::any& report) { jobs.deliver([this, report] { Q_EMIT engine.reported(report); }); };
}

Engine::Engine(Backends backends, std::shared_ptr<SpillStore> store, Path recoveryRoot)
    : m_parts(std::make_unique<EngineParts>(*this, std::move(backends), std::move(store), std::move(recoveryRoot)))
{
    connect(this, &Engine::devicesChanged, this, [this] {
        if (!m_parts->readAhead || devices().isOpening)
            return;
        m_parts->readAhead->noteDeviceReady();
        QTimer::singleShot(std::chrono::seconds(3), this, [this] { m_parts->dropReadAhead(); });
    });
}

Engine::~Engine()
{
    blockSignals(true);
}

const DeviceList& Engine::devices() const
{
    return m_parts->devices.list();
}

void Engine::openDevice(const std::string& id, const ReplyTo<const DeviceState*>& reply)
{
    m_parts->devices.open(id, [this, reply](const Result<DeviceWorker*>& opened) {
        reply(opened.map([this](const DeviceWorker* worker) { return &devices().open.at(worker->info().id); }));
    });
}

void Engine::refreshMemory()
{
    m_parts->devices.refreshMemory();
}

JobId Engine::post(const JobTarget& target, const std::string& title, Job job)
{
    const JobId id =
        m_parts->jobs.post(m_parts->workerOf(target), title, m_parts->withContext(target, std::move(job.work)),
                           std::move(job.finish), title.empty() ? target.arrays : std::vector<ArrayId>());
    return m_parts->jobs.credit(id, target.arrays.empty() ? ArrayId::None : target.arrays.front());
}

void Engine::postUrgent(const JobTarget& target, const QObject* receiver, Job job)
{
    m_parts->jobs.postUrgent(m_parts->workerOf(target), receiver, m_parts->withContext(target, std::move(job.work)),
                             std::move(job.finish));
}

void Engine::cancel(JobId job)
{
    m_parts->jobs.cancel(job);
}

std::optional<JobStatus> Engine::shownJob() const
{
    return m_parts->jobs.shown();
}

bool Engine::isIdle() const
{
    return m_parts->jobs.isIdle();
}

void Engine::readAhead(const ImportRequest& request)
{
    if (devices().isOpening && !m_parts->readAhead)
        m_parts->readAhead = std::make_shared<ReadAhead>(request);
}

JobId Engine::open(const OpenArrayRequest& request, const ReplyTo<OpenedArray>& reply)
{
    const JobTarget target{arraysOf(request.origin), request.device};
    const auto made = std::make_shared<std::pair<CreatedArray, ViewSettings>>();
    const auto make = [made, request,
                       readAhead = m_parts->takeReadAhead(request.origin)](JobContext& context) -> Result<void> {
        FirstPicture picture(context, request.name);
        CreatedArray created = TB_TRY(
            createArray(request.origin, context, readAhead, std::bind_front(&FirstPicture::noteLoaded, &picture)));
        // An array that leaves no room for measuring its range has been made all the same.
        const Result<ViewSettings> view = openingView(created.loaded.texture, context.device, context.progress);
        if (!view && view.error().kind != ErrorKind::OutOfMemory)
            return Failure(view.error());
        made->second = view.value_or(defaultView(created.loaded.texture.descriptor()));
        made->first = std::move(created);
        return {};
    };
    // A sub-buffer shares the bytes that its parent has now, whatever becomes of that document.
    const Result<std::vector<Texture>> read = m_parts->textures(target.arrays);
    const Array* const parent = read && !read->empty() ? read->front().array.get() : nullptr;

    const auto adopt = [=, this, &worker = m_parts->workerOf(target)](const Result<void>& outcome) {
        // An array that nobody will hear of could never be closed.
        if (!outcome || !reply.receiver)
            return reply(outcome.map([] { return OpenedArray(); }));
        auto& [created, view] = *made;
        Derivation derivation = derivationOf(request.origin, created);
        auto owned = std::make_unique<OpenDocument>(*m_parts, request.name, std::move(created.loaded.texture),
                                                    std::move(derivation), worker);
        OpenDocument& document = *m_parts->documents.emplace(owned->id(), std::move(owned)).first->second;
        const auto* journal = std::get_if<FoundJournal>(&request.origin);
        document.adoptSource(std::move(created.source), created.fingerprint, journal != nullptr ? kNoVersion : 0);
        if (request.watchesSource)
            document.watchSource(created.fingerprint);
        if (journal != nullptr)
            document.autosave().resume(*journal);
        if (const auto* part = std::get_if<SubBuffer>(&request.origin))
            document.shareBytesOf(parent, part->offset);
        if (request.isVerifiable)
            document.commands().takeChecksums();
        reply(OpenedArray{document.state(), view, created.loaded.notes, created.fit});
    };
    return m_parts->jobs.credit(post(target, request.title, {make, adopt}), ArrayId::None, request.name);
}

void Engine::send(ArrayId array, Command command, const ReplyTo<Notes>& reply)
{
    m_parts->documents.at(array)->commands().add(std::move(command), reply);
}

void Engine::save(ArrayId array, const ExportPlan& plan, const ReplyTo<Notes>& reply)
{
    m_parts->documents.at(array)->save(plan, reply);
}

void Engine::verify(ArrayId array, const ReplyTo<Verification>& reply)
{
    m_parts->documents.at(array)->verify(reply);
}

LiveRun& Engine::live()
{
    return m_parts->live;
}

void Engine::suggestName(ArrayId array, const std::string& name)
{
    OpenDocument& document = *m_parts->documents.at(array);
    document.suggestName(name);
    document.publish();
}

void Engine::rename(ArrayId array, const std::string& name)
{
    OpenDocument& document = *m_parts->documents.at(array);
    document.rename(name);
    document.publish();
}

void Engine::close(ArrayId array)
{
    if (const auto closed = m_parts->documents.extract(array))
        closed.mapped()->autosave().discard();
    Q_EMIT protectionChanged();
}

Protection Engine::protection() const
{
    Protection worst;
    for (const auto& [id, document] : m_parts->documents)
        worst = std::ranges::max(worst, document->autosave().protection(), {}, &Protection::level);
    return worst;
}

void Engine::discard(const FoundJournal& journal)
{
    m_parts->recovery.post([folder = journal.folder] { removeJournal(folder); });
}

void Engine::saveWorkspace(const Workspace& workspace)
{
    m_parts->recovery.saveWorkspace(workspace);
}

void Engine::quit()
{
    for (const auto& [id, document] : m_parts->documents) {
        if (!document->isOnLostDevice())
            document->autosave().discard();
        document->autosave().stop();
    }
}

} // namespace tb
