#pragma once

#include "model/Layout.h"

namespace tb {

/// A whole array in host memory: its levels one after another, each packed. Move-only.
class HostImage {
public:
    /// Zeroed.
    static Result<HostImage> allocate(const Descriptor& descriptor);

    const Descriptor& descriptor() const { return m_descriptor; }
    MutableBytes level(size_t level) const;
    /// Storage that starts at the corner of a region within the image.
    texel::LinearStorage storage(const Region& region) const;

    /// Both take the packed bytes of a region within the image.
    void write(const Region& region, Bytes packed) const;
    void read(const Region& region, MutableBytes packed) const;

private:
    HostImage(const Descriptor& descriptor, HostBuffer buffer);

    Descriptor m_descriptor;
    HostBuffer m_buffer;
};

} // namespace tb
