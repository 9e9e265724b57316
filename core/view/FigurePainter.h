#pragma once

#include "view/Drawing.h"
#include "view/Figure.h"

namespace tb {

/// What is left of a view without its names, legends, grids and axes. A plot keeps its lines.
Annotations withoutLabels(Annotations annotations, const Composition& composition);

/// `drawn` has what a device made of each cell's composition. It calls startText().
Result<Frame> paintFigure(const Figure& figure, std::span<const DrawnView> drawn);

} // namespace tb
