#pragma once

#include "texel/kernels/Reproject.h"

namespace tb {

/// A positive angle about +Z takes +X towards +Y. The axis need not have unit length. Quarter turns about an axis of
/// the cube come out exact.
texel::Rotation rotationAbout(texel::Float3 axis, double degrees);
texel::Rotation inverseOf(const texel::Rotation& rotation);

/// From a cube's directions to those of a map that is turned and mirrored as this panorama is.
texel::Rotation rotationOf(texel::Equirect equirect);

/// True where a cube's texels land on texels.
bool onlyMovesTexels(const texel::Rotation& rotation);

} // namespace tb
