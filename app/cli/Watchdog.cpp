#include "app/cli/Watchdog.h"

#include "base/PendingCleanup.h"

#include <unistd.h>

#include <condition_variable>
#include <csignal>

namespace tb::cli {
namespace {

/// A signal handler can wake no thread, so this one looks.
bool outlastsItsCancellation(const Progress& progress, const std::stop_token& stop)
{
    constexpr std::chrono::milliseconds kPause(50);
    constexpr int kPausesOfGrace = 8;
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any never;
    for (int pauses = 0; pauses < kPausesOfGrace || PendingCleanup::exists();
         pauses += progress.isCancelled() ? 1 : 0) {
        if (never.wait_for(lock, stop, kPause, [&] { return stop.stop_requested(); }))
            return false;
    }
    return true;
}

[[noreturn]] void exitCancelled(Report& report, const Error& error)
{
    // What the job waits for may be a full pipe, and then the report cannot be printed either.
    std::signal(SIGALRM, [](int) { _exit(128 + SIGINT); });
    ualarm(200000, 0);
    try {
        report.finishWith(error);
    } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): the exit code says it too
    }
    std::fflush(stdout);
    _exit(128 + SIGINT);
}

} // namespace

Watchdog::Watchdog(const Progress& progress, Report blank, bool isOn)
{
    if (!isOn)
        return;
    m_thread = std::jthread([&progress, report = std::move(blank)](const std::stop_token& stop) mutable {
        if (outlastsItsCancellation(progress, stop))
            exitCancelled(report, progress.check().error());
    });
}

} // namespace tb::cli
