#pragma once

#include "base/Progress.h"
#include "model/Descriptor.h"

#include <span>

namespace tb {

/// One channel of an image, a volume or a cube, in host memory and in memory order. Borrows the values.
struct ChannelGrid {
    std::span<float> values;
    Extent size;
    bool isCube = false; ///< The six images are faces, which meet at their edges. Otherwise they are slices.
    /// One for each value, or none. A mean is plain where those of its values are all 0.
    std::span<const float> weights;
};

enum class HoleFill : std::uint8_t {
    Mean,
    Commonest, ///< The least of the values that are equally common.
};

/// Replaces every value that is not finite, unless none is finite. Holes close in rings: first the values that touch a
/// finite one, also diagonally, and then those that touch that ring. Each is made only from the rings before its own,
/// so the result depends on no order of work.
///
/// This is no kernel, because a kernel would pass over the whole grid for each ring. Here a value is visited once.
Result<void> fillHoles(const ChannelGrid& grid, HoleFill fill, Progress& progress);

} // namespace tb
