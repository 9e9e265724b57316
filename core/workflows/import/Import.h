#pragma once

#include "workflows/Recipe.h"
#include "workflows/import/ImportPlan.h"

namespace tb {

/// Creates the planned array and fills it from the files. On failure nothing is left on the device.
Result<Made> runImport(const ImportPlan& plan, Device& device, Progress& progress);

/// Plans anew each time that it is made, so it reads the files as they are then.
Recipe importRecipe(ImportRequest request);

/// Replaces one image of one level with the picture in a file, converted to the array's format. A picture of another
/// size is scaled if `scale` is set, and refused otherwise. On failure the array is unchanged.
Result<Notes> loadIntoImage(const Path& path, const Texture& texture, size_t level, size_t image, bool scale,
                            Device& device, Progress& progress);

} // namespace tb
