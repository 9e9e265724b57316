#pragma once

#include "base/Progress.h"
#include "view/Composition.h"

namespace tb {

struct DrawnView {
    Frame frame;
    Annotations annotations; ///< The composition's, with those that depend on values: the curve, the texels' numbers.
};

/// `sources` are on `device`, in the order in which compose() got their descriptors.
Result<DrawnView> drawView(std::span<const Texture> sources, const Composition& composition, Device& device,
                           const Progress& progress = {});
Result<DrawnView> drawView(const Texture& texture, const Composition& composition, Device& device);

/// The zoom from which a flat view writes the numbers into the texels of a level.
double zoomForNumbers(Format format, size_t level, double pixelRatio);

} // namespace tb
