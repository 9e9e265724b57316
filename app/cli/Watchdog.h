#pragma once

#include "app/cli/Report.h"
#include "base/Progress.h"

#include <thread>

namespace tb::cli {

/// While it lives, a cancelled job that does not return by itself, because it waits for input or is deep in one long
/// call, ends the program as if it had. A PendingCleanup holds that off.
class Watchdog {
public:
    /// `blank` is a report to which nothing has been added yet.
    Watchdog(const Progress& progress, Report blank, bool isOn);

private:
    std::jthread m_thread;
};

} // namespace tb::cli
