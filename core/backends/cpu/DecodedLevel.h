#pragma once

#include "model/HostImage.h"
#include "texel/Decode.h"

#include <vector>

namespace tb::cpu {

/// What fetches return for one level of a block or YUV array, as f16x4, kept between frames: decoding for each pixel
/// takes several times as long as the rest of a frame.
class DecodedLevel {
public:
    /// Marks a part of the level as changed.
    void invalidate(const Region& region);

    /// Up to date, or null for a level so large that decoding it would cost more than many frames.
    const texel::LinearStorage* refreshed(const HostImage& image, size_t level, const texel::YuvDisplay& display);

private:
    HostBuffer m_texels;
    texel::LinearStorage m_storage{};
    texel::YuvDisplay m_display;
    std::vector<Region> m_stale;
};

} // namespace tb::cpu
