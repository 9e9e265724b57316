#pragma once

// The lines and the snapshot files of what a program has shown. docs/capture.md describes them.

#include "capture/Shown.h"
#include "io/CaptureFormat.h"
#include "io/OutputFile.h"

namespace tb {

/// A line of the type "figures": a step that is in the plot, and no event.
CaptureRecord figuresRecord(size_t resource, const std::string& title, const StepStatistics& figures);
/// A line of the type "show". `file` is empty for one that was skipped.
CaptureRecord shownRecord(const Shown& shown, const std::string& file);
/// Takes either kind of line, and throws where a field is missing. The result has no elements.
Shown shownOfRecord(const CaptureRecord& record);

struct SnapshotFile {
    std::string name; ///< A hash, so that equal contents are stored once.
    std::function<Result<void>(OutputFile&)> write;
};

/// NumPy's format where that has the type, else safetensors; KTX2 for a CUDA array. Borrows `progress`.
Result<SnapshotFile> snapshotFileOf(const Shown& shown, Progress& progress);

} // namespace tb
