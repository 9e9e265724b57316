#pragma once

#include "workflows/Recipe.h"

namespace tb {

Recipe recipeFor(const Origin& origin);
/// The files and folders that it reads; none without an origin.
std::vector<Path> inputsOf(const std::optional<Origin>& origin);
/// Changes whenever the size or time of one of those files does, or of a file in one of those folders.
std::uint64_t fingerprintOf(const Origin& origin);
/// Take it before the files are read, so that a change meanwhile shows as one.
Recipe withFingerprint(Recipe recipe);

} // namespace tb
