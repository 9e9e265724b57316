#pragma once

#include "engine/Commands.h"

namespace tb {

struct FittedReference {
    Texture texture;
    ReferenceFit fit;
};

/// Gives `reference` the extents of `array`, unless it has them, so that the two can be compared texel by texel. It is
/// converted to the array's shape, cut to `crop` or else scaled, and its layers are set beside those that they match.
Result<FittedReference> fitReference(Texture reference, const Texture& array, const std::optional<Region>& crop,
                                     Device& device, Progress& progress);

} // namespace tb
