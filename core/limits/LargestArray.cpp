#include "limits/LargestArray.h"

#include "base/Checked.h"
#include "device/Device.h"
#include "model/Validation.h"

namespace tb {

Result<LargestArray> findLargestArray(const Descriptor& like, const Limits& limits, Device* device)
{
    const bool knowsMemory = device != nullptr || limits.totalMemory > 0;
    size_t room = knowsMemory ? limits.totalMemory : kOverflowedSize;
    if (device != nullptr)
        room = TB_TRY(device->memory()).free;
    const size_t atOnce = limits.attribute("CL_DEVICE_MAX_MEM_ALLOC_SIZE");
    const bool isOneAllocation = atOnce != 0 && atOnce < room;
    room = isOneAllocation ? atOnce : room;

    const size_t step = like.format.isYuv() ? 2 : 1;
    const auto withSide = [&](size_t steps) {
        LargestArray array{Descriptor::of(like.shape(), {steps * step, steps * step, steps * step}, like.layers(),
                                          like.format, like.flags)};
        array.descriptor.mipLevels = like.isMipmapped() ? array.descriptor.fullMipCount() : 0;
        if (const Validation validation = validate(array.descriptor, limits); !validation.isValid()) {
            const std::string& message = validation.problems.front().message;
            array.bound =
                message.find("; you") != std::string::npos ? message.substr(0, message.find("; you")) + "." : message;
            return array;
        }
        array.footprint = device != nullptr && allocatedBytes(array.descriptor) <= room
                              ? device->footprint(array.descriptor)
                              : std::nullopt;
        if (array.footprint.value_or(allocatedBytes(array.descriptor)) > room) {
            const char* kind = device != nullptr ? "that are free" : "that the device has";
            array.bound = fmt::format("A larger one would need more than the {} {}.", formatBytes(room),
                                      isOneAllocation ? "of one allocation" : kind);
        }
        return array;
    };

    if (const LargestArray smallest = withSide(1); !smallest.bound.empty())
        return fail(ErrorKind::IllegalDescriptor, "{}", smallest.bound);
    size_t fits = 1;
    for (size_t stride = 2 * kGiB; stride > 0; stride /= 2)
        fits += withSide(fits + stride).bound.empty() ? stride : 0;
    LargestArray largest = withSide(fits);
    largest.bound = withSide(fits + 1).bound;
    Validation validation = validate(largest.descriptor, limits);
    if (!knowsMemory)
        validation.notKnown.emplace_back("how much memory there is");
    if (!validation.notKnown.empty())
        largest.bound += " " + notKnownText(validation);
    return largest;
}

LargestArrays findLargestArrays(const std::vector<Descriptor>& kinds, const Limits& limits, Device* device)
{
    LargestArrays found;
    for (const Descriptor& kind : kinds)
        found.push_back(findLargestArray(kind, limits, device));
    return found;
}

std::string footprintText(const Descriptor& descriptor, std::optional<size_t> footprint)
{
    const size_t texels = arrayBytes(descriptor);
    const size_t taken = footprint.value_or(allocatedBytes(descriptor));
    if (!footprint && taken == texels)
        return fmt::format("{} of texels", formatBytes(texels));
    return fmt::format("{} of texels, {} on the device ({:+.1f}%)", formatBytes(texels), formatBytes(taken),
                       (static_cast<double>(taken) / static_cast<double>(texels) - 1) * 100);
}

} // namespace tb
