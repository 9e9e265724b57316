#pragma once

#include "engine/JobRunner.h"

namespace tb {

/// The machine's devices, each with its thread. They are opened in the background on first use, and stay open.
class DevicePool {
public:
    DevicePool(Engine& engine, JobRunner& jobs, Backends backends)
        : m_engine(engine), m_jobs(jobs), m_backends(std::move(backends))
    {
    }

    const DeviceList& list() const { return m_list; }
    const Backends& backends() const { return m_backends; }

    /// Calls `ready` at once or later.
    void open(const std::string& id, const std::function<void(const Result<DeviceWorker*>&)>& ready);
    /// An open device's. Without an id, one for work that must not hold up the devices with arrays.
    DeviceWorker& worker(const std::string& id);

    /// Brings the list up to date with what a job may have done to its device.
    void noteJobEnded(const DeviceWorker& worker, const Result<void>& outcome);
    void refreshMemory();

private:
    struct Opened;

    Result<DeviceWorker*> adopt(Opened& opened);
    void askForMemory(const std::string& id);

    Engine& m_engine;
    JobRunner& m_jobs;
    Backends m_backends;
    DeviceList m_list;
    std::map<std::string, std::unique_ptr<DeviceWorker>> m_workers;
    std::unique_ptr<DeviceWorker> m_host;
    bool m_repeatsLoss = false;
    std::jthread m_opener;
};

} // namespace tb
