#include "base/Parallel.h"

#include "base/Checked.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#if defined(__SANITIZE_THREAD__)
#define TB_THREAD_SANITIZER
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define TB_THREAD_SANITIZER
#endif
#endif

namespace tb {

size_t hardwareThreads()
{
    return static_cast<size_t>(std::max(1, tbb::this_task_arena::max_concurrency()));
}

void parallelFor(size_t count, size_t grain, const std::function<void(size_t, size_t)>& body)
{
    grain = std::max<size_t>(grain, 1);
    if (count <= grain) {
        if (count > 0)
            body(0, count);
        return;
    }
    std::atomic<size_t> next = 0;
    const auto drain = [&] {
        for (size_t begin = next.fetch_add(grain); begin < count; begin = next.fetch_add(grain))
            body(begin, std::min(begin + grain, count));
    };
    const size_t workers = std::min(hardwareThreads(), divideRoundingUp(count, grain));
#ifdef TB_THREAD_SANITIZER
    // The distributions' oneTBB is not instrumented, so ThreadSanitizer cannot see its synchronization.
    std::vector<std::jthread> threads;
    for (size_t i = 0; i < workers; ++i)
        threads.emplace_back(drain);
#else
    tbb::parallel_for(size_t{0}, workers, [&](size_t) { drain(); }, tbb::simple_partitioner());
#endif
}

Result<void> tryInParallel(size_t count, size_t grain, const std::function<Result<void>(size_t, size_t)>& body)
{
    Result<void> outcome;
    std::atomic<bool> hasFailed = false;
    parallelFor(count, grain, [&](size_t begin, size_t end) {
        if (hasFailed)
            return;
        if (Result<void> own = body(begin, end); !own && !hasFailed.exchange(true))
            outcome = std::move(own);
    });
    return outcome;
}

} // namespace tb
