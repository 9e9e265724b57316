#pragma once

#include "app/agent/EventLog.h"
#include "app/agent/Snapshots.h"
#include "app/agent/Watched.h"

namespace tb::agent {

/// Finds on the device which spans have changed, and takes their snapshots. A span's context must be current.
class Watcher {
public:
    Watcher(const std::filesystem::path& folder, const CaptureSettings& settings, EventLog& log);

    Waiter& waiter() { return m_waiter; }
    SnapshotStore& snapshots() { return m_store; }

    /// Counts the launches, and whatever else may have changed any buffer.
    size_t epoch() const { return m_epoch; }
    void noteLaunch(bool isChecked);
    /// True where nothing can have changed it since its shadow was brought up to date.
    bool isFresh(const Span& span) const;
    void noteChecked(const Span& span) const;

    /// Waits until the context is idle, as Waiter::awaitContext() does.
    Result<Checker*> begin(CUstream next = nullptr);
    /// Gives the span a shadow. Call begin() first.
    Result<void> prepare(const Span& span);
    /// For a prepared span. An array is first copied, on that stream, to where kernels can read it.
    Result<CheckJob> enqueueJob(const Span& span, CUstream stream, FloatKind kind = FloatKind::None) const;
    /// Brings the shadows of prepared spans up to date, and notes in their contents what had changed.
    Result<void> refresh(std::span<const Span> spans);
    static void noteFinding(const Span& span, const Finding& finding, bool isByKernel);

    /// Logs the shadow as the span's snapshot, unless the latest one is the same.
    void store(size_t event, const Span& span);
    /// The same with the texels that an array has now.
    void storeArray(size_t event, TrackedArray& array);
    void skip(size_t event, const Span& span, const Error& why);
    /// Stores those that are not stored, each under its upload, or else under a new event for changes of unknown cause.
    void storeEarlierChanges(std::span<const Span> spans);

    /// Null until begin() has succeeded in that context.
    Checker* checkerOf(CUcontext context);
    /// Only after begin() has succeeded.
    Checker& currentChecker() { return *checkerOf(currentContext()); }
    /// For a context that has ended. Nothing of it may be left that has a shadow.
    void forget(CUcontext context);

private:
    Shadow::Start startOf(const Span& span) const;
    Result<CaptureRecord> takeBuffer(const Span& whole);
    Result<CaptureRecord> takeArray(TrackedArray& array, bool readsShadow);
    void log(size_t event, const Span& span, const Result<CaptureRecord>& taken);

    const CaptureSettings& m_settings;
    EventLog& m_log;
    SnapshotStore m_store;
    Waiter m_waiter;
    std::map<CUcontext, Checker> m_checkers;
    HostBuffer m_bytes; ///< Reused, since fresh pages cost more than the copy.
    size_t m_epoch = 0;
    size_t m_uncheckedEpoch = 0; ///< That of the latest launch whose arguments were not checked.
};

} // namespace tb::agent
