#pragma once

#include "limits/LargestArray.h"

namespace tb {

/// How many layers, cubes or slices of one array's size fit. An array without layers counts as a layered one of 1.
struct MoreLayers {
    Shape shape = Shape::TwoDLayered;
    size_t present = 0;
    /// The longest such array while the given one exists. That is also how far the given one can grow, since growing
    /// makes the new array before it frees the old.
    Result<LargestArray> beside;
    /// The longest such array in the place of the given one.
    Result<LargestArray> instead;

    /// How many can be added to the given array.
    size_t more() const;
};

/// `isInRoom` tells whether the array has already taken its part of the room's memory.
MoreLayers findMoreLayers(const Descriptor& array, bool isInRoom, const Room& room);

/// "338 more cubes fit, which makes 341."
std::string moreLayersHeadline(const MoreLayers& found);
/// What stops it, and what a new array could hold. Each line is whole sentences.
std::vector<std::string> moreLayersDetails(const MoreLayers& found);

} // namespace tb
