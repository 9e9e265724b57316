#pragma once

#include "app/agent/Recorder.h"

#include <cupti.h>

namespace tb::agent {

/// One API call of the program, as it begins or ends.
struct Call {
    Recorder& recorder;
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

/// Launches are followed only if they are snapshotted, because even a callback that does nothing slows them.
Handlers driverHandlers(const CaptureSettings& settings);
/// For the calls that the runtime refuses before they reach the driver.
Handlers runtimeHandlers();

/// Logs a failed driver call or, within a runtime call, leaves its fields for that to log under its own name.
void reportDriverFailure(const Call& call, std::string_view subject, CaptureRecord fields);
CaptureRecord textureRecord(const CUDA_TEXTURE_DESC& texture, const CUDA_RESOURCE_VIEW_DESC* view);

} // namespace tb::agent
