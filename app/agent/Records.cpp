#include "app/agent/Records.h"

namespace tb::agent {

CaptureRecord memoryRecord(const CUDA_RESOURCE_DESC& resource)
{
    // The two kinds begin with the same three fields.
    const auto& pitched = resource.res.pitch2D;
    CaptureRecord record = descriptorRecord({pitched.width, pitched.height, 0}, pitched.format, pitched.numChannels, 0);
    record.update({{"memory", "pitched"}, {"pitch", pitched.pitchInBytes}, {"offset", pitched.devPtr % 4096}});
    if (resource.resType == CU_RESOURCE_TYPE_LINEAR) {
        const size_t element =
            descriptorOfRecord(record).map([](const Descriptor& d) { return d.format.plane(0).bytes; }).value_or(1);
        record.update({{"memory", "linear"},
                       {"pitch", 0},
                       {"height", 0},
                       {"width", resource.res.linear.sizeInBytes / std::max<size_t>(element, 1)}});
    }
    return record;
}

bool isMemory(const CUDA_RESOURCE_DESC& resource)
{
    return resource.resType == CU_RESOURCE_TYPE_LINEAR || resource.resType == CU_RESOURCE_TYPE_PITCH2D;
}

CaptureRecord deviceRecord(CUdevice device)
{
    static constexpr std::pair<const char*, CUdevice_attribute> kAttributes[] = {
#define TB_ATTRIBUTE(name) {#name, CU_DEVICE_ATTRIBUTE_##name},
#include "TB_ATTRIBUTE.inc"
#undef TB_ATTRIBUTE
    };
    std::array<char, 256> name{};
    size_t memory = 0;
    int version = 0;
    driver().cuDeviceGetName(name.data(), name.size() - 1, device);
    driver().cuDeviceTotalMem(&memory, device);
    driver().cuDriverGetVersion(&version);
    CaptureRecord profile{{"name", name.data()}, {"total_memory", memory}, {"driver_version", version}};
    for (const auto& [title, attribute] : kAttributes) {
        if (int value = 0; driver().cuDeviceGetAttribute(&value, attribute, device) == CUDA_SUCCESS)
            profile["attributes"][title] = value;
    }
    return profile;
}

} // namespace tb::agent
