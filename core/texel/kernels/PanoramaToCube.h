#pragma once

#include "texel/Conversion.h"
#include "texel/Light.h"
#include "texel/PanoramaGrid.h"
#include "texel/Storage.h"

namespace tb::texel {

/// From one equirectangular image to the six faces of a cube. A target texel is the mean over its solid angle, so the
/// light of a small sun is kept. Each device calls its steps itself, to share corners between texels and long texels
/// between threads: finish() of sumOfOutlined() or of sumWithin().
struct PanoramaToCube {
    Conversion conversion;
    Light light;
    Equirect equirect;
    int side;
    PanoramaGrid grid;         ///< For the source's size and this side.
    Light targetLight = light; ///< Differs where the source is a temporary array that holds the light itself.

    /// Within this many texels of the axis through the poles, an edge bends too much to be taken as one line.
    static constexpr int kBendingReach = 24;

    TB_HD static bool isPolar(int face) { return face / 2 == 1; }

    /// Whether the stored bits are the grid's light already, so that plainReader() will do.
    TB_HD bool readsAsStored(Encoding encoding, int elementBytes) const
    {
        return light.isIdentity() && encoding == Encoding::F32 && elementBytes == sizeof(Float4) && !grid.isRefined();
    }

    /// The light of the grid's texels as a face counts them, from lightAt(column, row) as the grid does.
    template <class LightAt>
    TB_HD auto plainReader(const LightAt& lightAt, int face) const
    {
        return [lightAt, columns = grid.columns(), last = face == kFloor ? grid.rows() - 1 : 0](int column, int row) {
            return lightAt(PanoramaGrid::wrapped(column, columns), last > 0 ? last - row : row);
        };
    }

    template <class Storage>
    TB_HD auto reader(const Source<Storage>& source, int face) const
    {
        return plainReader(
            [this, &source](int column, int row) {
                return grid.isRefined() ? interpolated(source, column, row) : lightOf(source, column, row);
            },
            face);
    }

    /// How many texels in from each edge of a face the outlined ones begin. They fill a square, or there are none.
    TB_HD int outlineMargin(int face) const
    {
        constexpr int kMostColumnsForOneThread = 16;
        if (side <= 2 * kBendingReach || grid.columns() > 4 * side * kMostColumnsForOneThread)
            return 0;
        return isPolar(face) ? side / 2 - kBendingReach : side;
    }

    TB_HD bool isOutlined(Int3 at) const
    {
        const int margin = outlineMargin(at.z);
        return lesser(at.x, at.y) >= margin && greater(at.x, at.y) < side - margin;
    }

    /// The direction of a texel's top left corner, for onMap().
    TB_HD Float3 towardsCorner(Int3 at) const
    {
        return towards(at.z, static_cast<float>(2 * at.x - side), static_cast<float>(2 * at.y - side));
    }

    TB_HD GridPoint onMap(Float3 d) const { return {columnOf(d), rowOf(d)}; }
    /// On a face that is not polar, it is the same for all corners below one another.
    TB_HD float columnOf(Float3 d) const { return equirect.u(d) * static_cast<float>(grid.columns()); }
    TB_HD float rowOf(Float3 d) const
    {
        return exactAtan2(sqrtf(d.x * d.x + d.z * d.z), d.y) * (static_cast<float>(grid.rows()) * (1 / kPi));
    }

    /// For a texel that is not outlined. The corners go clockwise from the top left.
    template <class Read>
    TB_HD AreaSum sumWithin(Quad quad, Int3 at, const Read& read) const
    {
        const auto columns = static_cast<float>(grid.columns());
        const float first = quad.x[0];
        TB_LANES
        for (int i = 0; i < 4; ++i) {
            const float away = quad.x[i] - first;
            quad.x[i] -= fabsf(away) > 0.5F * columns ? copysignf(columns, away) : 0;
        }
        // Round the horizon, left and right edges are meridians. Levelling the others leaves a box, which is far
        // cheaper, and moves them by less than half a texel of a grid that is no more than twice as fine.
        constexpr int kLeastSideForBoxes = 128;
        if (!isPolar(at.z) && side >= kLeastSideForBoxes && grid.columns() <= 8 * side) {
            if (at.y > 0)
                quad.y[0] = quad.y[1] = 0.5F * (quad.y[0] + quad.y[1]);
            if (at.y < side - 1)
                quad.y[2] = quad.y[3] = 0.5F * (quad.y[2] + quad.y[3]);
            if (at.y > 0 && at.y < side - 1)
                return PanoramaGrid::sumOverBox({minOf(quad.x[0], quad.x[1]), quad.y[0]},
                                                {maxOf(quad.x[0], quad.x[1]), quad.y[2]}, read);
        }
        return grid.sumOver(quad, read);
    }

