#pragma once

#include "device/Device.h"

#include <condition_variable>
#include <deque>
#include <thread>

namespace tb {

/// The one thread that calls a device. Any thread may post work to it, and none waits for it.
class DeviceWorker {
public:
    using Job = std::function<void(Device&, Progress&)>;
    using Request = std::function<void(Device&)>;

    explicit DeviceWorker(std::unique_ptr<Device> device);
    /// Cancels what is running or waiting, and joins the thread.
    ~DeviceWorker();
    DeviceWorker(const DeviceWorker&) = delete;
    DeviceWorker& operator=(const DeviceWorker&) = delete;

    const DeviceInfo& info() const { return m_device->info(); }
    const Limits& limits() const { return m_device->limits(); }
    bool hasPeerAccess(const std::string& peer) const { return m_device->hasPeerAccess(peer); }

    /// Jobs run in order and are never dropped: a cancelled one still runs, and finds its progress cancelled.
    std::shared_ptr<Progress> post(Job job);

    /// For short reads such as frames and readouts. A request replaces a waiting one with the same tag, and runs ahead
    /// of jobs, or in the midst of one whenever that calls Progress::advance().
    void request(const void* tag, Request request);
    /// For the requests' work. It is cancelled when the worker ends.
    Progress& progressOfRequests() { return m_ofRequests; }

private:
    struct QueuedJob {
        Job job;
        std::shared_ptr<Progress> progress;
    };

    void run();
    void serveRequests();

    std::unique_ptr<Device> m_device;
    std::mutex m_mutex;
    std::condition_variable m_wake;
    std::deque<QueuedJob> m_jobs;
    std::vector<std::pair<const void*, Request>> m_requests;
    std::shared_ptr<Progress> m_running;
    Progress m_ofRequests;
    bool m_stopping = false;
    std::thread m_thread;
};

} // namespace tb
