#include "cuda/CudaBackend.h"

#include "cuda/CudaDevice.h"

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

Result<std::unique_ptr<Device>> openCudaDevice(size_t ordinal)
{
    DeviceInfo info = TB_TRY(describeDevice(static_cast<int>(ordinal)));
    CUdevice device = 0;
    TB_TRY(TB_CU(cuDeviceGet, &device, static_cast<int>(ordinal)));
    Limits limits = TB_TRY(queryLimits(device, info.name));
    const ContextPtr context = TB_TRY(Context::retain(device));
    context->enter();
    if (const char* error = probeKernels()) {
        return fail(ErrorKind::DeviceError,
                    "This build's kernels do not run on the {} ({}). Build with -DCMAKE_CUDA_ARCHITECTURES={}{}.",
                    info.name, error, limits.attribute("COMPUTE_CAPABILITY_MAJOR"),
                    limits.attribute("COMPUTE_CAPABILITY_MINOR"));
    }
    return std::make_unique<CudaDevice>(std::move(info), std::move(limits), context);
}

} // namespace
} // namespace tb::cuda

namespace tb {

Backend cudaBackend()
{
    return {"cuda", cuda::enumerateDevices, cuda::openCudaDevice};
}

} // namespace tb
