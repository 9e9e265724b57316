#pragma once

// Drawing reads through a "fetcher": anything with Float4 operator()(Int3 texel) that returns what a point-filtered
// texture fetch returns, with integers converted to float.

#include "texel/Cube.h"
#include "texel/view/Tone.h"

namespace tb::texel {

enum class Projection : std::uint8_t { Flat, LookAround };

/// Pixels from (left, top) up to, but without, (right, bottom).
struct PixelRect {
    int left, top, right, bottom;

    TB_HD bool contains(int x, int y) const { return x >= left && x < right && y >= top && y < bottom; }
};

/// The ray through the pixel position (x, y) is corner + right * x + down * y.
struct Rays {
    Float3 corner, right, down;

    TB_HD Float3 through(float x, float y) const { return corner + right * x + down * y; }
};

/// One rectangle of a frame, showing one mip level.
struct Panel {
    Projection projection = Projection::Flat;
    PixelRect area{};
    int level = 0;
    Int3 size{};   ///< Of the level.
    int image = 0; ///< The slice, layer or face; for a view from inside a cube, the cube's first face.

    // Flat: the position in the image, in texels, of the area's top left corner, and the texels that a pixel spans.
    // The whole part stands apart so that a float stays exact deep inside a wide image.
    int firstColumn = 0;
    int firstRow = 0;
    float offsetX = 0;
    float offsetY = 0;
    float texelsPerPixelX = 1;
    float texelsPerPixelY = 1;

    Rays rays{};         ///< LookAround.
    bool smooth = false; ///< Blend neighbouring texels rather than show each as a square.

    /// The texel under a position in the frame, given in pixels.
    TB_HD Int3 texelAt(float x, float y) const
    {
        if (projection == Projection::LookAround) {
            const Int3 hit = directionToTexel(rays.through(x, y), size.x);
            return {hit.x, hit.y, image + hit.z};
        }
        const int column = floorToInt(offsetX + (x - static_cast<float>(area.left)) * texelsPerPixelX);
        const int row = floorToInt(offsetY + (y - static_cast<float>(area.top)) * texelsPerPixelY);
        return {clampTo(firstColumn + column, 0, size.x - 1), clampTo(firstRow + row, 0, size.y - 1), image};
    }

    /// The value shown in a pixel.
    template <class Fetcher>
    TB_HD Float4 valueAt(const Fetcher& fetch, int pixelX, int pixelY) const
    {
        const float x = static_cast<float>(pixelX) + 0.5F;
        const float y = static_cast<float>(pixelY) + 0.5F;
        if (!smooth)
            return fetch(texelAt(x, y));
        if (projection == Projection::LookAround)
            return blendCube(rays.through(x, y), size.x, [&](Int3 at) { return fetch({at.x, at.y, image + at.z}); });
        // Four samples tame the aliasing of a shrunken image at a cost that does not depend on the array's size.
        Float4 sum{};
        for (int i = 0; i < 4; ++i)
            sum = sum + fetch(texelAt(x + ((i & 1) != 0 ? 0.25F : -0.25F), y + ((i & 2) != 0 ? 0.25F : -0.25F)));
        return sum * 0.25F;
    }
};

} // namespace tb::texel
