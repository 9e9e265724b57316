#pragma once

#include "base/Error.h"

#include <atomic>
#include <functional>
#include <mutex>
#include <string>

namespace tb {

/// The link between one long job and whoever waits for it. Only `advance` and `setPause` belong to the job's own
/// thread; everything else may be called from any thread.
class Progress {
public:
    void cancel() { m_cancelled = true; }
    bool isCancelled() const { return m_cancelled; }
    /// Fails with ErrorKind::Cancelled once cancel() has been called.
    Result<void> check() const;

    void beginStage(std::string stage);
    std::string stage() const;
    /// From 0 to 1 within the current stage.
    double fraction() const { return m_fraction; }

    /// Records how far the stage is, lets short urgent work run, then check()s. Call it between device calls.
    Result<void> advance(double done, double total);

    /// What `advance` runs: the device's worker draws waiting frames there, so the canvas stays live.
    void setPause(std::function<void()> pause) { m_pause = std::move(pause); }

private:
    std::atomic<bool> m_cancelled = false;
    std::atomic<double> m_fraction = 0;
    mutable std::mutex m_mutex;
    std::string m_stage;
    std::function<void()> m_pause;
};

} // namespace tb
