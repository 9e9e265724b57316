#pragma once

#include "cpu/ArrayCache.h"
#include "device/Array.h"
#include "model/HostImage.h"

#include <atomic>

namespace tb::cpu {

using UsedBytes = std::shared_ptr<std::atomic<size_t>>;

class CpuArray final : public Array {
public:
    CpuArray(HostImage image, UsedBytes used)
        : Array(image.descriptor()), m_image(std::move(image)), m_used(std::move(used))
    {
        *m_used += arrayBytes(descriptor());
    }
    ~CpuArray() override { *m_used -= arrayBytes(descriptor()); }

    const HostImage& image() const { return m_image; }
    ArrayCache& cache() { return m_cache; }

private:
    HostImage m_image;
    ArrayCache m_cache;
    UsedBytes m_used;
};

inline const HostImage& imageOf(const Array& array)
{
    return static_cast<const CpuArray&>(array).image();
}

inline void noteWritten(const ArrayRegion& part)
{
    static_cast<CpuArray&>(*part.array).cache().noteWritten(part.region);
}

} // namespace tb::cpu
