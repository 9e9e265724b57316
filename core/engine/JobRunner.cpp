#include "engine/JobRunner.h"
#include "base/SystemMemory.h"

#include <algorithm>

namespace tb {
namespace {

struct JobOutcome {
    Result<void> result;
    std::vector<TransferRecord> transfers;
};

JobOutcome runGuarded(const JobRunner::Work& work, Device& device, Progress& progress)
{
    JobOutcome outcome;
    // A short read can run in the midst of a job, whose listener comes back afterwards.
    auto outer = device.setTransferListener([&](const TransferRecord& record) { outcome.transfers.push_back(record); });
    outcome.result = catchingBadAlloc([&] { return work(device, progress); });
    device.setTransferListener(std::move(outer));
    return outcome;
}

} // namespace

JobId JobRunner::post(DeviceWorker& worker, const std::string& title, Work work, Done done, std::vector<ArrayId> reads)
{
    const JobId id{++m_lastId};
    auto progress = worker.post([this, id, &worker, work = std::move(work)](Device& device, Progress& own) mutable {
        // The work goes first, and with it the arrays that it holds, so that their memory is free by the reply.
        JobOutcome ran = runGuarded(std::exchange(work, {}), device, own);
        deliver([this, id, &worker, outcome = std::move(ran)] {
            m_ended(worker, outcome.result);
            m_ending = &m_running.at(id);
            if (const Done ended = std::move(m_ending->done))
                ended(outcome.result);
            m_ending = nullptr;
            tellTransfers(worker, outcome.transfers, m_running.at(id));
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
        deliver(
            [this, &worker, ended = std::move(done), outcome = runGuarded(work, device, worker.progressOfRequests())] {
                ended(outcome.result);
                tellTransfers(worker, outcome.transfers, {});
            });
    });
}

JobId JobRunner::credit(JobId job, ArrayId array, std::string openedAs)
{
    m_running.at(job).owner = array;
    m_running.at(job).openedAs = std::move(openedAs);
    return job;
}

void JobRunner::noteHolder(ArrayId array, const Array& held)
{
    *held.owner() = static_cast<std::uint32_t>(array);
    if (m_ending != nullptr && m_ending->owner == ArrayId::None)
        m_ending->owner = array;
}

void JobRunner::tellTransfers(const DeviceWorker& worker, const std::vector<TransferRecord>& records,
                              const Running& job)
{
    if (records.empty() || &worker == m_unlogged)
        return;
    std::vector<LoggedTransfer> transfers;
    for (const TransferRecord& record : records) {
        const ArrayId holder{*record.owner};
        const ArrayId array = holder != ArrayId::None ? holder : job.owner;
        transfers.push_back(
            {worker.info().id, record, array, array == job.owner ? job.openedAs : "", holder == ArrayId::None});
    }
    Q_EMIT m_engine.transferred(transfers);
}

void JobRunner::release(DeviceWorker& worker, std::shared_ptr<void> held)
{
    auto work = [held = std::move(held)](Device&, Progress&) mutable {
        held.reset();
        returnFreedMemory();
        return Result<void>();
    };
    post(worker, {}, std::move(work), {});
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
