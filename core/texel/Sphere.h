#pragma once

// The sphere of directions: how much of it a cube's texel covers, and its octahedral map.

#include "texel/Cube.h"

namespace tb::texel {

/// The unit vector through the center of a cube's texel; z is the face.
TB_HD Float3 centerDirection(Int3 texel, int side)
{
    return unitVector(
        texelToDirection(texel.z, static_cast<float>(texel.x) + 0.5F, static_cast<float>(texel.y) + 0.5F, side));
}

/// In steradians. It adds up the texel's two triangles (Van Oosterom and Strackee), which a float holds well at any
/// size.
TB_HD float solidAngleOfTexel(int x, int y, int side)
{
    const float step = 2 / static_cast<float>(side);
    const auto corner = [&](int right, int down) {
        return Float3{static_cast<float>(x + right) * step - 1, static_cast<float>(y + down) * step - 1, 1};
    };
    const auto triangle = [&](Float3 a, Float3 b, Float3 c) {
        const float lengthA = sqrtf(dot(a, a));
        const float lengthB = sqrtf(dot(b, b));
        const float lengthC = sqrtf(dot(c, c));
        return 2 * exactAtan2(step * step, lengthA * lengthB * lengthC + dot(a, b) * lengthC + dot(a, c) * lengthB +
                                               dot(b, c) * lengthA);
    };
    return triangle(corner(0, 0), corner(1, 1), corner(1, 0)) + triangle(corner(0, 0), corner(1, 1), corner(0, 1));
}

/// Bilinear filtering at a position on a face, given in texels, from read(Int3{x, y, face}). As in a GPU's seamless
/// filter, the texel that is missing at a corner is the mean of the three there, so even faces of one texel have no
/// seam.
template <class Read>
TB_HD Float4 blendSeamlessly(int face, float x, float y, int side, const Read& read)
{
    return blendFour(x, y, [&](int column, int row) {
        const int ownColumn = clampTo(column, 0, side - 1);
        const int ownRow = clampTo(row, 0, side - 1);
        const bool isCorner = column != ownColumn && row != ownRow;
        Float4 sum{};
        for (int i = 0; i < (isCorner ? 3 : 1); ++i)
            sum =
                sum + read(acrossCubeEdge(face, i == 0 ? column : ownColumn, isCorner && i != 1 ? ownRow : row, side));
        return isCorner ? sum * (1.F / 3) : sum;
    });
}

// An octahedral map has +Z in its center and -Z in its corners, with +X to the right and +Y up. s runs right and t
// down, from -1 to 1.

/// Not normalized: it ends on the octahedron.
TB_HD Float3 octahedralToDirection(float s, float t)
{
    const float z = 1 - fabsf(s) - fabsf(t);
    return z >= 0 ? Float3{s, -t, z} : Float3{copysignf(1 - fabsf(t), s), copysignf(1 - fabsf(s), -t), z};
}

/// The face is 0.
TB_HD FacePoint directionToOctahedral(Float3 direction)
{
    const Float3 d = direction * (1 / (fabsf(direction.x) + fabsf(direction.y) + fabsf(direction.z)));
    return d.z >= 0 ? FacePoint{0, d.x, -d.y}
                    : FacePoint{0, copysignf(1 - fabsf(d.y), d.x), copysignf(1 - fabsf(d.x), -d.y)};
}

/// Takes a texel just beyond the map's border to the one that lies there. Each border is folded about its middle.
TB_HD Int3 acrossOctahedralEdge(int x, int y, Int3 size)
{
    const Int3 nearest{clampTo(x, 0, size.x - 1), clampTo(y, 0, size.y - 1), 0};
    return {nearest.y != y ? size.x - 1 - nearest.x : nearest.x, nearest.x != x ? size.y - 1 - nearest.y : nearest.y,
            0};
}

} // namespace tb::texel
