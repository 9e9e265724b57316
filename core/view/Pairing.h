#pragma once

#include "measure/ComparisonBasis.h"
#include "texel/ErrorMeasure.h"
#include "view/Composition.h"

#include <variant>

namespace tb {

// Views of two arrays. Both have the same extent in every mip level that both have: see checkComparable().

/// The first array on the left, and the second on the right, with the same place and tone.
struct Wipe {
    double share = 0.5; ///< Of the frame's width, from 0 to 1, that shows the first array.

    bool operator==(const Wipe&) const = default;
};

/// The first array's error against the second, in the view's own tone. Of the channels that the view shows, each texel
/// has the error of the largest magnitude.
struct Errors {
    texel::ErrorMeasure measure = texel::ErrorMeasure::Absolute;
    ComparisonBasis basis = ComparisonBasis::Meaning;

    bool operator==(const Errors&) const = default;
};

struct SecondArray {
    Descriptor descriptor;
    Tags tags;
    std::variant<Wipe, Errors> shownAs;
    std::vector<size_t> absentImages; ///< In rising order: those that it has only as placeholders.
};

/// In a composition of the second array alone, puts a label in the place of those images. `left` is the first
/// column of the frame that shows that array.
void leaveOutAbsent(Composition& composition, const std::vector<size_t>& absentImages, double left = 0);

/// The format that tones and readouts of a difference are for.
inline Format differenceFormat()
{
    return {Encoding::F32, 1};
}

} // namespace tb
