#pragma once

// Area filters: how much of each texel of a grid lies under a shape. Shapes that share their corners cover the grid
// exactly once, so no light is lost or counted twice.

#include "texel/Portable.h"

/// For a loop over four floats that is to become one vector operation on the host, which unrolling would prevent.
#ifdef __CUDACC__
#define TB_LANES TB_UNROLL
#else
#define TB_LANES _Pragma("GCC unroll 1")
#endif

namespace tb::texel {

/// A weighted mean in the making.
struct AreaSum {
    Float4 light{};
    float area = 0;
    Float4 latest{};

    /// Without area `read` is not called, so a NaN or infinity spreads no further than it must.
    template <class Read>
    TB_HD void add(float weight, const Read& read)
    {
        if (weight > 0) {
            latest = read();
            TB_LANES
            for (int c = 0; c < 4; ++c)
                light[c] += latest[c] * weight;
            area += weight;
        }
    }

    TB_HD void add(const AreaSum& other)
    {
        if (other.area > 0)
            *this = {light + other.light, area + other.area, other.latest};
    }

    /// Within rounding of a texel it is that texel, so that a constant stays exactly what it is.
    TB_HD Float4 mean() const
    {
        Float4 result = light * (1 / area);
        TB_LANES
        for (int c = 0; c < 4; ++c)
            result[c] = fabsf(result[c] - latest[c]) < 0x1p-20F * fabsf(latest[c]) ? latest[c] : result[c];
        return result;
    }
};

/// Into how many parts a texel is cut, so that a filter sees about `wanted` texels where the source has `present`.
TB_HD int refinementFor(int wanted, int present)
{
    return greater(static_cast<int>((4LL * wanted + 3LL * present - 1) / (4LL * present)), 1);
}

/// In columns and rows.
struct GridPoint {
    float x, y;
};

/// Four corners in order, either way round.
struct Quad {
    Float4 x, y;
};

TB_HD Quad quadOf(GridPoint a, GridPoint b, GridPoint c, GridPoint d)
{
    return {{{a.x, b.x, c.x, d.x}}, {{a.y, b.y, c.y, d.y}}};
}

/// lesser() and greater() for coordinates, which are never NaN. That saves a GPU half of the instructions.
TB_HD float minOf(float a, float b)
{
#ifdef __CUDA_ARCH__
    return fminf(a, b);
#else
    return lesser(a, b);
#endif
}

TB_HD float maxOf(float a, float b)
{
#ifdef __CUDA_ARCH__
    return fmaxf(a, b);
#else
    return greater(a, b);
#endif
}

TB_HD float minOf(const Float4& a)
{
    return minOf(minOf(a[0], a[2]), minOf(a[1], a[3]));
}

TB_HD float maxOf(const Float4& a)
{
    return maxOf(maxOf(a[0], a[2]), maxOf(a[1], a[3]));
}

/// Cuts a convex quad into texels. By Green's theorem, the pieces of its edges within a row give the area left of any
/// column.
class QuadCoverage {
public:
    TB_HD explicit QuadCoverage(const Quad& quad)
        : m_origin(floorToInt(minOf(quad.x))), m_y(quad.y), m_nextY{{quad.y[1], quad.y[2], quad.y[3], quad.y[0]}}
    {
        constexpr float kTiny = 1e-12F;
        const Float4 nextX{{quad.x[1], quad.x[2], quad.x[3], quad.x[0]}};
        TB_LANES
        for (int e = 0; e < 4; ++e) {
            const float width = maxOf(fabsf(nextX[e] - quad.x[e]), kTiny);
            const float height = maxOf(fabsf(m_nextY[e] - m_y[e]), kTiny);
            const float perArea = copysignf(1 / (width * height), m_nextY[e] - m_y[e]);
            m_x[e] = quad.x[e] - static_cast<float>(m_origin);
            m_slope[e] = (nextX[e] - quad.x[e]) * width * perArea;
            m_bend[e] = 0.5F * height * height * perArea;
        }
    }

    /// Calls visit(column, area) for the columns that the quad reaches between two heights, which must cut it.
    template <class Visitor>
    TB_HD void coverRow(float top, float bottom, const Visitor& visit) const
    {
        Pieces pieces;
        TB_LANES
        for (int e = 0; e < 4; ++e) {
            const float from = minOf(maxOf(m_y[e], top), bottom);
            const float to = minOf(maxOf(m_nextY[e], top), bottom);
            const float a = m_x[e] + (from - m_y[e]) * m_slope[e];
            const float b = m_x[e] + (to - m_y[e]) * m_slope[e];
            pieces.height[e] = to - from;
            pieces.left[e] = minOf(a, b);
            pieces.right[e] = maxOf(a, b);
        }
        // Edges that miss the row reach no column.
        TB_LANES
        for (int e = 0; e < 4; ++e) {
            const float left = pieces.left[e];
            const float right = pieces.right[e];
            pieces.left[e] = pieces.height[e] != 0 ? left : kFar;
            pieces.right[e] = pieces.height[e] != 0 ? right : -1;
        }
        const int last = static_cast<int>(maxOf(pieces.right));
        float before = 0;
#ifdef __CUDA_ARCH__
#pragma unroll 1 // The threads of a warp make unlike numbers of rounds, and would wait for each other's odd one.
#endif
        for (int column = static_cast<int>(minOf(pieces.left)); column <= last; ++column) {
            const float upTo = areaLeftOf(pieces, static_cast<float>(column + 1));
            visit(m_origin + column, fabsf(upTo - before));
            before = upTo;
        }
    }

private:
    static constexpr float kFar = 1e9F;

    struct Pieces {
        Float4 height, left, right;
    };

    /// Its sign tells which way round the corners go.
    TB_HD float areaLeftOf(const Pieces& pieces, float x) const
    {
        Float4 parts;
        TB_LANES
        for (int e = 0; e < 4; ++e) {
            const float reached = minOf(x, pieces.right[e]);
            const float within = maxOf(reached - pieces.left[e], 0.F);
            parts[e] = within * within * m_bend[e] + (x - reached) * pieces.height[e];
        }
        return (parts[0] + parts[2]) + (parts[1] + parts[3]);
    }

    int m_origin; ///< Columns are counted from here, which keeps small areas precise.
    Float4 m_x, m_y, m_nextY, m_slope, m_bend;
};

/// Calls visit(cell, from, to) for the part of each row or column that lies between `low` and `high`.
template <class Visitor>
TB_HD void coverSpan(float low, float high, const Visitor& visit)
{
    for (int cell = floorToInt(low); low < high; ++cell) {
        const float end = minOf(static_cast<float>(cell + 1), high);
        visit(cell, low, end);
        low = end;
    }
}

} // namespace tb::texel
