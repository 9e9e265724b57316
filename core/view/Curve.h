#pragma once

#include "view/Composition.h"

namespace tb {

/// Plots the row of a 1D array above its one panel: the texels or, through a sampler, a fetch for each pixel.
Result<void> plotCurve(std::span<const Texture> sources, const Composition& composition, Device& device,
                       Annotations& annotations);

} // namespace tb
