#pragma once

#include "document/Change.h"
#include "pixels/PixelWork.h"

// For edits of an array's structure, most of which put a new array in the place of the present one.

namespace tb {

/// Fills the first `levelsKept` levels of a new array with fill(array, level), generates the rest, and puts it in the
/// place of the one being edited. Prefiltered levels are kept only where their number is, since it sets their
/// roughness.
Result<void> rebuildArray(Change& change, const Descriptor& descriptor, Tags tags, size_t levelsKept, PixelWork& work,
                          const std::function<Result<void>(Array&, size_t)>& fill, MipFilter filter = MipFilter::Box);

/// Gives the array the levels of `descriptor`, and makes all but the finest by a recipe, which takes the place of any
/// in the tags.
Result<void> rebuildMips(Change& change, const Descriptor& descriptor, const MipRecipe& recipe);
/// With that many levels, as far as its size allows. Without a count: as many as it has, or else a full chain.
Descriptor withMipLevels(Descriptor descriptor, std::optional<size_t> levels);

/// For an edit that first replaces the array and then writes to the new one. Undo brings back the whole old array, so
/// the change that `edit` gets keeps nothing.
Result<void> changeNewArray(Change& change, const std::function<Result<void>(Change&)>& edit);

/// A flip or turn that changes the array's size, or its spacing or windows.
Result<void> turnWholeArray(Change& change, texel::Orientation orientation);

/// The descriptor of the same array at another size. A full mip chain stays full.
Descriptor withSize(const Descriptor& descriptor, Extent size);

/// Fails unless the array has this layer, cube or slice.
Result<void> checkLayer(const Descriptor& descriptor, size_t layer);

} // namespace tb
