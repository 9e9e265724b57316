#include "cuda/Driver.h"
#include "base/Checked.h"
#include "base/Stopwatch.h"
#include "cuda/Compatibility.h"
#include "cuda/Launches.h"

#include <cstring>
#include <dlfcn.h>

namespace tb::cuda {
namespace {

std::string describeResult(const Driver& api, CUresult result)
{
    const char* name = nullptr;
    const char* text = nullptr;
    if (api.cuGetErrorName(result, &name) != CUDA_SUCCESS || api.cuGetErrorString(result, &text) != CUDA_SUCCESS)
        return fmt::format("error {}", static_cast<int>(result));
    return fmt::format("{} ({})", name, text);
}

/// Returns the name of a function that the library lacks, or null.
const char* resolveFunctions(void* library, Driver& api)
{
    const char* missing = nullptr;
    const auto resolve = [&]<class Function>(Function& function, const char* symbol) {
        function = reinterpret_cast<Function>(dlsym(library, symbol));
        missing = function == nullptr ? symbol : missing;
    };
#define TB_SYMBOL(function) #function
#define TB_RESOLVE(function) resolve(api.function, TB_SYMBOL(function));
    TB_DRIVER_FUNCTIONS(TB_RESOLVE)
#undef TB_RESOLVE
#undef TB_SYMBOL
    return missing;
}

std::string initialize(Driver& api)
{
    void* library = dlopen("libcuda.so.1", RTLD_NOW);
    if (library == nullptr)
        return "No NVIDIA driver is installed (libcuda.so.1 was not found).";
    api.installed = true;
    // First, because an old driver also lacks functions, whose names would tell the user nothing.
    if (std::string why = whyDriverIsTooOld(library); !why.empty())
        return why;
    if (const char* missing = resolveFunctions(library, api))
        return fmt::format("The NVIDIA driver's libcuda.so.1 lacks {}. Install the driver again, or a newer one.",
                           missing);

    const CUresult result = api.cuInit(0);
    if (result == CUDA_ERROR_NO_DEVICE)
        return "The NVIDIA driver finds no GPU. Check nvidia-smi and CUDA_VISIBLE_DEVICES.";
    if (result != CUDA_SUCCESS)
        return fmt::format("The NVIDIA driver does not start: cuInit gave {}.", describeResult(api, result));
    api.cuDriverGetVersion(&api.version);
    return {};
}

} // namespace

const Driver& driver()
{
    // Never destroyed: handles may be freed while the process exits.
    static const Driver* const api = [] {
        auto* loaded = new Driver;
        loaded->whyUnusable = initialize(*loaded);
        return loaded;
    }();
    return *api;
}

Result<void> checkCall(const char* function, CUresult result)
{
    if (result == CUDA_SUCCESS)
        return {};
    return fail(result == CUDA_ERROR_OUT_OF_MEMORY ? ErrorKind::OutOfMemory : ErrorKind::DeviceError, "{} gave {}.",
                function, describeResult(driver(), result));
}

Result<ContextPtr> Context::retain(CUdevice device)
{
    CUcontext context = nullptr;
    TB_TRY(TB_CU(cuDevicePrimaryCtxRetain, &context, device));
    return std::make_shared<Context>(device, context);
}

Context::~Context()
{
    driver().cuDevicePrimaryCtxRelease(m_device);
}

void Context::enter() const
{
    driver().cuCtxSetCurrent(m_context);
}

std::shared_mutex& restartMutex()
{
    static std::shared_mutex mutex;
    return mutex;
}

Result<void> Context::restart()
{
    const std::scoped_lock lock(restartMutex());
    enter();
    if (const char* error = resetRuntime())
        return fail(ErrorKind::DeviceError, "cudaDeviceReset gave: {}.", error);
    CUcontext fresh = nullptr;
    TB_TRY(TB_CU(cuDevicePrimaryCtxRetain, &fresh, m_device));
    m_context = fresh;
    enter();
    // This object's earlier reference still counts.
    return TB_CU(cuDevicePrimaryCtxRelease, m_device);
}

Result<HostBuffer> allocateRegistered(const ContextPtr& context, size_t bytes, double* registeringSeconds)
{
    // Whole pages, since no page may be registered twice.
    const size_t alignment = bytes >= 2 * kMiB ? 2 * kMiB : 64 * kKiB;
    const size_t length = roundUp(bytes, alignment);
    const auto memory = std::make_shared<HostBuffer>(TB_TRY(HostBuffer::allocate(checkedAdd(length, alignment))));
    const auto address = reinterpret_cast<std::uintptr_t>(memory->data());
    std::byte* start = memory->data() + (roundUp(address, alignment) - address);
    // The memory that a program registers is in use already, so its first touch is not part of the time.
    if (registeringSeconds != nullptr)
        std::memset(start, 0, length);
    context->enter();
    const Stopwatch stopwatch;
    TB_TRY(TB_CU(cuMemHostRegister, start, length, 0));
    if (registeringSeconds != nullptr)
        *registeringSeconds = stopwatch.seconds();
    return HostBuffer(start, bytes, [context, memory](std::byte* registered) {
        context->enter();
        driver().cuMemHostUnregister(registered);
    });
}

} // namespace tb::cuda
