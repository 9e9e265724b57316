#pragma once

#include "view/Composition.h"

#include <variant>

namespace tb {

// Views of two arrays. Both have the same extent in every mip level that both have: see checkComparable().

/// The first array on the left, and the second on the right, with the same place and tone.
struct Wipe {
    double share = 0.5; ///< Of the frame's width, from 0 to 1, that shows the first array.

    bool operator==(const Wipe&) const = default;
};

/// The largest difference among the channels of each texel, as compareArrays() measures it, through a color map.
struct HeatMap {
    double largest = 1;        ///< The difference at the top of the color map.
    bool hasNonFinite = false; ///< Marks NaN, where only one array has it, and infinite differences.
    bool keepValues = false;   ///< Compares the values as they are, whatever their tags say.

    bool operator==(const HeatMap&) const = default;
};

struct SecondArray {
    Descriptor descriptor;
    Tags tags;
    std::variant<Wipe, HeatMap> shownAs;
    std::vector<size_t> absentImages; ///< In rising order: those that it has only as placeholders.
};

/// In a composition of the second array alone, puts a label in the place of those images. `left` is the first
/// column of the frame that shows that array.
void leaveOutAbsent(Composition& composition, const std::vector<size_t>& absentImages, double left = 0);

/// A view of the first array together with the second, if there is one. Picking and outlines are of the first.
Composition compose(const Descriptor& descriptor, const Tags& tags, const ViewSettings& view, const Viewport& viewport,
                    const std::optional<SecondArray>& second);

/// The differences in the view's own tone, where compose() takes that of asHeatMap(). It does not use the sampler.
Composition composeDifference(const Descriptor& descriptor, const Tags& tags, const ViewSettings& view,
                              const Viewport& viewport, const SecondArray& second, bool keepValues);

/// The format that tones and readouts of a difference are for.
inline Format differenceFormat()
{
    return {Encoding::F32, 1};
}

struct Comparison;

/// The heat map that spans the differences.
HeatMap heatMapFor(const Comparison& comparison);

} // namespace tb
