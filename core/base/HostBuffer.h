#pragma once

#include "base/Error.h"

#include <cstddef>
#include <functional>
#include <memory>
#include <span>

namespace tb {

using Bytes = std::span<const std::byte>;
using MutableBytes = std::span<std::byte>;

/// Owns a block of host memory. Move-only.
class HostBuffer {
public:
    using Release = std::function<void(std::byte*)>;

    HostBuffer() = default;
    /// Adopts memory from another allocator, such as pinned memory.
    HostBuffer(std::byte* data, size_t size, Release release);

    /// Zeroed memory. Fails, rather than inviting the kernel to kill the process, when the machine has too little.
    static Result<HostBuffer> allocate(size_t size);

    std::byte* data() const { return m_data.get(); }
    size_t size() const { return m_data ? m_size : 0; }
    MutableBytes bytes() const { return {data(), size()}; }

private:
    std::unique_ptr<std::byte, Release> m_data;
    size_t m_size = 0;
};

} // namespace tb
