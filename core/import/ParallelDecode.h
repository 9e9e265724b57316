#pragma once

#include "base/Progress.h"
#include "import/ImportPlan.h"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>
#include <variant>

namespace tb {

/// A region's packed bytes, or the way to read them on any thread.
using DecodedTexels = std::variant<Bytes, ReadAt>;

/// Where the texels of a plan's files go. Files are named by their index among its parts.
struct DecodeReceiver {
    std::function<Result<void>(size_t file, const Region&, const DecodedTexels&)> write;
    std::function<Result<void>(size_t file)> finish;
};

/// Decodes the files of a plan on several threads, from its construction on. Each thread waits while its slab is handed
/// over, so nothing is copied and memory stays bounded.
class ParallelDecode {
public:
    /// Until deliver() is called, the threads keep copies of up to `aheadBytes` in all, and go on.
    explicit ParallelDecode(const ImportPlan& plan, size_t aheadBytes = 0);
    /// Waits for each thread to end its slab.
    ~ParallelDecode();
    ParallelDecode(const ParallelDecode&) = delete;
    ParallelDecode& operator=(const ParallelDecode&) = delete;

    /// Whether another plan for the same request needs the same texels of the same files.
    bool serves(const ImportPlan& plan) const;
    /// Call it once. The receiver is called on this thread, so it may use the device. Meanwhile the progress is
    /// advanced, which keeps the canvas live. Stops at the first error.
    Result<Narrowed> deliver(const DecodeReceiver& receiver, Progress& progress);

private:
    using Step = std::function<Result<void>()>;

    // These run on the decoding threads.
    void decodeFiles();
    Result<void> decodeFile(size_t index);
    Result<void> write(size_t index, const Region& region, Bytes bytes);
    Result<void> writeFrom(size_t index, const Region& region, const ReadAt& read);
    /// Takes from what may be read ahead, if there is that much left.
    bool goesAhead(size_t bytes);
    /// Has the delivering thread take a step, unless an earlier one has failed. The future gets the outcome so far.
    std::future<Result<void>> post(Step step);

    Result<void> handOver(size_t index, const Region& region, const DecodedTexels& texels);
    /// Takes the posted steps until all threads have ended.
    void serve(const Step& betweenSteps);

    const std::vector<ImportPart> m_parts;
    const size_t m_levels;
    std::atomic<size_t> m_nextFile = 0;

    std::mutex m_mutex; ///< For the next five.
    std::condition_variable m_posted;
    std::deque<std::packaged_task<Result<void>()>> m_steps;
    size_t m_aheadBytes;
    size_t m_running;
    Narrowed m_narrowed;

    // Only the delivering thread touches these three.
    const DecodeReceiver* m_receiver = nullptr;
    Result<void> m_outcome;
    size_t m_doneBytes = 0;

    std::vector<std::jthread> m_threads;
};

} // namespace tb
