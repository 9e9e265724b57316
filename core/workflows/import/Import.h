#pragma once

#include "workflows/Recipe.h"
#include "workflows/import/ImportPlan.h"

namespace tb {

/// Creates the planned array and fills it from the files. On failure nothing is left on the device.
Result<Made> runImport(const ImportPlan& plan, Device& device, Progress& progress);

/// Plans anew each time that it is made, so it reads the files as they are then.
Recipe importRecipe(ImportRequest request);

} // namespace tb
