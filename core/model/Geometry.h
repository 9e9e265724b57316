#pragma once

// How spacing and windows follow the texels when those move. Each function also notes that they have moved.

#include "model/Descriptor.h"
#include "model/Tags.h"

namespace tb {

/// True where the tags say something that a flip or a turn would make wrong.
bool dependsOnGrid(const Tags& tags);

/// For the part of an array from the texel (x, y) on.
Tags croppedTags(Tags tags, size_t x, size_t y);
/// For an array whose texels are each `factors` times as large, along x, y and z.
Tags coarsenedTags(Tags tags, std::array<double, 3> factors);
/// For an array that is scaled. Sizes are as Descriptor::size() gives them.
Tags scaledTags(Tags tags, Extent from, Extent to);
/// For an array of `size` that is flipped or turned as a whole, together with its frame.
Tags orientedTags(Tags tags, Extent size, texel::Orientation orientation);
/// For texels that no longer lie on the same kind of grid, such as a panorama that became a cube.
Tags withoutGrid(Tags tags);

} // namespace tb
