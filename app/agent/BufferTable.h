#pragma once

#include "app/agent/Watched.h"

namespace tb::agent {

/// The program's allocations by their addresses. A buffer stays where it is until it is erased.
class BufferTable {
public:
    /// Takes the place of any that it overlaps, whose end went unseen.
    Buffer& add(Buffer buffer);
    void erase(const Buffer& buffer) { m_buffers.erase(buffer.address); }
    /// The one that an address lies in, or null.
    Buffer* holding(CUdeviceptr address);
    std::vector<Buffer*> overlapping(CUdeviceptr address, size_t bytes);
    std::vector<Buffer*> all() { return overlapping(0, SIZE_MAX); }

    /// The same for an address that a kernel is given. The driver is asked about one that is in no allocation that we
    /// have seen, and each time about such a buffer, since it may be gone.
    Buffer* reachedBy(CUdeviceptr address);

    // Mappings that meet within one reservation of addresses are one buffer.
    void reserve(CUdeviceptr address) { m_reservations.insert(address); }
    void unreserve(CUdeviceptr address) { m_reservations.erase(address); }
    /// The mapped buffer that ends at this address, or null.
    Buffer* continuedAt(CUdeviceptr address);

private:
    std::map<CUdeviceptr, Buffer> m_buffers;
    std::set<CUdeviceptr> m_reservations;
    size_t m_count = 0;
};

/// For a buffer whose end goes unseen.
bool isStillThere(const Buffer& buffer);
/// Whether our kernels can read the buffer in the current context. One that belongs to none is given to this one.
bool bindToCurrentContext(Buffer& buffer);
/// True in a process that has loaded a framework which allocates large blocks, and parts them into tensors itself.
bool hasPoolingFramework();

} // namespace tb::agent
