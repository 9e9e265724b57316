#pragma once

#include "cpu/PlainReader.h"
#include "texel/Storage.h"
#include "texel/view/Panel.h"

#include <vector>

namespace tb::cpu {

/// Panel::valueAt() for runs of pixels of a plain format. It first finds where the texels lie and then reads them all,
/// so that neither loop has to choose anything for each pixel, and many reads are under way at once.
class RowSampler {
public:
    static constexpr int kLongestRun = 256;

    /// Borrows the panel, which does not look through a volume, and the plane's memory.
    RowSampler(const texel::Panel& panel, const texel::LinearPlane& plane, Format format);

    /// The values of `count` pixels from (x, y) on. Any thread may call it.
    void sample(int x, int y, int count, Lanes* values) const;
    /// The values of `count` texels of a flat panel's plane, from a column and row on.
    void readRow(int column, int row, int count, Lanes* values) const;

private:
    void locateOnCube(int x, int y, int count, size_t* offsets, Lanes* weights) const;
    size_t offsetOf(texel::Int3 at) const;
    size_t offsetInPlane(int column, int row) const;

    const texel::Panel& m_panel;
    texel::LinearPlane m_plane;
    PlainReader m_reader;
    Lanes m_valuePerCode{1, 1, 1, 1};
    std::vector<size_t> m_columnOffsets;     ///< Flat: one for each pixel, or two if it is smooth.
    std::vector<texel::Float3> m_longitudes; ///< Panorama: each pixel's direction at the equator.
};

} // namespace tb::cpu
