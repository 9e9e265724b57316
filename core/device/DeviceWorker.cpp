#include "device/DeviceWorker.h"

#include <algorithm>

namespace tb {

DeviceWorker::DeviceWorker(std::unique_ptr<Device> device) : m_device(std::move(device)), m_thread([this] { run(); }) {}

DeviceWorker::~DeviceWorker()
{
    {
        const std::scoped_lock lock(m_mutex);
        m_stopping = true;
        m_requests.clear();
        m_ofRequests.cancel();
        if (m_running)
            m_running->cancel();
        for (const QueuedJob& queued : m_jobs)
            queued.progress->cancel();
    }
    m_wake.notify_one();
    m_thread.join();
}

std::shared_ptr<Progress> DeviceWorker::post(Job job)
{
    auto progress = std::make_shared<Progress>();
    progress->setPause([this] { serveRequests(); });
    {
        const std::scoped_lock lock(m_mutex);
        m_jobs.push_back({std::move(job), progress});
    }
    m_wake.notify_one();
    return progress;
}

void DeviceWorker::request(const void* tag, Request request)
{
    {
        const std::scoped_lock lock(m_mutex);
        std::erase_if(m_requests, [tag](const auto& waiting) { return waiting.first == tag; });
        m_requests.emplace_back(tag, std::move(request));
    }
    m_wake.notify_one();
}

void DeviceWorker::serveRequests()
{
    // Only those waiting now, so that a stream of frames cannot starve the jobs.
    std::vector<std::pair<const void*, Request>> waiting;
    {
        const std::scoped_lock lock(m_mutex);
        waiting.swap(m_requests);
    }
    for (const auto& [tag, serve] : waiting)
        serve(*m_device);
}

void DeviceWorker::run()
{
    for (;;) {
        QueuedJob next;
        {
            std::unique_lock lock(m_mutex);
            m_running.reset();
            m_wake.wait(lock, [this] { return m_stopping || !m_jobs.empty() || !m_requests.empty(); });
            if (m_stopping && m_jobs.empty())
                return;
            if (!m_jobs.empty()) {
                next = std::move(m_jobs.front());
                m_jobs.pop_front();
                m_running = next.progress;
            }
        }
        serveRequests();
        if (next.job)
            next.job(*m_device, *next.progress);
    }
}

} // namespace tb
