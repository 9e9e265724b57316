#pragma once

// The jobs about the user's own code. They use no device.

#include "capture/Capture.h"
#include "capture/Recording.h"
#include "userkernel/UserKernel.h"

namespace tb {

struct JobContext;

struct CompileKernel {
    std::string source;
    std::vector<KernelTexture> textures;
    Result<KernelReport> run(JobContext& context) const;
};

struct RecordCapture {
    CaptureRequest request;
    Result<Exit> run(JobContext& context) const;
};

/// Takes the capture of a timeline.
struct SaveRun {
    Capture capture;
    CaptureRequest request;
    Result<void> run(JobContext& context) const;
};

} // namespace tb
