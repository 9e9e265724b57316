#pragma once

#include "texel/view/Panel.h"
#include "texel/view/Tone.h"

namespace tb::texel {

/// True where a pixel must look at every texel under it, so that a lone marked or large value is not missed.
TB_HD bool searchesTexels(const Panel& panel, const Tone& tone)
{
    return panel.projection == Projection::Flat && (tone.marks != 0 || panel.showsLargest) &&
           greater(panel.texelsPerPixelX, panel.texelsPerPixelY) > 1;
}

/// What the texels under a pixel hold.
struct Found {
    unsigned marks;
    float largest;
};

/// A search that is too long for one launch has several parts. Only the last gives the pixel's color.
struct SearchPart {
    int index = 0;
    int count = 1;
    Found* carried = nullptr; ///< From each part to the next.

    /// Its share of a rectangle, which is cut across the longer side.
    TB_HD PixelRect shareOf(PixelRect texels) const
    {
        const auto cut = [&](int& start, int& end) {
            const int length = (end - start + count - 1) / count;
            start += index * length;
            end = lesser(end, start + length);
        };
        if (count > 1 && texels.right - texels.left > texels.bottom - texels.top)
            cut(texels.left, texels.right);
        else if (count > 1)
            cut(texels.top, texels.bottom);
        return texels;
    }
};

/// The color of a pixel. Not for the views through a volume.
template <class Fetcher, class Curve>
TB_HD Pixel shadePixel(const Panel& panel, const Tone& tone, const Fetcher& fetch, const Curve& levelAt, int x, int y,
                       SearchPart part = {})
{
    Float4 value = panel.valueAt(fetch, x, y);
    if (!searchesTexels(panel, tone))
        return tone(value, x, y, levelAt);
    // The outermost pixels take the texels that the rounding of the area has left beyond them.
    const auto left = static_cast<float>(x == panel.area.left ? x - 1 : x);
    const auto top = static_cast<float>(y == panel.area.top ? y - 1 : y);
    const int lastColumn = panel.columnAt(static_cast<float>(x + (x + 1 == panel.area.right ? 2 : 1)));
    const int lastRow = panel.rowAt(static_cast<float>(y + (y + 1 == panel.area.bottom ? 2 : 1)));
    const PixelRect texels = part.shareOf({panel.columnAt(left), panel.rowAt(top), lastColumn + 1, lastRow + 1});
    Found found = part.index > 0 ? *part.carried : Found{0, value[0]};
    for (int row = texels.top; row < texels.bottom; ++row) {
        for (int column = texels.left; column < texels.right; ++column) {
            const Float4 under = fetch(alongAxes(panel.axes, Int3{column, row, panel.image}));
            found.marks |= tone.marks != 0 ? tone.marksOf(under) : 0;
            found.largest = panel.showsLargest ? greater(found.largest, under[0]) : found.largest;
        }
    }
    if (part.count > 1)
        *part.carried = found;
    value[0] = found.largest;
    return found.marks != 0 ? mark::color(found.marks) : tone(value, x, y, levelAt);
}

} // namespace tb::texel
