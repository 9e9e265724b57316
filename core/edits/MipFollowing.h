#pragma once

#include "document/Change.h"
#include "edits/Paint.h"
#include "pixels/PixelWork.h"

namespace tb {

/// The texels of another level that a region overlaps.
Region overlappedIn(const Descriptor& descriptor, size_t level, const Region& region);

/// The tags by which an edit filters the array.
Tags filterTags(const Change& change, const Tags& tags);

/// Makes the coarser mip levels anew where they lie under regions that have just been written. It does nothing unless
/// all of them are in the finest level. Where the tags have a recipe, that makes all levels of each layer, cube or
/// volume whose finest was written.
Result<void> followInMips(Change& change, const Regions& written, PixelWork& work);
/// The same under a brush's path, which lies within `reach`. Only for an array without a recipe.
Result<void> followInMips(Change& change, const Dab& dab, const Region& reach, PixelWork& work);
/// The same for the levels that are coarser than a region's, whichever that is.
Result<void> followBelow(Change& change, const Region& written, PixelWork& work);

} // namespace tb
