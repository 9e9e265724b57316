#include "app/agent/Calls.h"

namespace tb::agent {
namespace {

ProgramStreams& streamsOf(const Call& call)
{
    return call.recorder.watcher().waiter().streams();
}

} // namespace

Handlers streamHandlers()
{
    Handlers all;
    all["cuStreamBeginCapture"] = all["cuStreamBeginCaptureToGraph"] = [](const Call& call) {
        // During the capture, nothing can wait for the whole context.
        if (call.isBeginning()) {
            call.recorder.beforeLaunch();
            if (call.recorder.settings().followsLaunches() && !call.recorder.launchFilter().isPast())
                std::ignore = call.recorder.watcher().begin();
        }
        streamsOf(call).countCaptures(static_cast<int>(call.isBeginning()) - static_cast<int>(call.hasFailed()));
    };
    all["cuStreamEndCapture"] = [](const Call& call) {
        // These two failures end the capture too.
        if (call.hasSucceeded() || (call.hasFailed() && (call.status() == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED ||
                                                         call.status() == CUDA_ERROR_STREAM_CAPTURE_UNJOINED)))
            streamsOf(call).countCaptures(-1);
    };
    all["cuStreamSynchronize"] = all["cuCtxSynchronize"] = all["cuEventSynchronize"] = [](const Call& call) {
        if (call.hasSucceeded())
            call.recorder.logFinishedTimings();
    };
    all["cuCtxDestroy"] = all["cuDevicePrimaryCtxReset"] = all["cuDevicePrimaryCtxRelease"] = [](const Call& call) {
        if (!call.isBeginning())
            return;
        call.launches.lookForFault();
        call.recorder.ending(call.name);
    };
    if (driver().recordContextEvent != nullptr)
        return all;
    // The two begin with the same parameters.
    all["cuStreamCreate"] = all["cuStreamCreateWithPriority"] = [](const Call& call) {
        if (const auto& p = call.as<cuStreamCreate_params>();
            call.hasSucceeded() && (p.Flags & CU_STREAM_NON_BLOCKING) != 0)
            streamsOf(call).created(*p.phStream);
    };
    all["cuStreamDestroy"] = [](const Call& call) {
        if (call.isBeginning())
            streamsOf(call).destroying(call.as<CUstream>());
    };
    return all;
}

} // namespace tb::agent
