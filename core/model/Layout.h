#pragma once

// The one place where sizes, pitches and offsets are computed. Results that overflow are kOverflowedSize.
//
// "Packed" bytes of a region hold its images one after another; an image holds its planes one after another; a plane
// holds its rows of elements from the top, without padding. That is the order of raw video frames, DDS and KTX2.

#include "base/HostBuffer.h"
#include "model/Descriptor.h"
#include "texel/Storage.h"

namespace tb {

/// A box of texels within one mip level. z and depth count the level's images.
struct Region {
    size_t level = 0;
    size_t x = 0;
    size_t y = 0;
    size_t z = 0;
    Extent size;

    bool operator==(const Region&) const = default;
};

Region wholeLevel(const Descriptor& descriptor, size_t level = 0);
/// `count` whole images of a level, from the image `first`.
Region wholeImages(const Descriptor& descriptor, size_t level, size_t first, size_t count = 1);
/// Fails unless the region lies within the array, is not empty, and cuts through no block.
Result<void> checkRegion(const Descriptor& descriptor, const Region& region);
/// The same for a region that may cut through blocks.
Result<void> checkTexels(Descriptor descriptor, const Region& region);

/// The smallest region that holds `region` and cuts through no block.
Region alignedToBlocks(const Descriptor& descriptor, const Region& region);

bool overlap(const Region& a, const Region& b);

struct PlaneLayout {
    PlaneShape element;
    size_t offset = 0; ///< From the start of the image.
    size_t columns = 0;
    size_t rows = 0;
    size_t rowBytes = 0;
};

struct PackedLayout {
    std::array<PlaneLayout, texel::kMaxPlanes> planes{};
    size_t planeCount = 0;
    size_t imageBytes = 0;
    size_t bytes = 0;
};

PackedLayout packedLayout(Format format, Extent size);
size_t packedBytes(Format format, Extent size);
/// The texel bytes of all levels. A GPU adds padding to this.
size_t arrayBytes(const Descriptor& descriptor);

/// The bytes of the texels in one row of the first level.
size_t rowBytes(const Descriptor& descriptor);
/// From one row of linear or pitched memory to the next.
size_t rowPitch(const Descriptor& descriptor);
/// arrayBytes() plus the padding that the descriptor itself asks for.
size_t allocatedBytes(const Descriptor& descriptor);

/// Storage over packed bytes of `size`, starting at the corner of `window`.
texel::LinearStorage packedStorage(Format format, Extent size, std::byte* data, const Region& window = {});
/// Copies a box of `size` texels between two storages of one format.
void copyBox(Format format, Extent size, const texel::LinearStorage& from, const texel::LinearStorage& to);

/// A piece of a larger region whose packed bytes are one run of the larger region's.
struct Slab {
    Region region;
    size_t offset = 0;
    size_t bytes = 0;
};

/// Splits into whole images or, where one is too large, bands of rows, of at most `maxBytes` each. A row is never
/// split, nor is an image of several planes.
std::vector<Slab> splitIntoSlabs(Format format, const Region& region, size_t maxBytes);

texel::Int3 forKernels(Extent size);
Region regionOfTexel(size_t level, texel::Int3 place);

} // namespace tb
