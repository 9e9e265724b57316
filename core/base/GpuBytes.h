#pragma once

#include "base/HostBuffer.h"

#include <string>

namespace tb {

/// Bytes in a GPU's memory that never change. They belong to no device's thread, and outlast a reset of the device.
class GpuBytes {
public:
    GpuBytes(std::string device, const std::byte* address) : m_device(std::move(device)), m_address(address) {}
    virtual ~GpuBytes() = default;
    GpuBytes(const GpuBytes&) = delete;
    GpuBytes& operator=(const GpuBytes&) = delete;

    /// "cuda:0".
    const std::string& device() const { return m_device; }
    /// For that device's kernels. The host must not follow it.
    const std::byte* address() const { return m_address; }
    /// Any thread may call it, and several at once.
    virtual Result<void> read(size_t offset, MutableBytes bytes) const = 0;

private:
    std::string m_device;
    const std::byte* m_address;
};

} // namespace tb
