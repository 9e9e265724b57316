#pragma once

#include "app/agent/ProgramStreams.h"

#include <atomic>
#include <set>
#include <thread>

namespace tb::agent {

/// Knows which contexts have no work, and waits for those that have. A launch that begins in an idle context, and is
/// awaited before the next one begins, is the only thing that can have changed a buffer meanwhile.
///
/// Every wait ends after the patience, since the work may be waiting for the very thread that we hold up.
class Waiter {
public:
    /// Unless it is told of every launch, it never takes a context as still idle.
    Waiter(double patience, bool isToldOfLaunches) : m_patience(patience), m_isToldOfLaunches(isToldOfLaunches) {}

    ProgramStreams& streams() { return m_streams; }

    /// Around a call that may add work, and that runs without the agent's lock. Only the second needs no lock itself.
    void beginUnwatchedCall();
    void endUnwatchedCall() { --m_unwatchedCalls; }
    void noteWork() { m_idle.clear(); }
    /// The agent's own kernels are still on this stream, and the context is otherwise idle.
    void noteTrailingWork(CUstream stream) { m_trailing = {stream, std::this_thread::get_id()}; }

    /// The stream now has a kernel that waits for the host, while the program queues work behind it in order to time
    /// that. Until it ends, nothing is waited for.
    void noteTiming(CUstream stream);
    bool isTiming();

    /// Until the current context is idle. Trailing work on `next` may remain, since what follows there waits for it.
    Result<void> awaitContext(CUstream next = nullptr);
    /// Asks the driver even where no work is known. A stream may be waiting for something that we do not follow.
    Result<void> awaitContextAfresh();
    void awaitTrailingWork();
    Result<void> awaitStream(CUstream stream);

    /// The same in two steps, for a stream that has all the work of the current context.
    Result<void> mark(CUstream stream);
    /// A kernel that waits for a later one stalls at every launch, so each of its `stalls` in a row cuts the patience.
    Result<void> awaitMark(int& stalls);

    void forget(CUcontext context);

private:
    double patienceFor(const void* waited) const;
    Result<void> noteOutcome(const void* waited, Result<void> outcome);

    double m_patience;
    bool m_isToldOfLaunches;
    ProgramStreams m_streams;
    std::atomic<int> m_unwatchedCalls = 0;
    std::set<CUcontext> m_idle;
    std::optional<std::pair<CUstream, std::thread::id>> m_trailing;
    std::map<CUcontext, CUevent> m_marks;
    std::map<CUcontext, Marks> m_timings;
    /// Streams and contexts that have outlasted our patience, and are hardly waited for until they catch up.
    std::set<const void*> m_stalled;
};

} // namespace tb::agent
