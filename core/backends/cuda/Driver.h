#pragma once

#include "base/Error.h"
#include "base/HostBuffer.h"

#include <cuda.h>

#include <atomic>
#include <memory>
#include <shared_mutex>

// cuda.h turns some of these names into versioned ones, such as cuMemAlloc_v2, for members and symbols alike.
// All must be in CUDA 12.0, so that a build with any 12.x runs on driver 525. scripts/check-old-gpus.sh can tell.
// clang-format off
#define TB_DRIVER_FUNCTIONS(X)                                                                                         \
    X(cuInit) X(cuDriverGetVersion) X(cuGetErrorName) X(cuGetErrorString)                                              \
    X(cuDeviceGetCount) X(cuDeviceGet) X(cuDeviceGetName) X(cuDeviceGetAttribute) X(cuDeviceTotalMem)                  \
    X(cuDevicePrimaryCtxRetain) X(cuDevicePrimaryCtxRelease) X(cuCtxSetCurrent)                                        \
    X(cuMemGetInfo) X(cuMemAlloc) X(cuMemFree) X(cuMemHostAlloc) X(cuMemFreeHost) X(cuMemsetD32)                       \
    X(cuMemHostRegister) X(cuMemHostUnregister) X(cuMemAllocPitch) X(cuMemsetD8Async) X(cuMemsetD2D8Async)             \
    X(cuDeviceGetPCIBusId) X(cuDeviceCanAccessPeer) X(cuCtxEnablePeerAccess) X(cuCtxDisablePeerAccess)                 \
    X(cuDevicePrimaryCtxGetState) X(cuDevicePrimaryCtxSetFlags) X(cuCtxSynchronize) X(cuMemcpy3DPeer)                  \
    X(cuMemcpy) X(cuMemcpyAsync) X(cuMemcpyHtoDAsync) X(cuMemcpyDtoHAsync) X(cuMemcpyDtoD) X(cuMemcpyDtoDAsync)        \
    X(cuStreamQuery) X(cuStreamWaitEvent) X(cuLaunchHostFunc) X(cuEventQuery)                                          \
    X(cuArrayGetMemoryRequirements) X(cuMipmappedArrayGetMemoryRequirements)                                                                        \
    X(cuMemcpyHtoD) X(cuMemcpyDtoH) X(cuMemcpy3D) X(cuMemcpy3DAsync)                                                   \
    X(cuArray3DCreate) X(cuArray3DGetDescriptor) X(cuArrayGetPlane) X(cuArrayDestroy)                                  \
    X(cuMipmappedArrayCreate) X(cuMipmappedArrayGetLevel) X(cuMipmappedArrayDestroy)                                   \
    X(cuTexObjectGetResourceDesc) X(cuMemHostGetDevicePointer) X(cuCtxSetLimit)   \
    X(cuTexObjectCreate) X(cuTexObjectDestroy) X(cuSurfObjectCreate) X(cuSurfObjectDestroy)                            \
    X(cuCtxGetCurrent) X(cuDeviceGetUuid_v2) X(cuMemGetAllocationGranularity) X(cuMemCreate) X(cuMemRelease)           \
    X(cuMemImportFromShareableHandle) X(cuMemAddressReserve) X(cuMemAddressFree) X(cuMemMap) X(cuMemUnmap)             \
    X(cuMemSetAccess)                                                                                                  \
    X(cuStreamCreate) X(cuStreamSynchronize) X(cuStreamDestroy)                                                        \
    X(cuModuleLoadData) X(cuModuleGetFunction) X(cuModuleGetGlobal) X(cuModuleUnload) X(cuLaunchKernel)                \
    X(cuEventElapsedTime) X(cuEventCreate) X(cuEventRecord) X(cuEventSynchronize) X(cuEventDestroy)
// clang-format on

/// Calls a driver function and gives a Result<void> whose error names it.
#define TB_CU(function, ...) ::tb::cuda::checkCall(#function, ::tb::cuda::driver().function(__VA_ARGS__))

namespace tb::cuda {

/// The functions of libcuda, resolved at run time so that one binary starts with or without a driver.
struct Driver {
#define TB_MEMBER(function) decltype(&::function) function = nullptr; // NOLINT(bugprone-macro-parentheses)
    TB_DRIVER_FUNCTIONS(TB_MEMBER)
#undef TB_MEMBER
    bool installed = false;
    std::string whyUnusable; ///< Empty where the driver is initialized and every function above may be called.
    int version = 0;
};

/// Loads and initializes the driver on the first call.
const Driver& driver();

Result<void> checkCall(const char* function, CUresult result);

/// A device address in the form that kernels take. The host must not follow it.
inline std::byte* asPointer(CUdeviceptr address)
{
    return reinterpret_cast<std::byte*>(address); // NOLINT(performance-no-int-to-ptr)
}

/// A reference to a device's primary context, which the runtime's kernel launches share.
class Context {
public:
    static Result<std::shared_ptr<Context>> retain(CUdevice device);
    Context(CUdevice device, CUcontext context) : m_device(device), m_context(context) {}
    ~Context();
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;

    /// Makes it current on this thread. If that fails, so does the next call, with a better message.
    void enter() const;
    CUdevice device() const { return m_device; }
    CUcontext handle() const { return m_context; }
    /// Destroys all that it holds, for the runtime too, and makes it current again.
    Result<void> restart();

private:
    CUdevice m_device;
    std::atomic<CUcontext> m_context;
};

using ContextPtr = std::shared_ptr<Context>;

/// Context::restart() holds it alone. Threads other than the device's share it while they use the context.
std::shared_mutex& restartMutex();

/// Page-locked memory of our own rather than cuMemHostAlloc's: it gets huge pages, and outlives a restart of the
/// context.
Result<HostBuffer> allocateRegistered(const ContextPtr& context, size_t bytes, double* registeringSeconds = nullptr);

/// Owns one driver handle, and frees it with `Destroy` in the context that is then current. Move-only.
template <class Handle, auto Destroy>
class Owned {
public:
    Owned() = default;
    Owned(Owned&& other) noexcept : m_handle(std::exchange(other.m_handle, {})) {}
    Owned& operator=(Owned&& other) noexcept
    {
        std::swap(m_handle, other.m_handle);
        return *this;
    }
    ~Owned() { reset(); }

    Handle get() const { return m_handle; }
    explicit operator bool() const { return m_handle != Handle{}; }
    /// For the driver to write a new handle to.
    Handle* out()
    {
        reset();
        return &m_handle;
    }
    void reset()
    {
        if (*this)
            (driver().*Destroy)(std::exchange(m_handle, {}));
    }

private:
    Handle m_handle{};
};

using OwnedArray = Owned<CUarray, &Driver::cuArrayDestroy>;
using OwnedMipmappedArray = Owned<CUmipmappedArray, &Driver::cuMipmappedArrayDestroy>;
using OwnedTexture = Owned<CUtexObject, &Driver::cuTexObjectDestroy>;
using OwnedSurface = Owned<CUsurfObject, &Driver::cuSurfObjectDestroy>;
using OwnedMemory = Owned<CUdeviceptr, &Driver::cuMemFree>;
using OwnedStream = Owned<CUstream, &Driver::cuStreamDestroy>;
using OwnedEvent = Owned<CUevent, &Driver::cuEventDestroy>;

} // namespace tb::cuda
