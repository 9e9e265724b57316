#pragma once

#include "document/Texture.h"
#include "engine/Commands.h"

namespace tb {

struct FittedReference {
    Texture texture;
    ReferenceFit fit;
};

/// Gives `reference` the extents of `array`, unless it has them, so that the two can be compared texel by texel. It is
/// converted to the array's shape, cropped or else scaled, and its layers are moved, as `edits` tells of the array's.
Result<FittedReference> fitReference(Texture reference, const Texture& array, const ReferenceFor& edits, Device& device,
                                     Progress& progress);

} // namespace tb
