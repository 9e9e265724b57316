#pragma once

#include "document/Texture.h"
#include "view/Composition.h"

namespace tb {

struct DrawnView {
    Frame frame;
    Annotations annotations; ///< The composition's, with those that depend on values: the curve, the texels' numbers.
};

Result<DrawnView> drawView(const Texture& texture, const Composition& composition, Device& device);

/// The zoom from which a flat view writes the numbers into the texels of a level.
double zoomForNumbers(Format format, size_t level, double pixelRatio);

} // namespace tb
