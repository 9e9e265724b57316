#pragma once

#include "base/Checked.h"
#include "base/Error.h"
#include "model/Limits.h"

#include <functional>
#include <optional>

namespace tb {

class Device;

/// What an array has to fit in: the limits and the memory of a device or a profile. It borrows both.
class Room {
public:
    /// The free memory of `device` or, where that is null, all the memory of the profile.
    static Result<Room> of(const Limits& limits, Device* device);
    /// For a device that cannot be asked now, so that its padding is not known.
    static Room withFreeMemory(const Limits& limits, size_t free);

    const Limits& limits() const { return *m_limits; }
    bool knowsMemory() const { return m_memory != kOverflowedSize; }
    /// kOverflowedSize where it is not known.
    size_t memory() const { return m_memory; }
    /// The same with `bytes` less, or more, to use.
    Room taking(size_t bytes) const;
    Room freeing(size_t bytes) const;

    /// With the driver's padding, where the device tells. The descriptor must be legal.
    std::optional<size_t> footprint(const Descriptor& descriptor) const;
    /// The footprint or, without one, what the descriptor itself asks for.
    size_t bytesOf(const Descriptor& descriptor) const;
    /// Legal, and not too large for the memory.
    bool holds(const Descriptor& descriptor) const;
    /// "the 7.5 GiB that are free".
    std::string memoryText() const;

private:
    Room(const Limits& limits, Device* device, size_t memory, const char* whichMemory);
    size_t largestAllocation() const;

    const Limits* m_limits;
    Device* m_device;
    size_t m_memory;
    const char* m_whichMemory;
};

/// The largest number from `least` to `most` that `fits`, which must hold for `least` and for all below any that it
/// holds for.
size_t largestThatFits(size_t least, size_t most, const std::function<bool(size_t)>& fits);

} // namespace tb
