#include "import/ParallelDecode.h"

#include "base/Parallel.h"

#include <condition_variable>
#include <deque>
#include <future>
#include <thread>

namespace tb {
namespace {

/// Lets other threads have calls made on the thread that serves it.
class CallQueue {
public:
    using Call = std::packaged_task<Result<void>()>;

    /// Waits until the call has been made.
    Result<void> call(const std::function<Result<void>()>& function)
    {
        Call task(function);
        auto outcome = task.get_future();
        {
            const std::scoped_lock lock(m_mutex);
            m_calls.push_back(std::move(task));
        }
        m_posted.notify_one();
        return outcome.get();
    }

    /// Makes one call, if any comes within a few milliseconds.
    void serveOne()
    {
        std::unique_lock lock(m_mutex);
        if (!m_posted.wait_for(lock, std::chrono::milliseconds(5), [this] { return !m_calls.empty(); }))
            return;
        Call next = std::move(m_calls.front());
        m_calls.pop_front();
        lock.unlock();
        next();
    }

private:
    std::mutex m_mutex;
    std::condition_variable m_posted;
    std::deque<Call> m_calls;
};

} // namespace

Result<void> decodeInParallel(const std::vector<const SourceFile*>& files, const DecodeReceiver& receiver,
                              Progress& progress)
{
    size_t totalBytes = 0;
    for (const SourceFile* file : files)
        totalBytes += arrayBytes(file->decoder.descriptor);

    // Only this thread touches these three.
    Result<void> outcome;
    size_t doneBytes = 0;
    size_t running = std::min(files.size(), hardwareThreads());
    const auto unlessFailed = [&](const auto& step) {
        if (outcome)
            outcome = step();
        return outcome;
    };

    CallQueue queue;
    const auto decodeOne = [&](size_t index) {
        const auto write = [&](const Region& region, Bytes bytes) {
            return queue.call([&] {
                doneBytes += bytes.size();
                return unlessFailed([&] { return receiver.write(index, region, bytes); });
            });
        };
        const auto wants = [&](size_t level, size_t image) { return receiver.wants(index, level, image); };
        const Result<void> decoded = files[index]->decode({write, wants, receiver.countNarrowed});
        return queue.call([&] { return unlessFailed([&] { return decoded ? receiver.finish(index) : decoded; }); });
    };
    std::atomic<size_t> next = 0;
    const auto decodeAll = [&] {
        for (size_t index = next++; index < files.size() && decodeOne(index);)
            index = next++;
        std::ignore = queue.call([&] { return --running, Result<void>(); });
    };

    std::vector<std::jthread> threads(running);
    for (std::jthread& thread : threads)
        thread = std::jthread(decodeAll);
    while (running > 0) {
        queue.serveOne();
        std::ignore = unlessFailed(
            [&] { return progress.advance(static_cast<double>(doneBytes), static_cast<double>(totalBytes)); });
    }
    return outcome;
}

} // namespace tb
