#pragma once

#include "device/DeviceWorker.h"
#include "engine/Engine.h"

namespace tb {

/// Sends work to the devices' threads, and brings its outcome back to the engine's. It must outlive the workers.
class JobRunner {
public:
    using Work = std::function<Result<void>(Device&, Progress&)>;
    using Done = std::function<void(const Result<void>&)>;

    /// `ended` is called after each job of post(), before its own `done`.
    JobRunner(Engine& engine, std::function<void(DeviceWorker&, const Result<void>&)> ended)
        : m_engine(engine), m_ended(std::move(ended))
    {
    }

    /// `cancelReaders()` cancels it if it `reads` that array.
    JobId post(DeviceWorker& worker, const std::string& title, Work work, Done done, std::vector<ArrayId> reads = {});
    /// As DeviceWorker::request(). One that is replaced never ends.
    void postUrgent(DeviceWorker& worker, const void* tag, Work work, Done done);
    /// Frees something on a device's thread, since that can take a while.
    void release(DeviceWorker& worker, std::shared_ptr<void> held);
    /// Calls `function` on the engine's thread. Any thread may call this.
    void deliver(std::function<void()> function);

    /// The copies of a job are told when it has ended, because only then is it known which array they have filled.
    /// These three say whose they are. The first names the array that a job works for, which has no id while it is
    /// being opened, and returns `job`.
    JobId credit(JobId job, ArrayId array, std::string openedAs = {});
    /// `held` is that open array's from now on. Call it from the `done` of the job that has made it.
    void noteHolder(ArrayId array, const Array& held);
    void keepOutOfLog(const DeviceWorker& worker) { m_unlogged = &worker; }

    void cancel(JobId job);
    void cancelReaders(ArrayId array);
    std::optional<JobStatus> shown() const;
    bool isIdle() const { return m_running.empty(); }

private:
    struct Running {
        std::string title;
        std::shared_ptr<Progress> progress;
        Done done;
        std::vector<ArrayId> reads;
        ArrayId owner = ArrayId::None;
        std::string openedAs;
    };

    void tellTransfers(const DeviceWorker& worker, const std::vector<TransferRecord>& records, const Running& job);

    Engine& m_engine;
    std::function<void(DeviceWorker&, const Result<void>&)> m_ended;
    std::map<JobId, Running> m_running;
    std::uint64_t m_lastId = 0;
    Running* m_ending = nullptr; ///< While its `done` runs.
    const DeviceWorker* m_unlogged = nullptr;
};

} // namespace tb
