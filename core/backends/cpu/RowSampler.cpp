#include "cpu/RowSampler.h"

#include <algorithm>

namespace tb::cpu {
namespace {

/// directionToFace() for four directions, with the places given in texels.
struct FacePoints {
    IntLanes face;
    Lanes x, y;

    FacePoints(Lanes dx, Lanes dy, Lanes dz, int side)
    {
        const Lanes ax = magnitudes(dx);
        const Lanes ay = magnitudes(dy);
        const Lanes az = magnitudes(dz);
        const IntLanes onZ = (az >= ax) & (az >= ay);
        const IntLanes onY = ~onZ & (ay >= ax);
        const Lanes major = onZ ? dz : (onY ? dy : dx);
        const IntLanes negative = major < 0;
        face = (onZ & 4) | (onY & 2) | (negative & 1);
        const Lanes scale = 1 / (magnitudes(major) + 1e-30F);
        const Lanes s = onY ? dx : ((onZ ^ negative) ? (onZ ? dx : dz) : (onZ ? -dx : -dz));
        const Lanes t = onY ? (negative ? -dz : dz) : -dy;
        const float half = 0.5F * static_cast<float>(side);
        x = (s * scale + 1) * half;
        y = (t * scale + 1) * half;
    }
};

} // namespace

RowSampler::RowSampler(const texel::Panel& panel, const texel::LinearPlane& plane, Format format)
    : m_panel(panel), m_plane(plane), m_reader(plainReaderFor(format))
{
    for (int c = 0; c < 4 && texel::isNormalized(format.encoding()); ++c)
        m_valuePerCode[c] = static_cast<float>(1 / texel::fullScaleCode(format.encoding(), c));
    const auto addColumn = [&](float x) {
        m_columnOffsets.push_back(offsetOf(alongAxes(panel.axes, texel::Int3{panel.columnAt(x), 0, 0})));
    };
    for (int pixel = panel.area.left; pixel < panel.area.right; ++pixel) {
        const float x = static_cast<float>(pixel) + 0.5F;
        if (panel.projection == texel::Projection::Panorama)
            m_longitudes.push_back(texel::Equirect{}.toDirection(panel.panoramaU(x), 0.5F));
        if (panel.projection != texel::Projection::Flat)
            continue;
        addColumn(panel.smooth ? x - 0.25F : x);
        if (panel.smooth)
            addColumn(x + 0.25F);
    }
}

inline size_t RowSampler::offsetOf(texel::Int3 at) const
{
    return static_cast<size_t>(at.z) * m_plane.imagePitch + static_cast<size_t>(at.y) * m_plane.rowPitch +
           static_cast<size_t>(at.x) * static_cast<size_t>(m_plane.elementBytes);
}

size_t RowSampler::offsetInPlane(int column, int row) const
{
    return offsetOf(alongAxes(m_panel.axes, texel::Int3{column, row, m_panel.image}));
}

void RowSampler::readRow(int column, int row, int count, Lanes* values) const
{
    m_reader.row(m_plane.corner + offsetInPlane(column, row), offsetOf(alongAxes(m_panel.axes, texel::Int3{1, 0, 0})),
                 m_valuePerCode, count, values);
}

void RowSampler::locateOnCube(int x, int y, int count, size_t* offsets, Lanes* weights) const
{
    const int side = m_panel.size.x;
    const float middle = static_cast<float>(y) + 0.5F;
    const texel::Float3 latitude = texel::Equirect{}.toDirection(0.5F, m_panel.panoramaV(middle));
    const texel::Float3 rowStart = m_panel.rays.through(0, middle);
    const auto pixelsFrom = [&](int first) {
        if (m_longitudes.empty()) {
            const Lanes across = Lanes{0.5F, 1.5F, 2.5F, 3.5F} + static_cast<float>(first);
            const texel::Float3 right = m_panel.rays.right;
            return FacePoints(rowStart.x + right.x * across, rowStart.y + right.y * across,
                              rowStart.z + right.z * across, side);
        }
        const auto d = [&](int i) {
            return m_longitudes[std::min(first + i, m_panel.area.right - 1) - m_panel.area.left];
        };
        return FacePoints(Lanes{d(0).x, d(1).x, d(2).x, d(3).x} * latitude.z, Lanes{} + latitude.y,
                          Lanes{d(0).z, d(1).z, d(2).z, d(3).z} * latitude.z, side);
    };
    const size_t cube = offsetOf({0, 0, m_panel.image});
    const auto elementBytes = static_cast<size_t>(m_plane.elementBytes);
    for (int first = 0; first < count; first += 4) {
        const FacePoints points = pixelsFrom(x + first);
        // Truncating rounds down, because the positions are shifted to be positive.
        const float shift = m_panel.smooth ? 0.5F : 1;
        const IntLanes left = __builtin_convertvector(points.x + shift, IntLanes) - 1;
        const IntLanes top = __builtin_convertvector(points.y + shift, IntLanes) - 1;
        const Lanes a = points.x - 0.5F - __builtin_convertvector(left, Lanes);
        const Lanes b = points.y - 0.5F - __builtin_convertvector(top, Lanes);
        const IntLanes inside = (left >= 0) & (top >= 0) & (left < side - 1) & (top < side - 1);
        for (int lane = 0, i = first; lane < 4 && i < count; ++lane, ++i) {
            if (!m_panel.smooth) {
                offsets[i] = cube + offsetOf({std::clamp(left[lane], 0, side - 1), std::clamp(top[lane], 0, side - 1),
                                              points.face[lane]});
                continue;
            }
            weights[i] = (Lanes{1, 0, 1, 0} + Lanes{-1, 1, -1, 1} * a[lane]) *
                         (Lanes{1, 1, 0, 0} + Lanes{-1, -1, 1, 1} * b[lane]);
            size_t* taps = &offsets[4 * i];
            if (inside[lane] != 0) {
                taps[0] = cube + offsetOf({left[lane], top[lane], points.face[lane]});
                taps[1] = taps[0] + elementBytes;
                taps[2] = taps[0] + m_plane.rowPitch;
                taps[3] = taps[2] + elementBytes;
                continue;
            }
            for (int corner = 0; corner < 4; ++corner)
                taps[corner] = cube + offsetOf(texel::acrossCubeEdge(points.face[lane], left[lane] + (corner & 1),
                                                                     top[lane] + (corner >> 1), side));
        }
    }
}

void RowSampler::sample(int x, int y, int count, Lanes* values) const
{
    if (m_panel.projection == texel::Projection::Flat) {
        const auto rowAt = [&](float within) {
            return m_plane.corner + offsetInPlane(0, m_panel.rowAt(static_cast<float>(y) + within));
        };
        const auto first = static_cast<size_t>(x - m_panel.area.left);
        if (m_panel.smooth)
            return m_reader.average(rowAt(0.25F), rowAt(0.75F), &m_columnOffsets[2 * first], m_valuePerCode, count,
                                    values);
        m_reader.gather(rowAt(0.5F), &m_columnOffsets[first], nullptr, 1, count, values);
    } else {
        size_t offsets[4 * kLongestRun];
        Lanes weights[kLongestRun];
        locateOnCube(x, y, count, offsets, weights);
        m_reader.gather(m_plane.corner, offsets, weights, m_panel.smooth ? 4 : 1, count, values);
    }
    const Lanes scale = m_valuePerCode;
    for (int i = 0; i < count && scale[0] != 1; ++i)
        values[i] *= scale;
}

} // namespace tb::cpu
