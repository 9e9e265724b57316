#include "engine/JobRunner.h"

#include <algorithm>

namespace tb {
namespace {

Result<void> runGuarded(const JobRunner::Work& work, Device& device, Progress& progress)
{
    return catchingBadAlloc([&] { return work(device, progress); });
}

} // namespace

JobId JobRunner::post(DeviceWorker& worker, const std::string& title, Work work, Done done, std::vector<ArrayId> reads)
{
    const JobId id{++m_lastId};
    auto progress = worker.post([this, id, &worker, work = std::move(work)](Device& device, Progress& own) mutable {
        // The work goes first, and with it the arrays that it holds, so that their memory is free by the reply.
        const Result<void> outcome = runGuarded(std::exchange(work, {}), device, own);
        deliver([this, id, &worker, outcome] {
            m_ended(worker, outcome);
            if (const Done ended = std::move(m_running.at(id).done))
                ended(outcome);
            m_running.erase(id);
            Q_EMIT m_engine.jobsChanged();
        });
    });
    m_running[id] = {title, std::move(progress), std::move(done), std::move(reads)};
    if (!title.empty())
        Q_EMIT m_engine.jobBegun();
    Q_EMIT m_engine.jobsChanged();
    return id;
}

void JobRunner::postUrgent(DeviceWorker& worker, const void* tag, Work work, Done done)
{
    worker.request(tag, [this, &worker, work = std::move(work), done = std::move(done)](Device& device) mutable {
        deliver(std::bind_front(std::move(done), runGuarded(work, device, worker.progressOfRequests())));
    });
}

void JobRunner::release(DeviceWorker& worker, std::shared_ptr<void> held)
{
    post(worker, {}, [held = std::move(held)](Device&, Progress&) { return Result<void>(); }, {});
}

void JobRunner::deliver(std::function<void()> function)
{
    QMetaObject::invokeMethod(&m_engine, std::move(function), Qt::QueuedConnection);
}

void JobRunner::cancel(JobId job)
{
    if (const auto running = m_running.find(job); running != m_running.end())
        running->second.progress->cancel();
}

void JobRunner::cancelReaders(ArrayId array)
{
    for (const auto& [id, job] : m_running) {
        if (std::ranges::count(job.reads, array) > 0)
            job.progress->cancel();
    }
}

std::optional<JobStatus> JobRunner::shown() const
{
    for (const auto& [id, job] : m_running) {
        if (!job.title.empty())
            return {{id, job.title, job.progress->stage(), job.progress->fraction(), job.progress->isCancelled()}};
    }
    return std::nullopt;
}

} // namespace tb
