#pragma once

#ifdef TEXELBENCH_WINDOW
#error "The window may not use an Array. It sends requests to the engine."
#endif

#include "base/HostBuffer.h"
#include "model/Layout.h"

#include <memory>

namespace tb {

/// An array on a device. Use it only with the device that made it; destroying it frees its memory, on any thread.
class Array {
public:
    explicit Array(const Descriptor& descriptor) : m_descriptor(descriptor) {}
    virtual ~Array() = default;
    Array(const Array&) = delete;
    Array& operator=(const Array&) = delete;

    /// As it was asked for, with the mip count clamped.
    const Descriptor& descriptor() const { return m_descriptor; }
    Format format() const { return m_descriptor.format; }
    /// A number for whoever holds the array, or 0; devices never read it. The records of its copies share it, so it can
    /// be set after the copies that have filled the array.
    const std::shared_ptr<std::uint32_t>& owner() const { return m_owner; }

private:
    Descriptor m_descriptor;
    std::shared_ptr<std::uint32_t> m_owner = std::make_shared<std::uint32_t>();
};

using ArrayPtr = std::shared_ptr<Array>;

/// A region of an array, borrowed for one call.
struct ArrayRegion {
    Array* array = nullptr;
    Region region;
};

inline ArrayRegion wholeLevel(Array& array, size_t level = 0)
{
    return {&array, wholeLevel(array.descriptor(), level)};
}

inline ArrayRegion wholeImages(Array& array, size_t level, size_t first, size_t count = 1)
{
    return {&array, wholeImages(array.descriptor(), level, first, count)};
}

} // namespace tb
