#pragma once

// Cubemap geometry as texCubemap has it. Faces are +X -X +Y -Y +Z -Z; on a face, s runs right and t down, from -1 to 1.

#include "texel/ExactMath.h"

namespace tb::texel {

constexpr int kCubeFaces = 6;

struct FacePoint {
    int face;
    float s, t;
};

/// Not normalized. s and t may pass the face's edge, which gives a direction into the neighbouring face.
TB_HD Float3 faceToDirection(int face, float s, float t, float halfSide = 1)
{
    switch (face) {
    case 0: return {halfSide, -t, -s};
    case 1: return {-halfSide, -t, s};
    case 2: return {s, halfSide, t};
    case 3: return {s, -halfSide, -t};
    case 4: return {s, -t, halfSide};
    default: return {-s, -t, -halfSide};
    }
}

TB_HD FacePoint directionToFace(Float3 d)
{
    const float x = fabsf(d.x);
    const float y = fabsf(d.y);
    const float z = fabsf(d.z);
    const float scale = 1 / greater(greater(greater(x, y), z), 1e-30F);
    if (z >= x && z >= y)
        return d.z >= 0 ? FacePoint{4, d.x * scale, -d.y * scale} : FacePoint{5, -d.x * scale, -d.y * scale};
    if (y >= x)
        return d.y >= 0 ? FacePoint{2, d.x * scale, d.z * scale} : FacePoint{3, d.x * scale, -d.z * scale};
    return d.x >= 0 ? FacePoint{0, -d.z * scale, -d.y * scale} : FacePoint{1, d.z * scale, -d.y * scale};
}

/// The direction through a position on a face, given in texels.
TB_HD Float3 texelToDirection(int face, float x, float y, int side)
{
    const float scale = 2.F / static_cast<float>(side);
    return faceToDirection(face, x * scale - 1, y * scale - 1);
}

/// The texel that a direction hits; z is the face.
TB_HD Int3 directionToTexel(Float3 direction, int side)
{
    const FacePoint point = directionToFace(direction);
    const float half = 0.5F * static_cast<float>(side);
    const auto last = static_cast<float>(side - 1);
    return {static_cast<int>(clampTo((point.s + 1) * half, 0.F, last)),
            static_cast<int>(clampTo((point.t + 1) * half, 0.F, last)), point.face};
}

/// Takes a texel beyond the edge of a face to the texel of the neighbouring face that lies there.
TB_HD Int3 acrossCubeEdge(int face, int x, int y, int side)
{
    if (x >= 0 && y >= 0 && x < side && y < side)
        return {x, y, face};
    return directionToTexel(texelToDirection(face, static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F, side),
                            side);
}

/// As acrossCubeEdge(), but with the two faces laid flat side by side, so that rows run on straight and each face sees
/// the other alike. The texel lies beyond one edge only.
TB_HD Int3 foldedOverCubeEdge(int face, int x, int y, int side)
{
    const auto half = static_cast<float>(side);
    const auto s = static_cast<float>(2 * x + 1 - side);
    const auto t = static_cast<float>(2 * y + 1 - side);
    const float height = greater(2 * half - greater(fabsf(s), fabsf(t)), 1 - half);
    return directionToTexel(faceToDirection(face, clampTo(s, -half, half), clampTo(t, -half, half), height), side);
}

/// Blends the four texels around (x, y), given in texels, from read(column, row).
/// Texels of weight 0 are not read, so a NaN or infinity spreads no further than it must.
template <class Read>
TB_HD Float4 blendFour(float x, float y, const Read& read)
{
    const int left = floorToInt(x - 0.5F);
    const int top = floorToInt(y - 0.5F);
    const float a = x - 0.5F - static_cast<float>(left);
    const float b = y - 0.5F - static_cast<float>(top);
    Float4 sum{};
    for (int corner = 0; corner < 4; ++corner) {
        const float weight = ((corner & 1) != 0 ? a : 1 - a) * ((corner & 2) != 0 ? b : 1 - b);
        if (weight > 0)
            sum = sum + read(left + (corner & 1), top + (corner >> 1)) * weight;
    }
    return sum;
}

/// Bilinear filtering without seams, from read(Int3{x, y, face}).
template <class Read>
TB_HD Float4 blendCube(Float3 direction, int side, const Read& read)
{
    const FacePoint point = directionToFace(direction);
    const float half = 0.5F * static_cast<float>(side);
    return blendFour((point.s + 1) * half, (point.t + 1) * half,
                     [&](int x, int y) { return read(acrossCubeEdge(point.face, x, y, side)); });
}

/// An equirectangular panorama: its center column looks along +Z, with +X to the right and +Y up.
struct Equirect {
    float yawTurns = 0; ///< Positive: +Z looks at what lies right of the center column.
    bool mirrored = false;

    /// u and v run from 0 to 1, right and down.
    TB_HD Float3 toDirection(float u, float v) const
    {
        const float longitude = u - 0.5F - yawTurns;
        const float latitude = 0.25F - 0.5F * v;
        const float radius = exactCosTurns(latitude);
        const float x = radius * exactSinTurns(longitude);
        return {mirrored ? -x : x, exactSinTurns(latitude), radius * exactCosTurns(longitude)};
    }

    TB_HD float u(Float3 d) const
    {
        const float turns = exactAtan2(d.x * (mirrored ? -1.F : 1.F), d.z) * (0.5F / kPi) + 0.5F + yawTurns;
        return turns - static_cast<float>(floorToInt(turns));
    }

    TB_HD static float v(Float3 d) { return 0.5F - exactAtan2(d.y, sqrtf(d.x * d.x + d.z * d.z)) * (1 / kPi); }
};

} // namespace tb::texel
