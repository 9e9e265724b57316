#include "app/agent/Driver.h"

#include "base/Stopwatch.h"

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

Result<void> checked(CUresult result)
{
    if (result != CUDA_SUCCESS)
        return fail(ErrorKind::DeviceError, "the driver reports {}", errorName(result));
    return {};
}

CUcontext currentContext()
{
    CUcontext context = nullptr;
    driver().cuCtxGetCurrent(&context);
    return context;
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
    for (const auto& event : m_events) {
        CUresult state = driver().cuEventQuery(event.get());
        for (; state == CUDA_ERROR_NOT_READY; state = driver().cuEventQuery(event.get())) {
            if (stopwatch.seconds() >= seconds)
                return fail(ErrorKind::Cancelled, "the GPU's work did not end in time");
            if (stopwatch.seconds() > 1e-3)
                std::this_thread::sleep_for(std::chrono::microseconds(200));
        }
        TB_TRY(checked(state));
    }
    return {};
}

} // namespace tb::agent
