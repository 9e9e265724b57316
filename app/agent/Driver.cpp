#include "app/agent/Driver.h"

#include "base/Stopwatch.h"

#include <algorithm>
#include <dlfcn.h>
#include <thread>

namespace tb::agent {

const Driver& driver()
{
    static const Driver api = [] {
        Driver loaded;
        loaded.library = dlopen("libcuda.so.1", RTLD_NOW);
        const auto resolve = [&]<class Function>(Function& function, const char* symbol) {
            function = reinterpret_cast<Function>(dlsym(loaded.library, symbol));
        };
#define TB_SYMBOL(function) #function
#define TB_RESOLVE(function) resolve(loaded.function, TB_SYMBOL(function));
        TB_AGENT_FUNCTIONS(TB_RESOLVE)
#undef TB_RESOLVE
#undef TB_SYMBOL
        resolve(loaded.elapsedTime, "cuEventElapsedTime");
        resolve(loaded.recordContextEvent, "cuCtxRecordEvent");
        resolve(loaded.getParameter[0], "cuFuncGetParamInfo");
        resolve(loaded.getParameter[1], "cuKernelGetParamInfo");
        resolve(loaded.getName[0], "cuFuncGetName");
        resolve(loaded.getName[1], "cuKernelGetName");
        return loaded;
    }();
    return api;
}

std::string errorName(CUresult result)
{
    const char* name = nullptr;
    return driver().cuGetErrorName(result, &name) == CUDA_SUCCESS ? name
                                                                  : fmt::format("error {}", static_cast<int>(result));
}

bool isFault(int status)
{
    constexpr std::array kFaults{
        CUDA_ERROR_ILLEGAL_ADDRESS,      CUDA_ERROR_LAUNCH_TIMEOUT,      CUDA_ERROR_ASSERT,
        CUDA_ERROR_HARDWARE_STACK_ERROR, CUDA_ERROR_ILLEGAL_INSTRUCTION, CUDA_ERROR_INVALID_PC,
        CUDA_ERROR_MISALIGNED_ADDRESS,   CUDA_ERROR_LAUNCH_FAILED,       CUDA_ERROR_INVALID_ADDRESS_SPACE};
    return std::ranges::count(kFaults, status) > 0;
}

Result<void> checked(CUresult result)
{
    if (result != CUDA_SUCCESS)
        return fail(isFault(result) ? ErrorKind::KernelFailed : ErrorKind::DeviceError, "the driver reports {}",
                    errorName(result));
    return {};
}

CUcontext currentContext()
{
    CUcontext context = nullptr;
    driver().cuCtxGetCurrent(&context);
    return context;
}

Result<void> poll(const std::function<CUresult()>& ask, double seconds)
{
    const Stopwatch stopwatch;
    CUresult state = ask();
    for (; state == CUDA_ERROR_NOT_READY; state = ask()) {
        if (stopwatch.seconds() >= seconds)
            return fail(ErrorKind::Cancelled, "the GPU's work did not end in time");
        // Sleeping adds a few hundred microseconds, which only a long wait hides.
        if (stopwatch.seconds() > 0.01)
            std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
    return checked(state);
}

ScopedContext::ScopedContext(CUcontext context)
    : m_isPushed(context != nullptr && driver().cuCtxPushCurrent(context) == CUDA_SUCCESS)
{
    driver().cuThreadExchangeStreamCaptureMode(&m_mode);
}

ScopedContext::~ScopedContext()
{
    driver().cuThreadExchangeStreamCaptureMode(&m_mode);
    if (CUcontext popped = nullptr; m_isPushed)
        driver().cuCtxPopCurrent(&popped);
}

Result<void> Marks::add(CUstream stream)
{
    CUevent event = nullptr;
    TB_TRY(TB_AGENT_CALL(cuEventCreate, &event, CU_EVENT_DISABLE_TIMING));
    m_events.emplace_back(event, driver().cuEventDestroy);
    return checked(stream == nullptr && driver().recordContextEvent != nullptr
                       ? driver().recordContextEvent(currentContext(), event)
                       : driver().cuEventRecord(event, stream));
}

Result<void> Marks::await(double seconds) const
{
    const Stopwatch stopwatch;
    for (const auto& event : m_events)
        TB_TRY(poll([&] { return driver().cuEventQuery(event.get()); }, seconds - stopwatch.seconds()));
    return {};
}

} // namespace tb::agent
