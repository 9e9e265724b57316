#include "ui/state/Devices.h"

#include "ui/widgets/QtText.h"

namespace tb::ui {

struct Devices::Opened {
    Result<std::unique_ptr<Device>> device;
    Notes notes;
    std::vector<Enumeration> found; ///< For each back end.
};

Devices::Devices(Backends backends, Jobs& jobs) : m_backends(std::move(backends)), m_jobs(jobs)
{
    connect(&jobs, &Jobs::changed, this, &Devices::refreshMemory);
    connect(&jobs, &Jobs::failed, this, [this](const Error& error) {
        // Its message says less than that of a lost context, which it has just replaced.
        m_repeatsLoss = m_repeatsLoss || error.kind == ErrorKind::DeviceError;
        for (const auto& [id, worker] : m_workers)
            askForMemory(*worker);
    });
}

Devices::~Devices() = default;

void Devices::select(const std::string& id)
{
    open(id, this, [this](const Result<DeviceWorker*>& worker) {
        if (worker) {
            m_current = *worker;
            m_memory.reset();
            refreshMemory();
        } else {
            Q_EMIT m_jobs.failed(worker.error());
        }
        Q_EMIT changed();
    });
}

void Devices::open(const std::string& id, QObject* receiver, const Ready& ready)
{
    if (const auto known = m_workers.find(id); known != m_workers.end())
        return ready(known->second.get());
    if (m_opening)
        return ready(failWith(ErrorKind::MissingDevice, tr("Another device is starting. Try again in a moment.")));
    m_opening = true;
    m_opener = std::jthread([this, id, ready, guard = QPointer(this), waiting = QPointer(receiver)] {
        auto opened = std::make_shared<Opened>();
        opened->device = openDevice(m_backends, id, opened->notes);
        for (const Backend& backend : m_backends)
            opened->found.push_back(backend.enumerate());
        m_jobs.deliver([=] {
            if (!guard)
                return;
            const Result<DeviceWorker*> worker = guard->adopt(*opened);
            if (waiting)
                ready(worker);
            Q_EMIT guard->changed();
        });
    });
    Q_EMIT changed();
}

Result<DeviceWorker*> Devices::adopt(Opened& opened)
{
    m_opening = false;
    m_available.clear();
    m_missing.clear();
    for (size_t index = 0; index < m_backends.size(); ++index) {
        const Enumeration& found = opened.found[index];
        m_available.insert(m_available.end(), found.devices.begin(), found.devices.end());
        if (found.devices.empty())
            m_missing.emplace_back(m_backends[index].name, found.whyNone);
    }
    Q_EMIT noted(opened.notes);
    if (!opened.device)
        return Failure(opened.device.error());
    const std::string id = (*opened.device)->info().id;
    (*opened.device)->setTransferListener([this, id](const TransferRecord& transfer) {
        m_jobs.deliver([this, id, transfer] { Q_EMIT transferred(toQt(id), transfer); });
    });
    if (!m_workers.contains(id))
        m_workers[id] = std::make_unique<DeviceWorker>(std::move(*opened.device));
    return m_workers[id].get();
}

void Devices::setPeerAccess(const std::string& id, const std::string& peer, bool enabled)
{
    const auto finish = [this](const Result<void>& outcome) {
        if (!outcome)
            Q_EMIT m_jobs.failed(outcome.error());
        Q_EMIT changed();
    };
    open(id, this, [=, this](const Result<DeviceWorker*>& worker) {
        if (!worker)
            return finish(Failure(worker.error()));
        m_jobs.attempt(
            **worker, {}, this, [=](Device& device, Progress&) { return device.setPeerAccess(peer, enabled); }, finish);
    });
}

void Devices::refreshMemory()
{
    if (m_current != nullptr)
        askForMemory(*m_current);
}

/// Only a lost context cannot answer this.
void Devices::askForMemory(DeviceWorker& worker)
{
    m_jobs.request(
        worker, this, this,
        [](Device& device) {
            return device.memory().map([&](MemoryUse use) { return std::pair(use, device.hasArraysWaiting()); });
        },
        [this, &worker](const Result<std::pair<MemoryUse, bool>>& use) {
            if (use && use->second)
                m_lost.insert(worker.info().id);
            else if (use)
                m_lost.erase(worker.info().id);
            else if (const bool isNews = m_lost.insert(worker.info().id).second;
                     std::exchange(m_repeatsLoss, false) || isNews)
                Q_EMIT lost(toQt(worker.info().id), toQt(use.error().cause));
            if (&worker == m_current) {
                m_memory = use ? std::optional(use->first) : std::nullopt;
                Q_EMIT memoryChanged();
            }
        });
}

} // namespace tb::ui
