#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <mutex>

namespace tb {

/// Bytes that threads take and give back, in the order in which they ask.
class MemoryBudget {
public:
    explicit MemoryBudget(size_t bytes) : m_total(std::max<size_t>(bytes, 1)), m_free(m_total) {}

    /// Waits until that much is free, and holds it while it lives. One that asks for more than there is gets all.
    class Lease {
    public:
        Lease(MemoryBudget& budget, size_t bytes)
            : m_budget(budget), m_bytes(std::clamp<size_t>(bytes, 1, budget.m_total))
        {
            const std::scoped_lock next(budget.m_queue);
            std::unique_lock lock(budget.m_mutex);
            budget.m_freed.wait(lock, [&] { return budget.m_free >= m_bytes; });
            budget.m_free -= m_bytes;
        }
        ~Lease()
        {
            const std::scoped_lock lock(m_budget.m_mutex);
            m_budget.m_free += m_bytes;
            m_budget.m_freed.notify_one();
        }
        Lease(const Lease&) = delete;
        Lease& operator=(const Lease&) = delete;

    private:
        MemoryBudget& m_budget;
        size_t m_bytes;
    };

private:
    std::mutex m_queue; ///< Keeps small leases from passing a large one that waits.
    std::mutex m_mutex;
    std::condition_variable m_freed;
    size_t m_total;
    size_t m_free;
};

} // namespace tb
