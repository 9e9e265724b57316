#pragma once

// Work is cut into pieces so that none needs much memory or takes long.

#include "model/Layout.h"
#include "texel/Orientation.h"

#include <functional>

namespace tb {

namespace texel {
struct Kernel;
}

/// Halves a region, between its images and then between its rows, until each piece `fits` or is one band of
/// kPieceRows. The pieces are in memory order. If the region cuts through no block, neither do they.
std::vector<Region> cutIntoPieces(const Region& region, const std::function<bool(const Region&)>& fits);
constexpr size_t kPieceRows = 4;

/// A box around all the source texels that a kernel reads for a piece of its target. Both count from the corners of
/// the regions that the kernel is given, whose sizes are `source` and `target`. A second source is read only within
/// the piece itself.
Region sourceOfPiece(const texel::Kernel& kernel, Extent source, Extent target, const Region& piece);

/// Where a piece of a turned and flipped region of `size` comes from.
Region sourceOfPiece(texel::Orientation orientation, Extent size, const Region& piece);

} // namespace tb
