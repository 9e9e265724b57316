#pragma once

#include "texel/Cube.h"
#include "texel/Shape.h"

namespace tb::texel {

/// The fetch coordinate of a texel's center: (x, y, z) or a direction, then the layer or cube.
TB_HD Float4 centerOf(Int3 texel, Shape shape, Int3 size)
{
    const float x = static_cast<float>(texel.x) + 0.5F;
    const float y = static_cast<float>(texel.y) + 0.5F;
    if (!isCube(shape))
        return {{x, y, static_cast<float>(texel.z) + 0.5F, static_cast<float>(texel.z)}};
    const int cube = texel.z / kCubeFaces;
    const Float3 direction = texelToDirection(texel.z % kCubeFaces, x, y, size.x);
    return {{direction.x, direction.y, direction.z, static_cast<float>(cube)}};
}

/// The texel that a point-filtered fetch with clamped addressing reads.
TB_HD Int3 texelAtCoordinate(const Float4& at, Shape shape, Int3 size)
{
    const auto index = [](float position, int length) {
        return static_cast<int>(clampTo(position, 0.F, static_cast<float>(length - 1)));
    };
    if (!isCube(shape))
        return {index(at[0], size.x), index(at[1], size.y), index(shape == Shape::ThreeD ? at[2] : at[3], size.z)};
    const Int3 hit = directionToTexel({at[0], at[1], at[2]}, size.x);
    return {hit.x, hit.y, index(at[3], size.z / kCubeFaces) * kCubeFaces + hit.z};
}

} // namespace tb::texel
