#pragma once

#include "app/agent/LaunchRecorder.h"

#include <cupti.h>

namespace tb::agent {

/// What becomes of the agent's lock while the driver runs a call.
enum class During : std::uint8_t {
    Nothing,
    Unwatched, ///< The call may add work to a stream, and runs without the lock.
    Locked,    ///< No other thread gets to add work until the call's handler has run again.
};

/// One API call of the program, as it begins or ends. Its handler runs under the agent's one lock, as does everything
/// that it reaches.
struct Call {
    Recorder& recorder;
    LaunchRecorder& launches;
    During& during; ///< A handler may set it as the call begins.
    const CUpti_CallbackData& data;
    std::string_view name; ///< Without _v2, _ptsz and the like, which do not change the parameters.
    bool isPerThread;      ///< The null stream is the thread's own.

    bool isBeginning() const { return data.callbackSite == CUPTI_API_ENTER; }
    /// A CUresult or cudaError_t, once it has ended.
    int status() const { return *static_cast<const int*>(data.functionReturnValue); }
    bool hasSucceeded() const { return !isBeginning() && status() == 0; }
    bool hasFailed() const { return !isBeginning() && status() != 0; }

    template <class Parameters>
    const Parameters& as() const
    {
        return *static_cast<const Parameters*>(data.functionParams);
    }

    /// Never null.
    CUstream streamFor(CUstream given) const
    {
        CUstream usual = isPerThread ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
        return given != nullptr ? given : usual;
    }
};

using Handlers = std::map<std::string, void (*)(const Call&), std::less<>>;

Handlers arrayHandlers();
Handlers memoryHandlers();
Handlers copyHandlers();
Handlers streamHandlers();
/// Even a callback that does nothing slows a launch, so these are only for settings that follow launches, or that put
/// snapshots off until one.
Handlers launchHandlers();
/// For the calls that the runtime refuses before they reach the driver.
Handlers runtimeHandlers();

/// Logs a failed driver call or, within a runtime call, leaves its fields for that to log under its own name.
void reportDriverFailure(const Call& call, std::string_view subject, CaptureRecord fields);
/// The depth that this thread's cudaMalloc3D asks for, which the driver is not told. It is 1 outside that call.
size_t depthBeingAllocated();
CaptureRecord textureRecord(const CUDA_TEXTURE_DESC& texture, const CUDA_RESOURCE_VIEW_DESC* view);

} // namespace tb::agent
