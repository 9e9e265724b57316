#pragma once

// The jobs about a capture that has been recorded. They use no device.

#include "capture/RunComparison.h"
#include "capture/SnapshotValues.h"

#include <QImage>

namespace tb {

struct JobContext;

/// A capture may have 100,000 events, and so is shared rather than copied.
using CapturePtr = std::shared_ptr<const Capture>;

/// With what takes a pass over all events to find.
struct OpenedCapture {
    CapturePtr capture = std::make_shared<const Capture>();
    Notes summary;
    std::optional<std::pair<size_t, size_t>> firstNan;
    bool hasFailures = false;
    std::vector<std::string> kernels; ///< In the order of their first launches.
};

struct ReadCapture {
    Path folder;
    Result<OpenedCapture> run(JobContext& context) const;
};

/// Stores the choice, and reads the capture again.
struct ChooseLayout {
    CapturePtr capture;
    size_t resource = 0;
    std::optional<BufferLayout> layout; ///< Empty for the guess.
    Result<OpenedCapture> run(JobContext& context) const;
};

/// A small picture of the middle image of a buffer, from its darkest to its brightest values but for a few.
struct PreviewLayout {
    BufferBytes bytes;
    BufferLayout layout;
    int side = 0; ///< The most pixels either way.
    Result<QImage> run(JobContext& context) const;
};

struct FindElementHistory {
    CapturePtr capture;
    size_t resource = 0;
    Index index;
    size_t level = 0;
    Result<ElementHistory> run(JobContext& context) const;
};

struct ComparedRun {
    CapturePtr second;
    RunComparison comparison;
};

struct CompareWithRun {
    CapturePtr first;
    Path secondFolder;
    double tolerance = 0;
    Result<std::shared_ptr<const ComparedRun>> run(JobContext& context) const;
};

} // namespace tb
