#pragma once

#include "base/Checked.h"

#include <string>

namespace tb {

/// When the capture agent takes snapshots.
struct CaptureSettings {
    bool afterUploads = true;
    bool afterKernels = true;
    bool beforeDestruction = true;
    std::string kernels;    ///< A POSIX extended expression that is looked for in the demangled name. Empty for all.
    size_t firstLaunch = 0; ///< Counted among the launches that match, in each process.
    size_t endLaunch = 1000;
    size_t budget = 2 * kGiB;
    double patience = 5; ///< The seconds that a snapshot waits for the GPU.
};

} // namespace tb
