#pragma once

#include "document/Change.h"
#include "edits/TexelEdits.h"
#include "pixels/PixelWork.h"

namespace tb {

/// The tags by which an edit filters the array.
Tags filterTags(const Change& change, const Tags& tags);

/// Makes the coarser mip levels anew where they lie under regions that have just been written. It does nothing unless
/// all of them are in the finest level, and the change's rules let mips follow.
Result<void> followInMips(Change& change, const Regions& written, PixelWork& work);
/// The same under a brush's way, which lies within `reach`.
Result<void> followInMips(Change& change, const Dab& dab, const Region& reach, PixelWork& work);

} // namespace tb