    TB_HD Outline outlineOf(Int3 at) const
    {
        const int left = 2 * at.x - side;
        const int top = 2 * at.y - side;
        const auto columns = static_cast<float>(grid.columns());
        Outline outline;
        outline.reachesPole = isPolar(at.z) && lesser(left, top) >= -2 && greater(left, top) <= 0;
        for (int edge = 0; edge < 4; ++edge) {
            const int s = left + (edge == 1 || edge == 2 ? 2 : 0);
            const int t = top + (edge >= 2 ? 2 : 0);
            const int ds = edge % 2 == 0 ? 1 - edge : 0;
            const int dt = edge % 2 == 1 ? 2 - edge : 0;
            const int lines = linesOfEdge(at.z, s + ds, t + dt);
            for (int i = 0; i < lines; ++i) {
                // Whole numerators give both texels of an edge the very same points.
                const auto along = [&](int start, int step) {
                    return static_cast<float>(start * lines + 2 * i * step) / static_cast<float>(lines);
                };
                const GridPoint point = onMap(towards(at.z, along(s, ds), along(t, dt)));
                if (point.y > 0)
                    outline.append(point, columns);
            }
        }
        outline.append(outline.points[0], columns);
        return outline;
    }

    template <class Read>
    TB_HD AreaSum sumOfOutlined(Int3 at, const Read& read) const
    {
        const Outline outline = outlineOf(at);
        AreaSum sum;
        for (int part = 0; part < Outline::kParts; ++part)
            sum.add(sumOfPart(outline, part, read));
        return sum;
    }

    template <class Read>
    TB_HD AreaSum sumOfPart(const Outline& outline, int part, const Read& read) const
    {
        AreaSum sum;
        // Within a narrow trapezoid, all columns of a row are about equally far from the pole.
        outline.cutPart(part, static_cast<float>(grid.columns()) / 512,
                        [&](const Quad& quad) { sum.add(grid.sumOver(quad, read)); });
        return sum;
    }

    TB_HD Bits finish(const AreaSum& sum, std::uint32_t& clamped) const
    {
        return conversion(targetLight.toCodes(sum.mean()), clamped);
    }

private:
    /// It counts rows from its own pole, where they are precise.
    static constexpr int kFloor = 3;

    /// s and t count half texels from the face's center.
    TB_HD Float3 towards(int face, float s, float t) const
    {
        const Float3 d = faceToDirection(face, s, t, static_cast<float>(side));
        return {d.x, face == kFloor ? -d.y : d.y, d.z};
    }

    /// For the edge whose middle is at s and t, in half texels.
    TB_HD int linesOfEdge(int face, int s, int t) const
    {
        // In floats: with greater(s, -s) on integers, an H100 under CUDA 13.0 gave other results than the host.
        const int distance =
            isPolar(face) ? static_cast<int>(maxOf(fabsf(static_cast<float>(s)), fabsf(static_cast<float>(t)))) : side;
        return lesser((2 * kBendingReach + distance - 1) / distance, static_cast<int>(Outline::kMostPerEdge));
    }

    template <class Storage>
    TB_HD Float4 lightOf(const Source<Storage>& source, int column, int row) const
    {
        return light.fromCodes(source.template codes<float>(column, row, 0));
    }

    template <class Storage>
    TB_HD_OUTLINE Float4 interpolated(const Source<Storage>& source, int column, int row) const
    {
        return grid.interpolate(column, row, [&](int x, int y) { return lightOf(source, x, y); });
    }
};

} // namespace tb::texel
