#include "cuda/KernelLaunch.cuh"

namespace tb::cuda {

LaunchStatus launchKernel(const texel::Kernel& kernel, const KernelCall& call)
{
    if (!launchForUsualFormats(kernel, call))
        std::visit([&](const auto& each) { launchOne(each, call); }, kernel.alternatives());
    return lastLaunchError();
}

const char* probeKernels()
{
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, runKernel<texel::Fill>);
    return lastLaunchError().error;
}

const char* resetRuntime()
{
    const cudaError_t error = cudaDeviceReset();
    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

} // namespace tb::cuda
