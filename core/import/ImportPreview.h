#pragma once

#include "import/Import.h"

namespace tb {

struct Texture;

/// Loads one image of a plan, or all of its cubes that can have seams, scaled down to at most `side` texels, by the
/// same steps as the real import. Its copies are not logged.
Result<Texture> loadPreview(ImportRequest request, const ImportPlan& plan, size_t side, Device& device,
                            Progress& progress);

} // namespace tb
