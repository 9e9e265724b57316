#include "cuda/CudaBackend.h"

#include "cuda/Compatibility.h"
#include "cuda/CudaDevice.h"
#include "cuda/CudaSharedGpu.h"
#include "model/DriverVersions.h"

namespace tb::cuda {
namespace {

Result<DeviceInfo> describeDevice(int ordinal)
{
    CUdevice device = 0;
    std::array<char, 256> name{};
    TB_TRY(TB_CU(cuDeviceGet, &device, ordinal));
    TB_TRY(TB_CU(cuDeviceGetName, name.data(), static_cast<int>(name.size() - 1), device));
    DeviceInfo info{fmt::format("cuda:{}", ordinal), name.data(), "cuda"};
    if (std::array<char, 32> address{};
        TB_CU(cuDeviceGetPCIBusId, address.data(), static_cast<int>(address.size() - 1), device))
        info.pciAddress = toLower(address.data());
    CUdevice other = 0;
    for (int peer = 0; driver().cuDeviceGet(&other, peer) == CUDA_SUCCESS; ++peer) {
        if (int can = 0; peer != ordinal && TB_CU(cuDeviceCanAccessPeer, &can, device, other) && can != 0)
            info.peers.push_back(fmt::format("cuda:{}", peer));
    }
    return info;
}

Enumeration enumerateDevices()
{
    Enumeration found{{}, driver().whyUnusable, driver().installed};
    int count = 0;
    if (found.whyNone.empty() && (driver().cuDeviceGetCount(&count) != CUDA_SUCCESS || count == 0))
        found.whyNone = "The NVIDIA driver finds no GPU.";
    for (int ordinal = 0; ordinal < count; ++ordinal) {
        const auto info = describeDevice(ordinal);
        if (!info)
            return {{}, info.error().cause, true};
        found.devices.push_back(*info);
    }
    return found;
}

Result<Limits> queryLimits(CUdevice device, const std::string& name)
{
    static constexpr std::pair<std::string_view, CUdevice_attribute> kAttributes[] = {
#define TB_ATTRIBUTE(name) {#name, CU_DEVICE_ATTRIBUTE_##name},
#include "TB_ATTRIBUTE.inc"
#undef TB_ATTRIBUTE
    };
    Limits limits{name, 0, driver().version, {}};
    TB_TRY(TB_CU(cuDeviceTotalMem, &limits.totalMemory, device));
    for (const auto& [attributeName, attribute] : kAttributes) {
        // A driver older than the header refuses the newest attributes.
        int value = 0;
        if (driver().cuDeviceGetAttribute(&value, attribute, device) == CUDA_SUCCESS)
            limits.attributes.emplace(attributeName, value);
    }
    return limits;
}

std::string whatToBuildFor(const Limits& limits)
{
    const auto major = static_cast<int>(limits.attribute("COMPUTE_CAPABILITY_MAJOR"));
    const auto minor = static_cast<int>(limits.attribute("COMPUTE_CAPABILITY_MINOR"));
    const std::string toolkits = toolkitsFor(major * 10 + minor);
    if (toolkits.empty())
        return fmt::format("It has compute capability {}.{}, and Texelbench needs 5.0.", major, minor);
    return fmt::format("Build with a CUDA Toolkit that knows it ({}) and -DCMAKE_CUDA_ARCHITECTURES={}{}.", toolkits,
                       major, minor);
}

Result<std::unique_ptr<Device>> openCudaDevice(size_t ordinal)
{
    DeviceInfo info = TB_TRY(describeDevice(static_cast<int>(ordinal)));
    CUdevice device = 0;
    TB_TRY(TB_CU(cuDeviceGet, &device, static_cast<int>(ordinal)));
    Limits limits = TB_TRY(queryLimits(device, info.name));
    const ContextPtr context = TB_TRY(Context::retain(device));
    context->enter();
    if (const char* error = probeKernels()) {
        return fail(ErrorKind::DeviceError, "This build's kernels, from CUDA {}, do not run on the {} ({}). {}",
                    cudaVersionText(CUDA_VERSION), info.name, error, whatToBuildFor(limits));
    }
    return std::make_unique<CudaDevice>(std::move(info), std::move(limits), context);
}

} // namespace
} // namespace tb::cuda

namespace tb {

Backend cudaBackend()
{
    return {"cuda", cuda::enumerateDevices, cuda::openCudaDevice, cuda::openSharedGpu};
}

} // namespace tb
