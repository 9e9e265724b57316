#pragma once

#include "limits/Room.h"
#include "limits/SizeQuestion.h"

namespace tb {

/// What is made as large as can be first. The other free sizes then take the room that is left.
enum class SizeGoal : std::uint8_t { Given, Proportions, EqualSides, Widest, Tallest, Deepest, MostLayers, MostTexels };
/// "equal-sides".
std::string_view goalName(SizeGoal goal);

/// Why some sizes cannot be larger.
struct SizeStop {
    std::vector<Dimension> dimensions;
    std::string cause; ///< The attribute, "memory", or the name of a rule.
    std::string text;  ///< A sentence without its subject: "MAXIMUM_TEXTURE2D_WIDTH allows 131072."
};

struct LargestArray {
    SizeGoal goal = SizeGoal::Given;
    Descriptor descriptor;
    std::optional<size_t> footprint;
    std::vector<SizeStop> stops;
    std::string bound; ///< The stops, and what is not known, in sentences.
};

/// An answer for each goal that applies, in their order. Each is legal and fits. Fails where even the smallest does
/// not. Where memory stops it, MostTexels is the best of the others once no side can grow: a size that was not tried
/// may use the little memory that it leaves.
Result<std::vector<LargestArray>> solveSizes(const SizeQuestion& question, const Room& room);
/// The first of these answers.
Result<LargestArray> solveSize(const SizeQuestion& question, const Room& room);

/// The array with the longest equal sides. It has the shape, layers, format and flags of `like`, and a full mip chain
/// if that is mipmapped.
Result<LargestArray> findLargestArray(const Descriptor& like, const Room& room);

/// "3.8 MiB of texels, 3.9 MiB on the device (+3.2%)".
std::string footprintText(const Descriptor& descriptor, std::optional<size_t> footprint);

} // namespace tb
