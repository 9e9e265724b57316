#pragma once

#include "device/CopyEngine.h"
#include "device/Device.h"

#include <map>
#include <utility>

namespace tb {

/// The memory at the ends of one array's timed copies, and the check of what arrives there. It keeps the memory of one
/// copy for the next while there is room, because pinning takes longer than copying. Borrows the device.
class CopyMemory {
public:
    /// A pattern is pageable memory with what a source holds, and a readout is pageable memory for any use.
    enum class Role : std::uint8_t { Source, Target, Pattern, Readout };

    /// What holds one mip level. An array holds all of them; the other kinds have an allocation for each.
    struct Level {
        std::shared_ptr<Allocation> memory;
        size_t index = 0;

        AllocationRegion at(Region region) const;
        /// These two only for memory on the host, and for an array.
        MutableBytes bytes() const { return {memory->address, memory->bytes()}; }
        ArrayRegion inArray() const { return wholeLevel(*memory->array, index); }
    };
    using Levels = std::vector<Level>;

    /// What a memset writes.
    static constexpr std::byte kSetByte{0x5a};

    CopyMemory(Device& device, const Descriptor& descriptor) : m_device(device), m_descriptor(descriptor) {}

    /// The first `count` levels. A source holds the pattern, and a target zeros.
    Result<Levels> prepare(MemoryKind kind, Role role, size_t count);
    /// Whether each level has the pattern, or the memset's byte, in its region, and zeros around it.
    Result<bool> verify(const Levels& target, std::span<const Region> regions, bool wasSet);
    /// Whether the driver refused to pin memory since the last call. The other kinds of memory may still do.
    bool takeRefusalToPin() { return std::exchange(m_wasRefusedPinning, false); }

private:
    Result<Level> acquire(MemoryKind kind, Role role, size_t level);
    Result<Allocation> allocate(MemoryKind kind, const Descriptor& descriptor);
    Result<void> transfer(const Level& level, Direction direction, const Level& host);
    Result<bool> verifyLevel(const Level& target, const Region& region, bool wasSet);

    Device& m_device;
    Descriptor m_descriptor;
    std::map<std::tuple<MemoryKind, Role, size_t>, std::shared_ptr<Allocation>> m_kept;
    bool m_wasRefusedPinning = false;
};

} // namespace tb
