#pragma once

#include "import/Import.h"

namespace tb {

struct Texture;

/// The side of the faces in a preview, at most `side`. Many cubes take no more room than a few.
size_t cubePreviewSide(size_t faces, size_t side);

/// Loads one image of a plan, or all of its cubes that can have seams, scaled down to at most `side` texels, by the
/// same steps as the real import. Its copies are not logged.
Result<Texture> loadPreview(ImportRequest request, const ImportPlan& plan, size_t side, Device& device,
                            Progress& progress);

} // namespace tb
