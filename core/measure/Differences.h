#pragma once

// In words: where two arrays differ, and how their structures do.

#include "measure/Compare.h"
#include "model/Tags.h"

namespace tb {

/// A cube, face, layer or slice of the first array.
struct DifferingPart {
    std::string name; ///< "Cube 1", "Cube 2, face +X", "Layer 3 (not in B)".
    size_t image = 0; ///< Its first.
    size_t level = 0; ///< The finest in which it differs.
    bool isWholeCube = false;
};

/// In the order of the images, from a comparison that has listed them.
std::vector<DifferingPart> differingParts(const Descriptor& first, const Comparison& comparison);
/// "Cube 1 differs", "2 of 5 layers differ". There is at least one part.
std::string partsSummary(const Descriptor& first, const std::vector<DifferingPart>& parts);

/// "A has 4 cubes and 9 mip levels; B has 3 cubes and 1 mip level." Empty where the shapes, sizes, formats and the
/// meaning of the values agree. Flags do not count.
std::string structureDifferences(const Descriptor& first, const Tags& firstTags, const Descriptor& second,
                                 const Tags& secondTags);

} // namespace tb
