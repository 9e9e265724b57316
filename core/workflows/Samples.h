#pragma once

#include "workflows/Recipe.h"

namespace tb {

/// Computes the texels on the host and uploads them, as loading a file would.
Recipe sampleRecipe(Sample sample);

} // namespace tb
