#pragma once

#include "app/agent/NanSearch.h"
#include "app/agent/UnawaitedLaunches.h"

namespace tb::agent {

/// Records each chosen launch with its arguments and with what it changed, and names the first launch that faults.
class LaunchRecorder {
public:
    explicit LaunchRecorder(Recorder& recorder) : m_recorder(recorder), m_search(recorder) {}

    LaunchReader& reader() { return m_reader; }

    /// Returns true where the context is now idle and the launch will be awaited. The agent's lock must then be held
    /// until launched() has run, so that no other thread adds work.
    bool launching(const LaunchPtr& launch, CUstream stream);
    /// On the same thread. `status` is the driver's.
    void launched(int status);

    /// For a call that has reported a fault in the current context.
    void noticeFault(int status);
    /// Asks the driver, since a program may never look.
    void lookForFault();
    void forget(CUcontext context);

private:
    struct Pending {
        LaunchPtr launch;
        CUstream stream = nullptr;
        LaunchFilter::Counted counted;
        std::optional<Reach> reach; ///< Where it is awaited.
        std::vector<std::pair<Span, Error>> unchecked;
        std::optional<Error> whyNotAwaited;
    };

    Result<void> prepare(Pending& pending);
    void noteCopiesOf(Launch& launch);
    Result<void> storeChanges(const Pending& pending, std::optional<size_t>& event);
    Result<void> searchForNans(const Pending& pending, std::optional<size_t>& event);
    void recordAwaited(Pending& pending);
    void recordUnawaited(const Pending& pending);
    void admitUnchecked(const Error& why);
    void logRefusal(const Launch& launch, int status);
    void logFault(const std::string& error, std::optional<size_t> event, size_t others);

    Recorder& m_recorder;
    LaunchReader m_reader;
    NanSearch m_search;
    UnawaitedLaunches m_unawaited;
    std::map<std::thread::id, Pending> m_pending;
    std::set<CUcontext> m_faulted;
};

} // namespace tb::agent
