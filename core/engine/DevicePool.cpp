#include "engine/DevicePool.h"

#include "device/Pinning.h"

namespace tb {

struct DevicePool::Opened {
    Result<std::unique_ptr<Device>> device;
    Notes notes;
    std::vector<Enumeration> found; ///< For each back end.
};

void DevicePool::open(const std::string& id, const std::function<void(const Result<DeviceWorker*>&)>& ready)
{
    if (const auto known = m_workers.find(id); known != m_workers.end())
        return ready(known->second.get());
    if (m_list.isOpening)
        return ready(fail(ErrorKind::MissingDevice, "Another device is starting. Try again in a moment."));
    m_list.isOpening = true;
    m_opener = std::jthread([this, id, ready] {
        const auto opened = std::make_shared<Opened>();
        opened->device = openDevice(m_backends, id, opened->notes);
        for (const Backend& backend : m_backends)
            opened->found.push_back(backend.enumerate());
        m_jobs.deliver([this, opened, ready] {
            ready(adopt(*opened));
            Q_EMIT m_engine.devicesChanged();
        });
    });
    Q_EMIT m_engine.devicesChanged();
}

Result<DeviceWorker*> DevicePool::adopt(Opened& opened)
{
    m_list.isOpening = false;
    m_list.available.clear();
    m_list.missing.clear();
    for (size_t index = 0; index < m_backends.size(); ++index) {
        const Enumeration& found = opened.found[index];
        m_list.available.insert(m_list.available.end(), found.devices.begin(), found.devices.end());
        if (found.devices.empty())
            m_list.missing[m_backends[index].name] = found.whyNone;
    }
    Q_EMIT m_engine.noted(opened.notes);
    std::unique_ptr<Device> device = TB_TRY(std::move(opened.device));
    const std::string id = device->info().id;
    if (!m_workers.contains(id)) {
        if (const Notes notes = pinningNotes(*device); !notes.empty())
            Q_EMIT m_engine.noted(notes);
        m_list.open[id] = {device->info(), device->limits()};
        m_workers[id] = std::make_unique<DeviceWorker>(std::move(device));
        askForMemory(id);
    }
    return m_workers[id].get();
}

DeviceWorker& DevicePool::worker(const std::string& id)
{
    if (!id.empty())
        return *m_workers.at(id);
    if (Notes ignored; !m_host) {
        m_host = std::make_unique<DeviceWorker>(openDevice(m_backends, "cpu", ignored).value());
        m_jobs.keepOutOfLog(*m_host);
    }
    return *m_host;
}

void DevicePool::noteJobEnded(const DeviceWorker& worker, const Result<void>& outcome)
{
    if (&worker == m_host.get())
        return;
    DeviceState& state = m_list.open.at(worker.info().id);
    state.enabledPeers.clear();
    for (const std::string& peer : state.info.peers) {
        if (worker.hasPeerAccess(peer))
            state.enabledPeers.insert(peer);
    }
    // The job's error says less than the news of a lost context, which it is about to replace on the screen.
    m_repeatsLoss = m_repeatsLoss || (!outcome && outcome.error().kind == ErrorKind::DeviceError);
    askForMemory(state.info.id);
}

void DevicePool::refreshMemory()
{
    for (const auto& [id, state] : m_list.open)
        askForMemory(id);
}

/// Only a device that has lost its context cannot answer.
void DevicePool::askForMemory(const std::string& id)
{
    const auto answer = std::make_shared<std::pair<MemoryUse, bool>>();
    const auto ask = [answer](Device& device, Progress&) {
        return device.memory().map([&](MemoryUse use) { *answer = {use, device.hasArraysWaiting()}; });
    };
    m_jobs.postUrgent(worker(id), this, ask, [this, id, answer](const Result<void>& outcome) {
        DeviceState& state = m_list.open.at(id);
        state.memory = outcome ? std::optional(answer->first) : std::nullopt;
        const bool wasLost = std::exchange(state.isLost, !outcome || answer->second);
        if (!outcome && (std::exchange(m_repeatsLoss, false) || !wasLost))
            Q_EMIT m_engine.deviceLost(id, outcome.error().cause);
        Q_EMIT m_engine.memoryChanged();
    });
}

} // namespace tb
