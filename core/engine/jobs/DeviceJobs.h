#pragma once

// The jobs about a device. Each one's target is that device.

#include "bench/CopyPlan.h"
#include "limits/Creation.h"
#include "limits/SizeReport.h"
#include "limits/SupportMatrix.h"

namespace tb {

struct JobContext;

/// Its arrays stay open, with their histories.
struct ResetDevice {
    static Result<void> run(JobContext& context);
};

struct SetPeerAccess {
    std::string peer;
    bool enabled = false;
    Result<void> run(JobContext& context) const;
};

struct ProbeSupport {
    static Result<std::vector<SupportCell>> run(JobContext& context);
};

struct FindLargestArrays {
    SizeQuestions asked;
    Result<SizeReport> run(JobContext& context) const;
};

struct JudgeCreation {
    Descriptor asked;
    Shape intended = Shape::TwoD;
    Result<CreationVerdict> run(JobContext& context) const;
};

/// The ways of copying that the device has.
struct ListRoutes {
    static Result<std::vector<Route>> run(JobContext& context);
};

/// Reports the CopyRun so far after each measurement.
struct RunCopyBenchmark {
    CopyPlan plan;
    std::string peer; ///< A device whose copies to this one are timed too, or empty.
    Result<Notes> run(JobContext& context) const;
};

} // namespace tb
