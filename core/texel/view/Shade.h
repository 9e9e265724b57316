#pragma once

#include "texel/ErrorMeasure.h"
#include "texel/view/Panel.h"
#include "texel/view/Tone.h"

namespace tb::texel {

/// True where a pixel must look at every texel under it, so that a lone marked or large value is not missed.
TB_HD bool searchesTexels(const Panel& panel, const Tone& tone)
{
    return panel.projection == Projection::Flat && (tone.marks != 0 || panel.showsLargest) &&
           greater(panel.texelsPerPixelX, panel.texelsPerPixelY) > 1;
}

/// True where a pixel of an error view shows the error of the highest rank among its texels, unless that has a mark.
TB_HD bool showsWorstError(const Panel& panel, const Tone& tone, ErrorMeasure measure)
{
    return panel.projection == Projection::Flat && panel.showsLargest && (tone.marks & mark::kNan) != 0 &&
           panel.byMagnitude == (measure == ErrorMeasure::Signed) && (!panel.smooth || searchesTexels(panel, tone));
}

TB_HD PixelRect texelsUnder(const Panel& panel, int x, int y)
{
    // The outermost pixels take the texels that the rounding of the area has left beyond them.
    return {panel.columnAt(static_cast<float>(x == panel.area.left ? x - 1 : x)),
            panel.rowAt(static_cast<float>(y == panel.area.top ? y - 1 : y)),
            panel.columnAt(static_cast<float>(x + (x + 1 == panel.area.right ? 2 : 1))) + 1,
            panel.rowAt(static_cast<float>(y + (y + 1 == panel.area.bottom ? 2 : 1))) + 1};
}

/// What a search finds. The largest first channel is never NaN.
struct SearchResult {
    unsigned marks = 0;
    float largest = -INFINITY;

    TB_HD static SearchResult nothingIn(const Panel& panel) { return {0, panel.byMagnitude ? 0 : -INFINITY}; }

    TB_HD void add(const Panel& panel, unsigned moreMarks, float value)
    {
        marks |= moreMarks;
        largest = panel.byMagnitude && value == value ? worseError(largest, value) : greater(largest, value);
    }
};

template <class Fetcher>
TB_HD SearchResult searchTexels(const Panel& panel, const Tone& tone, const Fetcher& fetch, PixelRect texels)
{
    SearchResult found = SearchResult::nothingIn(panel);
    for (int row = texels.top; row < texels.bottom; ++row) {
        for (int column = texels.left; column < texels.right; ++column) {
            const Float4 under = fetch(alongAxes(panel.axes, Int3{column, row, panel.image}));
            found.add(panel, tone.marks != 0 ? tone.marksOf(under) : 0, under[0]);
        }
    }
    return found;
}

/// The color of a pixel, where search(texels) gives what searchTexels() does. Not for the views through a volume.
template <class Fetcher, class Curve, class Search>
TB_HD Pixel shadePixel(const Panel& panel, const Tone& tone, const Fetcher& fetch, const Curve& levelAt, int x, int y,
                       const Search& search)
{
    Float4 value = panel.valueAt(fetch, x, y);
    if (!searchesTexels(panel, tone))
        return tone(value, x, y, levelAt, panel.range);
    const SearchResult found = search(texelsUnder(panel, x, y));
    if (panel.showsLargest)
        value[0] = panel.byMagnitude ? found.largest : greater(value[0], found.largest);
    return found.marks != 0 ? mark::color(found.marks) : tone(value, x, y, levelAt, panel.range);
}

template <class Fetcher, class Curve>
TB_HD Pixel shadePixel(const Panel& panel, const Tone& tone, const Fetcher& fetch, const Curve& levelAt, int x, int y)
{
    return shadePixel(panel, tone, fetch, levelAt, x, y,
                      [&](PixelRect texels) { return searchTexels(panel, tone, fetch, texels); });
}

} // namespace tb::texel
