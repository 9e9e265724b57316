#pragma once

#include "view/OverlayPainter.h"

namespace tb {

// SHIM: call TB_TRY(paintOffscreen(..., 1)).
inline void rasterize(const Annotations& annotations, std::span<texel::Pixel> pixels, int width)
{
    if (const Result<void> painted = paintOffscreen(annotations, pixels, width, 1); !painted)
        fmt::print(stderr, "warning: {}\n", painted.error().message());
}

} // namespace tb
