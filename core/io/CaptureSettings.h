#pragma once

#include "base/Checked.h"

#include <string>

namespace tb {

/// A buffer's bytes follow a header of this size in their NumPy file.
constexpr size_t kBufferHeaderBytes = 128;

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
    /// Takes no snapshot but those around the first launch that makes a NaN or an infinity, and then stops recording.
    bool untilNan = false;

    /// Sets untilNan, for all launches.
    void searchForNan()
    {
        untilNan = true;
        endLaunch = kOverflowedSize;
    }
    bool followsLaunches() const { return afterKernels || untilNan; }
    bool takesSnapshots() const { return !untilNan && (afterUploads || afterKernels || beforeDestruction); }
};

} // namespace tb
