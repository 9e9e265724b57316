#pragma once

#include "document/Edit.h"
#include "document/Snapshot.h"
#include "edits/EditPart.h"

namespace tb {

class PixelWork;

/// A region's texels, exactly and away from their device. Whole blocks stay as they are; a cut through them is decoded.
Result<Snapshot> copyRegion(const Texture& texture, const Region& region, SpillStore& store, Device& device,
                            Progress& progress);

/// The same for whole images, with the mip levels under those of the finest level. Whole cubes stay cubes.
Result<Snapshot> copyImages(const Texture& texture, const Region& images, SpillStore& store, Device& device,
                            Progress& progress);

/// Announces `target`, and fills it with a region of `source`, scaled to its size and converted to the array's format
/// and tags. The mips do not follow. Fails where data, labels or flow would be clamped, unless the change keeps values.
Result<void> writeConverted(Change& change, const Texture& source, const Region& region, const Region& target,
                            unsigned channels, PixelWork& work);

/// Puts the first level of `source` with its corner at that of the target's first region, converted to the array's
/// format and tags. What lies beyond the level is left out, with a note.
Result<void> pasteInto(Change& change, const Texture& source, const EditTarget& corner);

/// It holds texels, so it has no step.
struct PasteEdit {
    Snapshot clip;
    Region corner; ///< Its size does not count.

    std::string name() const { return "Paste"; }
    Result<void> apply(Change& change) const;
};

} // namespace tb
