#pragma once

// What has to be settled about two arrays before, and beside, subtracting their texels.

#include "base/Text.h"
#include "document/Texture.h"

namespace tb {

/// The tags that each array is converted to, as floats, so that their values mean the same. Empty where they do
/// already.
std::optional<std::array<Tags, 2>> commonMeaning(std::array<Format, 2> formats, std::array<Tags, 2> tags);

/// True where one array's floats are only guessed to be linear light, and may as well be the other's values.
bool hasTwoReadings(const Texture& first, const Texture& second);

/// Sentences on what sets the arrays apart whatever their texels are: their place in a frame, and their spacing.
std::vector<std::string> geometryMismatches(const Tags& first, const Tags& second);

/// True where both arrays are the same part of files with the same bytes, so that what they leave out is equal too.
bool haveEqualSources(const Provenance& first, const Provenance& second);

} // namespace tb
