#pragma once

// Drawing reads through a "fetcher": anything with Float4 operator()(Int3 texel) that returns what a point-filtered
// texture fetch returns, with integers converted to float.

#include "texel/Cube.h"
#include "texel/view/Tone.h"

namespace tb::texel {

enum class Projection : std::uint8_t { Flat, LookAround, Panorama, Brightest, Opacity };

TB_HD bool isThroughVolume(Projection projection)
{
    return projection >= Projection::Brightest;
}

/// The axes of a level that run across and down a flat panel.
enum class PlaneAxes : std::uint8_t { XY, XZ, ZY };

/// From (across, down, through) to (x, y, z). It is its own inverse.
template <class Triple>
TB_HD Triple alongAxes(PlaneAxes axes, Triple p)
{
    if (axes == PlaneAxes::XY)
        return p;
    return axes == PlaneAxes::XZ ? Triple{p.x, p.z, p.y} : Triple{p.z, p.y, p.x};
}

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
    int image = 0; ///< The place along the axis that a flat panel cuts; for a whole cube, its first face.
    PlaneAxes axes = PlaneAxes::XY;

    // Flat: the position in the image, in texels, of the area's top left corner, and the texels that a pixel spans.
    // The whole part stands apart so that a float stays exact deep inside a wide image. A panorama counts as an image
    // four faces wide and two high.
    int firstColumn = 0;
    int firstRow = 0;
    float offsetX = 0;
    float offsetY = 0;
    float texelsPerPixelX = 1;
    float texelsPerPixelY = 1;

    /// LookAround: directions. Through a volume: where parallel rays start, in texels.
    Rays rays{};
    Float3 forward{};          ///< Through a volume: the rays' direction, one texel long.
    float density = 1;         ///< Opacity: the share of light that one texel at the white point takes.
    bool smooth = false;       ///< Blend neighbouring texels rather than show each as a square.
    bool showsLargest = false; ///< A shrunken flat panel shows the largest first channel under each pixel.
    bool byMagnitude = false;  ///< There and through a volume, a negative error counts as much as a positive one.
    OwnRange range;

    /// The column and row at a position in the frame, given in pixels.
    TB_HD int columnAt(float x) const
    {
        const int column = floorToInt(offsetX + (x - static_cast<float>(area.left)) * texelsPerPixelX);
        return clampTo(firstColumn + column, 0, alongAxes(axes, size).x - 1);
    }

    TB_HD int rowAt(float y) const
    {
        const int row = floorToInt(offsetY + (y - static_cast<float>(area.top)) * texelsPerPixelY);
        return clampTo(firstRow + row, 0, alongAxes(axes, size).y - 1);
    }

    /// Where a position in the frame lies in the panorama, from 0 to 1.
    TB_HD float panoramaU(float x) const
    {
        return (static_cast<float>(firstColumn) + offsetX + (x - static_cast<float>(area.left)) * texelsPerPixelX) /
               static_cast<float>(4 * size.x);
    }

    TB_HD float panoramaV(float y) const
    {
        return (static_cast<float>(firstRow) + offsetY + (y - static_cast<float>(area.top)) * texelsPerPixelY) /
               static_cast<float>(2 * size.x);
    }

    TB_HD Float3 directionAt(float x, float y) const
    {
        return projection == Projection::Panorama ? Equirect{}.toDirection(panoramaU(x), panoramaV(y))
                                                  : rays.through(x, y);
    }

    /// The texel under a position in the frame. Not for the views through a volume.
    TB_HD Int3 texelAt(float x, float y) const
    {
        if (projection == Projection::Flat)
            return alongAxes(axes, Int3{columnAt(x), rowAt(y), image});
        const Int3 hit = directionToTexel(directionAt(x, y), size.x);
        return {hit.x, hit.y, image + hit.z};
    }

    /// The value shown in a pixel. Not for the views through a volume.
    template <class Fetcher>
    TB_HD Float4 valueAt(const Fetcher& fetch, int pixelX, int pixelY) const
    {
        const float x = static_cast<float>(pixelX) + 0.5F;
        const float y = static_cast<float>(pixelY) + 0.5F;
        if (!smooth)
            return fetch(texelAt(x, y));
        if (projection != Projection::Flat)
            return blendCube(directionAt(x, y), size.x, [&](Int3 at) { return fetch({at.x, at.y, image + at.z}); });
        // Four samples tame the aliasing of a shrunken image at a cost that does not depend on the array's size.
        Float4 sum{};
        for (int i = 0; i < 4; ++i)
            sum =
                sum + fetch(texelAt(x + ((i & 1) != 0 ? 0.25F : -0.25F), y + ((i & 2) != 0 ? 0.25F : -0.25F))) * 0.25F;
        return sum;
    }
};

} // namespace tb::texel
