#pragma once

#include "edits/Paint.h"
#include "view/Composition.h"

namespace tb {

/// One move of the brush over a frame. Positions are in pixels.
struct BrushMove {
    ScreenPoint from;
    ScreenPoint to;
    float diameter = 1;            ///< In texels.
    double coveredFrom = INFINITY; ///< From this column on, the frame shows something else, as right of a wipe.
    std::optional<size_t> level;   ///< The only one that may be painted.
};

/// What a move paints. The faces of a cross are one surface. On other sheets it paints only the images that the middle
/// of the brush passes over, and nowhere does it paint texels whose centers are covered.
std::vector<Dab> dabsOf(const BrushMove& move, const Composition& shown, const Descriptor& descriptor);

} // namespace tb
