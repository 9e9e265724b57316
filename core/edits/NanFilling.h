#pragma once

#include "document/Change.h"
#include "edits/EditPart.h"

namespace tb {

/// Gives each NaN in the part, and each infinity on request, the value that fillHoles() finds for it, and notes how
/// many there were. Each layer, cube or volume is filled on its own, also from its texels outside the part. Fails where
/// one has no finite value in such a channel.
Result<void> fillNanFromNeighbours(Change& change, const EditPart& part, bool infinitiesToo);

} // namespace tb
