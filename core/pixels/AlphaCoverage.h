#pragma once

#include "pixels/PixelWork.h"

namespace tb {

/// Fails unless the format has alpha, or is one channel, which is then taken as a mask.
Result<void> checkHasCoverage(Format format, const Tags& tags);

/// Bends the alpha of each coarser level of a plain array so that, in each layer, cube or volume, as large a share of
/// the texels exceeds `threshold` as in the finest. Alphas of 0 and 1 stay, unless no other texels are left to change.
Result<void> keepCoverage(Array& array, const Tags& tags, float threshold, PixelWork& work);

} // namespace tb
