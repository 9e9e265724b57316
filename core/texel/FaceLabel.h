#pragma once

#include "texel/Portable.h"

namespace tb::texel {

namespace detail {

TB_HD float distanceToStroke(float x, float y, float fromX, float fromY, float toX, float toY)
{
    const float alongX = toX - fromX;
    const float alongY = toY - fromY;
    const float t =
        clampTo(((x - fromX) * alongX + (y - fromY) * alongY) / (alongX * alongX + alongY * alongY), 0.F, 1.F);
    const float offX = x - fromX - t * alongX;
    const float offY = y - fromY - t * alongY;
    return sqrtf(offX * offX + offY * offY);
}

} // namespace detail

/// The distance from (x, y) to the pen strokes of a face's name, "+X" to "-Z", with a line beneath that shows which way
/// is up. The name is centered, 2 high and 3.6 wide; y points down.
TB_HD float distanceToFaceLabel(int face, float x, float y)
{
    float nearest = detail::distanceToStroke(x, y, -1.8F, 1.6F, 1.8F, 1.6F);
    const auto stroke = [&](float fromX, float fromY, float toX, float toY) {
        nearest = lesser(nearest, detail::distanceToStroke(x, y, fromX, fromY, toX, toY));
    };
    stroke(-1.8F, 0, -0.5F, 0);
    if (face % 2 == 0)
        stroke(-1.15F, -0.65F, -1.15F, 0.65F);
    if (face < 2) {
        stroke(0.3F, -1, 1.8F, 1);
        stroke(1.8F, -1, 0.3F, 1);
    } else if (face < 4) {
        stroke(0.3F, -1, 1.05F, 0);
        stroke(1.8F, -1, 1.05F, 0);
        stroke(1.05F, 0, 1.05F, 1);
    } else {
        stroke(0.3F, -1, 1.8F, -1);
        stroke(1.8F, -1, 0.3F, 1);
        stroke(0.3F, 1, 1.8F, 1);
    }
    return nearest;
}

} // namespace tb::texel
