#pragma once

#include "cpu/ArrayCache.h"
#include "device/Device.h"
#include "opencl/Boxes.h"

#include <atomic>

namespace tb::opencl {

using UsedBytes = std::shared_ptr<std::atomic<size_t>>;

/// A buffer for linear and pitched memory; else an image for each plane of each level.
class OpenClArray final : public Array {
public:
    OpenClArray(const Descriptor& descriptor, UsedBytes used);
    /// A sub-buffer.
    OpenClArray(const Descriptor& descriptor, ArrayPtr parent, size_t offset);
    ~OpenClArray() override;

    /// The first level gets `packed` if there is any and the memory flags take a host pointer. The rest is zeroed.
    Result<void> allocate(const Context& context, Bytes packed = {});
    void release() { m_objects.clear(); }

    Corner corner(size_t plane, const Region& region) const;
    /// With what a sub-buffer inherits.
    MemoryFlags memoryFlags() const;
    bool usesStandIn() const { return m_usesStandIn; }
    MemoryObject inspect() const;
    Descriptor queryDescriptor() const;

    void noteWritten(const Region& region);
    /// A copy for the CPU code to draw and fetch from. Whatever has been written since is read from the device again.
    Result<const HostImage*> mirror(Device& device);
    cpu::ArrayCache& cache() { return m_cache; }

private:
    struct Object {
        HostBuffer host; ///< Behind CL_MEM_USE_HOST_PTR.
        Owned<cl_mem> handle;
    };

    Result<void> allocateBuffer(const Context& context, Bytes packed);
    Result<void> allocateImage(const Context& context, size_t level, size_t plane, Bytes packed);
    Result<Object> withHostMemory(size_t bytes, const Window& window, size_t plane, Bytes packed) const;
    cl_mem first() const { return m_objects.empty() ? nullptr : m_objects.front().handle.get(); }

    UsedBytes m_used;
    ArrayPtr m_parent;
    size_t m_offsetInParent = 0;
    std::vector<Object> m_objects;
    bool m_usesStandIn = false;

    std::optional<HostImage> m_mirror;
    cpu::ArrayCache m_cache;
    std::vector<Region> m_stale;
    /// Counts the writes to a buffer and all its sub-buffers. Those that this array did not see outdate its whole
    /// mirror.
    std::shared_ptr<size_t> m_familyWrites = std::make_shared<size_t>(0);
    size_t m_seenWrites = 0;
};

inline OpenClArray& asOpenClArray(Array& array)
{
    return static_cast<OpenClArray&>(array);
}

} // namespace tb::opencl
