#include "limits/Room.h"

#include "device/Device.h"
#include "model/Validation.h"

namespace tb {

Room::Room(const Limits& limits, Device* device, size_t memory, const char* whichMemory)
    : m_limits(&limits), m_device(device), m_memory(memory), m_whichMemory(whichMemory)
{
}

Result<Room> Room::of(const Limits& limits, Device* device)
{
    if (device == nullptr)
        return Room(limits, nullptr, limits.totalMemory > 0 ? limits.totalMemory : kOverflowedSize,
                    "that the device has");
    // CUDA hands out whole pages and needs tables for them, so an array cannot have the last of the free bytes.
    constexpr size_t kLeftToDriver = 16 * kMiB;
    const size_t free = TB_TRY(device->memory()).free;
    return Room(limits, device, free - std::min(free, device->info().computesOnHost() ? 0 : kLeftToDriver),
                "that are free");
}

Room Room::withFreeMemory(const Limits& limits, size_t free)
{
    return {limits, nullptr, free, "that are free"};
}

Room Room::taking(size_t bytes) const
{
    return knowsMemory() ? Room(limits(), m_device, m_memory - std::min(m_memory, bytes), "that would be free") : *this;
}

Room Room::freeing(size_t bytes) const
{
    return {limits(), m_device, checkedAdd(m_memory, bytes), "that would be free"};
}

size_t Room::largestAllocation() const
{
    const size_t atOnce = limits().attribute("CL_DEVICE_MAX_MEM_ALLOC_SIZE");
    return atOnce != 0 ? std::min(atOnce, m_memory) : m_memory;
}

std::optional<size_t> Room::footprint(const Descriptor& descriptor) const
{
    return m_device != nullptr ? m_device->footprint(descriptor) : std::nullopt;
}

size_t Room::bytesOf(const Descriptor& descriptor) const
{
    // The CUDA device keeps the texels of YUY2 in a second array of the same size.
    const bool isKeptTwice =
        m_device != nullptr && !m_device->info().computesOnHost() && descriptor.format.row().driverName == "YUY2";
    return checkedProduct(footprint(descriptor).value_or(allocatedBytes(descriptor)), isKeptTwice ? 2 : 1);
}

bool Room::holds(const Descriptor& descriptor) const
{
    return allocatedBytes(descriptor) <= largestAllocation() && validate(descriptor, limits()).isValid() &&
           bytesOf(descriptor) <= largestAllocation();
}

std::string Room::memoryText() const
{
    return fmt::format("the {} {}", formatBytes(largestAllocation()),
                       largestAllocation() < m_memory ? "of one allocation" : m_whichMemory);
}

size_t largestThatFits(size_t least, size_t most, const std::function<bool(size_t)>& fits)
{
    size_t stride = 1;
    for (; stride <= most - least && fits(least + stride); stride *= 2)
        least += stride;
    for (stride /= 2; stride > 0; stride /= 2)
        least += stride <= most - least && fits(least + stride) ? stride : 0;
    return least;
}

} // namespace tb
