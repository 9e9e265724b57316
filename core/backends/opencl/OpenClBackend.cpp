#include "opencl/OpenClBackend.h"

#include "base/Checked.h"
#include "opencl/OpenClDevice.h"

#include <algorithm>
#include <mutex>

namespace tb::opencl {
namespace {

template <class Query, class Handle>
std::string textOf(Query query, Handle handle, cl_uint name)
{
    return std::string(trimmed(infoOf<std::array<char, 1024>>(query, handle, name).data()));
}

std::vector<cl_device_id> allDevices()
{
    // Some drivers are not safe while they first start.
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    std::array<cl_platform_id, 32> platforms{};
    if (!api().whyUnusable.empty() || api().clGetPlatformIDs(platforms.size(), platforms.data(), nullptr) != CL_SUCCESS)
        return {};
    std::vector<cl_device_id> devices;
    for (cl_platform_id platform : platforms) {
        std::array<cl_device_id, 64> found{};
        if (platform != nullptr)
            api().clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, found.size(), found.data(), nullptr);
        std::ranges::remove_copy(found, std::back_inserter(devices), nullptr);
    }
    return devices;
}

DeviceInfo describeDevice(cl_device_id device, size_t index)
{
    auto* platform = infoOf<cl_platform_id>(api().clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
    DeviceInfo info{fmt::format("opencl:{}", index),
                    fmt::format("{} ({})", textOf(api().clGetDeviceInfo, device, CL_DEVICE_NAME),
                                textOf(api().clGetPlatformInfo, platform, CL_PLATFORM_NAME)),
                    "opencl"};
    constexpr cl_device_info kPciBusInfo = 0x410f; // cl_khr_pci_bus_info
    if (std::array<cl_uint, 4> pci{};
        api().clGetDeviceInfo(device, kPciBusInfo, sizeof pci, pci.data(), nullptr) == CL_SUCCESS)
        info.pciAddress = fmt::format("{:04x}:{:02x}:{:02x}.{:x}", pci[0], pci[1], pci[2], pci[3]);
    return info;
}

/// The validator knows limits by CUDA's names, so each gets the OpenCL limit that plays its part.
void addCudaNames(Limits& limits)
{
    const auto own = [&](std::string_view name) { return limits.attribute(fmt::format("CL_DEVICE_{}", name)); };
    const auto set = [&](const std::string& name, size_t value) {
        limits.attributes[name] = static_cast<std::int64_t>(value);
    };
    const size_t width = own("IMAGE2D_MAX_WIDTH");
    const size_t height = own("IMAGE2D_MAX_HEIGHT");
    const size_t layers = own("IMAGE_MAX_ARRAY_SIZE");
    for (const auto& [name, value] : {std::pair("1D_WIDTH", width),
                                      {"1D_LAYERED_WIDTH", width},
                                      {"1D_LAYERED_LAYERS", layers},
                                      {"2D_WIDTH", width},
                                      {"2D_HEIGHT", height},
                                      {"2D_LAYERED_WIDTH", width},
                                      {"2D_LAYERED_HEIGHT", height},
                                      {"2D_LAYERED_LAYERS", layers},
                                      {"3D_WIDTH", own("IMAGE3D_MAX_WIDTH")},
                                      {"3D_HEIGHT", own("IMAGE3D_MAX_HEIGHT")},
                                      {"3D_DEPTH", own("IMAGE3D_MAX_DEPTH")},
                                      {"CUBEMAP_WIDTH", std::min(width, height)},
                                      {"CUBEMAP_LAYERED_WIDTH", std::min(width, height)},
                                      {"CUBEMAP_LAYERED_LAYERS", layers / kFaces * kFaces}}) {
        set(fmt::format("MAXIMUM_TEXTURE{}", name), value);
        set(fmt::format("MAXIMUM_SURFACE{}", name), value);
    }
    for (const char* name : {"1D_MIPMAPPED_WIDTH", "2D_MIPMAPPED_WIDTH", "2D_GATHER_WIDTH"})
        set(fmt::format("MAXIMUM_TEXTURE{}", name), width);
    for (const char* name : {"2D_MIPMAPPED_HEIGHT", "2D_GATHER_HEIGHT"})
        set(fmt::format("MAXIMUM_TEXTURE{}", name), height);
    // A buffer has no limit but its bytes. This one is for the pixel code, which counts in int.
    for (const char* name : {"1D_LINEAR_WIDTH", "2D_LINEAR_WIDTH", "2D_LINEAR_HEIGHT", "2D_LINEAR_PITCH"})
        set(fmt::format("MAXIMUM_TEXTURE{}", name), std::min(own("MAX_MEM_ALLOC_SIZE"), kGiB));
    set("TEXTURE_ALIGNMENT", own("MEM_BASE_ADDR_ALIGN") / 8);
    set("TEXTURE_PITCH_ALIGNMENT", 16);
}

Limits queryLimits(cl_device_id device, const std::string& name)
{
#define TB_LIMIT(name) std::pair<const char*, cl_device_info>(#name, name)
    constexpr std::array kNumbers{TB_LIMIT(CL_DEVICE_IMAGE_SUPPORT),
                                  TB_LIMIT(CL_DEVICE_IMAGE2D_MAX_WIDTH),
                                  TB_LIMIT(CL_DEVICE_IMAGE2D_MAX_HEIGHT),
                                  TB_LIMIT(CL_DEVICE_IMAGE3D_MAX_WIDTH),
                                  TB_LIMIT(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
                                  TB_LIMIT(CL_DEVICE_IMAGE3D_MAX_DEPTH),
                                  TB_LIMIT(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE),
                                  TB_LIMIT(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE),
                                  TB_LIMIT(CL_DEVICE_IMAGE_PITCH_ALIGNMENT),
                                  TB_LIMIT(CL_DEVICE_MAX_READ_IMAGE_ARGS),
                                  TB_LIMIT(CL_DEVICE_MAX_WRITE_IMAGE_ARGS),
                                  TB_LIMIT(CL_DEVICE_MAX_SAMPLERS),
                                  TB_LIMIT(CL_DEVICE_GLOBAL_MEM_SIZE),
                                  TB_LIMIT(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
                                  TB_LIMIT(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE),
                                  TB_LIMIT(CL_DEVICE_LOCAL_MEM_SIZE),
                                  TB_LIMIT(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                                  TB_LIMIT(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
                                  TB_LIMIT(CL_DEVICE_MEM_BASE_ADDR_ALIGN),
                                  TB_LIMIT(CL_DEVICE_HOST_UNIFIED_MEMORY),
                                  TB_LIMIT(CL_DEVICE_ADDRESS_BITS),
                                  TB_LIMIT(CL_DEVICE_MAX_COMPUTE_UNITS),
                                  TB_LIMIT(CL_DEVICE_MAX_CLOCK_FREQUENCY),
                                  TB_LIMIT(CL_DEVICE_MAX_WORK_GROUP_SIZE),
                                  TB_LIMIT(CL_DEVICE_PROFILING_TIMER_RESOLUTION),
                                  TB_LIMIT(CL_DEVICE_ERROR_CORRECTION_SUPPORT),
                                  TB_LIMIT(CL_DEVICE_VENDOR_ID)};
#undef TB_LIMIT
    Limits limits{name};
    for (const auto& [title, query] : kNumbers) {
        // Some have 32 bits, which is the low half on the little-endian machines that Texelbench runs on.
        if (std::int64_t value = 0; api().clGetDeviceInfo(device, query, sizeof value, &value, nullptr) == CL_SUCCESS)
            limits.attributes.emplace(title, value);
    }
    limits.totalMemory = limits.attribute("CL_DEVICE_GLOBAL_MEM_SIZE");
    addCudaNames(limits);
    return limits;
}

Enumeration enumerateDevices()
{
    Enumeration found;
    for (cl_device_id device : allDevices())
        found.devices.push_back(describeDevice(device, found.devices.size()));
    if (found.devices.empty())
        found.whyNone = api().whyUnusable.empty() ? "No OpenCL driver is installed." : api().whyUnusable;
    return found;
}

Result<std::unique_ptr<Device>> openAt(size_t index)
{
    cl_device_id device = allDevices().at(index);
    DeviceInfo info = describeDevice(device, index);
    Limits limits = queryLimits(device, info.name);
    Context context = TB_TRY(Context::open(device));
    return makeDevice(std::move(info), std::move(limits), std::move(context));
}

} // namespace
} // namespace tb::opencl

namespace tb {

Backend openClBackend()
{
    return {"opencl", opencl::enumerateDevices, opencl::openAt};
}

} // namespace tb
