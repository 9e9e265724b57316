#include "cuda/CudaBackend.h"

#include <dlfcn.h>

namespace tb {

Backend cudaBackend()
{
    const auto enumerate = [] {
        void* driver = dlopen("libcuda.so.1", RTLD_LAZY);
        if (driver != nullptr)
            dlclose(driver);
        return Enumeration{{},
                           "This Texelbench was built without CUDA. Install CUDA Toolkit 12 or 13 and build it again.",
                           driver != nullptr};
    };
    return {"cuda", enumerate, nullptr};
}

} // namespace tb
