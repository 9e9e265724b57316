#pragma once

#include "workflows/import/Import.h"

namespace tb {

/// Loads one image or cube of a plan, scaled down to at most `side` texels, by the same steps as the real import.
/// Its copies are not logged.
Result<Texture> loadPreview(ImportRequest request, const ImportPlan& plan, size_t side, Device& device,
                            Progress& progress);

} // namespace tb
