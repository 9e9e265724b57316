#pragma once

#include "texel/Conversion.h"
#include "texel/Coverage.h"
#include "texel/Cube.h"
#include "texel/Light.h"
#include "texel/Storage.h"

namespace tb::texel {

/// From the six faces of a cube to one equirectangular image. A target texel is the mean over its solid angle.
struct CubeToPanorama {
    Conversion conversion;
    Light light;
    Equirect equirect;

    template <class Storage>
    TB_HD Bits operator()(const Source<Storage>& source, OutputElement output, std::uint32_t& clamped) const
    {
        // A patch is small enough that its edges are straight on a face, and that it lies before each face it touches.
        constexpr int kFewestPatchRows = 64;
        const int across = (2 * kFewestPatchRows + output.size.x - 1) / output.size.x;
        const int down = (kFewestPatchRows + output.size.y - 1) / output.size.y;
        AreaSum sum;
        for (int y = output.y * down; y < (output.y + 1) * down; ++y) {
            for (int x = output.x * across; x < (output.x + 1) * across; ++x) {
                const Patch patch = patchAt(x, y, output.size.x * across, output.size.y * down);
                for (int face = 0; face < kCubeFaces; ++face) {
                    if (mayTouch(patch.corners[0], face))
                        sum.add(sumOnFace(source, patch, face, output.size));
                }
            }
        }
        // Next to the poles of a huge panorama, a texel may be thinner than a float can tell.
        const Int3 under = sum.area > 0 ? Int3{} : texelUnder(output, source.size);
        return conversion(light.toCodes(sum.area > 0 ? sum.mean() : lightOf(source, under)), clamped);
    }

    /// The cube's texel under the center of a target texel.
    TB_HD Int3 texelUnder(OutputElement output, Int3 size) const
    {
        return directionToTexel(
            equirect.toDirection((static_cast<float>(output.x) + 0.5F) / static_cast<float>(output.size.x),
                                 (static_cast<float>(output.y) + 0.5F) / static_cast<float>(output.size.y)),
            size.x);
    }

private:
    /// Unit vectors.
    struct Patch {
        Float3 corners[4];
    };

    /// The components of a patch's corners differ by less than 0.07.
    TB_HD static bool mayTouch(Float3 corner, int face)
    {
        const float largest = maxOf(maxOf(fabsf(corner.x), fabsf(corner.y)), fabsf(corner.z));
        return dot(corner, faceToDirection(face, 0, 0)) > largest - 0.14F;
    }

    TB_HD Patch patchAt(int x, int y, int columns, int rows) const
    {
        const auto meridian = [&](int column) {
            return equirect.toDirection(static_cast<float>(column % columns) / static_cast<float>(columns), 0.5F);
        };
        const auto parallel = [&](int row) {
            const float halfTurn = 0.5F / static_cast<float>(rows);
            return GridPoint{exactSinAcute(static_cast<float>(lesser(row, rows - row)) * halfTurn),
                             exactSinAcute(0.25F - static_cast<float>(row) * halfTurn)};
        };
        const auto cross = [](Float3 m, GridPoint p) { return Float3{m.x * p.x, p.y, m.z * p.x}; };
        const Float3 left = meridian(x);
        const Float3 right = meridian(x + 1);
        const GridPoint top = parallel(y);
        const GridPoint bottom = parallel(y + 1);
        return {{cross(left, top), cross(right, top), cross(right, bottom), cross(left, bottom)}};
    }

    template <class Storage>
    TB_HD AreaSum sumOnFace(const Source<Storage>& source, const Patch& patch, int face, Int3 panorama) const
    {
        const Float3 axis = faceToDirection(face, 0, 0);
        // Texels that are larger than the panorama's are cut up and interpolated. Those shrink towards the poles.
        const int evenCuts = refinementFor(greater(panorama.x, 2 * panorama.y), 4 * source.size.x);
        const int cuts = evenCuts == 1 && face / 2 == 1 && panorama.x > 2 * source.size.x ? 2 : evenCuts;
        const int side = source.size.x * cuts;
        const int middle = side / 2;
        const float half = 0.5F * static_cast<float>(side);
        const float offset = half - static_cast<float>(middle);
        const Float3 right = faceToDirection(face, 1, 0) - axis;
        const Float3 below = faceToDirection(face, 0, 1) - axis;
        Quad quad;
        TB_UNROLL
        for (int i = 0; i < 4; ++i) {
            const float scale = half / dot(patch.corners[i], axis);
            quad.x[i] = dot(patch.corners[i], right) * scale + offset;
            quad.y[i] = dot(patch.corners[i], below) * scale + offset;
        }

        const QuadCoverage coverage(quad);
        const auto start = static_cast<float>(-middle);
        const auto end = static_cast<float>(side - middle);
        AreaSum sum;
        coverSpan(maxOf(minOf(quad.y), start), minOf(maxOf(quad.y), end), [&](int row, float top, float bottom) {
            coverage.coverRow(top, bottom, [&](int column, float area) {
                const Int3 at{column + middle, row + middle, face};
                const float s = static_cast<float>(column) + 0.5F - offset;
                const float t = static_cast<float>(row) + 0.5F - offset;
                const float squared = half * half + s * s + t * t;
                sum.add(at.x >= 0 && at.x < side ? area * half / (squared * sqrtf(squared)) : 0,
                        [&] { return cuts == 1 ? lightOf(source, at) : interpolate(source, at, cuts, evenCuts > 1); });
            });
        });
        return sum;
    }

    /// Texels trade light with their neighbours only where those do the same, so that none is made or lost.
    template <class Storage>
    TB_HD Float4 interpolate(const Source<Storage>& source, Int3 part, int cuts, bool crossesEdges) const
    {
        const int side = source.size.x;
        const auto center = [&](int at) { return (static_cast<float>(at) + 0.5F) / static_cast<float>(cuts); };
        return blendFour(center(part.x), center(part.y), [&](int x, int y) {
            const Int3 own{clampTo(x, 0, side - 1), clampTo(y, 0, side - 1), part.z};
            const bool crosses = crossesEdges && (own.x != x) != (own.y != y);
            return lightOf(source, crosses ? acrossCubeEdge(part.z, x, y, side) : own);
        });
    }

    template <class Storage>
    TB_HD_OUTLINE Float4 lightOf(const Source<Storage>& source, Int3 at) const
    {
        return light.fromCodes(source.template codes<float>(at.x, at.y, at.z));
    }
};

} // namespace tb::texel
