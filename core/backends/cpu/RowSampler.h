#pragma once

#include "model/Format.h"
#include "texel/Storage.h"
#include "texel/view/Panel.h"

#include <vector>

namespace tb::cpu {

/// Four floats that the compiler keeps in one SIMD register.
using Lanes = float __attribute__((vector_size(16)));
using IntLanes = std::int32_t __attribute__((vector_size(16)));

/// Panel::valueAt() for runs of pixels of a plain format. It first finds where the texels lie and then reads them all,
/// so that neither loop has to choose anything for each pixel, and many reads are under way at once.
class RowSampler {
public:
    static constexpr int kLongestRun = 256;

    /// Borrows the panel, which does not look through a volume, and the plane's memory.
    RowSampler(const texel::Panel& panel, const texel::LinearPlane& plane, Format format);

    /// The values of `count` pixels from (x, y) on. Any thread may call it.
    void sample(int x, int y, int count, Lanes* values) const;

    /// Reads each pixel's `taps` texels, 1 or 4, and gives the weighted sum of their codes.
    using Gather = void (*)(const unsigned char* base, const size_t* offsets, const Lanes* weights, int taps, int count,
                            Lanes* sums);

private:
    void locateFlat(int x, int y, int count, size_t* offsets, Lanes* weights) const;
    void locateOnCube(int x, int y, int count, size_t* offsets, Lanes* weights) const;
    size_t offsetOf(texel::Int3 at) const;

    const texel::Panel& m_panel;
    texel::LinearPlane m_plane;
    Gather m_gather;
    Lanes m_valuePerCode{1, 1, 1, 1};
    std::vector<size_t> m_columnOffsets;     ///< Flat: two for each pixel.
    std::vector<texel::Float3> m_longitudes; ///< Panorama: each pixel's direction at the equator.
};

} // namespace tb::cpu
