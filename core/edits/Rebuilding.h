#pragma once

#include "document/Change.h"
#include "pixels/PixelWork.h"

// For edits of an array's structure, most of which put a new array in the place of the present one.

namespace tb {

/// Fills the first `levelsKept` levels of a new array with fill(array, level), generates the rest, and puts it in the
/// place of the one being edited.
Result<void> rebuildArray(Change& change, const Descriptor& descriptor, const Tags& tags, size_t levelsKept,
                          PixelWork& work, const std::function<Result<void>(Array&, size_t)>& fill,
                          MipFilter filter = MipFilter::Box);

/// A flip or turn that changes the array's size, or its spacing or windows.
Result<void> turnWholeArray(Change& change, texel::Orientation orientation);

/// The descriptor of the same array at another size. A full mip chain stays full.
Descriptor withSize(const Descriptor& descriptor, Extent size);

/// Fails unless the array has this layer, cube or slice.
Result<void> checkLayer(const Descriptor& descriptor, size_t layer);

} // namespace tb
