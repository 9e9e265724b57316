#pragma once

#include "base/Error.h"

#include <cuda.h>

#include <array>
#include <functional>
#include <memory>
#include <vector>

// clang-format off
#define TB_AGENT_FUNCTIONS(X)                                                                                          \
    X(cuGetErrorName) X(cuDriverGetVersion) X(cuDeviceGetName) X(cuDeviceGetAttribute) X(cuDeviceTotalMem)             \
    X(cuCtxGetCurrent) X(cuCtxGetDevice) X(cuCtxPushCurrent) X(cuCtxPopCurrent) X(cuMemGetAddressRange)                \
    X(cuMipmappedArrayGetLevel) X(cuArrayGetPlane) X(cuMemcpy3DAsync)                                                  \
    X(cuStreamCreate) X(cuStreamSynchronize) X(cuStreamDestroy) X(cuStreamIsCapturing) X(cuStreamWaitEvent)            \
    X(cuThreadExchangeStreamCaptureMode) X(cuEventCreate) X(cuEventRecord) X(cuEventQuery) X(cuEventDestroy)       \
    X(cuMemAlloc) X(cuMemFree) X(cuMemHostAlloc) X(cuMemFreeHost) X(cuMemGetInfo) X(cuPointerGetAttributes)            \
    X(cuMemcpyAsync) X(cuMemsetD8Async) X(cuModuleLoadData) X(cuModuleGetFunction) X(cuLaunchKernel)                   \
    X(cuStreamWriteValue32) X(cuGraphGetNodes) X(cuGraphNodeGetType) X(cuGraphKernelNodeGetParams)                     \
    X(cuGraphMemcpyNodeGetParams) X(cuGraphMemsetNodeGetParams) X(cuGraphChildGraphNodeGetGraph)
// clang-format on

#define TB_AGENT_CALL(function, ...) ::tb::agent::checked(::tb::agent::driver().function(__VA_ARGS__))

namespace tb::agent {

/// The driver that the program has loaded.
struct Driver {
#define TB_MEMBER(function) decltype(&::function) function = nullptr; // NOLINT(bugprone-macro-parentheses)
    TB_AGENT_FUNCTIONS(TB_MEMBER)
#undef TB_MEMBER
    void* library = nullptr;
    CUresult (*elapsedTime)(float*, CUevent, CUevent) = nullptr;
    CUresult (*recordContextEvent)(CUcontext, CUevent) = nullptr; ///< Null before CUDA 12.5.
    // A handle is either a CUfunction or a CUkernel, and so there are two of each. They are null before CUDA 12.4.
    std::array<CUresult (*)(void*, size_t, size_t*, size_t*), 2> getParameter{};
    std::array<CUresult (*)(const char**, void*), 2> getName{};
};

const Driver& driver();
std::string errorName(CUresult result);
/// True for the errors with which a kernel ends its context.
bool isFault(int status);
/// A fault is of the kind KernelFailed.
Result<void> checked(CUresult result);
/// Null if there is none.
CUcontext currentContext();
/// Asks until the answer is not CUDA_ERROR_NOT_READY. After `seconds` it fails with ErrorKind::Cancelled.
Result<void> poll(const std::function<CUresult()>& ask, double seconds);

template <class T>
T* pointerTo(CUdeviceptr address)
{
    return reinterpret_cast<T*>(address); // NOLINT(performance-no-int-to-ptr): the driver has addresses as integers
}

/// While it lives, the agent's calls go to this context, and cannot invalidate a stream capture of the program.
class ScopedContext {
public:
    explicit ScopedContext(CUcontext context);
    ~ScopedContext();
    ScopedContext(const ScopedContext&) = delete;
    ScopedContext& operator=(const ScopedContext&) = delete;

private:
    bool m_isPushed;
    CUstreamCaptureMode m_mode = CU_STREAM_CAPTURE_MODE_RELAXED;
};

/// Events after the work that streams of the current context had when they were added.
class Marks {
public:
    /// Null stands for the whole context or, before CUDA 12.5, for its blocking streams.
    Result<void> add(CUstream stream);
    /// Gives up after `seconds`, because that work may be waiting for something that the program has yet to do.
    Result<void> await(double seconds) const;

private:
    std::vector<std::unique_ptr<CUevent_st, decltype(Driver::cuEventDestroy)>> m_events;
};

} // namespace tb::agent
