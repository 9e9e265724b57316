#pragma once

#include "document/Change.h"
#include "io/CubeLayout.h"
#include "pixels/PixelWork.h"

namespace tb {

/// What is to change about an array. The rest stays, as far as it can: the surface flag goes where it is illegal.
struct Redefinition {
    std::optional<Shape> shape;
    std::optional<CubeLayout> layout; ///< How one image holds a cube, where the shape changes to or from that.
    std::optional<Format> format;
    std::optional<Flags> flags;
    std::optional<size_t> mipLevels; ///< 0 for a plain array.
    std::optional<size_t> pitch;     ///< 0 for the allocator's.
    std::optional<Tags> tags;
    bool convertsValues = false; ///< Color keeps its look under the new tags. Otherwise the values stay, and mean anew.
    bool normalize = false;
};

/// Fails where the images do not fit the shape. The descriptor may break the limits.
Result<Descriptor> redefined(const Descriptor& descriptor, const Redefinition& redefinition, const Limits& limits);

/// What the values are read as, and what they are to mean afterwards. Fails where the format cannot hold that.
Result<ValueHandling> redefinedValues(Format from, const Tags& tags, Format to, const Redefinition& redefinition,
                                      bool keepValues = false);

/// Changes the format by the value rules, and notes what that lost, with the PSNR of a compression.
Edit redefineEdit(const Redefinition& redefinition);

} // namespace tb
