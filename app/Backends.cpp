#include "app/Backends.h"

#include "cpu/CpuBackend.h"
#include "cuda/CudaBackend.h"

namespace tb {

Backends allBackends()
{
    return {cudaBackend(), cpuBackend()};
}

} // namespace tb
