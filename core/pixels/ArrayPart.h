#pragma once

#include "model/Layout.h"

#include <optional>

namespace tb {

/// A part of an array as users name it. What is not set means level 0, and all layers and faces.
struct ArrayPart {
    std::optional<size_t> level;
    std::optional<size_t> layer; ///< Or the cube, or the slice.
    std::optional<size_t> face;
};

struct PickedImages {
    Region region;
    Shape shape = Shape::TwoD; ///< That the images have on their own.
};

/// Fails for a part that the array lacks.
Result<PickedImages> pickImages(const Descriptor& descriptor, const ArrayPart& part);

/// A group is the images of a level whose texels are neighbours of each other: one layer, one cube, or all slices.
size_t groupCount(const Descriptor& descriptor);
Region imagesOfGroup(const Descriptor& descriptor, size_t level, size_t group);
/// The part of a region that lies within these whole images. The two overlap.
Region partWithin(const Region& images, Region region);

} // namespace tb
