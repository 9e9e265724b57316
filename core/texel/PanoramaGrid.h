#pragma once

// A panorama as a map of the sphere, on which a cube's texels are quads, or outlines where their edges bend.

#include "texel/Coverage.h"
#include "texel/Cube.h"

namespace tb::texel {

/// The rows and columns that a cube is filtered from. For a cube that is finer than the panorama they are finer too,
/// and interpolated, which keeps an enlargement smooth.
class PanoramaGrid {
public:
    TB_HD PanoramaGrid(Int3 panorama, int side)
        : m_size(panorama), m_cutsX(refinementFor(4 * side, panorama.x)), m_cutsY(refinementFor(2 * side, panorama.y)),
          m_columns(panorama.x * m_cutsX), m_rows(panorama.y * m_cutsY),
          m_turnsPerHalfRow(0.25F / static_cast<float>(m_rows))
    {
    }

    TB_HD int columns() const { return m_columns; }
    TB_HD int rows() const { return m_rows; }
    TB_HD bool isRefined() const { return m_cutsX > 1 || m_cutsY > 1; }

    /// The light of a texel of the grid, from read(column, row) of the panorama.
    template <class Read>
    TB_HD Float4 interpolate(int column, int row, const Read& read) const
    {
        const Pair x = pairOf(column, m_cutsX);
        Pair y = pairOf(row, m_cutsY);
        if (y.other < 0 || y.other >= m_size.y) {
            y.share = 0;
        } else if (y.share > 0) {
            // Parts that mirror each other in the line between two rows trade equal solid angles, so no light is made.
            const int mirrored = (y.own + y.other + 1) * m_cutsY - 1 - row;
            y.share *= lesser(relativeArea(mirrored) / relativeArea(row), 1.F);
        }
        const auto along = [&](int at) {
            const Float4 own = read(x.own, at);
            return x.share > 0 ? own * (1 - x.share) + read(wrapped(x.other, m_size.x), at) * x.share : own;
        };
        return y.share > 0 ? along(y.own) * (1 - y.share) + along(y.other) * y.share : along(y.own);
    }

    /// Weighs by solid angle. In light(column, row), the column may lie up to a turn beyond either end.
    template <class LightAt>
    TB_HD AreaSum sumOver(const Quad& quad, const LightAt& light) const
    {
        const QuadCoverage coverage(quad);
        const auto rows = static_cast<float>(m_rows);
        AreaSum sum;
        coverSpan(maxOf(minOf(quad.y), 0), minOf(maxOf(quad.y), rows), [&](int row, float top, float bottom) {
            const float radius = exactSinAcute(minOf(top + bottom, 2 * rows - (top + bottom)) * m_turnsPerHalfRow);
            coverage.coverRow(top, bottom, [&](int column, float area) {
                sum.add(area * radius, [&] { return light(column, row); });
            });
        });
        return sum;
    }

    /// For a box so low, and so far from the poles, that its rows are equally large.
    template <class LightAt>
    TB_HD static AreaSum sumOverBox(GridPoint low, GridPoint high, const LightAt& light)
    {
        AreaSum sum;
        coverSpan(low.y, high.y, [&](int row, float top, float bottom) {
            coverSpan(low.x, high.x, [&](int column, float left, float right) {
                sum.add((right - left) * (bottom - top), [&] { return light(column, row); });
            });
        });
        return sum;
    }

    TB_HD static int wrapped(int column, int columns)
    {
        // Of the three, those below 0 become large. It takes a GPU two instructions.
        const auto own = static_cast<unsigned>(column);
        const auto turn = static_cast<unsigned>(columns);
        return static_cast<int>(lesser(lesser(own, own + turn), own - turn));
    }

private:
    /// The texel that a part lies in, the nearer neighbour, and that one's weight.
    struct Pair {
        int own, other;
        float share;
    };

    TB_HD static Pair pairOf(int part, int cuts)
    {
        const int own = part / cuts;
        const int offset = 2 * (part - own * cuts) + 1 - cuts;
        return {own, own + (offset < 0 ? -1 : 1), fabsf(static_cast<float>(offset)) / static_cast<float>(2 * cuts)};
    }

    TB_HD float relativeArea(int row) const
    {
        return exactSinAcute(static_cast<float>(2 * lesser(row, m_rows - 1 - row) + 1) * m_turnsPerHalfRow);
    }

    Int3 m_size;
    int m_cutsX, m_cutsY;
    int m_columns, m_rows;
    float m_turnsPerHalfRow;
};

/// The outline of a cube's texel whose edges bend on the map, as many short lines. It is summed in parts, side by side,
/// which the threads of a GPU share.
struct Outline {
    static constexpr int kMostPerEdge = 16;
    static constexpr int kParts = 32;

    /// The last is the first again, or a whole turn from it round a pole.
    GridPoint points[4 * kMostPerEdge + 1];
    int count = 0;
    bool reachesPole = false; ///< The area is then all that lies between the pole and the far lines.
    float left = 0, right = 0;
    float farSense = 0; ///< Its sign is the direction in x of the lines on the side far from the pole.

    TB_HD void append(GridPoint point, float columns)
    {
        if (count == 0) {
            left = right = point.x;
        } else {
            const GridPoint before = points[count - 1];
            point.x += columns * roundToEven((before.x - point.x) / columns);
            farSense += (point.x - before.x) *
                        ((point.y - points[0].y) + (before.y - points[0].y) + (reachesPole ? 2 * points[0].y : 0));
        }
        left = lesser(left, point.x);
        right = greater(right, point.x);
        points[count++] = point;
    }

    /// Calls use(quad) for the trapezoids that make up one of the parts, each at most `widest` columns wide.
    template <class Use>
    TB_HD void cutPart(int part, float widest, const Use& use) const
    {
        constexpr int kFewestColumns = 8;
        const int first = floorToInt(left);
        const int step = greater((floorToInt(right) - first) / kParts + 1, kFewestColumns);
        const float end = lesser(static_cast<float>(first + (part + 1) * step), right);
        for (float a = greater(static_cast<float>(first + part * step), left); a < end;) {
            Line near{{a, 0}, {end, 0}};
            Line far = near;
            for (int i = 0; i + 1 < count; ++i) {
                const Line line = lineAt(i);
                const bool spans = line.a.x <= a && a < line.b.x;
                far = spans && isFar(i) ? line : far;
                near = spans && !isFar(i) && !reachesPole ? line : near;
            }
            const float b = lesser(lesser(near.b.x, far.b.x), lesser(a + widest, end));
            use(Quad{{{a, b, b, a}}, {{near.at(a), near.at(b), far.at(b), far.at(a)}}});
            a = b;
        }
    }

private:
    /// From left to right.
    struct Line {
        GridPoint a, b;

        TB_HD float at(float x) const { return a.y + (b.y - a.y) * ((x - a.x) / (b.x - a.x)); }
    };

    TB_HD bool isFar(int i) const { return (points[i + 1].x > points[i].x) == (farSense > 0); }
    TB_HD Line lineAt(int i) const
    {
        return points[i].x < points[i + 1].x ? Line{points[i], points[i + 1]} : Line{points[i + 1], points[i]};
    }
};

} // namespace tb::texel
