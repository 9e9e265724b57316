#pragma once

#include "document/Change.h"

namespace tb {

/// A region's texels, exactly and away from their device. Whole blocks stay as they are; a cut through them is decoded.
Result<Snapshot> copyRegion(const Texture& texture, const Region& region, SpillStore& store, Device& device,
                            Progress& progress);

/// Puts the first level of `source` with its corner at that of `place`, converted to the array's format and tags. What
/// lies beyond the level is left out, with a note.
Result<void> pasteInto(Change& change, const Texture& source, const Region& place);
Edit pasteEdit(Snapshot clip, const Region& place);

} // namespace tb
