#pragma once

#include "base/Error.h"
#include "model/Layout.h"

#include <optional>
#include <vector>

namespace tb {

/// In a set of channels, bit c stands for channel c.
constexpr unsigned kEveryChannel = 0xF;
constexpr size_t kEveryLevel = SIZE_MAX;

struct TexelRect {
    size_t x = 0;
    size_t y = 0;
    size_t width = 0;
    size_t height = 0;
};

struct SliceRange {
    size_t first = 0;
    size_t end = 0; ///< One past the last.
};

/// X, y, and the image counted from the first of a part.
using TexelPlace = std::array<size_t, 3>;

/// The part of an array that an edit writes, as the user names it, so that it means the same in another array. With
/// nothing set but channels it is every level. Otherwise it lies in level 0 and the mips follow the edit, unless it
/// names a level.
struct EditPart {
    std::optional<size_t> level; ///< May be kEveryLevel.
    std::optional<size_t> layer; ///< Or the cube, or the slice.
    std::optional<size_t> face;
    std::optional<TexelRect> rect;
    std::optional<SliceRange> slices; ///< A run of the level's images, in the place of a layer or face.
    unsigned channels = kEveryChannel;
};

/// What a part comes to in one array.
struct EditTarget {
    std::vector<Region> regions;
    unsigned channels = kEveryChannel; ///< kEveryChannel also where all that the format has were named.
    bool mipsFollow = true;
};

/// Both fail for what the array lacks.
Result<EditTarget> findTarget(const Descriptor& descriptor, const EditPart& part);
/// The target is the one texel.
Result<EditTarget> findTexel(const Descriptor& descriptor, const EditPart& part, TexelPlace place);

/// One image of level 0, by its layer and face.
EditPart partOfImage(const Descriptor& descriptor, size_t image);
/// Exactly this region. Mips follow where it is in level 0.
EditPart partOfRegion(const Descriptor& descriptor, const Region& region);
/// The part within which a region's corner is at {x, y, z}: it names only the level, and that only beyond level 0.
EditPart partOfLevel(size_t level);

} // namespace tb
