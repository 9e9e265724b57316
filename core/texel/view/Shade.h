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

/// The color of a pixel. Not for the views through a volume.
template <class Fetcher, class Curve>
TB_HD Pixel shadePixel(const Panel& panel, const Tone& tone, const Fetcher& fetch, const Curve& levelAt, int x, int y)
{
    Float4 value = panel.valueAt(fetch, x, y);
    if (!searchesTexels(panel, tone))
        return tone(value, x, y, levelAt);
    // The outermost pixels take the texels that the rounding of the area has left beyond them.
    const auto left = static_cast<float>(x == panel.area.left ? x - 1 : x);
    const auto top = static_cast<float>(y == panel.area.top ? y - 1 : y);
    const int lastColumn = panel.columnAt(static_cast<float>(x + (x + 1 == panel.area.right ? 2 : 1)));
    const int lastRow = panel.rowAt(static_cast<float>(y + (y + 1 == panel.area.bottom ? 2 : 1)));
    unsigned marks = 0;
    for (int row = panel.rowAt(top); row <= lastRow; ++row) {
        for (int column = panel.columnAt(left); column <= lastColumn; ++column) {
            const Float4 under = fetch(alongAxes(panel.axes, Int3{column, row, panel.image}));
            marks |= tone.marks != 0 ? tone.marksOf(under) : 0;
            value[0] = panel.showsLargest ? greater(value[0], under[0]) : value[0];
        }
    }
    return marks != 0 ? mark::color(marks) : tone(value, x, y, levelAt);
}

} // namespace tb::texel
