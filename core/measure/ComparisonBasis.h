#pragma once

// What has to be settled about two arrays before, and beside, subtracting their texels.

#include "base/Text.h"
#include "model/Tags.h"

namespace tb {

struct Texture;

/// How the values of two arrays are brought together.
enum class ComparisonBasis : std::uint8_t {
    Meaning, ///< Color and normals are converted by their tags.
    Scale,   ///< No curve is converted, but an integer type's maximum stands for 1.
    Stored,  ///< As they are. A normalized format and an integer one are compared by their codes.
};

inline ComparisonBasis basisFor(bool keepsValues)
{
    return keepsValues ? ComparisonBasis::Stored : ComparisonBasis::Meaning;
}

/// The tags that each array is converted to, as floats. Empty where the values go together as they are.
std::optional<std::array<Tags, 2>> commonMeaning(std::array<Format, 2> formats, std::array<Tags, 2> tags,
                                                 ComparisonBasis basis);

/// Those that may be meant beside Meaning, where one array's floats are only guessed to be linear light.
std::vector<ComparisonBasis> otherBases(const Texture& first, const Texture& second);

/// Sentences on what sets the arrays apart whatever their texels are: their place in a frame, and their spacing.
std::vector<std::string> geometryMismatches(const Tags& first, const Tags& second);

/// True where both arrays are the same part of files with the same bytes, so that what they leave out is equal too.
bool haveEqualSources(const Provenance& first, const Provenance& second);

} // namespace tb
