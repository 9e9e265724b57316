#include "app/Backends.h"

#include "cpu/CpuBackend.h"
#include "cuda/CudaBackend.h"
#include "opencl/OpenClBackend.h"

namespace tb {

Backends allBackends()
{
    return {cudaBackend(), cpuBackend(), openClBackend()};
}

} // namespace tb
