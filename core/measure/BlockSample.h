#pragma once

// Small stand-ins for a large array. They are mosaics of its whole 4x4 blocks, and a block is encoded without regard
// to its neighbors, so each is compressed there exactly as in the array.

#include "document/Texture.h"

namespace tb {

class PixelWork;

/// A mosaic, and the share of the array's texels that it speaks for.
struct BlockStratum {
    Texture texels;
    double weight = 1;
};

/// Blocks from all over the array's images and levels, few enough for its device to encode in a moment. The brightest
/// blocks of floats are a stratum of their own, since a sun sets the peak and has most of the squared error.
/// Empty for an array that is small enough itself.
Result<std::vector<BlockStratum>> sampleBlocks(const Texture& texture, PixelWork& work);

/// One image of the finest level, if it fits into `box`. Otherwise evenly spaced blocks of it, in its proportions.
Result<Texture> thinnedImage(const Texture& texture, size_t image, Extent box, PixelWork& work);

} // namespace tb
