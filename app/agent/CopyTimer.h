#pragma once

#include "app/agent/Driver.h"
#include "app/agent/EventLog.h"

namespace tb::agent {

/// Logs how long asynchronous copies took, once they have ended. It never waits for one.
class CopyTimer {
public:
    explicit CopyTimer(EventLog& log) : m_log(log) {}

    /// Takes over both events, which are of the current context.
    void add(size_t event, CUevent start, CUevent end) { m_running.push_back({event, currentContext(), start, end}); }
    void logFinished();
    /// For a context that has ended, and its events with it.
    void forget(CUcontext context);

private:
    struct Copy {
        size_t event;
        CUcontext context;
        CUevent start, end;
    };

    EventLog& m_log;
    std::vector<Copy> m_running;
};

} // namespace tb::agent
