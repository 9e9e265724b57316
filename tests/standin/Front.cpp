// libcuda.so.1 itself: it hides functions and refuses to pin. What it does not define is found in the library that it
// depends on, libcuda-behind.so, which is Card.cpp or a real driver.
#include <cuda.h>
#include <dlfcn.h>

#include <cstdlib>
#include <string>

#define TB_SYMBOL(function) #function
#define TB_BEHIND(function) reinterpret_cast<decltype(&(function))>(behind(TB_SYMBOL(function)))

namespace {

using Function = void (*)();

void* behind(const char* symbol)
{
    return dlsym(dlopen("libcuda-behind.so", RTLD_LAZY), symbol);
}

void* unlessHidden(const std::string& symbol)
{
    const char* hidden = std::getenv("STANDIN_HIDE");
    const bool isHidden =
        hidden != nullptr && ("," + std::string(hidden) + ",").find("," + symbol + ",") != std::string::npos;
    return isHidden ? nullptr : behind(symbol.c_str());
}

bool refusesToPin(size_t bytes)
{
    const char* most = std::getenv("STANDIN_MOST_PINNED");
    return most != nullptr && bytes > std::stoull(most);
}

} // namespace

extern "C" {

// dlsym() asks an indirect function's resolver for its address, and passes a null on.
#define TB_HIDEABLE(name, symbol)                                                                                      \
    Function resolve##name()                                                                                           \
    {                                                                                                                  \
        return reinterpret_cast<Function>(unlessHidden(symbol));                                                       \
    }                                                                                                                  \
    void hideable##name() asm(symbol) __attribute__((ifunc("resolve" #name)));
TB_HIDEABLE(RecordEvent, "cuCtxRecordEvent")
TB_HIDEABLE(ElapsedTime, "cuEventElapsedTime_v2")
TB_HIDEABLE(GetPlane, "cuArrayGetPlane")
TB_HIDEABLE(FunctionParameter, "cuFuncGetParamInfo")
TB_HIDEABLE(KernelParameter, "cuKernelGetParamInfo")

CUresult cuDriverGetVersion(int* driverVersion)
{
    const char* version = std::getenv("STANDIN_VERSION");
    if (version == nullptr)
        return TB_BEHIND(cuDriverGetVersion)(driverVersion);
    *driverVersion = std::stoi(version);
    return CUDA_SUCCESS;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): cuda.h's are not in our style
CUresult cuMemHostAlloc(void** memory, size_t bytes, unsigned flags)
{
    return refusesToPin(bytes) ? CUDA_ERROR_OUT_OF_MEMORY : TB_BEHIND(cuMemHostAlloc)(memory, bytes, flags);
}

CUresult cuMemHostRegister(void* memory, size_t bytes, unsigned flags)
{
    return refusesToPin(bytes) ? CUDA_ERROR_OPERATING_SYSTEM : TB_BEHIND(cuMemHostRegister)(memory, bytes, flags);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

} // extern "C"
