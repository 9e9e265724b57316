#include "model/HostImage.h"

namespace tb {

HostImage::HostImage(const Descriptor& descriptor, HostBuffer buffer)
    : m_descriptor(descriptor), m_buffer(std::move(buffer))
{
}

Result<HostImage> HostImage::allocate(const Descriptor& descriptor)
{
    return HostImage(descriptor, TB_TRY(HostBuffer::allocate(arrayBytes(descriptor))));
}

MutableBytes HostImage::level(size_t level) const
{
    const auto bytesOf = [this](size_t index) {
        return packedBytes(m_descriptor.format, m_descriptor.levelExtent(index));
    };
    size_t offset = 0;
    for (size_t earlier = 0; earlier < level; ++earlier)
        offset += bytesOf(earlier);
    return m_buffer.bytes().subspan(offset, bytesOf(level));
}

texel::LinearStorage HostImage::storage(const Region& region) const
{
    return packedStorage(m_descriptor.format, m_descriptor.levelExtent(region.level), level(region.level).data(),
                         region);
}

void HostImage::write(const Region& region, Bytes packed) const
{
    // copyBox only reads its source.
    const auto source = packedStorage(m_descriptor.format, region.size, const_cast<std::byte*>(packed.data()));
    copyBox(m_descriptor.format, region.size, source, storage(region));
}

void HostImage::read(const Region& region, MutableBytes packed) const
{
    copyBox(m_descriptor.format, region.size, storage(region),
            packedStorage(m_descriptor.format, region.size, packed.data()));
}

} // namespace tb
