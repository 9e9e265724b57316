#pragma once

#include "io/CubeLayout.h"
#include "pixels/PixelWork.h"

// Between the six faces of one cube and one image in a layout other than Faces. `equirect` turns and mirrors
// only a projection.

namespace tb {

/// The cells of a cross that hold no face are left as they are.
Result<void> layOutCube(const ArrayRegion& faces, const ArrayRegion& image, CubeLayout layout, texel::Equirect equirect,
                        const ValueHandling& values, PixelWork& work);
Result<void> gatherCube(const ArrayRegion& image, const ArrayRegion& faces, CubeLayout layout, texel::Equirect equirect,
                        const ValueHandling& values, PixelWork& work);

} // namespace tb
