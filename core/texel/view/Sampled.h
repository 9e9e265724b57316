#pragma once

#include "texel/Fetch.h"
#include "texel/Packing.h"
#include "texel/Shape.h"
#include "texel/view/Panel.h"

namespace tb::texel {

/// Draws panels through the user's texture or surface object: every pixel makes the same call at its own coordinate.
struct SampledDrawing {
    Shape shape = Shape::TwoD;
    FetchMethod method;
    FetchPoint point;        ///< Gives the LOD and the gradients.
    bool lodOfPanel = false; ///< Each panel's level is its LOD instead. Surfaces need that.
    Float3 extent{1, 1, 1};  ///< The coordinates of the texture's far corner.
    Encoding words = Encoding::F32;

    /// The call's arguments at a position in the frame, given in pixels. Flat panels may reach beyond their image.
    TB_HD FetchPoint pointAt(const Panel& panel, float x, float y) const
    {
        FetchPoint made = point;
        made.lod = lodOfPanel ? static_cast<float>(panel.level) : point.lod;
        made.index = isCube(shape) ? panel.image / kCubeFaces : panel.image;
        if (isCube(shape) && method.call == FetchCall::Surface) {
            const Int3 hit = panel.texelAt(x, y);
            made.at = {static_cast<float>(hit.x), static_cast<float>(hit.y), static_cast<float>(hit.z % kCubeFaces)};
            return made;
        }
        if (panel.projection != Projection::Flat) {
            const Float3 direction = panel.directionAt(x, y);
            made.at = unitVector(direction);
            return made;
        }
        const float across = panel.offsetX + (x - static_cast<float>(panel.area.left)) * panel.texelsPerPixelX;
        const float down = panel.offsetY + (y - static_cast<float>(panel.area.top)) * panel.texelsPerPixelY;
        const Float3 texel = alongAxes(panel.axes, Float3{static_cast<float>(panel.firstColumn) + across,
                                                          static_cast<float>(panel.firstRow) + down,
                                                          static_cast<float>(panel.image) + 0.5F});
        if (shape == Shape::Linear)
            made.index = panel.firstColumn + floorToInt(across);
        else if (isCube(shape))
            made.at = texelToDirection(panel.image % kCubeFaces, texel.x, texel.y, panel.size.x);
        else if (method.call == FetchCall::Surface)
            made.at = {floorf(texel.x), floorf(texel.y), floorf(texel.z)};
        else
            made.at = {texel.x * (extent.x / static_cast<float>(panel.size.x)),
                       texel.y * (extent.y / static_cast<float>(panel.size.y)),
                       texel.z * (extent.z / static_cast<float>(panel.size.z))};
        return made;
    }

    /// Of a gather's four values the last is shown, in the place of its channel.
    TB_HD Float4 valueOf(const Bits& returned, const Tone& tone) const
    {
        const std::uint32_t last = returned[3];
        const Bits shown = method.call == FetchCall::Gather ? Bits{{last, last, last, last}} : returned;
        return tone.origin != 0 ? tone.fromIntegers(shown, isSignedInteger(words))
                                : codesToValues(words, unpack<float>(words, shown));
    }
};

} // namespace tb::texel
