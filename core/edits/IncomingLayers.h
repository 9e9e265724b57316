#pragma once

// Takes a planned input to the device, and from there into an array.

#include "document/Change.h"
#include "edits/LayerInput.h"

namespace tb {

/// Whole images of a temporary array, six to a cube, still in their own format.
struct IncomingLayers {
    Texture texture;
    Region images; ///< In the first level that is used.
    size_t levels = 1;
    Notes notes;
};

/// Reads the cube or image that `reading` picks, or else all. Panoramas, and files that the plan has to scale, come at
/// the slot's size; writeIncoming() scales the rest.
Result<IncomingLayers> readIncoming(const LayerSource& source, const InputPlan& plan, const InputSlot& slot,
                                    const InputReading& reading, bool keepsValues, Device& device, Progress& progress);

/// Converts them into the target's first region, which has as many images. Their own mip levels go into the array's,
/// and the levels beyond those follow.
Result<void> writeIncoming(Change& change, const IncomingLayers& incoming, const EditTarget& target);

} // namespace tb
