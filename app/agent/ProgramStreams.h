#pragma once

#include "app/agent/Driver.h"

#include <map>
#include <optional>

namespace tb::agent {

/// What the agent must know of the program's streams to wait for all of a context's work.
///
/// Drivers from 555 on record one event for a whole context. On older ones, an event on the null stream stands for the
/// blocking streams, and each non-blocking stream needs one of its own. Only there are those streams reported here.
class ProgramStreams {
public:
    /// A non-blocking stream of the current context.
    void created(CUstream stream);
    void destroying(CUstream stream);
    /// For a context that has ended, and its streams with it.
    void forget(CUcontext context);

    /// A capture into a graph counts from before it begins until after it has ended.
    void countCaptures(int change);
    bool isAnyCapturing() const { return m_captures != 0; }

    /// The work that the current context has now. Empty while a graph is being captured, which that would invalidate.
    Result<std::optional<Marks>> markContext();

private:
    int m_captures = 0;
    std::map<CUstream, CUcontext> m_nonBlocking;
    /// A stream's work goes on after it is destroyed. These streams of the agent wait for it in its place.
    std::map<CUcontext, CUstream> m_heirs;
};

} // namespace tb::agent
