#pragma once

#include "view/Annotations.h"

#include <span>

namespace tb {

/// Paints annotations into rows of `width` pixels with a small font of its own, since a server may have none.
void rasterize(const Annotations& annotations, std::span<texel::Pixel> pixels, int width);

} // namespace tb
