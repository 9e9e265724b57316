#include "cuda/CudaBackend.h"

#include <dlfcn.h>

namespace tb {

Backend cudaBackend()
{
    const auto enumerate = [] {
        void* driver = dlopen("libcuda.so.1", RTLD_LAZY);
        if (driver != nullptr)
            dlclose(driver);
        const std::string advice =
#include "CudaAdvice.inc"
            ;
        return Enumeration{{},
                           "This Texelbench was built without CUDA. " +
                               (advice.empty() ? "Install CUDA Toolkit 12 or 13 and build it again." : advice),
                           driver != nullptr};
    };
    return {"cuda", enumerate, nullptr};
}

} // namespace tb
