#pragma once

#include "document/Texture.h"
#include "view/Composition.h"

namespace tb {

/// Plots the row of a 1D array above its one panel: the texels or, through a sampler, a fetch for each pixel.
Result<void> plotCurve(const Texture& texture, const Composition& composition, Device& device,
                       Annotations& annotations);

} // namespace tb
