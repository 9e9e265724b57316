#pragma once

#include "app/agent/Launch.h"

#include <deque>

namespace tb::agent {

/// The launches that we did not wait for and that have not yet ended, so that a fault can be laid to one. Each is
/// followed on its stream by a write to the host, which a fault prevents.
class UnawaitedLaunches {
public:
    struct Entry {
        LaunchPtr launch;
        std::optional<size_t> number;
        std::optional<size_t> event; ///< Where it is listed already.
        CUstream stream = nullptr;
    };

    /// In the current context, just after the launch.
    void add(Entry entry);
    /// Those of the current context, oldest first, but only the first of each stream.
    std::vector<Entry> unfinished() const;
    void forget(CUcontext context) { m_queues.erase(context); }

private:
    struct Queue {
        volatile std::uint32_t* ends = nullptr; ///< A ring, in which each launch writes its serial number.
        std::deque<Entry> entries;
        std::uint32_t first = 1; ///< The serial number of the first entry.

        bool hasEnded(size_t index) const;
    };

    std::map<CUcontext, Queue> m_queues;
};

} // namespace tb::agent
